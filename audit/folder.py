"""The files of a package. Each is read once, and no link leads out of the folders that the user named."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar, cast

from holdsup.audit.report import Location
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text
from holdsup.core.paths import relative

T = TypeVar("T")

LARGEST_FILE = 64 * 2**20
MOST_FILES = 200_000
_NEVER_RESULTS = frozenset({"__pycache__", "__MACOSX", "node_modules", "site-packages"})


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    text: str
    #: Where in the text each page starts, if the file has pages.
    page_starts: tuple[int, ...] = ()

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        for line in self.text.split("\n"):
            starts.append(starts[-1] + len(line) + 1)
        return starts

    def locate(self, start: int, end: int) -> Location:
        first = bisect_right(self._line_starts, start)
        last = bisect_right(self._line_starts, max(start, end - 1))
        starts = self._line_starts
        column, end_column = start - starts[first - 1] + 1, end - starts[last - 1] + 1
        return Location(
            self.name, first, column, last, end_column, bisect_right(self.page_starts, start) or None
        )

    def line(self, number: int) -> str:
        starts = self._line_starts
        return self.text[starts[number - 1] : starts[number] - 1] if 0 < number < len(starts) else ""


@dataclass(frozen=True, slots=True)
class Damage:
    """A place where a file could not be read as intended."""

    location: Location
    message: str


@dataclass(eq=False)
class Folder:
    root: Path
    #: Files and folders outside the root that the user named.
    elsewhere: Sequence[Path] = ()
    #: The papers that the user named. A hidden folder that holds one is read like any other.
    papers: Sequence[Path] = ()
    #: Links met on a walk that lead out of those, and so were not followed.
    links_out: set[Path] = field(default_factory=set)
    _sources: dict[str, Source] = field(default_factory=dict)
    _parsed: dict[object, object] = field(default_factory=dict)

    @cached_property
    def files(self) -> list[Path]:
        """Every file under the root, but for hidden folders and installed software."""
        files = list(islice(self.walk(self.root), MOST_FILES + 1))
        if len(files) > MOST_FILES:
            raise HoldsupError(f"{self.root} holds more than {MOST_FILES:,} files; move its data sets out")
        return files

    def walk(self, top: Path) -> Iterator[Path]:
        if top.is_file():
            yield top
        for parent, folders, names in os.walk(top):
            folders[:] = sorted(name for name in folders if self._may_hold_research(Path(parent, name)))
            folders[:] = [name for name in folders if not self._leads_out(Path(parent, name))]
            for name in sorted(names):
                path = Path(parent, name)
                if not name.startswith(".") and not self._leads_out(path) and path.is_file():
                    yield path

    def _may_hold_research(self, folder: Path) -> bool:
        if folder.name.startswith(".") and folder.name != ".hydra":
            return any(folder.resolve() in paper.resolve().parents for paper in self.papers)
        return not (folder.name in _NEVER_RESULTS or os.path.lexists(folder / "pyvenv.cfg"))

    def _leads_out(self, path: Path) -> bool:
        leads_out = path.is_symlink() and not self.holds(path)
        if leads_out:
            self.links_out.add(path)
        return leads_out

    def holds(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(os.path.realpath(top)) for top in (self.root, *self.elsewhere))

    def has_file(self, path: Path) -> bool:
        """Whether a path that the paper spells is a file of the package. The spelling is untrusted."""
        try:
            return path.is_file() and self.holds(path)
        except (OSError, ValueError):
            return False

    def name_of(self, path: Path) -> str:
        return relative(path, self.root)

    def read(self, path: Path) -> Source:
        name = self.name_of(path)
        if name not in self._sources:
            if path.stat().st_size > LARGEST_FILE:
                raise DamagedFileError(f"it is larger than {LARGEST_FILE >> 20} MiB")
            self._sources[name] = Source(name, read_text(path))
        return self._sources[name]

    def keep(self, source: Source) -> Source:
        """Let the text that was read from a PDF or the like stand for the file, in quotations too."""
        self._sources[source.name] = source
        return source

    def parsed(self, reader: Callable[["Folder"], T]) -> T:
        """What the reader makes of the package. It runs once, however many rules and papers ask."""
        if reader not in self._parsed:
            self._parsed[reader] = reader(self)
        return cast(T, self._parsed[reader])

    @property
    def sources(self) -> list[Source]:
        """The files read so far."""
        return list(self._sources.values())

    def line(self, name: str, number: int) -> str:
        """A line of a file that was read, or an empty string."""
        return self._sources[name].line(number) if name in self._sources else ""
