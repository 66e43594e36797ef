"""Prompts and reports are template files."""

import re
from functools import cache
from typing import TYPE_CHECKING

from holdsup.core.study.loading import plain

if TYPE_CHECKING:
    from jinja2 import Environment

_PARTS = ("tables", "images", "graphs")


def render(name: str, /, **values: object) -> str:
    text = _environment().get_template(f"{name}.jinja").render(**values)
    # A model's words and a file's name have not been through the table's reader.
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)


@cache
def _environment() -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(f"holdsup.discovery.{part}") for part in _PARTS]),
        autoescape=select_autoescape(("html.jinja", "svg.jinja")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["md"] = _as_markdown_text
    return environment


def _as_markdown_text(text: object) -> str:
    """An underscore inside a word is left alone, since it marks nothing up there."""
    return re.sub(r"[\\`*\[\]<>|&~#$!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", plain(str(text)))
