"""Divide a change into the parts that can be taken back one at a time. Each becomes an ablation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import PurePosixPath

from holdsup.core.records.functions import parse_python
from holdsup.discovery.improve.project.files import Change, Files, applied, difference
from holdsup.discovery.improve.templating import slug

MOST_PARTS = 8
_NAME = re.compile(r"[^\W\d]\w*")
#: A function or class, a flag, or the left side of an assignment or of a setting.
_DEFINED = re.compile(
    r"""^\s*(?:(?:def|class) (\w+)|.*add_argument\(\s*["']--([\w-]+)"""
    r"""|["']?(?:self\.)?(\w+)["']?\s*[:=](?!=))""",
    re.MULTILINE,
)
_DECLARATIONS = re.compile(r"(?m)^\s*(?:import|from|def) .*")
_ORDINALS = ("", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


@dataclass(frozen=True, eq=False)
class _Hunk:
    file: str
    #: The lines of the old file, and the range of them that `new` replaces.
    lines: Sequence[bytes]
    start: int
    end: int
    new: Sequence[bytes]

    @cached_property
    def added(self) -> str:
        return _code(self.new)

    @cached_property
    def removed(self) -> str:
        return _code(self.lines[self.start : self.end])

    @cached_property
    def introduces(self) -> set[str]:
        """Names that other hunks could not use without it. A function with a new signature is one."""
        new = _defined(self.added) - set(_NAME.findall(_code(self.lines)))
        return new | set(re.findall(r"def (\w+)", self.added)) & set(re.findall(r"def (\w+)", self.removed))

    @property
    def only_declares(self) -> bool:
        """It has no effect until another hunk uses it."""
        lines = self.added.splitlines()
        signature = re.fullmatch(r"(\s*def .*)\):", self.removed)
        if signature and len(lines) == 1 and self.added.startswith(f"{signature[1]},"):  # A new parameter.
            return True
        margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
        outer = [line for line in lines if line[margin] not in " \t)]}@"]
        if all(line.split()[0] in ("import", "from") for line in (*outer, *self.removed.splitlines())):
            return True
        is_new = [line.split()[0] in ("import", "from") or _defined(line) & self.introduces for line in outer]
        return not self.lines or (not self.removed and all(is_new))

    @property
    def subject(self) -> str:
        """What it sets, or else the function or the file that it is in."""
        if (defined := _DEFINED.search(self.added or self.removed)) and len(name := _first(defined)) > 2:
            return name
        is_inner = (self.added or self.removed)[:1].isspace()
        above = re.findall(r"(?m)^\s*(?:def|class) ([a-zA-Z]\w*)", _code(self.lines[: self.start]))
        return above[-1] if above and is_inner else PurePosixPath(self.file).stem


def without_each_part(code: Files, change: Change) -> dict[str, Change]:
    """What is left of the change without each part, by the part's name. A change of one part has none."""
    hunks = [hunk for name, new in change.items() for hunk in _hunks(name, code.get(name, b""), new or b"")]
    effective = [hunk for hunk in hunks if hunk.added != hunk.removed and not hunk.only_declares]
    groups = [[hunk] for hunk in effective]
    for key in (lambda hunk: (hunk.file, hunk.subject), lambda hunk: hunk.file):
        if len(groups) > MOST_PARTS:
            groups = [[h for h in effective if key(h) == each] for each in dict.fromkeys(map(key, effective))]
    parts: dict[frozenset[_Hunk], str] = {}
    for group in groups[:MOST_PARTS]:
        taken = _with_dependants(group, hunks)
        if not taken.issuperset(effective):
            subject = slug(group[0].subject) or "code"
            names = (slug(f"the {ordinal} change to {subject}") for ordinal in _ORDINALS)
            parts.setdefault(taken, next(name for name in names if name not in parts.values()))
    return {name: _without(taken, hunks, code, change) for taken, name in parts.items()}


def _hunks(file: str, old: bytes, new: bytes) -> Iterator[_Hunk]:
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        # Settings on neighbouring lines are separate choices.
        singles = [
            _Hunk(file, before, start + n, start + n + 1, [line]) for n, line in enumerate(after[first:last])
        ]
        if kind == "replace" and end - start == last - first and all(map(_stands_alone, singles)):
            yield from singles
        elif kind != "equal":
            yield _Hunk(file, before, start, end, after[first:last])


def _stands_alone(hunk: _Hunk) -> bool:
    is_valid = not hunk.file.endswith(".py") or parse_python(_patched([hunk]))
    return bool(is_valid and _defined(hunk.added) and _defined(hunk.added) == _defined(hunk.removed))


def _with_dependants(group: Sequence[_Hunk], hunks: Sequence[_Hunk]) -> frozenset[_Hunk]:
    """With the hunks that use what the group brings in, or that took away what its old lines use."""
    taken = list(group)
    for hunk in taken:
        needed = set(_NAME.findall(hunk.removed))
        taken += [
            other
            for other in hunks
            if other not in taken
            and (
                not hunk.introduces.isdisjoint(_NAME.findall(other.added))
                or (other.file == hunk.file and needed & (_defined(other.removed) - _defined(other.added)))
            )
        ]
    return frozenset(taken)


def _without(taken: frozenset[_Hunk], hunks: Sequence[_Hunk], code: Files, change: Change) -> Change:
    files = applied(code, change)
    for name in {hunk.file for hunk in taken}:
        kept = [hunk for hunk in hunks if hunk.file == name and hunk not in taken]
        files[name] = _patched(kept) if kept else code.get(name, b"")
    return difference(code, files)


def _patched(hunks: Sequence[_Hunk]) -> bytes:
    lines = list(hunks[0].lines)
    for hunk in reversed(hunks):
        lines[hunk.start : hunk.end] = hunk.new
    return b"".join(lines)


def _code(lines: Sequence[bytes]) -> str:
    """Without comments, docstrings and empty lines."""
    text = re.sub(r'(?s)""".*?"""|#[^\n]*', "", b"".join(lines).decode("utf-8", "replace"))
    return "\n".join(line.rstrip() for line in text.splitlines() if line.strip())


def _defined(text: str) -> set[str]:
    declared = {name for line in _DECLARATIONS.findall(text) for name in _NAME.findall(line)}
    return {_first(match) for match in _DEFINED.finditer(text)} | declared - {
        "import",
        "from",
        "as",
        "def",
        "self",
    }


def _first(match: re.Match[str]) -> str:
    return next(filter(None, match.groups())).replace("-", "_")
