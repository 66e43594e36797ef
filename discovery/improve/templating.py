"""Fill the templates: prompts, the paper and the run's report."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment

_SIGNS = {"−": "-", "→": "to", "≤": "<=", "≥": ">=", "≈": "about"}
_SPELT_OUT = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}


def fill(template: str, /, **values: object) -> str:
    return _templates().get_template(f"{template}.jinja").render(values)


def escaped(text: str) -> str:
    """Plain text as LaTeX. pdflatex stops at a character beyond the Latin alphabets, so those are spelt."""
    text = re.sub(r"[^\x00-\u017f‘’“”–—…]", lambda match: _name_of(match[0]), text)
    return re.sub(r"[\\~^<>&%$#_{}]", lambda match: _SPELT_OUT.get(match[0], f"\\{match[0]}"), text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def slug(text: str) -> str:
    """A name that suits a file, a branch and a command line."""
    return "_".join(re.findall(r"[a-z0-9]+", text.lower()))[:60].strip("_")


def _name_of(character: str) -> str:
    name = unicodedata.name(character, "")
    return name.split()[-1].lower() if name.startswith("GREEK") else _SIGNS.get(character, "?")


def _as_code(text: str) -> str:
    return f"\\texttt{{{escaped(text).replace('--', '-{}-')}}}"


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    # Jinja's usual braces would be unreadable among LaTeX's.
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "tex": escaped,
        "code": _as_code,
        "cell": lambda text: one_line(text).replace("|", r"\|"),
    }
    return environment
