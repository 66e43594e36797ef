"""A ± value or an interval is not the logged one, and does not follow from the seeds.

Example: "0.91 ± 0.01" for a run with one seed, whose logged standard error is 0.

Sample and population deviations are both accepted. A table is held to the kind of spread that it declares
(deviation, standard error or 95% interval), or else to the kind that most of its cells agree with.

Remedy: compute the spread from the seeds that were run. With one seed, give none.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding
from holdsup.checks.grouping import first_faults, grouped_findings

NAME = "spread-mismatch"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    return grouped_findings(NAME, case, (b for b in first_faults(case) if b.kind == "spread"))
