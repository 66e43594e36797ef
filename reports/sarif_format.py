"""The report as SARIF 2.1.0, for code scanning."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from urllib.parse import quote

from holdsup.audit.report import Finding, Location, Report
from holdsup.reports.headline import headline_of
from holdsup.reports.view import PLAIN, View
from holdsup.reports.wording import caveats, count, evidence_lines, place, printable

Json = dict[str, object]
MOST_EVIDENCE, MOST_LINKED = 3, 20


def render(report: Report, view: View = PLAIN) -> str:
    """Waived findings are no results: code scanning ignores `suppressions`, and would open an alert."""
    rules = [_rule(name, view) for name in dict.fromkeys(finding.rule for finding in report.findings)]
    headline = headline_of(report, view.fail_on)
    said = (*headline.lines, *(f"{kind}: {text}" for kind, text in caveats(report)))
    notes: list[Json] = [{"level": "note", "message": {"text": _plain(line)}} for line in dict.fromkeys(said)]
    run = {
        "tool": {"driver": {"name": "holdsup", "version": version("holdsup"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(finding, view) for finding in report.findings],
        "properties": {"state": headline.state, "passed": headline.passed},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(name: str, view: View) -> Json:
    page = view.pages.get(name, name)
    return {"id": name, "shortDescription": {"text": page.partition("\n")[0]}, "help": {"text": page}}


def _result(finding: Finding, view: View) -> Json:
    result: Json = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": "\n".join(_message(finding))},
        "locations": [_place(finding.location, view)],
        "relatedLocations": [
            {"id": number, "message": {"text": _plain(related.message)}, **_place(related.location, view)}
            for number, related in enumerate(finding.related, 1)
        ],
        # Code scanning reads only the second key.
        "partialFingerprints": dict.fromkeys(("holdsup/v1", "primaryLocationLineHash"), finding.fingerprint),
    }
    if finding.fixes:
        result["fixes"] = [_fix(finding, view)]
    return result


def _message(finding: Finding) -> Iterator[str]:
    """Code scanning shows a related location only where the message links to its id."""
    yield from map(_plain, (finding.message, *evidence_lines(finding, MOST_EVIDENCE)))
    for number, related in enumerate(finding.related[:MOST_LINKED], 1):
        yield f"also [{_plain(place(related.location))}]({number}): {_plain(related.message)}"
    if more := len(finding.related[MOST_LINKED:]):
        yield f"and {count(more, 'more place')}"


def _fix(finding: Finding, view: View) -> Json:
    """Several fixes would be alternatives, so all of a finding's corrections make one."""
    replacements = defaultdict(list)
    for fix in finding.fixes:
        replacements[fix.location.file].append(
            {"deletedRegion": _region(fix.location), "insertedContent": {"text": fix.replacement}}
        )
    changes = [
        {"artifactLocation": _artifact(file, view), "replacements": own} for file, own in replacements.items()
    ]
    written = ", ".join(dict.fromkeys(fix.replacement for fix in finding.fixes))
    return {"description": {"text": _plain(f"Write {written}")}, "artifactChanges": changes}


def _plain(text: str) -> str:
    """In SARIF, brackets make a link and braces a placeholder."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text)))


def _place(location: Location, view: View) -> Json:
    artifact = _artifact(location.file, view)
    return {"physicalLocation": {"artifactLocation": artifact, "region": _region(location)}}


def _artifact(file: str, view: View) -> Json:
    return {"uri": quote(view.path_to(file), errors="replace")}


def _region(location: Location) -> Json:
    return {
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": location.end_column,
    }
