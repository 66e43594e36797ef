"""Turn the verifier's verdicts on settings into findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.proposers.settings.words import Worded
from holdsup.audit.report import Claim, Finding
from holdsup.checks.grouping import finding_on


def worded_claims(case: Case, proposed: Iterable[Worded]) -> Iterator[Claim]:
    for text, proposal, instead in proposed:
        claim = case.tested("setting", text, proposal)
        yield replace(claim, reason=instead) if claim.is_faulted else claim


def with_findings(rule: str, claims: Iterable[Claim]) -> Iterator[Claim | Finding]:
    """A wrong setting that the paper repeats is one finding."""
    wrong: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        yield claim
        if claim.is_faulted:
            wrong[claim.source].append(claim)
    yield from (finding_on(rule, group) for group in wrong.values())
