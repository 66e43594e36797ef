"""Solve a table as a whole, and judge each cell."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from holdsup.audit.binding.lexicon import Lexicon
from holdsup.audit.binding.matching import Match, distance, top
from holdsup.audit.binding.outcome import Binding, BoundTable, Outcome
from holdsup.audit.binding.spreads import bind_table_spreads
from holdsup.audit.binding.table_anchors import LIKENESS, Anchors
from holdsup.audit.binding.table_formulas import derive_entries
from holdsup.audit.binding.table_names import MARGIN, TableNames
from holdsup.audit.claims.grid import Entry, Grid, Line
from holdsup.audit.vocabulary import COMPUTED, GIVEN, NAMING_KEYS
from holdsup.audit.words import meaning_of

#: Beyond this ratio (as a logarithm), a value found by name alone is probably another quantity.
SAME_KIND = 1.0


def bind_table(grid: Grid, lexicon: Lexicon, surroundings: str = "") -> BoundTable:
    return _Solver(grid, lexicon, surroundings).solve()


class _Solver:
    def __init__(self, grid: Grid, lexicon: Lexicon, surroundings: str) -> None:
        self._grid = grid
        self._catalogue = lexicon.catalogue
        self._names = TableNames(grid, lexicon, surroundings)
        self._anchors = Anchors(grid, lexicon.catalogue, self._names)

    def solve(self) -> BoundTable:
        values = {entry: self._judge(entry) for entry in self._grid.entries}
        values |= derive_entries(self._grid, values)
        for row in self._grid.rows:
            if self._is_invented(row, values):
                values |= {
                    e: self._invented(e) for e in self._results(row) if self._is_logged(e.column, values)
                }
        spreads = bind_table_spreads(self._grid, values, self._catalogue)
        explained = {binding.number for binding in spreads}
        return BoundTable(self._grid, {e: b for e, b in values.items() if e.number not in explained}, spreads)

    def _results(self, line: Line) -> list[Entry]:
        return [
            e
            for e in self._anchors.entries
            if line in (e.row, e.column) and not e.is_setting and not e.is_aside
        ]

    def _judge(self, entry: Entry) -> Binding:
        if entry.number.bound:
            return self._unknown(entry, "it gives a bound, not a value")
        if match := self._anchors.matches.get(entry):
            meant = self._meant_instead(entry, match)
            return (
                self._agrees(entry, match)
                if meant is None
                else self._differs(entry, meant, match, is_sure=entry.number.digits > 2)
            )
        if entry.is_setting or entry.is_aside:
            return self._unknown(entry, "no logged value has this name and value")
        named = self._by_name(entry)
        if named is not None and (found := self._anchors.comparers[entry].match(named)):
            return self._agrees(entry, found)
        return self._mean_of_listed(entry) or self._unmatched(entry, named)

    def _mean_of_listed(self, entry: Entry) -> Binding | None:
        """A mean over only the conditions that the caption lists."""
        scores = np.where(
            self._catalogue.is_pooled, self._names.scores(entry) + self._anchors.likeness(entry), -np.inf
        )
        for position in top(scores, 10) if entry.number.digits > 2 else ():
            if len(parts := self._names.captioned_parts(position)) > 1:
                mean = (
                    statistics.fmean(part.value for part in parts)
                    * self._anchors.comparers[entry].nearest(position).scale
                )
                if entry.number.admits(mean):
                    reason = f"the mean of the {len(parts)} values that the caption lists is {entry.number.show(mean)}"
                    return Binding(
                        entry.number, Outcome.AGREES, reason, "derived", tuple(parts), mean, entry=entry
                    )
        return None

    def _unmatched(self, entry: Entry, named: int | None) -> Binding:
        """No fact that the cell could be has its value. Say which it should be, if that is clear."""
        predictions, lines = self._anchors.predictions[entry], (entry.row, entry.column)
        is_predicted = bool(predictions) and not self._outnames(entry, named, predictions[0])
        meant = predictions[0][1] if is_predicted else named
        if meant is None:
            return self._unsourced(entry)
        is_spelt_out = [self._names.coverage(line, meant) == 1 for line in lines]
        if (
            entry.number.digits < 3
            and entry.number.step > 0.05
            and not (all(is_spelt_out) and self._is_near(entry, meant))
        ):
            return self._unknown(entry, "it is too round to tell which value it stands for")
        is_pinned = all(
            spelt or self._has_anchor(line) for line, spelt in zip(lines, is_spelt_out, strict=True)
        )
        is_sure = (is_predicted or is_pinned) and any(map(self._anchors.is_firm, self._anchors.matches))
        return self._differs(entry, meant, self._misplaced(entry, meant), is_sure=is_sure)

    def _unsourced(self, entry: Entry) -> Binding:
        """The row's run and the column's measure are both logged, but not together."""
        anchors, facts = self._anchors, self._catalogue.facts
        measures = {facts[m.position].metric for e, m in anchors.matches.items() if e.column is entry.column}
        if not measures:
            scores = self._names.scores(entry)
            measures = {
                facts[n].metric
                for n in top(scores, 40)
                if self._names.coverage(entry.column, n) == 1 and self._is_near(entry, n)
            }
        is_possible = any(
            not self._is_shown_elsewhere(m, entry)
            and (
                anchors.is_unlikely(entry, m)
                or any(self._catalogue.measure_alike(facts[m.position].metric, name) for name in measures)
            )
            for m in anchors.candidates[entry]
        )
        is_computed = meaning_of(entry.labels) & (COMPUTED - {"best", "mean"})
        if (
            len(measures) != 1
            or is_possible
            or is_computed
            or entry.number.digits < 3
            or not self._has_anchor(entry.row)
        ):
            return self._unknown(entry, "no logged value has the names of its row and column")
        return self._binding(
            entry,
            Outcome.NO_SOURCE,
            f"{self._about(entry)}, and no run logged that value of {measures.pop()}",
        )

    def _outnames(self, entry: Entry, named: int | None, prediction: tuple[int, int]) -> bool:
        """Labels that fit a fact better outweigh a prediction that few rectangles vote for."""
        votes, predicted = prediction
        return (
            named is not None
            and votes < 4
            and self._names.score(entry, named) > self._names.score(entry, predicted) + MARGIN
        )

    def _meant_instead(self, entry: Entry, match: Match) -> int | None:
        """The fact that the cell should hold, if the one that it does hold is the wrong one."""
        for rival in (
            self._rival_by_labels(entry, match),
            self._rival_by_caption(entry, match),
            self._rival_by_votes(entry, match),
        ):
            if rival is not None:
                return None if self._anchors.comparers[entry].match(rival) else rival
        return None

    def _rival_by_labels(self, entry: Entry, match: Match) -> int | None:
        names = self._names
        rival = names.rightly_named(entry, match.position)
        if (
            rival is None
            and self._anchors.support(entry, match) < 0.2
            and not names.is_named(entry, match.position)
            and len(self._anchors.matches) > 3
        ):
            named = self._by_name(entry)
            rival = (
                named
                if named is not None and names.score(entry, named) > names.score(entry, match.position) + 1.5
                else None
            )
        return None if rival is None or self._is_rightly_shown(rival, entry) else rival

    def _rival_by_caption(self, entry: Entry, match: Match) -> int | None:
        """The caption names the table's data set, say, and this value is from another."""
        anchored = [m.position for m in self._anchors.matches.values()]
        rivals = (
            self._names.named_by_caption(entry, match.position)
            if self._anchors.support(entry, match) < 0.5
            else []
        )
        for name, rival in rivals:
            if rival not in anchored and any(name in self._catalogue.facts[n].names for n in anchored):
                return rival
        return None

    def _rival_by_votes(self, entry: Entry, match: Match) -> int | None:
        anchors = self._anchors
        if not anchors.predictions[entry] or anchors.is_as_predicted(entry):
            return None
        votes, predicted = anchors.predictions[entry][0]
        lead = self._names.score(entry, predicted) - self._names.score(entry, match.position)
        # A telling value of a sibling run may be a splice, which has a rule of its own.
        is_sibling = any(n == predicted for _, _, n in self._catalogue.siblings(match.position))
        is_doubtful = self._is_shown_or_lucky(entry, match) or (votes > 2 and not is_sibling)
        return (
            predicted
            if lead > MARGIN or (lead > -MARGIN and is_doubtful and anchors.support(entry, match) < 0.2)
            else None
        )

    def _is_shown_or_lucky(self, entry: Entry, match: Match) -> bool:
        return self._is_shown_elsewhere(match, entry) or not self._anchors.is_unlikely(entry, match)

    def _is_rightly_shown(self, position: int, entry: Entry) -> bool:
        """Another cell, whose labels fit it, holds this fact."""
        keys = self._catalogue.keys
        return any(
            other is not entry
            and keys[match.position] == keys[position]
            and self._names.is_named(other, position)
            for other, match in self._anchors.matches.items()
        )

    def _is_shown_elsewhere(self, match: Match, entry: Entry) -> bool:
        return any(
            other is not entry and m.position == match.position for other, m in self._anchors.matches.items()
        )

    def _misplaced(self, entry: Entry, meant: int) -> Match | None:
        """A fact that the printed value is, too exactly for luck."""
        siblings = {sibling for _, _, sibling in self._catalogue.siblings(meant)}
        for match in self._anchors.candidates[entry][:3]:
            is_telling = entry.number.digits > 3 or match.position in siblings
            if is_telling and (
                self._is_shown_elsewhere(match, entry) or self._anchors.is_unlikely(entry, match)
            ):
                return match
        return None

    def _is_near(self, entry: Entry, position: int) -> bool:
        return (
            distance(self._anchors.comparers[entry].nearest(position).value, entry.number.value) < SAME_KIND
        )

    def _has_anchor(self, line: Line) -> bool:
        return any(
            line in (entry.row, entry.column) and self._anchors.is_firm(entry)
            for entry in self._anchors.matches
        )

    def _by_name(self, entry: Entry) -> int | None:
        """The fact that the labels name, helped by what the rest of the row and column turned out to be."""
        catalogue, anchors = self._catalogue, self._anchors
        comparer = anchors.comparers[entry]
        scores = self._names.scores(entry) + LIKENESS * anchors.likeness(entry) - 0.5 * catalogue.is_repeat
        scores = np.where(
            catalogue.is_spread & ~np.bool_(comparer.wants_a_spread)
            | catalogue.is_setting & entry.number.is_decimal & (entry.number.digits < 3),
            -np.inf,
            scores,
        )
        best = top(scores, 6)
        for position in best:
            fact = catalogue.facts[position]
            lines = (entry.row, entry.column)
            fits = [
                self._names.coverage(line, position) >= 0.6 or self._continues(line, entry, position)
                for line in lines
            ]
            is_computed = any(
                meaning_of(line.labels[-1]) & COMPUTED - meaning_of(" ".join(fact.names))
                for line in lines
                if line.labels and not self._has_anchor(line)
            )
            is_near = self._is_near(entry, position)
            if (
                scores[position] > scores[best[0]] - MARGIN
                and all(fits)
                and not is_computed
                and not entry.row.cites
                and (
                    is_near
                    or (
                        self._has_anchor(entry.column)
                        and (self._has_anchor(entry.row) or self._names.coverage(entry.row, position) == 1)
                    )
                )
            ):
                return position
        return None

    def _continues(self, line: Line, entry: Entry, position: int) -> bool:
        """The fact has the names that set this line's anchored cells apart from the rest of the table."""
        facts = self._catalogue.facts
        inside, outside = [], set[str]()
        for other, match in self._anchors.matches.items():
            if line in (other.row, other.column):
                inside.append(set(facts[match.position].names))
            else:
                outside |= set(facts[match.position].names)
        own = set.intersection(*inside) - outside if inside else set()
        return bool(own) and own <= set(facts[position].names)

    def _is_logged(self, column: Line, values: dict[Entry, Binding]) -> bool:
        return any(values[entry].agrees for entry in self._results(column))

    def _is_invented(self, row: Line, values: dict[Entry, Binding]) -> bool:
        """No run has its name, and no run has most of its values, though other rows are in the logs."""
        entries = [
            entry
            for entry in self._results(row)
            if any(values[other].agrees for other in self._results(entry.column) if other is not entry)
        ]
        bound = [values[entry] for entry in entries]
        telling = [b for b in bound if b.number.digits > 2 or (b.number.digits == 2 and b.number.is_decimal)]
        is_explained = 2 * sum(b.agrees for b in telling) > len(telling)
        is_named = any(
            b.facts and self._names.identifies(row, self._catalogue.positions[b.facts[0]])
            for b in bound
            if b.kind == "number"
        )
        is_other_kind = (
            row.cites
            or any(meaning_of(label) & GIVEN for label in row.labels[-1:])
            or any(meaning_of(label) <= COMPUTED for label in row.labels[-1:])
            or any(b.kind == "derived" for b in bound)
        )
        return (
            bool(telling)
            and not is_explained
            and not is_named
            and not is_other_kind
            and self._has_a_logged_run(values, row)
        )

    def _has_a_logged_run(self, values: dict[Entry, Binding], but: Line) -> bool:
        """Another row is mostly in the logs, and rows are runs. Where they are measures, one may go unlogged."""
        firm = [
            e
            for e in self._anchors.matches
            if e.row is not but and values[e].agrees and self._anchors.is_firm(e)
        ]
        rows = Counter(entry.row for entry in firm)
        is_logged = any(2 * count >= len(self._results(row)) for row, count in rows.items()) and len(firm) > 1
        first_measures = {
            entry.row: values[entry].facts[0].metric for entry in firm if entry.column is firm[0].column
        }
        differ = [
            not self._catalogue.measure_alike(a, b) and a != b for a, b in pairwise(first_measures.values())
        ]
        names_runs = bool(meaning_of(self._grid.heading) & NAMING_KEYS)
        return is_logged and (names_runs or 2 * sum(differ) <= len(differ))

    def _about(self, entry: Entry) -> str:
        return (
            f'{self._grid.table.name} gives {entry.number} for "{entry.row.name}" under "{entry.column.name}"'
        )

    def _binding(self, entry: Entry, outcome: Outcome, reason: str) -> Binding:
        return Binding(
            entry.number, outcome, reason, "setting" if entry.is_setting else "number", entry=entry
        )

    def _unknown(self, entry: Entry, reason: str) -> Binding:
        return self._binding(entry, Outcome.UNKNOWN, reason)

    def _invented(self, entry: Entry) -> Binding:
        reason = f'no run is named like "{entry.row.name}", and none has the values of its row'
        return replace(self._binding(entry, Outcome.NO_SOURCE, reason), is_sure=True)

    def _agrees(self, entry: Entry, match: Match) -> Binding:
        fact = self._catalogue.facts[match.position]
        peers = tuple(self._catalogue.facts[peer] for peer in self._names.peers(entry, match.position))
        reason = (
            f"{fact.place} is {entry.number.show(match.value)}"
            if not match.summary
            else f"the {match.summary} behind {fact.place} is {entry.number.show(match.value)}"
        )
        return replace(
            self._binding(entry, Outcome.AGREES, reason), facts=(fact,), expected=match.value, peers=peers
        )

    def _differs(self, entry: Entry, position: int, actual: Match | None, *, is_sure: bool) -> Binding:
        facts = self._catalogue.facts
        neighbour = next(
            (
                m
                for e, m in self._anchors.matches.items()
                if e.column is entry.column
                and e is not entry
                and facts[m.position].metric == facts[position].metric
            ),
            None,
        )
        expected = self._anchors.comparers[entry].nearest(position, neighbour).value
        reason = f"{self._about(entry)}; {facts[position].place} is {entry.number.show(expected)}"
        source = facts[actual.position] if actual else None
        if source:
            reason += f" ({entry.number} is {source.place})"
        binding = self._binding(entry, Outcome.MISPLACED if source else Outcome.DIFFERS, reason)
        return replace(binding, facts=(facts[position],), expected=expected, is_sure=is_sure, source=source)


def with_repeated_faults(tables: Sequence[BoundTable]) -> Iterator[BoundTable]:
    """A value that one table gives under the wrong name is no truer when another repeats it under no name."""
    misplaced = {
        (c.number.value, c.source.key): c for t in tables for c in t.values.values() if c.source and c.is_sure
    }
    for table in tables:
        values = dict(table.values)
        for entry, cell in table.values.items():
            fault = misplaced.get((cell.number.value, cell.facts[0].key)) if cell.agrees else None
            if fault and fault.entry not in table.values and fault.facts[0] in cell.peers:
                values[entry] = replace(
                    fault,
                    number=cell.number,
                    entry=entry,
                    cause=fault,
                    reason=f"it repeats a wrong value: {fault.reason}",
                )
        yield replace(table, values=values)
