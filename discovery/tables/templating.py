"""Prompts and reports are template files."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment

_PARTS = ("tables", "images", "graphs")


def render(name: str, /, **values: object) -> str:
    return _environment().get_template(f"{name}.jinja").render(**values)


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
    return re.sub(
        r"[\\`*\[\]<>|&~#$!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", " ".join(str(text).split())
    )
