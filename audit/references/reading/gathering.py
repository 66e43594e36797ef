"""Collect a paper's entries from their files, and match them with its citations."""

from dataclasses import dataclass, field
from pathlib import Path

from holdsup.audit.folder import Folder, Source
from holdsup.audit.references.model import Bibliography, Citation, Entry
from holdsup.audit.references.spelling import title_key
from holdsup.audit.report import NotChecked
from holdsup.core.errors import DamagedFileError


@dataclass(eq=False)
class Gathered:
    folder: Folder
    paper: Path
    citations: list[Citation] = field(default_factory=list)
    #: From BibTeX, of which a paper shows only the cited ones.
    entries: list[Entry] = field(default_factory=list)
    #: Shown whether cited or not.
    printed: list[Entry] = field(default_factory=list)
    missing: list[NotChecked] = field(default_factory=list)
    _read: set[tuple[str, int]] = field(default_factory=set)

    def add_bibtex(self, source: Source, start: int = 0, end: int | None = None) -> None:
        from holdsup.audit.references.reading.bibtex import read_bibtex

        if (source.name, start) not in self._read:
            self._read.add((source.name, start))
            self.entries += read_bibtex(source, start, end)

    def add_file(self, name: str) -> None:
        places = (base / name for base in (self.paper.parent, self.folder.root))
        path = next(filter(self.folder.has_file, places), None)
        try:
            if path is None:
                raise DamagedFileError("it is not in the package")
            if path.suffix.lower() not in (".bib", ".bibtex"):
                raise DamagedFileError("only BibTeX is read")
            self.add_bibtex(self.folder.read(path))
        except DamagedFileError as error:
            self.missing.append(NotChecked(name, f"this bibliography was not read: {error}"))

    def use_compiled(self, entries: list[Entry]) -> None:
        """A .bbl holds all that the missing .bib files gave to the paper."""
        if entries:
            self.entries, self.printed, self.missing = [], entries, []

    def bibliography(self, *, whole: bool = False) -> Bibliography:
        cited = {citation.key.casefold() for citation in self.citations}
        shown = set(self.printed)
        firsts: dict[str, Entry] = {}
        entries, uncited, repeats = list[Entry](), list[Entry](), []
        for entry in (*self.printed, *self.entries):
            first = firsts.setdefault(entry.key.casefold(), entry)
            is_shown = whole or entry in shown or not cited.isdisjoint(("*", entry.key.casefold()))
            if first is not entry and is_shown:
                repeats.append((entry, first))
            if first is entry or not is_same_work(entry, first):
                (entries if is_shown else uncited).append(entry)
        undefined = (c for c in self.citations if c.key != "*" and c.key.casefold() not in firsts)
        return Bibliography(
            tuple(entries),
            tuple(uncited),
            tuple(repeats),
            tuple(undefined),
            tuple(self.missing),
            tuple(self.citations),
        )


def is_same_work(one: Entry, other: Entry) -> bool:
    return title_key(one.work.title) == title_key(other.work.title)
