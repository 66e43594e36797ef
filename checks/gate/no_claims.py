"""No claim was found in what was taken for the paper.

Example: the folder holds an empty template, or a scanned PDF, and the real paper has a name like notes.md.

An audit that checked nothing must not pass, and references that were not looked up do not count.
A discovery run that reports no discovery is exempt.

Remedy: name the paper with --paper.
"""

from collections.abc import Iterator

from holdsup.audit.options import Options
from holdsup.audit.report import Finding, Location, Report, Severity, Verdict

NAME = "no-claims"
MODE = "missing or damaged evidence"


def judge(report: Report, options: Options) -> Iterator[Finding]:
    claims = [c for c in report.claims if (c.kind, c.verdict) != ("reference", Verdict.UNCHECKED)]
    # Only a discovery run has examined results without making a claim.
    if not claims and "results" not in report.examined:
        message = f"no claim was found in {', '.join(report.papers)}; if the paper is elsewhere, give --paper"
        yield Finding(NAME, Severity.ERROR, message, Location(report.papers[0], 1, 1, 1, 1))
