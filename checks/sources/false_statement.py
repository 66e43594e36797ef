"""Words are false by the test that the package declares for them.

Example: "Brisk wins on every seed" has the source all(A > B), and after a rerun it loses on one.

A change that is printed without a sign, as in "improves by 3.4", is held to its entry's `sign`.

Remedy: say what the results show now.
"""

from collections.abc import Iterator
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.declared.proposals import proposal_of
from holdsup.audit.report import Claim, Finding
from holdsup.checks.grouping import finding_on

NAME = "false-statement"
MODE = "invalid gains"


def check(case: Case) -> Iterator[Claim | Finding]:
    for text, declaration in case.declared.statements if case.declared else ():
        claim = case.tested("comparison", text, proposal_of(declaration))
        if claim.is_faulted:
            claim = replace(claim, reason=f'the text says "{text}"; {claim.reason}')
            yield finding_on(NAME, [claim])
        if claim.is_faulted or "{}" not in declaration.entry.at:  # A sign that holds is no further claim.
            yield claim
