"""A gain from one run of each method is called significant or consistent.

Example: "significantly outperforms the baseline", where each was run once.

One run cannot show how much of a difference is luck. The finding is a warning when the paper means the word
statistically, or the gain is under 5%. A larger gain that is called significant in the everyday sense is
a note, and so is any gain in a paper that gives a test of its own.

Remedy: run several seeds, or drop the word.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Finding, Related, Severity
from holdsup.checks.gains.claimed_gains import Gain, claimed_gains, seed_spread, usual_spread

NAME = "single-seed-gain"
MODE = "unsound statistics"
SMALL_GAIN = 0.05


def check(case: Case) -> Iterator[Claim | Finding]:
    gains = [
        gain for gain in claimed_gains(case) if gain.contest.comparison.emphasis and _has_one_seed(case, gain)
    ]
    is_tested = case.says(r"\bp\s?[<=]\s?0?\.\d|bootstrap|confidence interval|deterministic")
    doubtful = [gain for gain in gains if _is_doubtful(gain) and not is_tested]
    claims = [
        gain.contest.doubted(
            f'the text says "{gain.contest.comparison.emphasis}", but the logs have one run of each: '
            f"{gain.duels[0]}",
            gain.duels[0],
        )
        for gain in doubtful or gains
    ]
    yield from claims if doubtful else ()
    if claims:
        related = tuple(Related(claim.location, claim.reason) for claim in claims[1:])
        severity = Severity.WARNING if doubtful else Severity.NOTE
        yield Finding(NAME, severity, claims[0].reason, claims[0].location, related, claims[0].evidence)


def _has_one_seed(case: Case, gain: Gain) -> bool:
    cells = [cell for duel in gain.duels for cell in (duel.own, duel.rival)]
    is_repeated = any(
        len(cell.results[0].samples) > 1 or (cell.entry and cell.entry.spread) for cell in cells
    )
    has_spread = any(
        seed_spread(case, cell) is not None or usual_spread(case, cell) is not None for cell in cells
    )
    return not is_repeated and not has_spread and not gain.contest.counterexample


def _is_doubtful(gain: Gain) -> bool:
    is_statistical = re.search(r"statistical|seeds", gain.contest.comparison.clause)
    return bool(is_statistical) or all(
        abs(duel.lead) < SMALL_GAIN * abs(duel.rival.expected or 0) for duel in gain.duels
    )
