"""Bind a measured value in prose."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from holdsup.audit.binding.catalogue import Catalogue
from holdsup.audit.binding.conflicts import Conflict, Conflicts
from holdsup.audit.binding.matching import Comparer, Match, coincidence, top
from holdsup.audit.binding.outcome import Binding, Outcome
from holdsup.audit.binding.pairs import sibling_pairs
from holdsup.audit.binding.scope import ATTACHED, CONTEXT, SENTENCE, Scope
from holdsup.audit.binding.shown import Printed, Shown
from holdsup.audit.claims.numbers import Number

MOST_CANDIDATES = 12
#: A match that luck would give less often than this is taken as meant.
UNLIKELY = 0.1
#: As logarithms of ratios: how near a logged value must be to be taken for the one meant.
NEAR, SAME_KIND = 0.25, 1.1
_SPEAKS_OF_REPEATS = re.compile(
    r"\b(?:seeds?|runs?|trials?|folds?|epochs?|rang\w+|individual|each|per)\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Candidate:
    match: Match
    #: Set when the number equals what a table prints for the fact, though not the fact itself.
    printed: Printed | None = None


class Level:
    def __init__(
        self, scope: Scope, catalogue: Catalogue, shown: Shown, number: Number | None = None
    ) -> None:
        self.scope, self._catalogue, self._shown = scope, catalogue, shown
        self._mention = mention = scope.mention
        self._number = number = number or mention.number
        nearby = mention.sentence.text.string[max(0, number.start - 40) : number.stop + 15]
        nearby += "".join(f" {item.word.token}" for item in scope.attached if item.word.token == "total")
        self._comparer = Comparer(catalogue, number, number.unit, nearby)
        self._conflicts = Conflicts(scope, shown)
        self._scores = scope.scores
        self._speaks_of_repeats = (
            bool(_SPEAKS_OF_REPEATS.search(mention.sentence.text.string)) and not mention.spread
        )
        if not self._speaks_of_repeats:
            self._scores = self._scores - (2 if mention.spread else 0.5) * catalogue.is_repeat
        #: In "steps to 99% accuracy" and "at 50%", the number is part of what logs call a result.
        self._is_a_name = (
            not number.is_decimal and number.digits < 3 and not number.is_approximate and scope.is_in_a_name
        )
        self.candidates = self._find_candidates()

    def _find_candidates(self) -> list[Candidate]:
        found = [Candidate(match) for match in self._comparer.matches(self._scores, MOST_CANDIDATES)]
        (low, high), scale = self._number.range, 100 if self._number.unit == "%" else 1
        for position, forms in self._shown.printed.items():
            for printed in forms:
                if low <= printed.value <= high or low <= printed.value * scale <= high:
                    match = self._comparer.match(position)
                    found.append(
                        Candidate(match or self._comparer.nearest(position), None if match else printed)
                    )
        return sorted(found, key=lambda candidate: -self._scores[candidate.match.position])

    @property
    def keys(self) -> set[int]:
        return {self._catalogue.keys[candidate.match.position] for candidate in self.candidates}

    def unopposed(self, excused: Collection[int]) -> list[Candidate]:
        """The candidates that the words do not speak against, even if luck could explain them."""
        return [
            c
            for c in self.candidates
            if not c.printed and not self._conflicts.against(c.match.position, excused)
        ]

    def likeliest(self, excused: Collection[int]) -> list[Candidate]:
        """The acceptable candidates; failing those, the ones from runs that the tables report."""
        reported = (
            c
            for c in self.unopposed(excused)
            if self._shown.prominence[c.match.position] and self._number.digits > 2
        )
        return self.acceptable(excused) or list(reported)

    def acceptable(self, excused: Collection[int] = ()) -> list[Candidate]:
        """The candidates that the words do not speak against, and that luck does not explain."""
        found = [
            c
            for c in self.candidates
            if self._is_meant(c) and not self._conflicts.against(c.match.position, excused)
        ]
        # A value that a table gives under the name in this sentence stands or falls with that table.
        repeats = [c for c in found if c.printed and c.printed.fault and self.scope.repeats(c.printed.fault)]
        unshown = [c for c in found if not self._shown.mask[c.match.position]]
        honest = [c for c in found if not (c.printed and c.printed.fault) and c not in unshown]
        best = self._scores[found[0].match.position] if found else 0
        first = [
            c for c in found if (c in repeats or c in honest) and self._scores[c.match.position] > best - 1.5
        ]
        return first + [
            c for c in found if c not in first and (c in repeats or not (c.printed and c.printed.fault))
        ]

    def _is_meant(self, candidate: Candidate) -> bool:
        number, scope, position = self._number, self.scope, candidate.match.position
        fact, measure = self._catalogue.facts[position], scope.names_the_measure[position]
        is_shown = bool(self._shown.mask[position])
        is_bare_count = number.digits < 2 and not (
            number.is_decimal or number.is_approximate or (number.unit and is_shown)
        )
        if self._is_a_name or (is_bare_count and measure < ATTACHED):
            return False
        if scope.names_another_measure(position):
            return False
        if is_shown:
            names_its_run = number.step < 0.05 and any(
                scope.mentions(name) >= SENTENCE for name in fact.names
            )
            return bool(measure) or number.digits > 2 or names_its_run
        if self._catalogue.is_setting[position] and not measure:
            return False
        is_one_seed = bool(fact.replicate) and not self._speaks_of_repeats
        is_best_named = self._scores[position] >= self._scores.max() - 1 and not is_one_seed
        if measure >= SENTENCE and is_best_named:
            return True
        closeness = max((measure, *map(scope.mentions, fact.names)))
        least_digits = 2 if measure >= SENTENCE else 3 if closeness else 4
        is_well_named = (
            is_best_named or (closeness == ATTACHED and not is_one_seed) or (closeness and number.digits > 3)
        )
        return number.digits >= least_digits and self._chance(candidate) < UNLIKELY * (
            3.5 if is_well_named else 1
        )

    def _chance(self, candidate: Candidate) -> float:
        """Among the facts that score as well or, more kindly, among those that the same words fit."""
        match = candidate.match
        fellows = self._catalogue.values(match.summary)[self.scope.fellows(match.position)] * match.scale
        return min(self._comparer.chance(match, self._scores), 3 * coincidence(self._number, fellows))

    def agree(self, candidate: Candidate) -> Binding:
        fact, value = self._catalogue.facts[candidate.match.position], candidate.match.value
        fault = candidate.printed.fault if candidate.printed else None
        if fault:
            reason = f"the text gives {self._number}; {fact.place} is {self._number.show(value)}"
            return Binding(
                self._number,
                fault.outcome,
                reason,
                facts=(fact,),
                expected=value,
                cause=fault,
                mention=self._mention,
            )
        reason = f"{candidate.match.describe(fact)} is {self._number.show(value)}"
        return Binding(
            self._number,
            Outcome.AGREES,
            reason,
            facts=(fact,),
            expected=value,
            mention=self._mention,
            peers=self.scope.peers(candidate.match.position),
        )

    def disagree(self, partner: int | None = None, excused: Collection[int] = ()) -> Binding:
        """The number matches nothing that the words could mean. Say what they do mean, if that is clear."""
        number, scope, facts = self._number, self.scope, self._catalogue.facts
        misplaced = next(
            (c for c in self.candidates if self._shown.mask[c.match.position] and number.digits > 2), None
        )
        conflict = self._conflicts.against(misplaced.match.position, excused) if misplaced else None
        meant = self._meant(partner, conflict, any_size=bool(misplaced))
        if (
            meant is None
            or scope.is_qualified(meant, self._comparer.asked)
            or self._may_be_another(meant, partner, excused)
        ):
            return Binding(
                number,
                Outcome.UNKNOWN,
                "the sentence does not say which logged value it is",
                mention=self._mention,
            )
        fact, nearest = facts[meant], self._comparer.nearest(meant)
        expected = nearest.value
        if number.refines(expected):
            return Binding(number, Outcome.UNKNOWN, f"{fact.place} has fewer digits", mention=self._mention)
        reason = f"the text gives {number}; {nearest.describe(fact)} is {number.show(expected)}"
        binding = Binding(
            number, Outcome.DIFFERS, reason, facts=(fact,), expected=expected, mention=self._mention
        )
        is_pinned = not fact.replicate and self._is_pinned(meant, partner)
        if misplaced:
            source = facts[misplaced.match.position]
            is_sure = is_pinned and bool(
                conflict and conflict.closeness == ATTACHED and self._is_spelt_out(meant)
            )
            return replace(
                binding,
                outcome=Outcome.MISPLACED,
                reason=f"{reason} ({number} is {source.place})",
                source=source,
                is_sure=is_sure,
            )
        if is_pinned and self._comparer.distances()[meant] < (SAME_KIND if nearest.summary else NEAR):
            return replace(binding, is_sure=not self.candidates or self._is_spelt_out(meant))
        reason = (
            f"no logged value gives {number}; the likeliest, {nearest.describe(fact)}, "
            f"is {number.show(expected)}"
        )
        return replace(binding, outcome=Outcome.NO_SOURCE, reason=reason)

    def _is_pinned(self, meant: int, partner: int | None) -> bool:
        """The words leave no doubt. Where there are tables, a value outside them always leaves some."""
        if not self._shown.printed:
            return self._is_spelt_out(meant)
        return bool(self._shown.mask[meant]) and (partner is not None or self._is_spelt_out(meant))

    def _is_spelt_out(self, position: int) -> bool:
        """The sentence names the measure, and singles the fact out from the others that the tables show."""
        scope, catalogue = self.scope, self._catalogue
        shown, metric = self._shown, catalogue.facts[position].metric
        siblings = catalogue.siblings(position)
        axes = {own for own, _, sibling in siblings if shown.mask[sibling] or not shown.printed} - {metric}
        is_named = [scope.mentions(name) >= SENTENCE for name in axes or catalogue.facts[position].names[:-1]]
        return scope.names_the_measure[position] >= SENTENCE and (all(is_named) if axes else any(is_named))

    def _may_be_another(self, meant: int, partner: int | None, excused: Collection[int]) -> bool:
        """The number is some fact that the words leave open, even if luck could have made it so."""
        scope, catalogue = self.scope, self._catalogue
        is_pinned = self._shown.mask[meant] and self._is_pinned(meant, partner)
        for candidate in self.unopposed(excused):
            position = candidate.match.position
            fact = catalogue.facts[position]
            is_named = any(scope.mentions(name) >= SENTENCE for name in fact.names)
            is_plausible = (is_named or scope.names_the_measure[position]) and not catalogue.is_repeat[
                position
            ]
            if (
                is_plausible
                and not self._shown.mask[position]
                and self._chance(candidate) < (0.3 if is_pinned else 1.5)
            ):
                return True
        return False

    def _meant(self, partner: int | None, conflict: Conflict | None, *, any_size: bool) -> int | None:
        """The fact that the words fit best, among those that the paper is likely to be speaking of."""
        catalogue, scope, shown = self._catalogue, self.scope, self._shown
        distances, measure = self._comparer.distances(), scope.names_the_measure
        scores = self._scores - 0.5 * np.minimum(distances, 2)
        is_reported = (shown.prominence > 0) | (not shown.printed)
        is_possible = is_reported & (measure >= SENTENCE) & (distances < NEAR)
        least = SENTENCE if self._comparer.asked else ATTACHED
        is_possible |= (measure >= least) & (distances < SAME_KIND) & ~catalogue.is_repeat
        is_possible |= (
            shown.mask & (measure >= SENTENCE) & (any_size | (distances < SAME_KIND) & (measure == ATTACHED))
        )
        is_possible |= (
            shown.mask
            & (distances < NEAR)
            & (self._number.digits > 2)
            & ((measure >= CONTEXT) | (self._scores > 1.3))
        )
        if partner is not None:
            beside = [sibling for _, sibling in sibling_pairs([partner], catalogue)]
            scores[beside] += 2
            is_possible[beside] |= (
                any_size | (distances[beside] < SAME_KIND) | (shown.mask[beside] & (self._number.digits > 2))
            )
            is_possible[partner] = False
        if conflict:
            is_possible[conflict.rival] = True
        is_possible &= ~catalogue.is_spread & ~catalogue.is_setting
        ranked = top(np.where(is_possible, scores, -np.inf), 8)
        excused = [catalogue.keys[partner]] if partner is not None else []
        return next(
            (position for position in ranked if not self._conflicts.against(position, excused)),
            conflict.rival if conflict else None,
        )
