"""Blank what is not the paper's text. Lengths never change, so offsets stay exact."""

import re

#: Fills a masked place. Unlike a space, it cannot turn a comment line into a paragraph break.
HIDDEN = "\ue002"

_LITERAL_ENVIRONMENTS = "verbatim|Verbatim|lstlisting|minted|comment|filecontents"
_NOT_TEXT = re.compile(
    rf"\\begin\{{(?P<name>(?:{_LITERAL_ENVIRONMENTS})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z)"
    r"|\\verb\*?(?P<fence>[^a-zA-Z\s])[^\n]*?(?P=fence)"
    r"|\\(?:url|href)\{[^{}\n]*\}"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)"
    r"|(?P<escape>\\.)"
    r"|(?P<comment>%[^\n]*)",
    re.DOTALL,
)


def hide(text: str) -> str:
    return HIDDEN * len(text)


def mask(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without comments and verbatim matter, and the comments that began as percent signs."""
    swallowed = []

    def replace(match: re.Match[str]) -> str:
        if match["escape"]:
            return match[0]
        follows_number = text[match.start() - 1 : match.start()].isdigit()
        if match["comment"] and follows_number and re.search(r"[\w.,)&]", match[0]):
            swallowed.append(match.span())
        return hide(match[0])

    return _NOT_TEXT.sub(replace, text), swallowed


def listing_spans(text: str) -> list[tuple[int, int]]:
    """The verbatim matter that is printed."""
    literals = (match for match in _NOT_TEXT.finditer(text) if match["name"])
    return [match.span() for match in literals if not match["name"].startswith(("comment", "filecontents"))]


def group_end(text: str, start: int) -> int | None:
    """The offset just past the brace that closes the one at `start`."""
    depth = 0
    for match in re.compile(r"\\.|[{}]", re.DOTALL).finditer(text, start):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            return match.end()
    return None
