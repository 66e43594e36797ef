"""What the sources said about an entry, and what follows from it."""

from dataclasses import dataclass
from enum import Enum, auto

from holdsup.audit.references.model import Entry, Work
from holdsup.audit.report import Location, Severity, Verdict


class Trouble(Enum):
    MISCITED = auto()
    NOT_FOUND = auto()
    IMPOSSIBLE = auto()


@dataclass(frozen=True, slots=True)
class Fault:
    trouble: Trouble
    #: title, authors, year, venue, doi or arxiv.
    part: str
    message: str
    #: Shown wrong, not just likely to be.
    is_sure: bool
    #: A slip that would mislead no one.
    is_slight: bool = False

    @property
    def severity(self) -> Severity:
        return Severity.NOTE if self.is_slight else Severity.ERROR if self.is_sure else Severity.WARNING


@dataclass(frozen=True, slots=True)
class Answers:
    """Everything learned about one entry. A source that failed has said nothing."""

    records: tuple[Work, ...] = ()
    has_index: bool = False
    #: The index declares that it holds the cited venue and year whole.
    is_covered: bool = False
    #: The services that answered a search for the title, and how many of them cover every field.
    searched: tuple[str, ...] = ()
    broad_searches: int = 0
    #: Each identifier that a service answered it does not hold, with the service.
    unknown: tuple[tuple[str, str], ...] = ()
    failed: tuple[str, ...] = ()

    @property
    def was_searched_widely(self) -> bool:
        """Crossref and arXiv both lack most conference papers, so their silence alone shows little."""
        return self.broad_searches > 1 or (self.broad_searches == 1 and len(self.searched) > 2)

    def holds(self, identifier: str) -> bool:
        return any(identifier in record.identifiers for record in self.records)

    def is_denied(self, identifier: str, authority: str) -> bool:
        """Only its issuer can say that an identifier does not exist, and any record of it says otherwise."""
        return (identifier, authority) in self.unknown and not self.holds(identifier)


@dataclass(frozen=True, slots=True, eq=False)
class Judgement:
    entry: Entry
    verdict: Verdict
    reason: str
    #: The work that the entry means, if one was found.
    record: Work | None = None
    #: The first is the one to report.
    faults: tuple[Fault, ...] = ()
    #: A record that has the entry's identifier and another title, although the entry is verified.
    dissent: Work | None = None
    #: The source that says that the work was retracted.
    retracted_by: str = ""
    #: The lock file that the verdict rests on.
    lock: str = ""

    @property
    def location(self) -> Location:
        return self.entry.place_of(self.faults[0].part) if self.faults else self.entry.location
