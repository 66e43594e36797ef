"""The text gives one value and the paper's own table another.

Example: the abstract says "an accuracy of 93.1%", and the table has 91.3 in that row and column.

This is reported for cells that the logs do not settle. Where they do, the wrong side gets a
number-mismatch instead.

Remedy: find which is right, and use it in both places.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding
from holdsup.checks.grouping import first_faults, grouped_findings

NAME = "self-contradiction"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    return grouped_findings(
        NAME,
        case,
        (item for item in first_faults(case) if item.verification.is_internal and item.kind == "number"),
    )
