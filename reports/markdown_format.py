"""The report as Markdown, for a comment on a pull request."""

from itertools import groupby
from operator import itemgetter

from holdsup.audit.report import Report
from holdsup.reports.headline import headline_of
from holdsup.reports.markup import markdown_text as text
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, place

#: A comment holds 65,536 characters.
MOST_ROWS, MOST_GAPS, LONGEST_MESSAGE = 50, 20, 400


def render(report: Report, view: View = PLAIN) -> str:
    headline = headline_of(report, view.fail_on)
    lines = [f"## holdsup: {headline.title}", "", text(", ".join(report.papers[:5]))]
    lines += ["", f"**{headline.gate}** {headline.claims}. {headline.findings}."]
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
    if open_claims := [claim for claim in report.claims if claim.next_step]:
        lines += ["", "<details><summary>What would settle the unchecked claims</summary>", ""]
        for claim in open_claims[:MOST_GAPS]:
            step = f"{view.path_to(place(claim.location))}, {claim.text}: {claim.next_step}"
            lines.append(f"- {text(step[:LONGEST_MESSAGE])}")
        if unlisted := len(open_claims[MOST_GAPS:]):
            lines.append(f"- and {unlisted} more (`--claims` lists them)")
        lines += ["", "</details>"]
    for kind, group in groupby(caveats(report, MOST_GAPS), itemgetter(0)):
        lines += ["", f"### {kind.capitalize()}", "", *(f"- {text(line)}" for _, line in group)]
    return "\n".join(lines) + "\n"
