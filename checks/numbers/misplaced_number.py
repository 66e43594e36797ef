"""A number is a true result, but of another run, data set or metric.

Example: the row "Wide model" holds the values of runs/narrow, while runs/wide has others.

Looking a number up anywhere in the logs would accept it. The reader is still told something false.

Remedy: give the value of the run that is named, or name the run that gave the value.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding
from holdsup.checks.grouping import first_faults, grouped_findings

NAME = "misplaced-number"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    faults = (
        item for item in first_faults(case) if item.proposal.instead and item.kind in ("number", "setting")
    )
    return grouped_findings(NAME, case, faults)
