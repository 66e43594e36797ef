"""A result matches no logged value, and no change between logged values.

Example: "improves accuracy by up to 9%", where the largest improvement in the logs is 6.2%.

Values of its kind were logged, but the sentence does not say exactly which it means. So this is a warning,
and the message gives the likeliest source.

Remedy: correct the number, or log the value that it came from.
"""

from collections.abc import Iterator

from holdsup.audit.binding.outcome import Outcome
from holdsup.audit.case import Case
from holdsup.audit.report import Finding
from holdsup.checks.grouping import first_faults, grouped_findings

NAME = "unsourced-number"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    faults = (
        b
        for b in first_faults(case)
        if b.outcome is Outcome.NO_SOURCE and not b.is_sure and not b.is_internal
    )
    return grouped_findings(NAME, case, faults)
