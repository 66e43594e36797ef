"""Read a file of sources. A fault in one entry is reported at its line, and costs no other entry."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, TypeVar

from holdsup.audit.folder import Damage, Folder, Source
from holdsup.audit.report import Location
from holdsup.audit.sources.language import LONGEST, SourceError
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text, without_fence
from holdsup.core.stored import rebuild

FILE_NAME, VERSION = "holdsup.sources.toml", 1
DEEPEST_NAME = 5
_HEADING = re.compile(r"^[ \t]*\[\[[ \t]*(claim|table)[ \t]*\]\]", re.MULTILINE)
_NAME = re.compile(r"\$(?:\$|([^\W\d]\w*)|\{(\w+)\})")

#: One source, or one for each {}.
Sources = str | tuple[str, ...]
#: What `$name` stands for. In a row or a column, `source` and `skip` replace the entry's own.
Names = dict[str, str | int | float | tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Entry:
    file: str
    at: str
    source: Sources = ()
    skip: str | None = None
    #: Which of the places that `at` fits, from 1.
    nth: int | None = None


@dataclass(frozen=True, eq=False)
class ClaimEntry(Entry):
    #: For a change that is printed without a sign, the sign that its source has while the words are true.
    sign: Literal["+", "-"] | None = None


@dataclass(frozen=True, eq=False)
class TableEntry(Entry):
    cell: str = ""
    rows: dict[str, Names] | None = None
    columns: dict[str, Names] | None = None
    cells: dict[str, dict[str, Sources | dict[Literal["skip"], str]]] = field(default_factory=dict)


E = TypeVar("E", bound=Entry)


@dataclass(frozen=True, eq=False)
class SourcesFile:
    text: Source
    names: Names
    #: Each with the stretch of the text that it is written in.
    entries: dict[Entry, tuple[int, int]]
    malformed: tuple[Damage, ...]

    def locate(self, entry: Entry, key: str) -> Location:
        """The line on which the entry gives this key; failing that, its first."""
        start, end = self.entries[entry]
        keyed = re.compile(rf"""^(?![ \t]*#).*?(?<![\w-]){re.escape(key)}["']?[ \t]*[=\].].*""", re.MULTILINE)
        found = keyed.search(self.text.text, start, end)
        return _line_at(self.text, found.start() if found else start)


def load_sources(folder: Folder, named: Path | None) -> SourcesFile | None:
    """The file that the user named; without one, the package's own, if it has one."""
    path = named or folder.root / FILE_NAME
    if not named and not folder.has_file(path):
        return None
    try:
        return parse_sources(folder.keep(Source(folder.name_of(path), without_fence(read_text(path)))))
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {path}: {error}") from error


def parse_sources(text: Source) -> SourcesFile:
    try:
        document = tomllib.loads(text.text)
        _refuse_unknown(document, ("version", "names", "claim", "table"))
        names = rebuild(Names, document.get("names", {}))
        listed = {
            kind: rebuild(list[dict[str, object]], document.get(kind, [])) for kind in ("claim", "table")
        }
    except (ValueError, RecursionError) as error:
        raise HoldsupError(f"{text.name} is not a valid file of sources: {error}") from error
    if str(document.get("version", VERSION)) != str(VERSION):
        raise HoldsupError(f"{text.name} has version {document['version']}; this holdsup reads {VERSION}")
    headings = list(_HEADING.finditer(text.text))
    ends = [*(heading.start() for heading in headings[1:]), len(text.text)]
    entries, malformed = dict[Entry, tuple[int, int]](), []
    for name, kind in (("claim", ClaimEntry), ("table", TableEntry)):
        spans = ((h.start(), end) for h, end in zip(headings, ends, strict=False) if h[1] == name)
        for stated in listed[name]:
            span = next(spans, (0, len(text.text)))
            try:
                entries[_entry(kind, stated)] = span
            except ValueError as error:
                malformed.append(Damage(_line_at(text, span[0]), f"this entry is malformed: {error}"))
    return SourcesFile(text, names, entries, tuple(malformed))


def _entry(kind: type[E], stated: Mapping[str, object]) -> E:
    _refuse_unknown(stated, [each.name for each in fields(kind)])
    entry = rebuild(kind, stated)
    if entry.source and entry.skip is not None:
        raise ValueError("it has both a source and a skip")
    return entry


def _refuse_unknown(stated: Iterable[str], known: Iterable[str]) -> None:
    for key in (key for key in stated if key not in known):
        raise ValueError(f'unknown key "{key}"{nearest(key, known)}')


def _line_at(text: Source, start: int) -> Location:
    end = text.text.find("\n", start)
    return text.locate(start, len(text.text) if end < 0 else end)


def nearest(wanted: str, known: Iterable[str]) -> str:
    close = get_close_matches(wanted[:200], list(known), 3, 0.3)
    return "; the nearest: " + ", ".join(f'"{each}"' for each in close) if close else ""


def expanded(source: str, names: Names, depth: int = 0) -> str:
    """With each `$name` written out. The result is parsed like any other source."""
    room = LONGEST - len(source)

    def written_out(match: re.Match[str]) -> str:
        nonlocal room
        if not (name := match[1] or match[2]):
            return "$"
        if name not in names:
            raise SourceError(
                f"${name} is not defined in [names], its row or its column{nearest(name, names)}"
            )
        if depth == DEEPEST_NAME:
            raise SourceError(f"${name} is defined by itself, or through too many other names")
        text = expanded(str(names[name]), names, depth + 1)
        if (room := room - len(text) - 20) < 0:
            raise SourceError(f"a source may have at most {LONGEST:,} characters")
        return text

    return _NAME.sub(written_out, source)
