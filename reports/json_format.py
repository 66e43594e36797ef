"""The report as JSON, as `report.schema.json` describes it."""

import json
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from holdsup.audit.report import SCHEMA_VERSION, Report, Severity, Verdict
from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.files import read_text
from holdsup.core.stored import rebuild
from holdsup.reports.headline import headline_of
from holdsup.reports.view import PLAIN, View


def render(report: Report, view: View = PLAIN) -> str:
    verdicts = Counter(claim.verdict for claim in report.claims)
    severities = Counter(finding.severity for finding in report.findings)
    headline = headline_of(report, view.fail_on)
    summary = {
        "claims": {verdict: verdicts[verdict] for verdict in Verdict},
        "findings": {severity: severities[severity] for severity in Severity},
        "waived_claims": headline.waived_claims,
        "state": headline.state,
        "headline": headline.title,
    }
    fields = asdict(replace(report, blocks=()), dict_factory=_without_empty_page)
    gate = {"passed": headline.passed, "fail_on": view.fail_on}
    # An audit knows a saved report by its first keys, and so does not take it for results.
    document = {"schema_version": SCHEMA_VERSION, "summary": summary, **gate, **fields}
    del document["blocks"]
    return json.dumps(document, indent=1, allow_nan=False) + "\n"


def _without_empty_page(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {name: value for name, value in fields if name != "page" or value}


def load(path: Path) -> Report:
    try:
        return parse(read_text(path))
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read the report {path}: {error}") from error


def parse(text: str) -> Report:
    try:
        document = json.loads(text)
        if (version := document["schema_version"]) != SCHEMA_VERSION:
            raise DamagedFileError(f"its format is version {version}, which a later release of holdsup reads")
        return rebuild(Report, document)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise DamagedFileError("it is not what `holdsup audit --format json` writes") from error
