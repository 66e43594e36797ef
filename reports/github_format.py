"""The report as GitHub Actions annotations."""

from holdsup.audit.report import Finding, Report, Severity
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, claims_line, details, findings_line, printable

MOST_DETAILS = 8
_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def render(report: Report, view: View = PLAIN) -> str:
    lines = [_annotation(finding, view) for finding in report.findings]
    if noted := [f"{kind}: {text}" for kind, text in caveats(report)]:
        lines.append(f"::notice title=holdsup::{_data(*noted)}")
    return "\n".join([*lines, claims_line(report), findings_line(report)]) + "\n"


def _annotation(finding: Finding, view: View) -> str:
    place = finding.location
    properties = {"file": view.path_to(place.file), "line": place.line, "endLine": place.end_line}
    if place.line == place.end_line:  # GitHub refuses columns on a span of several lines.
        properties |= {"col": place.column, "endColumn": max(place.column, place.end_column - 1)}
    properties["title"] = f"holdsup {finding.rule}"
    listed = ",".join(
        f"{name}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    message = _data(finding.message, *list(details(finding))[:MOST_DETAILS])
    return f"::{_COMMANDS[finding.severity]} {listed}::{message}"


def _data(*lines: str) -> str:
    """On one line, audited text cannot start a command. The older form, ##[name], can stand anywhere."""
    return "%0A".join(printable(line).replace("%", "%25").replace("##[", "## [") for line in lines)
