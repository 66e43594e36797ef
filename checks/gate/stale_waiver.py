"""A waiver waives nothing, or gives no reason.

Example: "% holdsup: waive number-mismatch: rerun by hand", above a number that has since been corrected.

A waiver that is left behind would hide the next fault at its place.

Remedy: remove it, or write its reason after the rule's name.
"""

from collections.abc import Iterator

from holdsup.audit.options import Options
from holdsup.audit.report import Finding, Related, Report, Severity
from holdsup.audit.retired import RETIRED

NAME = "stale-waiver"
MODE = "missing or damaged evidence"


def judge(report: Report, options: Options) -> Iterator[Finding]:
    for waiver in report.waivers:
        if waiver.rule in RETIRED:
            yield Finding(NAME, Severity.NOTE, f"{waiver.rule} is no longer a rule", waiver.location)
        elif not waiver.findings:
            fault = "matches no finding" if waiver.reason else "gives no reason, so it is not applied"
            related = tuple(
                Related(
                    other.location, f'to waive this as it now stands: fingerprint = "{other.fingerprint}"'
                )
                for other in report.findings
                if other.rule == waiver.rule and waiver.reason
            )
            message = f"this waiver of {waiver.rule} {fault}"
            yield Finding(NAME, Severity.WARNING, message, waiver.location, related)
