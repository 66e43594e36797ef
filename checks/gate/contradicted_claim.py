"""A claim is contradicted, and no other rule gives an error.

Example: a number disagrees with its log, and number-mismatch stopped on an internal error.

A contradicted claim always comes with an error. One that a rule only warns of is unchecked instead.

Remedy: correct the claim. The other rule's silence is a fault in holdsup, and worth reporting.
"""

from collections.abc import Iterator

from holdsup.audit.options import Options
from holdsup.audit.report import Finding, Report, Severity, Verdict

NAME = "contradicted-claim"
MODE = "missing or damaged evidence"


def judge(report: Report, options: Options) -> Iterator[Finding]:
    if not report.passes():
        return  # It may follow from any of the errors.
    if options.trusts_config and None in options.config.severities.values():
        return  # The rule that would report it may be the one that is switched off.
    findings = (*report.findings, *(finding for waiver in report.waivers for finding in waiver.findings))
    places = [place for finding in findings for place in finding.places]
    for claim in report.claims:
        if claim.verdict is Verdict.CONTRADICTED and not any(map(claim.location.overlaps, places)):
            yield Finding(NAME, Severity.ERROR, claim.reason, claim.location, (), claim.evidence, claim.id)
