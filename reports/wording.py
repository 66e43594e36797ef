"""The sentences that several formats share."""

from collections import Counter
from collections.abc import Iterator

from holdsup.audit.report import Evidence, Finding, Location, Report, Severity, Verdict, Waiver


def printable(text: str) -> str:
    """Audited text must not move the cursor, change colours or reorder the line."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def place(location: Location) -> str:
    if location.page:
        return f"{location.file}, page {location.page}"
    return f"{location.file}:{location.line}:{location.column}"


def claims_line(report: Report) -> str:
    verdicts = Counter(claim.verdict for claim in report.claims)
    return f"{count(len(report.claims), 'claim')}: " + ", ".join(f"{verdicts[v]} {v}" for v in Verdict)


def findings_line(report: Report) -> str:
    severities = Counter(finding.severity for finding in report.findings)
    return ", ".join(count(severities[severity], severity) for severity in Severity)


def waiver_line(waiver: Waiver) -> str:
    waived = ", ".join(f"{finding.severity} at {place(finding.location)}" for finding in waiver.findings)
    return (
        f"{waiver.rule} ({waived or 'no finding'}), by {place(waiver.location)}: "
        f"{waiver.reason or 'no reason'}"
    )


def evidence_line(item: Evidence) -> str:
    return f"logged: {item.value:.8g} in {item.file} at {item.pointer}"


def details(finding: Finding) -> Iterator[str]:
    yield from map(evidence_line, finding.evidence)
    yield from (f"also {place(related.location)}: {related.message}" for related in finding.related)


def caveats(report: Report) -> Iterator[tuple[str, str]]:
    """What a reader must know before trusting a pass, each with its kind."""
    yield from (("configured", line) for line in report.configuration)
    yield from (("waived", waiver_line(waiver)) for waiver in report.waivers)
    yield from (("not checked", f"{item.subject}: {item.reason}") for item in report.not_checked)


def excerpt(source: str, location: Location, width: int) -> tuple[str, str, str]:
    """A paragraph is often one line, so give only what is before, in and after the span."""
    start = location.column - 1
    end = location.end_column - 1 if location.end_line == location.line else len(source)
    left = max(0, min(start - width // 2, len(source) - width))
    right = left + width
    after = source[min(end, right) : right] + "…" * (right < len(source))
    return "…" * (left > 0) + source[left:start], source[start : min(end, right)], after
