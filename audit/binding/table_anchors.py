"""Find the cells of a table whose fact is beyond reasonable doubt, and what they imply for the rest."""

import re
from collections import Counter

import numpy as np

from holdsup.audit.binding.catalogue import Catalogue, Scores
from holdsup.audit.binding.matching import Comparer, Match, distance
from holdsup.audit.binding.table_names import MARGIN, TableNames
from holdsup.audit.binding.table_votes import count_support, predict
from holdsup.audit.claims.grid import Entry, Grid, Line

MOST_CANDIDATES = 8
#: A match that luck would give less often than this is evidence by itself.
UNLIKELY = 0.05
#: Shares of the rectangles through a cell that confirm it.
WEAK_SUPPORT, STRONG_SUPPORT = 0.2, 0.5
#: The worth of a name shared with the row or column, where a word of a label is worth 1.
LIKENESS = 0.4
#: Beyond this ratio (as a logarithm), a value found by name alone is probably another quantity.
SAME_KIND = 1.0


class Anchors:
    def __init__(self, grid: Grid, catalogue: Catalogue, names: TableNames) -> None:
        self.catalogue = catalogue
        self._names = names
        self.entries = [entry for entry in grid.entries if not entry.number.bound]
        summaries = " median" * ("median" in grid.caption.lower())
        self.comparers = {
            e: Comparer(catalogue, e.number, e.unit, re.sub(r"\w*\s*±\s*\w*", "", e.labels) + summaries)
            for e in self.entries
        }
        self.candidates = {
            e: self.comparers[e].matches(self._scores(e), MOST_CANDIDATES) for e in self.entries
        }
        self._support = count_support(self.candidates, catalogue.keys)
        self.matches: dict[Entry, Match] = {}
        telling = [entry for entry in self.entries if entry.number.digits > 2]
        self._anchor(telling)
        # Many facts are 1.0 or 0.5. Such a cell takes the one most like the rest of its row and column.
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
        return scores - 2 * self.catalogue.is_repeat if entry.spread else scores

    def support(self, entry: Entry, match: Match) -> float:
        return self._support.get((entry, match.position), 0.0)

    def is_unlikely(self, entry: Entry, match: Match) -> bool:
        return self.comparers[entry].chance(match, self._scores(entry)) < UNLIKELY

    def _pick(self, entry: Entry) -> Match | None:
        shared = self.shared_names(entry)

        def merit(match: Match) -> float:
            likeness = sum(shared.get(name, 0) for name in self.catalogue.facts[match.position].names)
            support = self.support(entry, match)
            is_one_seed = bool(entry.spread and self.catalogue.is_repeat[match.position])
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
        """By the votes of other cells, by its names, or by being too exact for luck."""
        catalogue, names, position = self.catalogue, self._names, match.position
        support, is_telling = self.support(entry, match), entry.number.digits > 2
        if support >= STRONG_SUPPORT:
            if is_telling or names.coverage(entry.column, position) or names.coverage(entry.row, position):
                return True
        elif entry.spread and catalogue.is_repeat[position]:
            return False
        is_like_its_neighbours = shared.get(catalogue.facts[position].metric, 0) >= 0.5
        if is_telling and is_like_its_neighbours and entry.row.is_a_role:
            return True
        if names.better_named(entry, position) is not None:
            return self.is_unlikely(entry, match) and names.rightly_named(entry, position) is None
        if self._is_named(entry, position):
            return True
        if catalogue.is_setting[position] and not entry.is_setting:
            return False
        luck_allowed = UNLIKELY * (1 + 3 * is_like_its_neighbours + 3 * (support > WEAK_SUPPORT))
        return is_telling and self.comparers[entry].chance(match, self._scores(entry)) < luck_allowed

    def _is_named(self, entry: Entry, position: int) -> bool:
        catalogue, scores = self.catalogue, self._scores(entry)
        if catalogue.is_repeat[position] or catalogue.is_pooled[position]:
            return self._names.is_named(entry, position) and bool(scores[position] >= scores.max() - 0.01)
        if self._names.is_named(entry, position):
            return True
        # The column says what is measured, and no run with that measure fits the row better.
        best_of_its_measure = scores[catalogue.measuring[catalogue.facts[position].metric]].max()
        is_possible = entry.number.is_decimal and scores[position] > best_of_its_measure - MARGIN
        return bool(
            is_possible
            and self._names.coverage(entry.column, position) == 1
            and self.along(entry.row, but=entry)
        )

    def shared_names(self, entry: Entry) -> dict[str, float]:
        """For each name, the larger share of the entry's row or column whose facts have it."""
        shares: dict[str, float] = {}
        for line in (entry.row, entry.column):
            facts = [self.catalogue.facts[match.position] for match in self.along(line, but=entry)]
            counts = Counter(name for fact in facts for name in dict.fromkeys(fact.names))
            for name, count in counts.items():
                shares[name] = max(shares.get(name, 0), count / max(len(facts), 1 + (line is entry.column)))
        return shares

    def likeness(self, entry: Entry) -> Scores:
        """How much each fact's names resemble those of the entry's row and column."""
        likeness = np.zeros(len(self.catalogue))
        for name, share in self.shared_names(entry).items():
            likeness[self.catalogue.holders[name]] += share
        return likeness

    def _spread_out(self) -> None:
        """Predict every cell from the anchored ones, and anchor those whose value is as predicted."""
        catalogue = self.catalogue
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

    def along(self, line: Line, *, but: Entry) -> list[Match]:
        """The matches of the other anchored cells of a row or column."""
        return [
            match
            for entry, match in self.matches.items()
            if entry is not but and line in (entry.row, entry.column)
        ]

    @property
    def are_pooled(self) -> bool:
        """The table gives means over something that its labels leave out."""
        return 2 * sum(self.catalogue.is_pooled[match.position] for match in self.matches.values()) > len(
            self.matches
        )

    def has_one(self, line: Line) -> bool:
        return any(line in (entry.row, entry.column) and self.is_firm(entry) for entry in self.matches)

    def is_near(self, entry: Entry, position: int) -> bool:
        return distance(self.comparers[entry].nearest(position).value, entry.number.value) < SAME_KIND

    def is_shown_elsewhere(self, entry: Entry, match: Match) -> bool:
        """Another cell holds this fact, or a copy of it from another file."""
        is_telling = entry.number.digits > 3
        return any(
            other is not entry
            and (shown.position == match.position or (is_telling and entry.number.admits(shown.value)))
            for other, shown in self.matches.items()
        )

    def is_as_predicted(self, entry: Entry) -> bool:
        position = self.matches[entry].position
        return any(position == predicted for _, predicted in self.predictions[entry])
