"""Keep audited text as text in a page, a comment or a spreadsheet."""

import re
from functools import cache
from typing import TYPE_CHECKING

from holdsup.reports.wording import printable

if TYPE_CHECKING:
    from jinja2 import Environment


def markdown_text(text: str) -> str:
    """Code hosts also make links of addresses, @names and #numbers, which a zero-width space prevents."""
    escaped = re.sub(r"[\\`*_\[\]<>|&~$!#]|^[+=-]", r"\\\g<0>", printable(text))
    return re.sub(r"@|#|://|www\.", lambda match: f"{match[0][0]}&#8203;{match[0][1:]}", escaped)


def spreadsheet_text(text: str) -> str:
    plain = printable(text)
    return f"'{plain}" if plain.lstrip().startswith(("=", "+", "-", "@")) else plain


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    return Environment(
        loader=PackageLoader("holdsup.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: (
            printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
        ),
    )
