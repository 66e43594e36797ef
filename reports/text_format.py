"""The report for a terminal, in the manner of a compiler."""

import unicodedata
from collections.abc import Iterator

from holdsup.audit.report import Finding, Location, Report, Severity
from holdsup.reports.headline import headline_of
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, claim_details, count, details, excerpt, place, printable

EXCERPT_WIDTH = 100
MOST_LISTED = 5
_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.NOTE: "1;36"}


def render(report: Report, view: View = PLAIN) -> str:
    blocks = ["\n".join(_claims(report))] if view.every_claim and (report.claims or report.skipped) else []
    blocks += (render_finding(finding, report, view) for finding in report.findings)
    return "\n\n".join([*blocks, "\n".join(_summary(report, view))]) + "\n"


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
    yield from (f"{margin} = {printable(line)}" for line in details(finding, MOST_LISTED))


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _claims(report: Report) -> Iterator[str]:
    for claim in report.claims:
        verdict = claim.verdict + f" ({claim.code})" * bool(claim.code)
        yield printable(f"{place(claim.location)}: {verdict}: {claim.text}: {claim.reason}")
        yield from (f"    {printable(line)}" for line in claim_details(claim))
    for number in report.skipped:
        yield printable(f"{place(number.location)}: skipped: {number.text}: {number.reason}")


def _summary(report: Report, view: View) -> Iterator[str]:
    yield from (printable(f"{kind}: {text}") for kind, text in caveats(report, MOST_LISTED))
    if not view.every_claim and (steps := sum(bool(claim.next_step) for claim in report.claims)):
        yield f"next steps: --claims says what would settle {count(steps, 'unchecked claim')}"
    papers = printable(report.papers[0]) if len(report.papers) == 1 else count(len(report.papers), "paper")
    yield papers + f" against {count(len(report.result_files), 'result file')}" * bool(report.result_files)
    yield from headline_of(report, view.fail_on).lines
    if report.findings:
        yield f"For what a rule means: holdsup explain {printable(report.findings[0].rule)}"


def _place(location: Location) -> str:
    return printable(place(location))
