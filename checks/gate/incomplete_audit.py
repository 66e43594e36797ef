"""Under --strict, a check could not run.

Example: a result file is in a format that is not read, a service was down, or a rule is switched off.

Without --strict these are only listed as not checked. References that were not looked up count too, so a
strict audit of a paper that cites needs --online, --index or a lock.

Remedy: supply what is missing, or audit without --strict.
"""

from collections.abc import Iterator

from holdsup.audit.options import Options
from holdsup.audit.report import Finding, Location, Related, Report, Severity

NAME = "incomplete-audit"
MODE = "missing or damaged evidence"


def judge(report: Report, options: Options) -> Iterator[Finding]:
    start = Location(report.papers[0], 1, 1, 1, 1)
    gaps = [
        Related(start, f"{item.subject}: {item.reason}") for item in report.not_checked if not item.is_remark
    ]
    if options.is_strict and gaps:
        yield Finding(
            NAME, Severity.ERROR, f"a check could not run: {gaps[0].message}", start, tuple(gaps[1:])
        )
