"""A number differs from the logged value that it is about.

Example: a table gives 0.912 for "w/o gate", and runs/no_gate/metrics.json has 0.874.

Rounding, truncation, percentages and units are allowed for. The finding is an error when the labels and
the neighbouring values agree on which logged value is meant. It is a warning when only names point to that
value, or when just the last digit is off by one.

Remedy: copy the logged value, or add the results of the run that the number came from.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding
from holdsup.checks.grouping import first_faults, grouped_findings

NAME = "number-mismatch"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    faults = (
        item
        for item in first_faults(case)
        if (item.proposal.source or item.mention)
        and item.kind in ("number", "setting")
        and not (item.proposal.instead or item.proposal.is_setting)
        and not item.verification.is_internal
    )
    return grouped_findings(NAME, case, faults)
