"""Find typos that would make the parser swallow the rest of the paper, and mask them."""

import re

from holdsup.audit.paper.latex.masking import HIDDEN, hide

#: Replaces each delimiter of inline maths. The parser sees a letter, so a stray one cannot derail it.
MATHS_SHIFT = "\ue003"
DEEPEST_GROUP = 40

Typo = tuple[int, int, str]

_DISPLAYED = "equation|align|alignat|gather|multline|eqnarray|displaymath|flalign"
_NOT_PROSE = re.compile(
    rf"\\begin\{{(?P<name>(?:{_DISPLAYED}|algorithmic|algorithm|tikzpicture|thebibliography)\*?)\}}"
    r"(?:(?!\\section\b).)*?\\end\{(?P=name)\}"
    r"|(?<!\\)\\\[(?:(?!\n\s*\n).)*?\\\]"
    r"|(?<![\\$])(?<=\s)\$\$(?:(?!\n\s*\n).)+?\$\$",
    re.DOTALL,
)
_STRUCTURE = re.compile(r"\\(?P<side>begin|end)\s*\{(?P<name>[^{}\n]*)\}|\\.|[{}]", re.DOTALL)
_SHIFT = re.compile(r"\\[()]|\\.|\$", re.DOTALL)


def repair(text: str) -> tuple[str, list[Typo]]:
    """The text without displayed maths and unbalanced marks, and the span and nature of each typo."""
    text = _NOT_PROSE.sub(lambda match: hide(match[0]), text)
    typos = _unbalanced(text) + _stray_dollars(text)
    characters = list(text)
    for start, end, _ in typos:
        characters[start:end] = HIDDEN * (end - start)
    first_of_a_run = [typo for n, typo in enumerate(typos) if not n or typos[n - 1][1:] != (typo[0], typo[2])]
    return mark_maths("".join(characters)), first_of_a_run


def mark_maths(text: str) -> str:
    marks = {"$": MATHS_SHIFT, "\\(": MATHS_SHIFT + HIDDEN, "\\)": MATHS_SHIFT + HIDDEN}
    marks |= {"\\[": HIDDEN * 2, "\\]": HIDDEN * 2}
    return _SHIFT.sub(lambda match: marks.get(match[0], match[0]), text)


def _unbalanced(text: str) -> list[Typo]:
    typos: list[Typo] = []
    opened: list[re.Match[str]] = []

    def never_closed(match: re.Match[str]) -> Typo:
        return (*match.span(), f"{match[0]} is never closed")

    def close(match: re.Match[str]) -> None:
        opening = opened.pop()
        if len(opened) >= DEEPEST_GROUP:
            typos.extend((*m.span(), f"groups nest more than {DEEPEST_GROUP} deep") for m in (opening, match))

    for match in _STRUCTURE.finditer(text):
        if match[0] == "{" or match["side"] == "begin":
            opened.append(match)
        elif match[0] == "}" and opened and opened[-1][0] == "{":
            close(match)
        elif match["side"] and any(other["name"] == match["name"] for other in reversed(opened)):
            while opened[-1]["name"] != match["name"]:
                typos.append(never_closed(opened.pop()))
            close(match)
        elif match[0] == "}" or match["side"]:
            typos.append((*match.span(), f"{match[0]} closes nothing"))
    return sorted([*typos, *map(never_closed, opened)])


def _stray_dollars(text: str) -> list[Typo]:
    typos = []
    for paragraph in re.finditer(r"(?:[^\n]|\n(?![ \t]*\n))+", text):
        dollars = [m.start() for m in _SHIFT.finditer(text, *paragraph.span()) if m[0] == "$"]
        if len(dollars) % 2:
            # The stray one is the first that would set words or a cell border as maths.
            pairs = zip(dollars[::2], dollars[1::2], strict=False)
            wordy = (a for a, b in pairs if re.search(r"[a-z]{2,} [a-z]{2,} |[^\\]&", text[a:b]))
            stray = next(wordy, dollars[-1])
            typos.append((stray, stray + 1, "$ is never closed"))
    return typos
