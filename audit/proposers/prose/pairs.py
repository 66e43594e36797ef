"""Propose the two logged results that a change is between, where the sentence does not print them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.mentions import Role
from holdsup.audit.claims.units import distance
from holdsup.audit.proposal import Proposal, Reading
from holdsup.audit.proposers.arithmetic import (
    CHANGE,
    DIFFERENCE,
    OF_TWO,
    RATIO,
    Formula,
)
from holdsup.audit.proposers.lookup.ranking import NEAR, Ranking
from holdsup.audit.proposers.prose.values import ProseProposer
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import METRICS
from holdsup.audit.words import meaning_of

MOST_OPERANDS = 24
#: How much likelier than luck it must be that two results give a number.
BEYOND_LUCK = 2.0


Pair = tuple[float, Result, Result]


class Outcome(NamedTuple):
    formula: Formula
    first: Result
    second: Result
    value: float = 0.0


class PairProposer:
    def __init__(self, prose: ProseProposer, work: Workspace) -> None:
        self._prose, self._work = prose, work

    def propose(self, claim: NumberClaim) -> Proposal | None:
        """From two results that the words point to, which differ in one name."""
        assert claim.mention
        if claim.mention.role is not Role.CHANGE and not claim.mention.may_be_a_change:
            return None
        ranking = self._prose.rank(claim, as_a_change=True)
        pairs = sorted(_pairs(ranking, self._work), key=lambda pair: -pair[0])[:80]
        if not pairs:
            return None
        total = sum(math.exp(score - pairs[0][0]) for score, *_ in pairs)
        low, high = claim.number.range
        width, matched, near, best = (high - low) / (abs(claim.number.value) + high - low), 0.0, 0.0, None
        for score, a, b in pairs:
            share = math.exp(score - pairs[0][0]) / total
            is_alike = a.measure == b.measure or claim.mention.role is Role.CHANGE
            found = next(self._giving(claim, a, b), None) if is_alike else None
            best = best or found
            matched += share * bool(found)
            near += share * (
                not found
                and any(distance(o.value, claim.number.value) < NEAR for o in _outcomes(claim, a, b))
            )
        if best and matched >= BEYOND_LUCK * width * (0.6 + near / (2 * NEAR)):
            return best
        return self._against(
            claim, [p for p in pairs if self._names_both(claim, p[1], p[2], ranking)], matched
        )

    def _against(self, claim: NumberClaim, pairs: Sequence[Pair], matched: float) -> Proposal | None:
        """The change that the named results give, where that is not the printed one."""
        mention, number = claim.mention, claim.number
        if (
            not (pairs and mention and mention.role is Role.CHANGE and mention.is_own_result)
            or mention.is_an_end
        ):
            return None
        (score, a, b), *others = pairs
        outcome = min(_outcomes(claim, a, b), key=lambda o: distance(o.value, number.value), default=None)
        if not outcome:
            return None
        is_near = distance(outcome.value, number.value) < 1.5 * NEAR and number.digits > 1 and claim.unit
        is_settled = all(other < score - 2 for other, *_ in others) and matched < 0.01 and not mention.spread
        if is_near and is_settled and not number.bound:
            return self._between(outcome, Firmness.FIRM)
        if number.bound == "up to":
            apart = set(a.names) ^ set(b.names)
            alike = ((x, y) for s, x, y in pairs if s > score - 1.5 and set(x.names) ^ set(y.names) == apart)
            outcomes = (o for x, y in alike for o in _outcomes(claim, x, y))
            largest = max(outcomes, key=lambda outcome: abs(outcome.value))
            return self._between(largest, Firmness.LIKELY) if abs(largest.value) < number.range[0] else None
        return None

    def _names_both(self, claim: NumberClaim, a: Result, b: Result, ranking: Ranking) -> bool:
        """One may be "it", and named in the sentence before."""
        glossary, senses, apart = self._work.glossary, ranking.cues.senses, set(a.names) ^ set(b.names)
        is_named, is_in_mind = (
            [glossary.share_said(n, senses, least) == 1 for n in apart] for least in (0.45, 0.2)
        )
        shared = (name for name in a.names if name in b.names)
        is_placed = all(
            glossary.share_said(n, senses, 0.2) > 0 or len(ranking.index.by_name[n]) > len(ranking.index) / 2
            for n in shared
        )
        is_reported = {a, b} <= self._work.scorer.reported and (is_placed or claim.number.bound == "up to")
        return (
            is_reported and any(is_named) and all(is_in_mind) and len(apart) == 2 and a.measure == b.measure
        )

    def _giving(self, claim: NumberClaim, first: Result, second: Result) -> Iterator[Proposal]:
        """As they are logged, or as the paper rounds them elsewhere."""
        shown = self._work.shown
        for a, b in ((first, second), (second, first)):
            for formula in OF_TWO:
                if formula.gives(claim, (a.value, b.value)) and (formula is not RATIO or claim.unit != "%"):
                    yield replace(self._between(Outcome(formula, a, b), Firmness.LIKELY), is_by_value=True)
                elif (
                    a in shown
                    and b in shown
                    and formula.gives(claim, (shown[a].number.value, shown[b].number.value))
                ) and (formula is not RATIO or claim.unit != "%"):
                    yield self._work.computed(claim, formula, (shown[a], shown[b]), Firmness.LIKELY)

    def _between(self, outcome: Outcome, firmness: Firmness) -> Proposal:
        formula, a, b, _ = outcome
        readings = Reading(a), Reading(b)
        sources = [self._work.source_of(reading) for reading in readings]
        shown = tuple(self._work.shown[result] for result in (a, b) if result in self._work.shown)
        source = formula.spelt(sources) if all(sources) else ""
        return Proposal(
            source, firmness if source else Firmness.WEAK, readings=readings, is_computed=True, rests_on=shown
        )


def _pairs(ranking: Ranking, work: Workspace) -> Iterator[Pair]:
    """A change is nearly always between values that the paper gives."""
    reported, senses = work.scorer.reported, ranking.cues.senses
    is_said = cache(lambda name: work.glossary.share_said(name, senses, 0.45) >= 0.5)
    leading = sorted({*ranking.best(2 * MOST_OPERANDS), *reported}, key=ranking.index.position.__getitem__)
    scores = {
        r: ranking.score(r) + 2 * (r in reported) for r in leading if not r.place.spread and not r.is_setting
    }
    results = sorted(scores, key=lambda result: -scores[result])[:MOST_OPERANDS]
    for a, b in combinations(results, 2):
        apart = len(set(a.names) ^ set(b.names)) + 2 * (a.qualifiers != b.qualifiers)
        is_one_measure = (
            a.measure == b.measure or meaning_of(a.measure) & meaning_of(b.measure) or not a.has_word(METRICS)
        )
        if 0 < apart <= 4 and is_one_measure and a.value != b.value:
            are_named = apart == 2 and all(map(is_said, set(a.names) ^ set(b.names)))
            yield scores[a] + scores[b] + 3 * are_named - 3 * (apart > 2) - (a.measure != b.measure), a, b


def _outcomes(claim: NumberClaim, first: Result, second: Result) -> Iterator[Outcome]:
    """Those that have the number's sign."""
    for a, b in ((first, second), (second, first)):
        for formula in (DIFFERENCE, CHANGE, RATIO) if b.value else ():
            value = formula.compute(a.value, b.value)
            if (formula is not RATIO or claim.unit != "%") and (
                claim.is_size or value * claim.number.value > 0
            ):
                yield from (Outcome(formula, a, b, scale * value) for scale in formula.scales(claim))
