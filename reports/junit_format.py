"""The report as JUnit XML: a test for each finding and each claim, and a skip for what was not checked."""

from xml.etree import ElementTree

from holdsup.audit.report import Report, Verdict
from holdsup.reports.headline import headline_of
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, claim_details, details, place, printable

MOST_DETAILS = 50


def render(report: Report, view: View = PLAIN) -> str:
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites, "testsuite", name=printable(f"holdsup: {', '.join(report.papers)}")
    )

    def case(group: str, name: str, outcome: str, message: str, *lines: str) -> None:
        test = ElementTree.SubElement(suite, "testcase", classname=f"holdsup.{group}", name=printable(name))
        attributes = {} if outcome == "system-out" else {"message": printable(message)}
        ElementTree.SubElement(test, outcome, attributes).text = "\n".join(map(printable, (message, *lines)))

    headline = headline_of(report, view.fail_on)
    case("headline", headline.title, "system-out", *headline.lines)
    for finding in report.findings:
        outcome = "failure" if finding.stops(view.fail_on) else "system-out"
        name = f"{finding.rule} at {view.path_to(place(finding.location))}"
        case(
            "findings",
            name,
            outcome,
            f"{finding.severity}: {finding.message}",
            *details(finding, MOST_DETAILS),
        )
    for claim in report.claims:  # A wrong claim fails through its finding, once.
        outcome = "system-out" if claim.verdict is Verdict.SUPPORTED else "skipped"
        name = f"{claim.text} at {place(claim.location)}"
        case("claims", name, outcome, f"{claim.verdict}: {claim.reason}", *claim_details(claim))
    for kind, text in caveats(report):
        case(kind.replace(" ", "_"), text, "skipped", kind)
    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    for attribute, path in counts.items():
        suite.set(attribute, str(len(suite.findall(path))))
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(suites, "unicode") + "\n"
