"""Rank the results by how well a claim's words and neighbours point to each. Its value plays no part."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.units import converts, distance, possible_scales
from holdsup.audit.proposal import Reading
from holdsup.audit.proposers.lookup.cues import Cues
from holdsup.audit.results.index import Positions, ResultIndex, Scores
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import SIGNED

#: A value within this share of a number is near it.
NEAR = 0.17
#: A value that many times larger or smaller is of another kind.
FAR = 4
MOST_LEADING = 200


@dataclass(frozen=True, slots=True)
class Match:
    """Results that have a number's value, best first, and how much likelier that is than luck."""

    readings: list[Reading]
    odds: float
    is_beyond_luck: bool
    #: So few results are of its size that an equal one is hardly an accident, whatever the words say.
    is_rare: bool


class Expectation(NamedTuple):
    """What the words point to, whatever is printed."""

    reading: Reading
    #: Its chance of being meant, among all results.
    share: float
    #: The logarithm of its odds against the other results of about its size.
    lead: float
    #: The words give all of its names, and rule out each rival.
    is_singled_out: bool = False


@dataclass(frozen=True, eq=False)
class Ranking:
    index: ResultIndex
    cues: Cues
    scores: Scores

    def score(self, result: Result) -> float:
        return float(self.scores[self.index.position[result]])

    @cached_property
    def _leading(self) -> Positions:
        """Best first."""
        scores, leading = self.scores, np.flatnonzero(self.scores >= self.scores.max(initial=-1e9) - 9)
        if len(leading) > MOST_LEADING:
            leading = leading[scores[leading] >= np.partition(scores[leading], -MOST_LEADING)[-MOST_LEADING]]
        return leading[np.argsort(-scores[leading], kind="stable")][:MOST_LEADING]

    @cached_property
    def _total(self) -> float:
        top = float(self.scores.max(initial=-1e9))
        return top + math.log(np.exp(self.scores - top).sum() or 1)

    def share(self, result: Result) -> float:
        return math.exp(self.score(result) - self._total)

    def best(self, most: int) -> list[Result]:
        return [self.index.results[n] for n in self._leading[:most].tolist()]

    def match(self, claim: NumberClaim, most: int = 10) -> Match:
        index, number = self.index, claim.number
        low, high = number.range
        reach = max(NEAR * abs(number.value), 3 * (high - low))
        shares: dict[Reading, float] = {}
        crowd = 0
        luck = 0.3 * (high - low) / (abs(number.value) + high - low)
        for scale in possible_scales(number, claim.unit):
            for sign in (1,) if number.is_signed or not number.value else (1, -1):
                positions = index.between(*sorted((sign * low / scale, sign * high / scale)))
                for n in positions[np.argsort(-self.scores[positions], kind="stable")[: 3 * most]].tolist():
                    result = index.results[n]
                    is_allowed = sign > 0 or claim.is_size or result.has_word(SIGNED)
                    # A value that has a spread is not that of one repeat.
                    is_allowed = is_allowed and not (
                        claim.has_a_spread and (result.place.repeat or result.place.spread)
                    )
                    if is_allowed and converts(scale, number, claim.unit, result.measure, result.value):
                        shares[Reading(result, sign * scale)] = self.share(result) * (
                            1 if scale == 1 or claim.unit else 0.7
                        )
            if shares:
                around = self.scores[index.between((low - reach) / scale, (high + reach) / scale)]
                crowd += len(around)
                matched = sum(share for reading, share in shares.items() if reading.scale == scale)
                luck += (
                    max(0, float(np.exp(around - self._total).sum()) - matched) * (high - low) / (2 * reach)
                )
        for reading in self._summaries(claim):
            if number.admits(reading.value):
                shares[reading] = 0.5 * self.share(reading.result)
        readings = sorted(shares, key=lambda reading: (-shares[reading], reading.result.file))
        odds = sum(shares.values()) / luck
        is_rare = (
            bool(readings) and number.digits > 2 and (crowd - len(readings)) * (high - low) < 0.2 * reach
        )
        return Match(readings[:most], odds, odds >= beyond_luck(claim), is_rare)

    def _summaries(self, claim: NumberClaim) -> Iterator[Reading]:
        """Computed on demand, for the few results that the words point to."""
        sampled = (
            [result for result in self.best(60) if len(result.samples) > 1] if self.cues.summaries else []
        )
        for result in [result for result in sampled if result.summary == "mean" or result.parts][:20]:
            for summary in self.cues.summaries:
                yield nearest(claim, result, summary)

    def leading(self, claim: NumberClaim) -> list[Reading]:
        """The best results of about the number's size, as it would print them."""
        asked = next((summary for summary in self.cues.summaries if summary in ("median", "p95", "p99")), "")
        asked = asked or "sum" * self.cues.wants_a_total
        results = (
            r
            for r in self.best(40)
            if claim.kind == "setting" or not (r.is_configured or (r.is_setting and claim.unit))
        )
        readings = (nearest(claim, result, asked * (len(result.samples) > 2)) for result in results)
        return [r for r in readings if distance(r.value, claim.number.value) < math.log(FAR)]

    def expected(self, claim: NumberClaim) -> Expectation | None:
        """The reading that is likeliest to be meant."""
        plausible = self.leading(claim)
        if not plausible:
            return None
        near = [r for r in plausible if distance(r.value, claim.number.value) < NEAR]
        first = (
            near[0]
            if near and self.score(near[0].result) > self.score(plausible[0].result) - 1
            else plausible[0]
        )
        own = first.result

        def differs(other: Reading) -> bool:
            is_a_copy = abs(other.value - first.value) < claim.number.step / 2
            return not is_a_copy and is_a_rival(other.result, own) and own not in other.result.parts

        share = sum(self.share(other.result) for other in plausible if not differs(other))
        close = (other for other in plausible if distance(other.value, claim.number.value) < math.log(2))
        rivals = sum(self.share(other.result) for other in close if differs(other))
        unseen = max(0, 1 - sum(map(self.share, self.best(40)))) / 8
        return Expectation(first, share, math.log(share / (rivals + unseen + 1e-3)))


def is_a_rival(other: Result, result: Result) -> bool:
    """Its copies, repeats and spreads are none."""
    is_of_the_run = other.place.quantity == result.place.quantity and bool(
        other.place.repeat or other.place.spread
    )
    return not is_of_the_run and other.value != result.value


def beyond_luck(claim: NumberClaim) -> float:
    """The odds that a match needs. At these, about three in a hundred made-up numbers find one."""
    return 7 / claim.number.digits**2


def nearest(claim: NumberClaim, result: Result, summary: str = "") -> Reading:
    """The result in the unit that brings it closest to the number."""
    number, unit, stored = claim.number, claim.unit, Reading(result, 1, summary).stored
    allowed = [s for s in possible_scales(number, unit) if converts(s, number, unit, result.measure, stored)]
    scale = (
        allowed[0]
        if len(allowed) == 1
        else min(allowed or [1.0], key=lambda scale: distance(scale * stored, number.value))
    )
    return Reading(result, -scale if stored < 0 and claim.is_size else scale, summary)
