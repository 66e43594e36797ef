"""Fewer of the paper's results could be checked than the configuration asks for.

Example: min_checked = 0.8, and 12 of 20 reported numbers were tied to a logged value.

A paper can avoid findings by being hard to check. The share is of reported numbers, derived numbers and
spreads; a contradicted number counts as checked.

Remedy: run with --claims to see why each was not, then add its results or name its run in holdsup.toml.
"""

from collections.abc import Iterator

from holdsup.audit.options import Options
from holdsup.audit.report import RESULT_KINDS, Finding, Related, Report, Severity, Verdict

NAME = "too-little-checked"
MODE = "missing or damaged evidence"


def judge(report: Report, options: Options) -> Iterator[Finding]:
    results = [claim for claim in report.claims if claim.kind in RESULT_KINDS]
    unchecked = [claim for claim in results if claim.verdict is Verdict.UNCHECKED]
    checked, config = len(results) - len(unchecked), options.config
    if unchecked and checked / len(results) < config.min_checked:
        message = (
            f"{checked} of {len(results)} results could be checked, "
            f"and {config.file} asks for {config.min_checked:.0%}"
        )
        related = tuple(Related(claim.location, claim.reason) for claim in unchecked)
        yield Finding(NAME, Severity.ERROR, message, unchecked[0].location, related, claim=unchecked[0].id)
