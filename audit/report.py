"""What an audit returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

SCHEMA_VERSION = 1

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


@dataclass(frozen=True, slots=True)
class Evidence:
    """A logged value. `pointer` is a JSON Pointer, or `/LINE/NAME` in a table or a log."""

    file: str
    pointer: str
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


@dataclass(frozen=True, slots=True)
class Related:
    location: Location
    message: str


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


@dataclass(frozen=True, slots=True)
class NotChecked:
    """Something in the package that the audit did not look at, and why."""

    subject: str
    reason: str


@dataclass(frozen=True, slots=True)
class SourceLine:
    """A line that a finding points at, so that a report can be shown without the package."""

    file: str
    line: int
    text: str


@dataclass(frozen=True, slots=True)
class Report:
    papers: tuple[str, ...]
    result_files: tuple[str, ...]
    claims: tuple[Claim, ...]
    findings: tuple[Finding, ...]
    not_checked: tuple[NotChecked, ...]
    source_lines: tuple[SourceLine, ...]

    def passes(self, fail_on: FailOn = "error") -> bool:
        """Whether the gate stays open: no finding is as severe as `fail_on`."""
        stopping = {"error": {Severity.ERROR}, "warning": {Severity.ERROR, Severity.WARNING}, "never": set()}
        return not any(finding.severity in stopping[fail_on] for finding in self.findings)
