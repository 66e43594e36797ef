"""The report as SARIF 2.1.0, for code scanning."""

import json
import re
from importlib.metadata import version
from urllib.parse import quote

from holdsup.audit.report import Finding, Location, Report, Waiver
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, printable

Json = dict[str, object]


def render(report: Report, view: View = PLAIN) -> str:
    waived = [(finding, waiver) for waiver in report.waivers for finding in waiver.findings]
    findings: list[tuple[Finding, Waiver | None]] = [
        *((finding, None) for finding in report.findings),
        *waived,
    ]
    rules = [_rule(name, view) for name in dict.fromkeys(finding.rule for finding, _ in findings)]
    notes: list[Json] = [
        {"level": "note", "message": _message(f"{kind}: {text}")} for kind, text in caveats(report)
    ]
    run = {
        "tool": {"driver": {"name": "holdsup", "version": version("holdsup"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": _distinct(notes)}],
        "results": [_result(finding, waiver, view) for finding, waiver in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _distinct(items: list[Json]) -> list[Json]:
    return list({json.dumps(item): item for item in items}.values())


def _rule(name: str, view: View) -> Json:
    page = view.pages.get(name, name)
    return {"id": name, "shortDescription": {"text": page.partition("\n")[0]}, "help": {"text": page}}


def _result(finding: Finding, waiver: Waiver | None, view: View) -> Json:
    result: Json = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(finding.message),
        "locations": [_place(finding.location, view)],
        "relatedLocations": [
            {"id": number, "message": _message(related.message), **_place(related.location, view)}
            for number, related in enumerate(finding.related, 1)
        ],
        "partialFingerprints": {"holdsup/v1": finding.fingerprint},
        "suppressions": [],
    }
    if waiver:
        kind = "inSource" if waiver.location.file == finding.location.file else "external"
        result["suppressions"] = [{"kind": kind, "justification": printable(waiver.reason)}]
    return result


def _message(text: str) -> Json:
    """In SARIF, brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text)))}


def _place(location: Location, view: View) -> Json:
    region = {
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": location.end_column,
    }
    artifact = {"uri": quote(view.path_to(location.file), errors="replace")}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
