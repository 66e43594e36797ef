"""Number sections, figures, equations and theorems as LaTeX's standard classes do."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from string import ascii_lowercase, ascii_uppercase

from holdsup.audit.paper.document import Numbered
from holdsup.audit.paper.latex.commands import HEADINGS

_MARK = re.compile(
    r"\\(?P<side>begin|end)\s*\{(?P<environment>[^{}]*)\}"
    r"|\\label\s*(?:\[\w*\])?\{(?P<label>[^{}]*)\}"
    r"|\\newtheorem\s*\{(?P<theorem>\w+)\}(?:\[(?P<shared>\w+)\])?\{(?P<name>[^{}]*)\}(?:\[(?P<under>\w+)\])?"
    r"|\\(?:numberwithin|counterwithin)\{(?P<counter>\w+)\}\{(?P<parent>\w+)\}"
    r"|\\captionof\{(?P<float>\w+)\}"
    r"|\\(?P<command>[a-zA-Z]+|\\)(?P<star>\*?)"
)
_ROWS = frozenset({"align", "alignat", "eqnarray", "flalign", "gather"})
_EQUATIONS = _ROWS | {"equation", "multline", "subequations"}
#: A label in one of these is an item's or a line's, and those are not counted.
_UNCOUNTED = frozenset({"enumerate", "algorithmic"})
_DEEPEST_NUMBERED = HEADINGS["subsubsection"]


@dataclass
class _Scope:
    environment: str
    #: Which of the numbered things a label here names.
    target: int | None = None


def numbered_in(text: str) -> tuple[Numbered, ...]:
    counters = _Counters(has_chapters=bool(re.search(r"\\chapter\b", text)))
    for mark in _MARK.finditer(text):
        counters.read(mark)
    return tuple(counters.numbered)


class _Counters:
    def __init__(self, *, has_chapters: bool) -> None:
        self.numbered: list[Numbered] = []
        self._counts = Counter[str]()
        self._top = "chapter" if has_chapters else "section"
        self._parents = {"subsection": "section", "subsubsection": "subsection"}
        self._parents |= dict.fromkeys(("section", "figure", "equation") * has_chapters, "chapter")
        self._theorems: dict[str, tuple[str, str]] = {}
        self._scopes = [_Scope("")]
        self._levels: list[int] = []
        self._is_appendix = False
        self._panels = 0

    def read(self, mark: re.Match[str]) -> None:
        command, scope = mark["command"], self._scopes[-1]
        if "appendix" in (command, mark["environment"]) or mark["environment"] == "appendices":
            self._is_appendix, self._counts[self._top] = True, 0
        elif mark["side"] == "begin":
            self._begin(mark["environment"], mark.start())
        elif mark["side"] and scope.environment == mark["environment"] != "":
            self._scopes.pop()
        elif mark["label"] and scope.target is not None:
            target = self.numbered[scope.target]
            self.numbered[scope.target] = replace(target, labels=(*target.labels, mark["label"].strip()))
        elif mark["theorem"]:
            self._theorems[mark["theorem"]] = mark["name"], mark["shared"] or mark["theorem"]
            self._nest(mark["theorem"], mark["under"])
        elif mark["counter"]:
            self._nest(mark["counter"], mark["parent"])
        elif command in HEADINGS:
            self._heading(command, mark.start(), is_starred=bool(mark["star"]))
        elif mark["float"] or (command == "caption" and not mark["star"]):
            self._caption(mark["float"], mark.start())
        elif command == "\\" and scope.environment in _ROWS:
            self._equation(mark.start())
        elif command in ("nonumber", "notag", "tag") and any(s.environment in _ROWS for s in self._scopes):
            self._counts["equation"] -= not self._is_in_subequations()

    def _nest(self, counter: str, parent: str | None) -> None:
        if parent in HEADINGS and counter not in HEADINGS:
            self._parents[counter] = parent

    def _begin(self, name: str, start: int) -> None:
        self._scopes.append(_Scope(name, None if name in _UNCOUNTED else self._scopes[-1].target))
        if name in _EQUATIONS:
            self._equation(start)
        elif name in self._theorems:
            kind, counter = self._theorems[name]
            self._add(Numbered(kind, self._step(counter), start))

    def _equation(self, start: int) -> None:
        number = self._shown("equation") if self._is_in_subequations() else self._step("equation")
        self._add(Numbered("Equation", number, start))

    def _is_in_subequations(self) -> bool:
        return any(scope.environment == "subequations" for scope in self._scopes[:-1])

    def _heading(self, command: str, start: int, *, is_starred: bool) -> None:
        level = HEADINGS[command]
        self._levels = [*(above for above in self._levels if above < level), level]
        if is_starred or level > _DEEPEST_NUMBERED:
            self.numbered.append(Numbered("", "", start, len(self._levels)))
        else:
            kind = "Appendix" if self._is_appendix else "Chapter" if command == "chapter" else "Section"
            self._add(Numbered(kind, self._step(command), start, len(self._levels)))

    def _caption(self, named: str | None, start: int) -> None:
        around = " ".join([named] if named else (scope.environment for scope in self._scopes))
        if "subfigure" in around:  # Its figure's caption, which steps the counter, is still to come.
            number = f"{self._counts['figure'] + 1}{ascii_lowercase[self._panels % 26]}"
            self._panels += 1
            self._add(Numbered("Figure", number, start))
        elif kind := next((kind for kind in ("figure", "algorithm", "table") if kind in around), None):
            self._panels = 0
            self._add(Numbered(kind.capitalize(), self._step(kind), start))

    def _add(self, numbered: Numbered) -> None:
        self._scopes[-1].target = len(self.numbered)
        self.numbered.append(numbered)

    def _step(self, counter: str) -> str:
        self._counts[counter] += 1
        self._reset_under(counter)
        return self._shown(counter)

    def _reset_under(self, counter: str) -> None:
        for child in (child for child, parent in self._parents.items() if parent == counter):
            self._counts[child] = 0
            self._reset_under(child)

    def _shown(self, counter: str) -> str:
        count = self._counts[counter]
        own = ascii_uppercase[(count - 1) % 26] if self._is_appendix and counter == self._top else str(count)
        return f"{self._shown(self._parents[counter])}.{own}" if counter in self._parents else own
