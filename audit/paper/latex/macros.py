"""The commands that a paper defines for itself."""

import re
from dataclasses import dataclass

from holdsup.audit.paper.latex.masking import group_end, hide

_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator)\*?\s*"
    r"(?:\{\s*\\(?P<braced>[a-zA-Z@]+)\s*\}|\\(?P<bare>[a-zA-Z@]+))\s*"
    r"(?:\[(?P<count>\d)\]\s*)?(?:\[(?P<default>[^\]]*)\]\s*)?(?=\{)"
    r"|\\[gex]?def\s*\\(?P<plain>[a-zA-Z@]+|\d)\s*(?P<parameters>(?:#\d)*)\s*(?=\{)"
    r"|\\(?:re)?newenvironment\*?\s*\{[^{}]*\}\s*(?:\[[^\]]*\]\s*)*(?=\{)"
)


@dataclass(frozen=True, slots=True)
class Macro:
    body: str
    arguments: int
    #: The value of the first argument when it is optional and left out.
    default: str | None


def take_definitions(text: str) -> tuple[str, dict[str, Macro]]:
    """The text with its definitions masked, and the macros that they define."""
    macros, pieces, position = {}, [], 0
    while match := _DEFINITION.search(text, position):
        end = group_end(text, match.end()) or match.end()
        if name := match["braced"] or match["bare"] or match["plain"]:
            count = int(match["count"] or 0) or len(match["parameters"] or "") // 2
            macros[name] = Macro(text[match.end() + 1 : end - 1], count, match["default"])
        elif closing := re.compile(r"\s*(?=\{)").match(text, end):
            end = group_end(text, closing.end()) or end
        pieces += [text[position : match.start()], hide(text[match.start() : end])]
        position = end
    return "".join([*pieces, text[position:]]), macros
