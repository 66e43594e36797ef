"""The report as GitHub Actions annotations."""

from holdsup.audit.report import Finding, Report, Severity
from holdsup.reports.headline import headline_of
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, count, details, own_severity, place, printable

#: The runner keeps a step's first ten annotations of each level, and drops the rest in silence.
#: One notice is the summary.
_ROOM = {Severity.ERROR: 10, Severity.WARNING: 10, Severity.NOTE: 9}
_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def render(report: Report, view: View = PLAIN) -> str:
    lines, overflow = list[str](), list[str]()
    for severity, room in _ROOM.items():
        findings = sorted((f for f in report.findings if f.severity is severity), key=_worst_first)
        lines += (_annotation(finding, view) for finding in findings[:room])
        lines += (_logged(finding, view) for finding in findings[room:])
        if findings[room:]:
            overflow.append(f"The step's log has {count(len(findings) - room, f'more {severity}')}.")
    headline = headline_of(report, view.fail_on).lines
    summary = _data(*headline, *overflow, *(f"{kind}: {text}" for kind, text in caveats(report)))
    return "\n".join([*lines, f"::notice title=holdsup::{summary}", *headline]) + "\n"


def _worst_first(finding: Finding) -> tuple[int, int]:
    """An accepted error comes before a mere note, and one that spoils many places before a lone one."""
    return list(Severity).index(own_severity(finding)), -len(finding.related)


def _annotation(finding: Finding, view: View) -> str:
    span = finding.location
    properties = {"file": view.path_to(span.file), "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:  # GitHub refuses columns on a span of several lines.
        properties |= {"col": span.column, "endColumn": max(span.column, span.end_column - 1)}
    properties["title"] = f"holdsup {finding.rule}"
    listed = ",".join(
        f"{name}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{_COMMANDS[finding.severity]} {listed}::{_data(finding.message, *details(finding, 4))}"


def _logged(finding: Finding, view: View) -> str:
    where = view.path_to(place(finding.location))
    return _inert(f"{finding.severity}[{finding.rule}] at {where}: {finding.message}")


def _data(*lines: str) -> str:
    return "%0A".join(_inert(line).replace("%", "%25") for line in lines)


def _inert(line: str) -> str:
    """On one line, audited text cannot start a command. The older form, ##[name], can stand anywhere."""
    return printable(line).replace("##[", "## [")
