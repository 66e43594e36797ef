"""What an audit returns."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

SCHEMA_VERSION = 1

#: The kinds of claim that report a result.
RESULT_KINDS = frozenset({"number", "derived", "spread"})

FailOn = Literal["error", "warning", "never"]


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    UNCHECKED = "unchecked"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True, order=True)
class Location:
    """A span of a file. Lines and columns count characters from 1, and `end_column` is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    #: In a PDF, where lines and columns are those of the text that was read from it.
    page: int | None = field(default=None, compare=False)

    def contains(self, other: "Location") -> bool:
        """Whether the other starts inside this span."""
        start = other.line, other.column
        return self.file == other.file and (self.line, self.column) <= start < (
            self.end_line,
            self.end_column,
        )

    def overlaps(self, other: "Location") -> bool:
        return self == other or self.contains(other) or other.contains(self)

    def text_in(self, first_line: str) -> str:
        """The part of the span that is on its first line."""
        return first_line[self.column - 1 : self.end_column - 1 if self.line == self.end_line else None]


@dataclass(frozen=True, slots=True)
class Evidence:
    """A logged value. `pointer` is a JSON Pointer, or `/LINE/NAME` in a table or a log.

    What a reviewer read is a `quote` at `/LINE`, and has no value.
    """

    file: str
    pointer: str
    value: float | None
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A source that might be an unchecked claim's, though the paper's words do not point to it."""

    source: str
    value: float


@dataclass(frozen=True, slots=True)
class Claim:
    kind: str
    text: str
    location: Location
    verdict: Verdict
    reason: str
    evidence: tuple[Evidence, ...] = ()
    id: str = ""
    #: The expression that gives the claim's value, and the same in plain words.
    source: str = ""
    reading: str = ""
    #: Who gave the source: "found" by holdsup, "declared" by the package, or "reviewed".
    basis: str = ""
    #: Why it is unchecked, such as "no-match", and what would settle it.
    code: str = ""
    next_step: str = ""
    candidates: tuple[Candidate, ...] = ()
    #: The full length of `evidence`, where that was cut.
    evidence_count: int = 0

    @property
    def is_faulted(self) -> bool:
        return self.verdict in (Verdict.CONTRADICTED, Verdict.UNSUPPORTED)


@dataclass(frozen=True, slots=True)
class Skipped:
    """A number in the paper that is not a claim, and why."""

    text: str
    location: Location
    reason: str


@dataclass(frozen=True, slots=True)
class Related:
    location: Location
    message: str


@dataclass(frozen=True, slots=True)
class Fix:
    """A correction that is certain."""

    location: Location
    replacement: str


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    location: Location
    related: tuple[Related, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    #: The id of the claim that the finding is about, if it is about one.
    claim: str | None = None
    fixes: tuple[Fix, ...] = ()
    #: It stays the same when lines move.
    fingerprint: str = ""
    #: Its own severity, where a baseline or an earlier revision has made a note of it.
    former_severity: Severity | None = None
    #: The full length of `evidence`, where that was cut.
    evidence_count: int = 0
    #: The failure mode, where a reviewer gave it and the rule does not tell.
    mode: str = ""

    @property
    def places(self) -> tuple[Location, ...]:
        return self.location, *(related.location for related in self.related)

    def stops(self, fail_on: FailOn) -> bool:
        stopping = {"error": (Severity.ERROR,), "warning": (Severity.ERROR, Severity.WARNING), "never": ()}
        return self.severity in stopping[fail_on]

    @property
    def rank(self) -> tuple[int, Location]:
        """Findings are listed worst first, and then by place."""
        return list(Severity).index(self.severity), self.location


@dataclass(frozen=True, slots=True)
class Waiver:
    """Leave for a rule's findings not to count. Without a reason it waives nothing."""

    rule: str
    reason: str
    #: Where the waiver itself is written.
    location: Location
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, slots=True)
class SetAside:
    """Something that the package says about its own audit, and that was not obeyed."""

    file: str
    entry: str
    #: What the caller can do to have it obeyed.
    remedy: str


@dataclass(frozen=True, slots=True)
class NotChecked:
    """Something in the package that the audit did not look at, and why."""

    subject: str
    reason: str
    #: It is worth knowing, but no check of the paper's claims was lost.
    is_remark: bool = False


@dataclass(frozen=True, slots=True)
class ReviewTask:
    """A part of the paper that a review has to examine."""

    kind: str
    location: Location
    #: "holds", "concern", "no claim", "cannot tell" or "not reviewed".
    outcome: str
    note: str = ""


@dataclass(frozen=True, slots=True)
class Coverage:
    """How far a review got. Where none was passed, it has no reviewer and no tasks."""

    reviewer: str = ""
    tasks: tuple[ReviewTask, ...] = ()
    #: Concerns that await a second reader, or another look because their quotes have changed.
    awaiting: int = 0

    @property
    def examined(self) -> int:
        return sum(task.outcome != "not reviewed" for task in self.tasks)

    @property
    def is_complete(self) -> bool:
        return bool(self.tasks) and self.examined == len(self.tasks) and not self.awaiting

    def __add__(self, other: "Coverage") -> "Coverage":
        return Coverage(other.reviewer, self.tasks + other.tasks, self.awaiting + other.awaiting)


@dataclass(frozen=True, slots=True)
class SourceLine:
    """A line that a finding points at, so that a report can be shown without the package."""

    file: str
    line: int
    text: str


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of the paper's text, with the id of the claim that it is."""

    text: str
    claim: str | None = None
    is_bold: bool = False
    #: The places of findings that it lies in, other than claims.
    places: tuple[Location, ...] = ()


@dataclass(frozen=True, slots=True)
class Block:
    """A title, heading, paragraph, item or caption; or a table, whose children are rows of cells."""

    kind: str
    pieces: tuple[Piece, ...] = ()
    children: tuple["Block", ...] = ()
    #: A heading's depth, or the columns that a cell spans.
    size: int = 1


@dataclass(frozen=True, slots=True)
class Report:
    papers: tuple[str, ...]
    result_files: tuple[str, ...]
    claims: tuple[Claim, ...]
    findings: tuple[Finding, ...]
    not_checked: tuple[NotChecked, ...]
    source_lines: tuple[SourceLine, ...]
    waivers: tuple[Waiver, ...] = ()
    #: What a configuration changed about the audit, a sentence each.
    configuration: tuple[str, ...] = ()
    #: The evidence that was there to check against: results, code, citations, references, history.
    examined: tuple[str, ...] = ()
    #: The papers as a reader sees them, if that was asked for. It is not part of the JSON.
    blocks: tuple[Block, ...] = field(default=(), repr=False)
    skipped: tuple[Skipped, ...] = ()
    #: None where there is no paper to review, as for a bibliography.
    review: Coverage | None = None
    set_aside: tuple[SetAside, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether no finding is an error."""
        return self.passes()

    def source_of(self, location: Location) -> str:
        """The first line of a finding's place, or an empty string."""
        wanted = location.file, location.line
        return next((line.text for line in self.source_lines if (line.file, line.line) == wanted), "")

    def passes(self, fail_on: FailOn = "error") -> bool:
        """Whether the gate stays open: no finding is as severe as `fail_on`."""
        return not any(finding.stops(fail_on) for finding in self.findings)
