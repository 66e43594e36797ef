"""The report as Markdown, for a comment on a pull request."""

from holdsup.audit.report import Report
from holdsup.reports.markup import markdown_text as text
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, claims_line, findings_line, place

#: A comment holds 65,536 characters.
MOST_ROWS, MOST_GAPS, LONGEST_MESSAGE = 50, 20, 400


def render(report: Report, view: View = PLAIN) -> str:
    outcome = "passed" if report.passes(view.fail_on) else "failed"
    lines = [f"## holdsup: {outcome}", "", text(", ".join(report.papers[:5]))]
    lines += ["", f"{claims_line(report)}. {findings_line(report)}."]
    if report.findings:
        lines += ["", "| Severity | Rule | Where | Finding |", "|---|---|---|---|"]
    for finding in report.findings[:MOST_ROWS]:
        more = f" (and {len(finding.related)} more places)" * bool(finding.related)
        cells = (
            finding.rule,
            view.path_to(place(finding.location)),
            finding.message[:LONGEST_MESSAGE] + more,
        )
        lines.append(f"| **{finding.severity}** | {' | '.join(map(text, cells))} |")
    if len(report.findings) > MOST_ROWS:
        lines += ["", f"{len(report.findings) - MOST_ROWS} more findings are in the other formats."]
    for heading in ("waived", "configured", "not checked"):
        items = [f"- {text(line)}" for kind, line in caveats(report) if kind == heading]
        if heading == "not checked" and len(items) > MOST_GAPS:
            items[MOST_GAPS:] = [f"- and {len(items) - MOST_GAPS} more"]
        lines += ["", f"### {heading.capitalize()}", "", *items] * bool(items)
    return "\n".join(lines) + "\n"
