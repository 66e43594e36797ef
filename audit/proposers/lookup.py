"""Rank the results by how well a claim's words and neighbours point to each. Its value plays no part.

The few weights are natural logarithms of odds, set by hand. None belongs to a word or a paper.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.units import converts, possible_scales
from holdsup.audit.proposers.glossary import Glossary, Senses, telling_tokens
from holdsup.audit.proposers.proposal import Reading
from holdsup.audit.results.index import Positions, Scores
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.vocabulary import SIGNED
from holdsup.audit.words import meaning_of

#: For each word of a result's names: that it is said right beside the number, and that it is not said at all.
SAID, UNSAID = 4.0, 0.5
#: That a neighbouring number is of a result with the same names, or from the same file.
SAME_NAMES, SAME_FILE = 5.0, 1.5
#: That the paper reports the result elsewhere.
REPORTED = 2.0
#: Against one of many rows or repeats, a mean that no run stored, a spread and a setting.
RARITY, UNUSUAL = 0.5, 2.0
#: How much likelier than luck a match must be.
BEYOND_LUCK = 4.0
#: A value within this share of a number is near it.
NEAR = 0.17
#: A value that many times larger or smaller is of another kind.
FAR = 4


@dataclass(frozen=True, slots=True)
class Cues:
    """What points to a result."""

    senses: Senses
    #: The results behind neighbouring numbers, each with how close a neighbour it is, up to 1.
    anchors: Sequence[tuple[Result, float]] = ()
    #: Summaries that the words ask for, such as "median".
    summaries: Sequence[str] = ()
    #: Results that other numbers of the same sentence or table already stand for.
    taken: Sequence[Result] = ()
    wants_a_mean: bool = False


@dataclass(eq=False)
class Finder:
    glossary: Glossary
    reported: set[Result] = field(default_factory=set)

    @cached_property
    def _unusual(self) -> Scores:
        def against(result: Result) -> float:
            place = result.place
            words = sum(map(_length, place.names))
            unusual = (
                bool(place.repeat) + bool(place.spread) + (result.over is Over.LEVELS) + result.is_configured
            )
            return (
                RARITY * place.rarity
                + UNSAID * words
                + UNUSUAL * (unusual + (result.summary in ("max", "min")) / 2)
            )

        return -np.array([against(result) for result in self.glossary.index.results], dtype=float)

    @cached_property
    def _is_pooled(self) -> Positions:
        return np.flatnonzero([result.over is Over.LEVELS for result in self.glossary.index.results])

    def report(self, results: Iterable[Result]) -> None:
        new = set(results) - self.reported
        self.reported |= new
        self._unusual[[self.glossary.index.position[result] for result in new]] += REPORTED

    def rank(self, cues: Cues) -> "Ranking":
        index, scores = self.glossary.index, self._unusual.copy()
        gains = {token: (SAID * strength, min(1.0, 3 * strength)) for token, strength in cues.senses.items()}
        files: dict[str, float] = {}
        inherited: dict[str, tuple[float, float]] = {}
        for anchor, closeness in cues.anchors:
            tokens = frozenset().union(*map(telling_tokens, anchor.names))
            for token in tokens:
                inherited[token] = max(
                    inherited.get(token, (0, 0)), (closeness * SAME_NAMES / max(4, len(tokens)), closeness)
                )
            files[anchor.file] = max(closeness, files.get(anchor.file, 0))
        for token in gains.keys() | inherited.keys():
            (said, heard), (shared, known) = gains.get(token, (0, 0)), inherited.get(token, (0, 0))
            gain = said + shared * (1 - said / SAID) + UNSAID * max(heard, known) * (" " not in token)
            scores[self.glossary.holders(token)] += gain
        for file, closeness in files.items():
            scores[index.by_file[file]] += SAME_FILE * closeness
        if cues.wants_a_mean:
            scores[self._is_pooled] += 1.5 * UNUSUAL
        scores[[index.position[result] for result in cues.taken]] -= SAME_NAMES
        return Ranking(self, cues, scores)


@cache
def _length(name: str) -> int:
    return len(meaning_of(name) - {"mean"})


@dataclass(frozen=True, slots=True)
class Match:
    """Results that have a number's value, best first, and how much likelier that is than luck."""

    readings: list[Reading]
    odds: float

    @property
    def is_beyond_luck(self) -> bool:
        return self.odds >= BEYOND_LUCK


