"""The report for a terminal, in the manner of a compiler."""

import unicodedata
from collections import Counter
from collections.abc import Iterator

from holdsup.audit.report import Finding, Location, Report, Severity, Verdict

EXCERPT_WIDTH = 100
MOST_LISTED = 5
_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.NOTE: "1;36"}


def render(report: Report, *, colour: bool = False, every_claim: bool = False) -> str:
    sources = {(line.file, line.line): line.text for line in report.source_lines}
    blocks = [list(_claims(report))] if every_claim and report.claims else []
    for finding in report.findings:
        source = sources.get((finding.location.file, finding.location.line), "")
        blocks.append(list(_finding(finding, source, colour)))
    return "\n\n".join("\n".join(block) for block in (*blocks, list(_summary(report)))) + "\n"


def _finding(finding: Finding, source: str, colour: bool) -> Iterator[str]:
    def paint(text: str) -> str:
        return f"\x1b[{_COLOURS[finding.severity]}m{text}\x1b[0m" if colour else text

    margin = " " * len(str(finding.location.line))
    yield f"{paint(f'{finding.severity}[{finding.rule}]')}: {printable(finding.message)}"
    yield f"{margin}--> {_place(finding.location)}"
    if source.strip() and finding.location.column <= len(source) + 1:
        excerpt, indent, width = _excerpt(source, finding.location)
        yield f"{margin} |"
        yield f"{finding.location.line} | {excerpt}"
        yield f"{margin} | {' ' * indent}{paint('^' * width)}"
    for item in finding.evidence[:3]:
        yield f"{margin} = logged: {item.value:.8g} in {printable(item.file)} at {printable(item.pointer)}"
    for related in finding.related[:MOST_LISTED]:
        yield f"{margin} = also {_place(related.location)}: {printable(related.message)}"
    if len(finding.related) > MOST_LISTED:
        yield f"{margin} = and {len(finding.related) - MOST_LISTED} more places (--format json lists them)"


def _excerpt(source: str, location: Location) -> tuple[str, int, int]:
    """A paragraph is often one line, so show the part around the span; and where the span is in that part."""
    start = location.column - 1
    end = location.end_column - 1 if location.end_line == location.line else len(source)
    left = max(0, min(start - EXCERPT_WIDTH // 2, len(source) - EXCERPT_WIDTH))
    right = left + EXCERPT_WIDTH
    before = printable("…" * (left > 0) + source[left:start])
    span = printable(source[start : min(end, right)])
    after = printable(source[min(end, right) : right] + "…" * (right < len(source)))
    return before + span + after, _width(before), max(1, _width(span))


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _claims(report: Report) -> Iterator[str]:
    for claim in report.claims:
        yield f"{_place(claim.location)}: {claim.verdict}: {printable(claim.text)}: {printable(claim.reason)}"


def _summary(report: Report) -> Iterator[str]:
    for item in report.not_checked[:MOST_LISTED]:
        yield f"not checked: {printable(item.subject)}: {printable(item.reason)}"
    if len(report.not_checked) > MOST_LISTED:
        yield f"not checked: {len(report.not_checked) - MOST_LISTED} more (--format json lists them)"
    verdicts = Counter(claim.verdict for claim in report.claims)
    severities = Counter(finding.severity for finding in report.findings)
    papers = printable(report.papers[0]) if len(report.papers) == 1 else _count(len(report.papers), "paper")
    yield f"{papers} against {_count(len(report.result_files), 'result file')}"
    yield f"{_count(len(report.claims), 'claim')}: " + ", ".join(f"{verdicts[v]} {v}" for v in Verdict)
    yield ", ".join(_count(severities[severity], severity) for severity in Severity)
    if report.findings:
        yield f"For what a rule means: holdsup explain {report.findings[0].rule}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _place(location: Location) -> str:
    return f"{printable(location.file)}:{location.line}:{location.column}"


def printable(text: str) -> str:
    """Audited text must not move the cursor, change colours or reorder the line."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
