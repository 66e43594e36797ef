"""A change whose two values the sentence only names, or leaves to the tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from holdsup.audit.binding.arithmetic import RELATIVE
from holdsup.audit.binding.catalogue import Catalogue
from holdsup.audit.binding.conflicts import Conflicts
from holdsup.audit.binding.duels import polarity_of_fact
from holdsup.audit.binding.matching import coincidence, distance, top
from holdsup.audit.binding.operands import SAME_KIND
from holdsup.audit.binding.outcome import Binding, Outcome
from holdsup.audit.binding.pairs import Pair, Pairs, Working, distinct, sibling_pairs
from holdsup.audit.binding.scope import ATTACHED, SENTENCE, Scope
from holdsup.audit.binding.shown import Shown
from holdsup.audit.vocabulary import BASELINES
from holdsup.audit.words import meaning_of

#: How many of the best-named facts are paired with their siblings, and how many pairs are computed.
MOST_FACTS, MOST_PAIRS = 30, 160


class _Tier(IntEnum):
    """How natural it is for the paper to compare two values."""

    ANY = 0
    #: Both are of runs that the tables report, or there are no tables.
    REPORTED = 1
    #: Both are in the tables, and they are rivals there.
    TABLED = 2


#: A match counts when fewer than this many equally good pairs would match by luck.
_LUCK_ALLOWED = {_Tier.ANY: 0.2, _Tier.REPORTED: 0.4, _Tier.TABLED: 0.8}


@dataclass(slots=True)
class _Option:
    pair: Pair
    working: Working
    score: float
    tier: _Tier
    #: How closely the sentence names what the pair measures.
    measure: float

    @property
    def size(self) -> float:
        return abs(self.working.value)


class Change:
    def __init__(self, scope: Scope, catalogue: Catalogue, shown: Shown, known: Pairs) -> None:
        self._known = known
        self._scope, self._catalogue, self._shown = scope, catalogue, shown
        self._number = scope.mention.number.unsigned()
        self._conflicts = Conflicts(scope, shown)
        self._direction = scope.mention.direction
        named = scope.scores - catalogue.is_repeat + 2 * shown.prominence
        named = np.where(catalogue.is_spread | catalogue.is_setting, -np.inf, named)
        pairs = distinct([*known.tabled, *sibling_pairs(top(named, MOST_FACTS), catalogue)])
        options = list(self._rank(pairs)) if pairs else []
        if any(option.measure == ATTACHED for option in options):
            options = [option for option in options if option.measure == ATTACHED]
        self._options = sorted(options, key=lambda option: -option.score)

    def _rank(self, pairs: list[Pair]) -> Iterator[_Option]:
        catalogue, scope = self._catalogue, self._scope
        a, b = np.array(pairs).T
        own = (
            3 * self._shown.prominence
            + scope.measure_bonus
            - 2 * catalogue.unlikeliness
            - catalogue.is_repeat
        )
        scores = np.minimum(own[a], own[b])
        for weight, fit in scope.weighted_fits:
            # A word that fits both sides counts for more: a data set says where, not what, is compared.
            scores += weight * (0.65 * np.maximum(fit[a], fit[b]) + 0.35 * np.minimum(fit[a], fit[b]))
        prominence, closeness = self._shown.prominence, scope.names_the_measure
        reported = (np.minimum(prominence[a], prominence[b]) > 0) | (not self._shown.printed)
        measures = np.minimum(closeness[a], closeness[b])
        for n in top(scores, MOST_PAIRS):
            rivalry, is_reported = self._rivalry(pairs[n]), bool(reported[n])
            is_tabled = pairs[n] in self._known.tabled and rivalry >= 0 and self._are_rivals(pairs[n])
            tier = _Tier.TABLED if is_tabled else _Tier(is_reported and rivalry >= 0)
            measure = float(measures[n])
            sign = self._sign(pairs[n])
            score = float(scores[n]) + rivalry
            for working in self._known.workings(pairs[n], self._number.unit):
                if working.formula is not RELATIVE or sign * working.value >= 0:
                    yield _Option(pairs[n], working, score, tier, measure)

    def _are_rivals(self, pair: Pair) -> bool:
        return self._known.difference(pair) in self._shown.rivalries or not self._shown.rivalries

    def _rivalry(self, pair: Pair) -> float:
        """Positive when one side is the paper's method or baseline; negative when they do not compete."""
        difference, rivalries = self._known.difference(pair), self._shown.rivalries
        if difference in rivalries:
            return 0.8 * rivalries[difference]
        is_one_measure = len({self._catalogue.facts[position].metric for position in pair}) == 1
        spellings = (spelling for name in difference for spelling in self._scope.spellings(name))
        if (
            is_one_measure
            and len(difference) == 2
            and any(meaning_of(spelling) & BASELINES for spelling in spellings)
        ):
            return 0.8
        is_apart = not is_one_measure or (difference <= self._shown.names and any(rivalries.values()))
        return (
            -1.0
            if is_apart and not all(self._scope.mentions(name) >= SENTENCE for name in difference)
            else 0.0
        )

    def _sign(self, pair: Pair) -> int:
        """The sign of a relative change as it is worded: a reduction is a share of the larger value."""
        better = polarity_of_fact(self._catalogue.facts[pair[0]])
        return self._direction.sign(better) if self._direction else 0

    def _is_allowed(self, option: _Option) -> bool:
        """The words may speak against what tells the two apart, since one side is often left unsaid."""
        first, second = (self._catalogue.facts[position].names for position in option.pair)
        keys = [self._catalogue.keys[position] for position in option.pair]
        conflicts = [
            conflict for position in option.pair if (conflict := self._conflicts.against(position, keys))
        ]
        return not any(conflict.own in first and conflict.own in second for conflict in conflicts)

    def _matching(self) -> list[_Option]:
        low, high = self._number.range
        matching = [option for option in self._options if low <= abs(option.working.value) <= high]
        return [option for option in matching[:40] if self._is_allowed(option)]

    def explain(self) -> Binding | None:
        for option in sorted(
            self._matching(), key=lambda o: (-o.tier, -round(o.score), bool(o.working.fault))
        ):
            rivals = [
                o.size for o in self._options if o.tier >= option.tier and o.score >= option.score - 0.1
            ]
            is_first_choice = option.tier and option.measure and option.score > self._options[0].score - 0.4
            if is_first_choice or coincidence(self._number, np.array(rivals)) < _LUCK_ALLOWED[option.tier]:
                return self._binding(option)
        return None

    def _binding(self, option: _Option) -> Binding:
        mention, fault = self._scope.mention, option.working.fault
        facts = tuple(self._catalogue.facts[position] for position in option.pair)
        reason = f"{option.working.spelling} is {self._number.show(option.size)}"
        peers = tuple(peer for position in option.pair for peer in self._scope.peers(position))
        binding = Binding(
            mention.number,
            Outcome.AGREES,
            reason,
            "derived",
            facts,
            option.size,
            peers=peers,
            mention=mention,
        )
        if not fault:
            return binding
        if fault.source and not self._scope.repeats(fault):
            return replace(
                binding, facts=tuple(fault.source if fact is fault.facts[0] else fact for fact in facts)
            )
        reason = f"it is computed from {fault.number}, which does not hold"
        return replace(binding, outcome=fault.outcome, reason=reason, cause=fault, expected=None)

    def refute(self) -> Binding:
        """No pair gives the number. Say what the likeliest pair gives, if one is likely."""
        mention, number = self._scope.mention, self._number
        natural = [option for option in self._options if option.tier and not option.working.fault]
        likely = [
            option
            for option in natural
            if option.score > natural[0].score - 1.5
            and (option.tier is _Tier.TABLED or option.measure >= SENTENCE)
            and (
                distance(option.size, number.value) < SAME_KIND
                or (option.measure == ATTACHED and option.tier is _Tier.TABLED and number.is_decimal)
            )
        ]
        likely = [option for option in likely[:60] if self._is_allowed(option)]
        is_lucky = (
            any(
                o.tier
                or (o.measure >= SENTENCE and number.bound != "up to" and o.score > natural[0].score - 1)
                for o in self._matching()
            )
            if natural
            else False
        )
        if not likely or is_lucky:
            return Binding(
                mention.number,
                Outcome.UNKNOWN,
                "the sentence does not say which values it compares",
                "derived",
                mention=mention,
            )
        option = min(likely, key=lambda o: (-round(o.score), distance(o.size, number.value)))
        facts = tuple(self._catalogue.facts[position] for position in option.pair)
        if self._is_spelt_out(option, likely):
            reason = (
                f"the text gives {mention.number}, "
                f"but {option.working.spelling} is {number.show(option.size)}"
            )
            return Binding(
                mention.number, Outcome.DIFFERS, reason, "derived", facts, option.size, True, mention=mention
            )
        reason = (
            f"no two logged values give {mention.number}; the likeliest, "
            f"{facts[0].place} and {facts[1].place}, give {number.show(option.size)}"
        )
        return Binding(
            mention.number, Outcome.NO_SOURCE, reason, "derived", facts, option.size, mention=mention
        )

    def _is_spelt_out(self, option: _Option, likely: list[_Option]) -> bool:
        """The sentence names both sides and their conditions, and fits no other pair as well."""
        number, scope, catalogue = self._number, self._scope, self._catalogue
        if option.tier is not _Tier.TABLED or number.bound or number.digits < 2 or not number.is_decimal:
            return False
        axes = {
            own
            for position in option.pair
            for own, _, sibling in catalogue.siblings(position)
            if self._shown.mask[sibling]
        }
        is_alone = all(o.pair == option.pair or o.score < option.score - 0.3 for o in likely)
        is_near = distance(option.size, number.value) < SAME_KIND
        return is_alone and is_near and all(scope.mentions(name) >= SENTENCE for name in axes)
