"""A claimed gain is no larger than the spread over seeds.

Example: "consistently improves accuracy", by 0.4 points, where seeds of one method differ by 0.6.

The gain over the closest rival is compared with the deviation that the difference of two runs has. A run
with one seed is given the deviation of similar runs with several. The finding is a warning when the text
calls the gain significant or consistent, and otherwise a note.

Remedy: run more seeds and test the difference, or call the methods comparable.
"""

import math
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.proposers.comparisons.duels import Duel
from holdsup.audit.report import Claim, Finding, Related, Severity
from holdsup.checks.gains.claimed_gains import claimed_gains, seed_spread, usual_spread

NAME = "gain-within-noise"
MODE = "unsound statistics"


def check(case: Case) -> Iterator[Claim | Finding]:
    emphatic: list[Claim] = []
    plain: list[Claim] = []
    for gain in claimed_gains(case):
        noises = [_noise(case, duel) for duel in gain.duels]
        within = [
            noise is not None and abs(duel.lead) < noise
            for duel, noise in zip(gain.duels, noises, strict=True)
        ]
        if 2 * sum(within) > len(within) and not gain.contest.counterexample:
            duel, noise = gain.duels[within.index(True)], noises[within.index(True)]
            reason = (
                f"the gain is inside the spread over seeds: {duel}, and two runs differ by about {noise:.2g}"
            )
            (emphatic if gain.contest.comparison.emphasis else plain).append(
                gain.contest.doubted(reason, duel)
            )
    yield from emphatic
    if claims := emphatic or plain:
        related = tuple(Related(claim.location, claim.reason) for claim in claims[1:])
        severity = Severity.WARNING if emphatic else Severity.NOTE
        yield Finding(NAME, severity, claims[0].reason, claims[0].location, related, claims[0].evidence)


def _noise(case: Case, duel: Duel) -> float | None:
    spreads = [seed_spread(case, cell) for cell in (duel.own, duel.rival)]
    known = [
        usual_spread(case, cell) if s is None else s
        for s, cell in zip(spreads, (duel.own, duel.rival), strict=True)
    ]
    found = [spread for spread in known if spread is not None]
    return math.hypot(found[0], found[-1]) if found else None
