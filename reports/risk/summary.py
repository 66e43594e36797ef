"""The little that is kept of each audit, so that memory does not grow with the papers' size."""

from collections import defaultdict
from dataclasses import dataclass

from holdsup.audit.report import Finding, Location, Report, Severity, Verdict
from holdsup.reports.wording import details, excerpt, own_severity

QUOTE_WIDTH = 160
MOST_DETAILS = 3


@dataclass(frozen=True, slots=True)
class Example:
    """The worst finding of one rule, with how many it had."""

    rule: str
    severity: Severity
    message: str
    location: Location
    #: The source before, in and after the span.
    quote: tuple[str, ...]
    evidence: tuple[str, ...]
    places: int
    errors: int
    warnings: int
    #: As a reviewer named it.
    mode: str = ""


@dataclass(frozen=True, slots=True)
class Summary:
    #: As the user gave it.
    path: str
    #: Why the package could not be audited.
    failure: str = ""
    #: `Report.examined`, and "review" if one was complete.
    examined: tuple[str, ...] = ()
    claims: int = 0
    unchecked: int = 0
    waived: int = 0
    examples: tuple[Example, ...] = ()

    @property
    def errors(self) -> int:
        return sum(example.errors for example in self.examples)

    @property
    def warnings(self) -> int:
        return sum(example.warnings for example in self.examples)


def summarise(path: str, report: Report) -> Summary:
    """A finding that was waived, or accepted as old, is a way of failing all the same."""
    waived = [finding for waiver in report.waivers for finding in waiver.findings]
    by_rule: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in (*report.findings, *waived):
        if own_severity(finding) is not Severity.NOTE:
            by_rule[finding.rule, finding.mode].append(finding)
    unchecked = sum(claim.verdict is Verdict.UNCHECKED for claim in report.claims)
    examples = tuple(_example(findings, report) for findings in by_rule.values())
    examined = (
        (*report.examined, "review") if report.review and report.review.is_complete else report.examined
    )
    return Summary(path, "", examined, len(report.claims), unchecked, len(waived), examples)


def _example(findings: list[Finding], report: Report) -> Example:
    worst = max(findings, key=lambda finding: (own_severity(finding) is Severity.ERROR, len(finding.related)))
    source = report.source_of(worst.location)
    errors = sum(own_severity(finding) is Severity.ERROR for finding in findings)
    return Example(
        worst.rule,
        own_severity(worst),
        worst.message,
        worst.location,
        excerpt(source, worst.location, QUOTE_WIDTH) if source.strip() else (),
        tuple(details(worst, MOST_DETAILS)),
        1 + len(worst.related),
        errors,
        len(findings) - errors,
        worst.mode,
    )
