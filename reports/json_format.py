"""The report as JSON, as `report.schema.json` describes it."""

import json
from collections import Counter
from dataclasses import asdict

from holdsup.audit.report import SCHEMA_VERSION, Report, Severity, Verdict


def render(report: Report) -> str:
    verdicts = Counter(claim.verdict for claim in report.claims)
    severities = Counter(finding.severity for finding in report.findings)
    summary = {
        "claims": {verdict: verdicts[verdict] for verdict in Verdict},
        "findings": {severity: severities[severity] for severity in Severity},
    }
    document = {"schema_version": SCHEMA_VERSION, "summary": summary, **asdict(report)}
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