@dataclass(frozen=True, eq=False)
class Ranking:
    finder: Finder
    cues: Cues
    scores: Scores

    def score(self, result: Result) -> float:
        return float(self.scores[self.finder.glossary.index.position[result]])

    @cached_property
    def _leading(self) -> Positions:
        """Best first. The rest have too small a share to matter."""
        leading = np.flatnonzero(self.scores >= self.scores.max(initial=-math.inf) - 9)
        return leading[np.argsort(-self.scores[leading], kind="stable")]

    @cached_property
    def _total(self) -> float:
        return float(np.logaddexp.reduce(self.scores[self._leading], initial=-1e9))

    def share(self, result: Result) -> float:
        return math.exp(self.score(result) - self._total)

    def best(self, most: int) -> list[Result]:
        return [self.finder.glossary.index.results[n] for n in self._leading[:most].tolist()]

    def match(self, claim: NumberClaim, most: int = 10) -> Match:
        index, number = self.finder.glossary.index, claim.number
        low, high = number.range
        reach = max(NEAR * abs(number.value), 3 * (high - low))
        shares: dict[Reading, float] = {}
        luck = 0.3 * (high - low) / (abs(number.value) + high - low)
        for scale in possible_scales(number, claim.unit):
            for sign in (1,) if number.is_signed or not number.value else (1, -1):
                positions = index.between(*sorted((sign * low / scale, sign * high / scale)))
                for n in positions[np.argsort(-self.scores[positions], kind="stable")[: 3 * most]].tolist():
                    result = index.results[n]
                    is_allowed = sign > 0 or claim.is_size or result.has_word(SIGNED)
                    if is_allowed and converts(scale, number, claim.unit, result.measure, result.value):
                        shares[Reading(result, sign * scale)] = self.share(result) * (
                            1 if scale == 1 or claim.unit else 0.7
                        )
            if shares:
                around = self.scores[index.between((low - reach) / scale, (high + reach) / scale)]
                matched = sum(share for reading, share in shares.items() if reading.scale == scale)
                luck += max(0, np.exp(around - self._total).sum() - matched) * (high - low) / (2 * reach)
        for reading in self._summaries(claim):
            if number.admits(reading.value):
                shares[reading] = 0.5 * self.share(reading.result)
        readings = sorted(shares, key=lambda reading: (-shares[reading], reading.result.file))
        return Match(readings[:most], sum(shares.values()) / luck)

    def _summaries(self, claim: NumberClaim) -> Iterator[Reading]:
        """Computed on demand, for the few results that the words point to."""
        sampled = (
            [result for result in self.best(60) if len(result.samples) > 1] if self.cues.summaries else []
        )
        for result in [result for result in sampled if result.summary == "mean" or result.parts][:20]:
            for summary in self.cues.summaries:
                yield nearest(claim, result, summary)

    def expected(self, claim: NumberClaim) -> tuple[Reading, float] | None:
        """The reading of about the number's size that is likeliest to be meant, and its lead over any rival.

        Its copies, repeats and spreads are no rivals, and nor are the means that it is part of.
        """
        asked = next((summary for summary in self.cues.summaries if summary in ("median", "p95", "p99")), "")
        readings = (nearest(claim, result, asked * (len(result.samples) > 2)) for result in self.best(40))
        plausible = (
            reading for reading in readings if distance(reading.value, claim.number.value) < math.log(FAR)
        )
        if not (first := next(plausible, None)):
            return None
        own = first.result

        def is_a_rival(other: Reading) -> bool:
            result = other.result
            is_of_the_run = result.place.quantity == own.place.quantity and bool(
                result.place.repeat or result.place.spread
            )
            is_a_copy = abs(other.value - first.value) < claim.number.step / 2
            return not (is_of_the_run or is_a_copy or own in result.parts)

        rival = next(filter(is_a_rival, plausible), None)
        # Where all the leading results are no rivals, the next may be as good as the last of them.
        floor = self.score(self.best(40)[-1]) if len(self._leading) > 40 else self.scores.max() - 9
        return first, self.score(own) - (self.score(rival.result) if rival else floor)


def nearest(claim: NumberClaim, result: Result, summary: str = "") -> Reading:
    """The result in the unit that brings it closest to the number."""
    number, unit, stored = claim.number, claim.unit, Reading(result, 1, summary).stored
    allowed = [s for s in possible_scales(number, unit) if converts(s, number, unit, result.measure, stored)]
    scale = min(allowed or [1.0], key=lambda scale: distance(scale * stored, number.value))
    return Reading(result, -scale if stored < 0 and claim.is_size else scale, summary)


def distance(a: float, b: float) -> float:
    return abs(math.log((abs(a) + 1e-300) / (abs(b) + 1e-300)))
