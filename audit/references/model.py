"""A work as someone describes it, and the bibliography that describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from holdsup.audit.report import Location, NotChecked


@dataclass(frozen=True, slots=True)
class Work:
    """A publication, as an entry cites it or as a source records it. What is not known is empty."""

    title: str = ""
    #: Each as "Given Family".
    authors: tuple[str, ...] = ()
    #: The list ends in "et al.".
    has_more_authors: bool = False
    year: int | None = None
    venue: str = ""
    doi: str = ""
    arxiv: str = ""
    abstract: str = ""
    is_retracted: bool = False
    #: For a record: who holds it, and under what name.
    source: str = ""
    source_id: str = ""

    @property
    def identifiers(self) -> tuple[str, ...]:
        named = (("doi", self.doi), ("arxiv", self.arxiv))
        return tuple(f"{scheme}:{value}" for scheme, value in named if value)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    key: str
    location: Location
    work: Work
    #: The fields as written, by lower-case name. A printed reference has one, `text`.
    fields: Mapping[str, str]
    #: The BibTeX type, or empty for a printed reference.
    kind: str = ""
    #: Where the title, authors, year, venue, doi and arxiv stand, if that is known.
    places: Mapping[str, Location] = field(default_factory=dict)
    #: The parts were told apart by punctuation alone, so a difference may be our own misreading.
    is_guessed: bool = False
    #: Why it could not be read.
    damage: str = ""

    def place_of(self, part: str) -> Location:
        return self.places.get(part, self.location)


@dataclass(frozen=True, slots=True)
class Citation:
    key: str
    location: Location


@dataclass(frozen=True, slots=True, eq=False)
class Bibliography:
    #: What a reader of the paper would see listed.
    entries: tuple[Entry, ...] = ()
    uncited: tuple[Entry, ...] = ()
    #: An entry whose key was taken, and the entry that took it.
    repeats: tuple[tuple[Entry, Entry], ...] = ()
    undefined: tuple[Citation, ...] = ()
    #: Bibliography files that the paper names and that could not be read.
    missing: tuple[NotChecked, ...] = ()
    citations: tuple[Citation, ...] = ()
