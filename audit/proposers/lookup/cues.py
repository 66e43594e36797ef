"""What speaks for a result as the one that a claim means. Each cue has one weight, the same for all words."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from holdsup.audit.proposers.lookup.glossary import Glossary, Senses, telling_tokens
from holdsup.audit.results.index import Positions, Scores
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.words import meaning_of

#: Natural logarithms of odds. `benchmarks/fit_cues.py` writes them.
WEIGHTS: dict[str, float] = json.loads(files(__package__).joinpath("weights.json").read_text())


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
    #: The results behind the neighbours that are printed with the same unit and decimals.
    alike: Sequence[Result] = ()
    #: Its operands are sought, which may well be its neighbours' results.
    is_a_change: bool = False
    wants_a_total: bool = False


@dataclass(eq=False)
class Scorer:
    glossary: Glossary
    sentences: Sequence[str] = ()
    weights: Mapping[str, float] = field(default_factory=lambda: WEIGHTS)
    #: The results that the paper is known to give.
    reported: set[Result] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.forget_words()

    def forget_words(self) -> None:
        """For when the glossary has learnt other names."""
        self._last_gains: dict[tuple[str, bool], float] = {}
        self._last_scores = np.zeros(len(self.glossary.index), dtype=np.float32)

    def report(self, results: Iterable[Result]) -> None:
        self.reported.update(results)
        self.__dict__.pop("_prior", None)

    def scores(self, cues: Cues) -> Scores:
        index, weights = self.glossary.index, self.weights
        scores = self._prior + self._by_words(cues)
        for cue, groups in index.groups.items():
            farthest_first = sorted(cues.anchors, key=lambda pair: pair[1])
            nearest = {groups.of[index.position[anchor]]: closeness for anchor, closeness in farthest_first}
            for group, closeness in nearest.items():
                scores[groups.members(group)] += weights[f"same {cue}"] * closeness
        for anchor, closeness in dict(() if cues.is_a_change else cues.anchors).items():
            scores[index.position[anchor]] += weights["same result"] * closeness
        for measure in {result.measure for result in cues.alike}:
            scores[index.groups["measure"][measure]] += weights["measure printed alike"]
        if cues.wants_a_mean:
            scores += weights["mean asked for"] * index.is_a_mean
        scores[[index.position[result] for result in cues.taken]] += weights["taken"]
        return scores

    def _by_words(self, cues: Cues) -> Scores:
        """Neighbouring claims share most of their words, so only what has changed is added."""
        # Sums of such fractions are exact, so nothing depends on the claims that came before.
        gains = {key: round(256 * gain) / 256 for key, gain in self._gains(cues)}
        for key in gains.keys() | self._last_gains.keys():
            if change := gains.get(key, 0) - self._last_gains.get(key, 0):
                _add(self._last_scores, self.glossary.holders(*key), change)
        self._last_gains = gains
        return self._last_scores

    def _gains(self, cues: Cues) -> Iterator[tuple[tuple[str, bool], float]]:
        """What each word earns a result that has it in any name, and one that has it in its measure."""
        weights, inherited = self.weights, dict[str, float]()
        for anchor, closeness in cues.anchors:
            for token in frozenset().union(*map(telling_tokens, anchor.names)):
                inherited[token] = max(closeness, inherited.get(token, 0))
        for token in cues.senses.keys() | inherited.keys():
            said, near = cues.senses.get(token, 0), inherited.get(token, 0)
            is_a_word = " " not in token
            gain = weights["said"] * said + weights["said and rare"] * said * self._rarity(token)
            gain += weights["said beside it"] * (said > 0.9) + weights["a neighbour's"] * near * (1 - said)
            gain += weights["number said"] * said * (not is_a_word)
            yield (token, False), gain
            yield (token, True), weights["measure said"] * said * is_a_word

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(token for sentence in self.sentences for token in self.glossary.senses_in(sentence))

    def is_spoken_of(self, name: str) -> bool:
        return any(
            self._uses[token] for spelt in self.glossary.spellings(name) for token in meaning_of(spelt)
        )

    def _rarity(self, token: str) -> float:
        """From 0 to 1. A word that the paper uses in every sentence tells little."""
        return 1 - math.log1p(self._uses[token]) / math.log(2 + len(self.sentences))

    @cached_property
    def _prior(self) -> Scores:
        index, weights = self.glossary.index, self.weights
        prior = np.zeros(len(index), dtype=np.float32)
        for trait, values in self._traits.items():
            prior += weights[trait] * values
        reported = [index.position[result] for result in self.reported]
        prior[reported] += weights["reported"]
        return prior

    @cached_property
    def _traits(self) -> dict[str, Scores]:
        rows = np.array([_traits_of(result) for result in self.glossary.index.results], dtype=np.float32)
        return dict(zip(_TRAITS, rows.reshape(-1, len(_TRAITS)).T.copy(), strict=True))


_TRAITS = ("one of many", "word", "one repeat", "spread", "pooled", "computed")


def _traits_of(result: Result) -> tuple[float, ...]:
    place = result.place
    return (
        place.rarity,
        sum(map(_length, place.names)),
        bool(place.repeat),
        bool(place.spread),
        result.over is Over.LEVELS,
        result.over in (Over.ROWS, Over.STEPS),
    )


@cache
def _length(name: str) -> int:
    return len(meaning_of(name) - {"mean"})


def _add(scores: Scores, holders: Positions, gain: float) -> None:
    if holders.dtype == bool:
        scores += holders * np.float32(gain)
    else:
        scores[holders] += gain
