"""A difference, relative change, ratio, mean or total does not follow from its operands.

Example: "a 25% reduction, from 0.40 to 0.34", where the reduction is 15%.

The change may be computed from the logged values or from the rounded ones that the paper prints. A
percentage is accepted as a relative change or as a difference in points.

Remedy: recompute it.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding
from holdsup.checks.grouping import first_faults, grouped_findings

NAME = "derived-mismatch"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    faults = (item for item in first_faults(case) if item.proposal.source and item.kind == "derived")
    return grouped_findings(NAME, case, faults)
