"""Find the cells of a table whose fact is beyond reasonable doubt, and what they imply for the rest."""

from collections import Counter

import numpy as np

from holdsup.audit.binding.catalogue import Catalogue, Scores
from holdsup.audit.binding.matching import Comparer, Match
from holdsup.audit.binding.table_names import MARGIN, TableNames
from holdsup.audit.binding.table_votes import count_support, predict
from holdsup.audit.claims.grid import Entry, Grid
from holdsup.audit.results.facts import Derivation

MOST_CANDIDATES = 8
#: A match that luck would give less often than this is evidence by itself.
UNLIKELY = 0.05
STRONG_SUPPORT = 0.5
#: The worth of a name shared with the row or column, where a word of a label is worth 1.
LIKENESS = 0.4


class Anchors:
    def __init__(self, grid: Grid, catalogue: Catalogue, names: TableNames) -> None:
        self._catalogue = catalogue
        self._names = names
        self.entries = [entry for entry in grid.entries if not entry.number.bound]
        summaries = " median" * ("median" in grid.caption.lower())
        self.comparers = {
            e: Comparer(catalogue, e.number, e.unit, e.labels + summaries) for e in self.entries
        }
        self.candidates = {
            e: self.comparers[e].matches(self._scores(e), MOST_CANDIDATES) for e in self.entries
        }
        self._support = count_support(self.candidates, catalogue.keys)
        self.matches: dict[Entry, Match] = {}
        telling = [entry for entry in self.entries if entry.number.digits > 2]
        self._anchor(telling)
        # Many facts are 1.0 or 0.5. Such a cell takes the one most like the other cells of its row and column.
        for entry in self.entries:
            if entry.number.digits <= 2 and self.matches:
                scores = self._scores(entry) + LIKENESS * self.likeness(entry)
                self.candidates[entry] = self.comparers[entry].matches(scores, MOST_CANDIDATES)
        self._support = count_support(self.candidates, catalogue.keys)
        self._anchor(self.entries)
        self.predictions: dict[Entry, list[tuple[int, int]]] = {}
        for _ in range(3):
            self._spread_out()

    def _anchor(self, entries: list[Entry]) -> None:
        picks = {entry: self._pick(entry) for entry in entries}
        self.matches = {entry: match for entry, match in picks.items() if match}

    def _scores(self, entry: Entry) -> Scores:
        """A value with a ± is a mean, so one seed's value that happens to equal it is no match."""
        scores = self._names.scores(entry)
        return scores - 2 * self._catalogue.is_repeat if entry.spread else scores

    def support(self, entry: Entry, match: Match) -> float:
        return self._support.get((entry, match.position), 0.0)

    def is_unlikely(self, entry: Entry, match: Match) -> bool:
        return self.comparers[entry].chance(match, self._scores(entry)) < UNLIKELY

    def _pick(self, entry: Entry) -> Match | None:
        shared = self.shared_names(entry)

        def merit(match: Match) -> float:
            likeness = sum(shared.get(name, 0) for name in self._catalogue.facts[match.position].names)
            support = self.support(entry, match)
            is_one_seed = bool(entry.spread and self._catalogue.is_repeat[match.position])
            named = self._names.score(entry, match.position) - 2 * is_one_seed
            return (
                named
                + support * (3 if support >= STRONG_SUPPORT and entry.number.digits > 1 else 0.5)
                + LIKENESS * likeness
                + 0.1 * entry.number.rounds_from(match.value)
            )

        ranked = sorted(self.candidates[entry], key=merit, reverse=True)
        return next((match for match in ranked[:3] if self._is_credible(entry, match, shared)), None)

    def _is_credible(self, entry: Entry, match: Match, shared: dict[str, float]) -> bool:
        position, support = match.position, self.support(entry, match)
        if entry.spread and self._catalogue.is_repeat[position] and support < STRONG_SUPPORT:
            return False
        is_telling = entry.number.digits > 2
        if support >= STRONG_SUPPORT and (
            is_telling
            or self._names.coverage(entry.column, position)
            or self._names.coverage(entry.row, position)
        ):
            return True
        if self._names.better_named(entry, position) is not None:
            return self.is_unlikely(entry, match) and self._names.rightly_named(entry, position) is None
        is_direct = (
            not self._catalogue.is_repeat[position]
            and self._catalogue.facts[position].derivation is not Derivation.POOLED
        )
        if self._names.is_named(entry, position) and (
            is_direct or self._scores(entry)[position] >= self._scores(entry).max() - 0.01
        ):
            return True
        # The column says what is measured, and no run with that measure fits the row better.
        if (
            is_direct
            and self._names.coverage(entry.column, position) == 1
            and entry.number.is_decimal
            and self._is_best_of_its_measure(entry, position)
            and any(e.row is entry.row for e in self.matches)
        ):
            return True
        if self._catalogue.is_setting[position] and not entry.is_setting:
            return False
        is_like_its_neighbours = shared.get(self._catalogue.facts[position].metric, 0) >= 0.5
        chance = self.comparers[entry].chance(match, self._scores(entry))
        return is_telling and chance < UNLIKELY * (1 + 3 * is_like_its_neighbours + 3 * (support > 0.2))

    def _is_best_of_its_measure(self, entry: Entry, position: int) -> bool:
        scores = self._scores(entry)
        alike = self._catalogue.measuring[self._catalogue.facts[position].metric]
        return bool(scores[position] > scores[alike].max() - MARGIN)

    def shared_names(self, entry: Entry) -> dict[str, float]:
        """For each name, the larger share of the entry's row or column whose facts have it."""
        shares: dict[str, float] = {}
        for line in (entry.row, entry.column):
            facts = [
                self._catalogue.facts[m.position]
                for e, m in self.matches.items()
                if e is not entry and line in (e.row, e.column)
            ]
            counts = Counter(name for fact in facts for name in dict.fromkeys(fact.names))
            for name, count in counts.items():
                shares[name] = max(shares.get(name, 0), count / max(len(facts), 2))
        return shares

    def likeness(self, entry: Entry) -> Scores:
        """How much each fact's names resemble those of the entry's row and column."""
        likeness = np.zeros(len(self._catalogue))
        for name, share in self.shared_names(entry).items():
            likeness[self._catalogue.holders[name]] += share
        return likeness

    def _spread_out(self) -> None:
        """Predict every cell from the anchored ones, and anchor those whose value is as predicted."""
        catalogue = self._catalogue
        known = {
            entry: catalogue.keys[match.position]
            for entry, match in self.matches.items()
            if self.is_firm(entry)
        }
        for entry, votes in predict(self.entries, known).items():
            ranked = [
                (count, position)
                for key, count in votes.items()
                for position in catalogue.by_key.get(key, ())
                if not (entry.spread and catalogue.facts[position].replicate and count < 3)
            ]
            best = max((self._names.score(entry, position) for _, position in ranked), default=0)
            # Where labels and votes disagree, the labels say what the cell is about.
            ranked = [
                item
                for item in ranked
                if self._names.score(entry, item[1]) > best - 2 * MARGIN or item[0] > votes.total() * 0.7
            ]
            ranked.sort(key=lambda item: (-item[0], -self._names.score(entry, item[1])))
            self.predictions[entry] = ranked
            plausible = (position for count, position in ranked if 2 * count >= ranked[0][0])
            if match := next(filter(None, map(self.comparers[entry].match, plausible)), None):
                self.matches[entry] = match

    def is_firm(self, entry: Entry) -> bool:
        """It is anchored by more than a round number that many facts share."""
        match = self.matches.get(entry)
        if match is None or entry.number.digits > 2:
            return match is not None
        is_precise = entry.number.step < 0.05
        named = [self._names.coverage(line, match.position) for line in (entry.row, entry.column)]
        return min(named) >= 0.5 or (
            is_precise and (max(named) == 1 or self.support(entry, match) >= STRONG_SUPPORT)
        )

    def is_as_predicted(self, entry: Entry) -> bool:
        position = self.matches[entry].position
        return any(position == predicted for _, predicted in self.predictions[entry])
