"""The paper names an optimiser that the code does not use.

Example: "trained with Adam", where the reported run's script makes torch.optim.AdamW, which also decays
the weights.

The scripts of the reported runs come first, then all the others. Where no script makes an optimiser that
the rule knows, or a library may have made the named one, nothing is said.

Remedy: name the optimiser that was used.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.code.reading import read_code
from holdsup.audit.proposers.settings.words import propose_optimisers
from holdsup.audit.report import Claim, Finding
from holdsup.checks.settings.findings import with_findings, worded_claims

NAME = "optimiser-mismatch"
MODE = "method differs from code"


def check(case: Case) -> Iterator[Claim | Finding]:
    proposed = propose_optimisers(case.sentences, case.checked.settings.runs, case.folder.parsed(read_code))
    return with_findings(NAME, worded_claims(case, proposed))
