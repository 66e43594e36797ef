"""The report for a terminal, in the manner of a compiler."""

import unicodedata
from collections.abc import Iterator

from holdsup.audit.report import Finding, Location, Report, Severity
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import (
    claims_line,
    count,
    evidence_line,
    excerpt,
    findings_line,
    place,
    printable,
    waiver_line,
)

EXCERPT_WIDTH = 100
MOST_LISTED = 5
_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.NOTE: "1;36"}


def render(report: Report, view: View = PLAIN) -> str:
    blocks = ["\n".join(_claims(report))] if view.every_claim and report.claims else []
    blocks += (render_finding(finding, report, view) for finding in report.findings)
    return "\n\n".join([*blocks, "\n".join(_summary(report))]) + "\n"


def render_finding(finding: Finding, report: Report, view: View = PLAIN) -> str:
    return "\n".join(_finding(finding, report.source_of(finding.location), view.colour))


def _finding(finding: Finding, source: str, colour: bool) -> Iterator[str]:
    def paint(text: str) -> str:
        return f"\x1b[{_COLOURS[finding.severity]}m{text}\x1b[0m" if colour else text

    margin = " " * len(str(finding.location.line))
    yield f"{paint(f'{finding.severity}[{printable(finding.rule)}]')}: {printable(finding.message)}"
    yield f"{margin}--> {_place(finding.location)}"
    if source.strip() and finding.location.column <= len(source) + 1:
        before, span, after = map(printable, excerpt(source, finding.location, EXCERPT_WIDTH))
        yield f"{margin} |"
        yield f"{finding.location.line} | {before}{span}{after}"
        yield f"{margin} | {' ' * _width(before)}{paint('^' * max(1, _width(span)))}"
    for item in finding.evidence[:3]:
        yield f"{margin} = {printable(evidence_line(item))}"
    for related in finding.related[:MOST_LISTED]:
        yield f"{margin} = also {_place(related.location)}: {printable(related.message)}"
    if len(finding.related) > MOST_LISTED:
        yield f"{margin} = and {len(finding.related) - MOST_LISTED} more places (--format json lists them)"


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _claims(report: Report) -> Iterator[str]:
    for claim in report.claims:
        yield f"{_place(claim.location)}: {claim.verdict}: {printable(claim.text)}: {printable(claim.reason)}"


def _summary(report: Report) -> Iterator[str]:
    yield from (f"configured: {printable(line)}" for line in report.configuration)
    yield from (f"waived: {printable(waiver_line(waiver))}" for waiver in report.waivers)
    for item in report.not_checked[:MOST_LISTED]:
        yield f"not checked: {printable(item.subject)}: {printable(item.reason)}"
    if len(report.not_checked) > MOST_LISTED:
        yield f"not checked: {len(report.not_checked) - MOST_LISTED} more (--format json lists them)"
    papers = printable(report.papers[0]) if len(report.papers) == 1 else count(len(report.papers), "paper")
    yield papers + f" against {count(len(report.result_files), 'result file')}" * bool(report.result_files)
    yield claims_line(report)
    yield findings_line(report)
    if report.findings:
        yield f"For what a rule means: holdsup explain {printable(report.findings[0].rule)}"


def _place(location: Location) -> str:
    return printable(place(location))
