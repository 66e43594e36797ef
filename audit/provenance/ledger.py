"""The run records of a package, and how its files stand against them."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.report import Location, NotChecked
from holdsup.core.errors import DamagedFileError
from holdsup.core.records.contents import content_of, has_only_grown, is_same
from holdsup.core.records.record import RECORDS, Content, Run, parse_run

LONGEST_COMMAND = 80


@dataclass(frozen=True, slots=True, eq=False)
class Recorded:
    run: Run
    #: The record's own file, and the folder that its paths start from.
    file: str
    base: str

    def name_of(self, recorded_path: str) -> str:
        return posixpath.normpath(posixpath.join(self.base, recorded_path))

    def __str__(self) -> str:
        command = " ".join(" ".join(self.run.command).split())
        short = command if len(command) <= LONGEST_COMMAND else command[:LONGEST_COMMAND] + "…"
        return f"`{short}` ({self.run.started[:16].replace('T', ' ')} UTC)"


class Standing(Enum):
    #: A run wrote what it holds now.
    INTACT = auto()
    #: It starts with what a run wrote.
    GROWN = auto()
    EDITED = auto()
    #: It is too large to hash, or cannot be read.
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Origin:
    standing: Standing
    #: The last run that wrote what it holds; failing that, the last that wrote it at all.
    run: Recorded


@dataclass(frozen=True, slots=True, eq=False)
class Ledger:
    folder: Folder
    #: Oldest first.
    runs: tuple[Recorded, ...]
    writers: dict[str, list[tuple[Recorded, Content]]]
    not_checked: tuple[NotChecked, ...]
    _origins: dict[str, Origin] = field(default_factory=dict)

    def origin(self, name: str) -> Origin | None:
        """None if no recorded run wrote the file."""
        if name in self.writers and name not in self._origins:
            self._origins[name] = self._trace(self.folder.root / name, self.writers[name][::-1])
        return self._origins.get(name)

    def covers(self, name: str) -> bool:
        """Whether a recorded run would have noticed the file being written."""
        inside = not name.startswith("../")
        return inside and any(Path(name).is_relative_to(recorded.base) for recorded in self.runs)

    def _trace(self, path: Path, writers: list[tuple[Recorded, Content]]) -> Origin:
        last, written = writers[0]
        try:
            current = content_of(path) if self.folder.has_file(path) else None
            if not (current and current.sha256 and written.sha256):
                return Origin(Standing.UNKNOWN, last)
            if source := next((run for run, content in writers if is_same(content, current)), None):
                return Origin(Standing.INTACT, source)
            return Origin(Standing.GROWN if has_only_grown(written, path) else Standing.EDITED, last)
        except OSError:
            return Origin(Standing.UNKNOWN, last)


def read_ledger(folder: Folder) -> Ledger:
    runs, skipped = [], []
    for base, path in _record_files(folder):
        try:
            runs.append(Recorded(parse_run(folder.read(path).text), folder.name_of(path), base))
        except DamagedFileError as error:
            skipped.append(NotChecked(folder.name_of(path), str(error)))
    runs.sort(key=lambda recorded: recorded.run.started)
    writers: dict[str, list[tuple[Recorded, Content]]] = {}
    for recorded in runs:
        for name, content in recorded.run.outputs.items():
            writers.setdefault(recorded.name_of(name), []).append((recorded, content))
    return Ledger(folder, tuple(runs), writers, tuple(skipped))


def _record_files(folder: Folder) -> Iterator[tuple[str, Path]]:
    parents = {path.parent for path in folder.files}
    bases = {above for parent in parents for above in (parent, *parent.parents)}
    for base in sorted(base for base in bases if (base / RECORDS).is_dir() and folder.holds(base)):
        if not (name := folder.name_of(base)).startswith(".."):
            yield from ((name, p) for p in sorted((base / RECORDS).glob("[!.]*.json")) if folder.has_file(p))


def start_of(file: str) -> Location:
    """The place of a finding about a whole file."""
    return Location(file, 1, 1, 1, 1)
