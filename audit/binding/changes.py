"""Recompute a difference, a relative change or a ratio in prose."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from holdsup.audit.binding.arithmetic import Formula, could_give, formulas_for
from holdsup.audit.binding.catalogue import Catalogue
from holdsup.audit.binding.matching import coincidence, distance, top
from holdsup.audit.binding.outcome import Binding, Outcome
from holdsup.audit.binding.pairs import Pair, Working, distinct, sibling_pairs, workings
from holdsup.audit.binding.scope import SENTENCE, Scope
from holdsup.audit.binding.shown import Shown
from holdsup.audit.claims.mentions import Contrast
from holdsup.audit.claims.numbers import Number
from holdsup.audit.results.facts import Fact
from holdsup.audit.vocabulary import BASELINES
from holdsup.audit.words import meaning_of

#: How many of the best-named facts are paired with their siblings, and how many pairs are computed.
MOST_FACTS, MOST_PAIRS = 24, 400
UNLIKELY = 0.15
#: As the logarithm of a ratio: how near a computed change must be to be taken for the one meant.
SAME_KIND = 0.45
_BY_SPEED = re.compile(r"faster|slower|speed", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Option:
    pair: Pair
    working: Working
    score: float
    is_shown: bool


def from_operands(scope: Scope, levels: Sequence[Binding], contrasts: Sequence[Contrast]) -> Binding | None:
    """A change between two values of its own sentence."""
    number = scope.mention.number
    ordered = {(c.first.number, c.second.number) for c in contrasts if c.is_from_to}
    for first, second in combinations(levels, 2):
        is_ordered = (first.number, second.number) in ordered and not _BY_SPEED.search(
            scope.mention.sentence.text.string
        )
        for a, b in [(second, first)] if is_ordered else [(first, second), (second, first)]:
            for formula in formulas_for(number):
                if binding := _follows(scope, formula, a, b):
                    return binding
    return None


def _follows(scope: Scope, formula: Formula, a: Binding, b: Binding) -> Binding | None:
    number = scope.mention.number.unsigned()
    true = [x.number.value if x.expected is None else x.expected for x in (a, b)]
    expected = abs(formula(*true))
    as_printed = number.admits(abs(formula(a.number.value, b.number.value)))
    is_logged = a.expected is not None and b.expected is not None
    binding = Binding(
        scope.mention.number,
        Outcome.AGREES,
        f"{formula.show(*true)} is {number.show(expected)}",
        "derived",
        (*a.facts, *b.facts),
        expected,
        mention=scope.mention,
    )
    if is_logged and (number.admits(expected) or (as_printed and a.agrees and b.agrees)):
        return binding
    if not as_printed and (is_logged or not could_give(number, formula, a.number, b.number)):
        return None
    if cause := next((x for x in (a, b) if x.is_wrong), None):
        reason = f"it is computed from {cause.number}, which does not hold"
        return replace(binding, outcome=cause.outcome, reason=reason, cause=cause.cause or cause)
    return replace(
        binding,
        outcome=Outcome.UNKNOWN,
        reason="it follows from values that could not be checked",
        facts=(),
        expected=None,
    )


def against_operands(scope: Scope, a: Binding, b: Binding) -> Binding:
    """The change does not follow from the two values that it stands beside."""
    number = scope.mention.number
    orders = ((b.number.value, a.number.value), (a.number.value, b.number.value))
    options = [(abs(f(*values)), f.show(*values)) for f in formulas_for(number) for values in orders]
    expected, spelling = min(
        options,
        key=lambda option: distance(option[0], number.value) if math.isfinite(option[0]) else math.inf,
    )
    reason = f"the text gives {number}, but {spelling} is {number.show(expected)}"
    cause = next((x.cause or x for x in (a, b) if x.is_wrong), None)
    is_sure = distance(expected, number.value) < SAME_KIND
    return Binding(
        number,
        Outcome.DIFFERS,
        reason,
        "derived",
        (*a.facts, *b.facts),
        expected,
        is_sure,
        cause,
        mention=scope.mention,
    )


def odd_one_out(change: Binding, a: Binding, b: Binding) -> Binding | None:
    """The change holds between one operand and a third value, so the other operand should be that value."""
    keys = [fact.key for fact in change.facts]
    for right, wrong in ((a, b), (b, a)):
        if (
            len(keys) == 2
            and right.facts
            and right.facts[0].key in keys
            and wrong.agrees
            and wrong.facts[0].key not in keys
        ):
            meant = change.facts[1 - keys.index(right.facts[0].key)]
            expected = meant.value * (right.expected or 0) / (right.facts[0].value or 1)
            reason = f"the text gives {wrong.number}, but its {change.number} is measured with {meant.place}, which is {wrong.number.show(expected)}"
            if not wrong.number.admits(expected):
                return replace(
                    wrong,
                    outcome=Outcome.MISPLACED,
                    reason=reason,
                    facts=(meant,),
                    expected=expected,
                    source=wrong.facts[0],
                )
    return None


class Change:
    """A change whose operands the sentence names, or leaves to the tables."""

    def __init__(self, scope: Scope, catalogue: Catalogue, shown: Shown, reported: Sequence[Pair]) -> None:
        self._scope, self._catalogue, self._shown = scope, catalogue, shown
        self._number: Number = scope.mention.number.unsigned()
        named = np.where(
            catalogue.is_spread | catalogue.is_setting, -np.inf, scope.scores - catalogue.is_repeat
        )
        pairs = distinct([*reported, *sibling_pairs(top(named, MOST_FACTS), catalogue)])
        self._options = sorted(self._rank(pairs, set(reported)), key=lambda o: -o.score) if pairs else []

    def _rank(self, pairs: list[Pair], reported: set[Pair]) -> Iterator[_Option]:
        catalogue, scope = self._catalogue, self._scope
        a, b = np.array(pairs).T
        own = (
            self._shown.prominence
            + scope.measure_bonus
            - 2 * catalogue.unlikeliness
            - 0.5 * catalogue.is_repeat
        )
        scores = (own[a] + own[b]) / 2
        for weight, fit in scope.weighted_fits:
            # A word that fits both sides counts for more: data sets are named to say where, not to be compared.
            scores += weight * (0.65 * np.maximum(fit[a], fit[b]) + 0.35 * np.minimum(fit[a], fit[b]))
        for n in top(scores, MOST_PAIRS):
            first, second = (catalogue.facts[position] for position in pairs[n])
            score = (
                float(scores[n])
                + 0.3 * self._is_a_contest(first, second)
                - 0.6 * (first.metric != second.metric)
            )
            for working in workings(pairs[n], self._number, self._shown, catalogue):
                if math.isfinite(working.value):
                    yield _Option(pairs[n], working, score, pairs[n] in reported)

    def _is_a_contest(self, first: Fact, second: Fact) -> bool:
        """One side is the paper's method or its baseline."""
        spellings = (s for name in {*first.names} ^ {*second.names} for s in self._scope.spellings(name))
        return any(meaning_of(spelling) & (BASELINES | {"our"}) for spelling in spellings)

    def _is_allowed(self, option: _Option) -> bool:
        """The words may speak against what tells the two apart, since one side is often left unsaid."""
        first, second = (self._catalogue.facts[position].names for position in option.pair)
        keys = [self._catalogue.keys[position] for position in option.pair]
        conflicts = [
            conflict for position in option.pair if (conflict := self._scope.conflict(position, keys))
        ]
        return not any(conflict.own in first and conflict.own in second for conflict in conflicts)

    def _measure(self, option: _Option) -> float:
        return float(max(self._scope.names_the_measure[position] for position in option.pair))

    def explain(self) -> Binding | None:
        matching = [o for o in self._options if self._number.admits(abs(o.working.value))]
        allowed = [option for option in matching[:40] if self._is_allowed(option)]
        for option in sorted(allowed, key=lambda o: (-round(o.score * 2), bool(o.working.fault))):
            rivals = np.array([abs(o.working.value) for o in self._options if o.score >= option.score - 0.1])
            chance = coincidence(self._number, rivals)
            shortfall = self._options[0].score - option.score
            is_named = shortfall < 0.7 and self._measure(option) >= SENTENCE
            limit = (
                1.0
                if option.is_shown and (shortfall < 0.4 or is_named)
                else 0.4
                if option.is_shown or is_named
                else UNLIKELY
            )
            if chance < limit:
                return self._binding(option)
        return None

    def _binding(self, option: _Option) -> Binding:
        mention, working = self._scope.mention, option.working
        facts = tuple(self._catalogue.facts[position] for position in option.pair)
        reason = f"{working.spelling} is {self._number.show(abs(working.value))}"
        peers = tuple(peer for position in option.pair for peer in self._scope.peers(position))
        binding = Binding(
            mention.number,
            Outcome.AGREES,
            reason,
            "derived",
            facts,
            abs(working.value),
            peers=peers,
            mention=mention,
        )
        if fault := working.fault:
            if (
                fault.source
                and fault.entry
                and not any(map(self._scope.says, fault.entry.row.labels[:1]))
                and fault.entry.row.labels[:1] != fault.entry.row.labels
            ):
                # The cell is in the wrong row, but the sentence does not name that row.
                return replace(
                    binding, facts=tuple(fault.source if f is fault.facts[0] else f for f in facts)
                )
            reason = f"it is computed from {fault.number}, which does not hold"
            return replace(binding, outcome=fault.outcome, reason=reason, cause=fault, expected=None)
        return binding

    def refute(self) -> Binding:
        """No pair gives the number. Say what the likeliest pair gives, if one is likely."""
        mention, number = self._scope.mention, self._number
        best = self._options[0].score if self._options else 0
        likely = [
            o
            for o in self._options
            if o.score > best - 1.2
            and not o.working.fault
            and distance(o.working.value, number.value) < SAME_KIND
        ]
        likely = [o for o in likely if (o.is_shown or self._measure(o) >= SENTENCE) and self._is_allowed(o)]
        is_lucky = any(
            o.score > best - 1.2 and number.admits(abs(o.working.value)) and self._is_allowed(o)
            for o in self._options
        )
        if not likely or is_lucky:
            return Binding(
                mention.number,
                Outcome.UNKNOWN,
                "the sentence does not say which values it compares",
                "derived",
                mention=mention,
            )
        option = min(likely, key=lambda o: (-round(o.score), distance(o.working.value, number.value)))
        facts = tuple(self._catalogue.facts[position] for position in option.pair)
        expected = abs(option.working.value)
        reason = f"no two logged values give {mention.number}; the likeliest, {facts[0].place} and {facts[1].place}, give {number.show(expected)}"
        return Binding(mention.number, Outcome.NO_SOURCE, reason, "derived", facts, expected, mention=mention)
