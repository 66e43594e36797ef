"""Two files hold the same results, and disagree about one that the paper reports.

Example: numbers.json repeats results.csv, but for the 0.947 that the paper prints, where that has 0.843.

Files hold the same results if their own names differ, and they agree exactly on most of the values that they
name alike. The number is unsupported, whichever file it follows.

Remedy: find which file is right, and remove or renew the other.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.proposal import Proposal
from holdsup.audit.report import Claim, Finding
from holdsup.audit.results.naming import name_key
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.words import tokens_of
from holdsup.checks.grouping import finding_on

NAME = "conflicting-results"
MODE = "missing or damaged evidence"
FEWEST_SHARED, MOST_OTHERS = 4, 20


def check(case: Case) -> Iterator[Claim | Finding]:
    @cache
    def held_by(file: str) -> dict[int, Result]:
        results = (case.index.results[n] for n in case.index.groups["file"][file][:2000].tolist())
        return {_key(r): r for r in results if not r.summary and not r.is_setting}

    @cache
    def repeats(file: str, other: str) -> bool:
        if _stem(file) & _stem(other):
            return False  # Such as `speed_before` and `speed_after`, which are two experiments.
        own, others = held_by(file), held_by(other)
        shared = [key for key in own.keys() & others.keys() if len(f"{own[key].value:g}") > 4]
        equal = sum(own[key].value == others[key].value for key in shared)
        return equal >= max(FEWEST_SHARED, 0.8 * len(shared))

    def rival(item: Checked) -> Result | None:
        reading = item.proposal.readings[0]
        own, alike = reading.result, case.index.groups["measure"][reading.result.measure]
        others = [case.index.results[n] for n in alike[:500].tolist()]
        others = [
            r for r in others if _key(r) == _key(own) and not r.summary and r.place.family != own.place.family
        ]
        wrong = (r for r in others[:MOST_OTHERS] if not _agrees(item, r.value * reading.scale))
        return next((r for r in wrong if r.file != own.file and repeats(own.file, r.file)), None)

    claims: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for item in case.numbers:
        is_stored = item.is_one_result and not item.results[0].summary and not item.number.bound
        if is_stored and item.number.digits > 2 and (other := rival(item)):
            own = item.results[0]
            reason = f"{own} has {own.value:.6g}, but {other}, which otherwise agrees, has {other.value:.6g}"
            claim = case.verified(item.kind, item.number, Proposal(firmness=Firmness.LIKELY, reason=reason))
            claims[own.file, other.file].append(claim)
            yield claim
    yield from (finding_on(NAME, own) for own in claims.values())


def _stem(file: str) -> frozenset[str]:
    return frozenset(tokens_of(PurePosixPath(file).stem))


def _agrees(item: Checked, value: float) -> bool:
    return item.number.admits(value) or item.number.refines(value)


def _key(result: Result) -> int:
    """Of its names inside the file."""
    levels = zip(result.place.dimensions, result.names, strict=True)
    return result.key - sum(name_key(name) for dimension, name in levels if dimension == "file")
