"""Propose a source for each cell of a table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from holdsup.audit.claims.grid import Entry, Grid, Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.proposers.arithmetic import computed
from holdsup.audit.proposers.glossary import add_senses
from holdsup.audit.proposers.lookup import NEAR, Cues, Match, Ranking, distance, nearest
from holdsup.audit.proposers.proposal import Proposal, Reading
from holdsup.audit.proposers.table_assignment import Assignment
from holdsup.audit.proposers.table_formulas import derivation_of
from holdsup.audit.proposers.workspace import Workspace, summaries_asked
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import COMPUTED, DECORATION, METRICS
from holdsup.audit.words import meaning_of

CAPTION, HEADINGS = 0.5, 0.25
_OF_SAMPLES = ("sd", "psd", "sem", "median", "min", "max", "sum", "count", "variance")


class TableProposer:
    def __init__(self, grid: Grid, claims: list[NumberClaim], work: Workspace) -> None:
        self._grid, self._work = grid, work
        self._entries = {claim: claim.entry for claim in claims if claim.entry and not claim.number.bound}
        cells = {(entry.row, entry.column): claim for claim, entry in self._entries.items()}
        self._assignment = Assignment(work.index, cells)
        self._readings = self._assignment.readings
        self._matches: dict[NumberClaim, Match] = {}
        self._bounds = [claim for claim in claims if claim.number.bound]

    def assign(self) -> None:
        """Find the cells that have a logged value, and learn the paper's names from them."""
        self._matches = {claim: self.rank(claim).match(claim) for claim in self._entries}
        self._assignment.seed(self._matches)
        self._assignment.spread()
        if self._readings:
            for claim in [claim for claim in self._entries if claim not in self._readings]:
                self._matches[claim] = match = self.rank(claim, with_neighbours=True).match(claim)
                if match.is_beyond_luck:
                    self._readings[claim] = match.readings[0]
            self._add_summaries()
            self._assignment.spread()
        self._drop_strays()
        self._work.finder.report(reading.result for reading in self._readings.values())

    def aliases(self) -> Iterator[tuple[str, str]]:
        """A name that all of one line's results have, and not all of the table's, is what its label means."""
        by_label: dict[str, list[Result]] = defaultdict(list)
        for claim, reading in self._readings.items():
            entry = self._entries[claim]
            for label in (*entry.row.labels, *entry.column.labels) if claim.number.digits > 1 else ():
                by_label[label].append(reading.result)
        for label, results in by_label.items():
            outside = {
                name
                for other, rs in by_label.items()
                if not set(rs) & set(results)
                for r in rs
                for name in r.names
            }
            own = set.intersection(*(set(result.names) for result in results)) - outside
            if len(own) <= 2 and len(label) <= 60 and len(results) < len(self._readings):
                yield from ((name, label) for name in sorted(own))

    def propose(self) -> None:
        proposals = self._work.proposals
        for claim in self._entries:
            proposals[claim] = self._by_assignment(claim)
        self._name_swapped_lines()
        for is_row in (False, True):
            self._by_formulas(is_row=is_row)
        self._find_invented_rows()
        for claim in self._bounds:
            proposals[claim] = self._for_a_bound(claim)

    def rank(self, claim: NumberClaim, *, with_neighbours: bool = False) -> Ranking:
        assert claim.entry
        entry, glossary = claim.entry, self._work.glossary
        senses = glossary.senses_in(" ".join(self._grid.table.headings[-2:]), HEADINGS)
        add_senses(senses, glossary.senses_in(f"{self._grid.caption[:400]} {self._grid.corner}"), CAPTION)
        for label in (*entry.row.labels, *entry.row.settings, *entry.column.labels, entry.number.unit):
            add_senses(senses, glossary.senses_in(label), 1)
        anchors, taken = [], []
        for in_row in (True, False) if with_neighbours and claim in self._entries else ():
            mates = [
                self._readings[m].result
                for m in self._assignment.mates(claim, in_row=in_row)
                if m in self._readings
            ]
            anchors += [(result, 0.9) for result in mates[:3]]
            taken += mates[:20]
        wants_a_mean = "mean" in meaning_of(f"{entry.labels} {self._grid.caption}")
        asked = summaries_asked(entry.labels, claim) or [
            s for s in summaries_asked(self._grid.caption, None) if s == "median"
        ]
        return self._work.finder.rank(Cues(senses, anchors, asked, [] if asked else taken, wants_a_mean))

    def _add_summaries(self) -> None:
        """A column such as "SD" or "n" sums up the same repeats as the mean beside it."""
        fits: dict[tuple[Line, Line, str], dict[NumberClaim, Reading]] = defaultdict(dict)
        for claim, entry in self._entries.items():
            for mate in self._assignment.mates(claim, in_row=True)[:4] if claim not in self._readings else ():
                if mate in self._readings and (
                    sampled := self._work.index.repeated(self._readings[mate].result)
                ):
                    for summary in _OF_SAMPLES if len(sampled.samples) > 1 else ():
                        if claim.number.admits((reading := nearest(claim, sampled, summary)).value):
                            fits[entry.column, self._entries[mate].column, summary][claim] = reading
        for (column, _, summary), found in sorted(fits.items(), key=lambda item: -len(item[1])):
            size = sum(entry.column is column for entry in self._entries.values())
            is_asked = summary in summaries_asked(column.name, None)
            if 2 * len(found) > size and (
                is_asked or sum({c.number.value: c.number.digits for c in found}.values()) > 5
            ):
                self._readings.update({claim: found[claim] for claim in found if claim not in self._readings})

    def _drop_strays(self) -> None:
        """A cell that matched alone, in a table whose other cells do not, matched by luck."""
        for claim in list(self._readings):
            mates = [m for in_row in (True, False) for m in self._assignment.mates(claim, in_row=in_row)]
            is_alone = len(mates) > 2 and 4 * sum(mate in self._readings for mate in mates) < len(mates)
            if is_alone and self._matches[claim].odds < 100:
                del self._readings[claim]

    def _by_assignment(self, claim: NumberClaim) -> Proposal:
        own, prediction = self._readings.get(claim), self._assignment.predict(claim)
        if own and (prediction is None or claim.number.admits(prediction.reading.value)):
            return (
                self._unless_named_otherwise(claim, own)
                if prediction is None
                else self._work.propose(own, Firmness.LIKELY)
            )
        if prediction is None:
            return self._by_words(claim)
        expected, words = prediction.reading, self.rank(claim)
        is_reliable = prediction.votes >= 3 * prediction.dissent and self._is_predictable(claim)
        by_words = words.expected(claim)
        is_named = bool(by_words and by_words[0].value == expected.value)
        is_firm = is_reliable and (prediction.votes > 1 or is_named) and self._may_be_refuted(claim)
        if own:
            is_used = sum(other.result is own.result for other in self._readings.values()) > 1
            lead = self._said(claim, expected.result) - self._said(claim, own.result)
            if not (is_firm and (lead > 0 or (is_used and lead == 0))):
                return replace(self._work.propose(own, Firmness.LIKELY), peers=(expected.result,) * is_firm)
        elif not is_firm:
            return self._work.doubt(claim, self._matches[claim], expected)
        return self._work.refute(claim, expected, own.result if own else None)

    def _said(self, claim: NumberClaim, result: Result) -> float:
        """How many of the words of the cell's labels are among the result's names, less those that are not said."""
        glossary = self._work.glossary
        senses = glossary.senses_in(self._entries[claim].labels)
        return sum(
            glossary.share_said(name, senses) for name in dict.fromkeys((*result.names, *result.qualifiers))
        )

    def _is_predictable(self, claim: NumberClaim) -> bool:
        """Most of its column is assigned, and enough of its row that the row's run is known."""
        in_row, in_column = (
            [m for m in self._assignment.mates(claim, in_row=r) if not self._entries[m].is_setting]
            for r in (True, False)
        )
        known = [mate for mate in in_row if mate in self._readings]
        digits = sum({mate.number.value: mate.number.digits for mate in known}.values())
        return digits >= 3 and 2 * sum(mate in self._readings for mate in in_column) >= len(in_column)

    def _may_be_refuted(self, claim: NumberClaim) -> bool:
        entry = self._entries[claim]
        is_quoted = entry.row.names_a_source or entry.row.is_given or entry.column.is_given
        return not (entry.is_setting or entry.is_an_end or is_quoted or claim.number.is_approximate)

    def _named(self, claim: NumberClaim) -> Reading | None:
        """The one result that the cell's labels and neighbours leave, if both labels name it."""
        entry, glossary = self._entries[claim], self._work.glossary
        expected = self.rank(claim, with_neighbours=True).expected(claim)
        if not expected or not self._may_be_refuted(claim):
            return None
        reading, lead = expected
        fits = []
        for line, in_row in ((entry.row, True), (entry.column, False)):
            mates = [
                self._readings[m].result
                for m in self._assignment.mates(claim, in_row=in_row)
                if m in self._readings
            ]
            heard = [h for h in glossary.hear(" ".join(line.labels)) if h.word.token not in DECORATION]
            tokens = self._work.tokens_of(reading.result)
            fit = sum(bool(h.senses.keys() & tokens) for h in heard) / max(1, len(heard))
            is_like_its_mates = len(mates) > 1 and all(
                len(set(m.names) ^ set(reading.result.names)) <= 2 for m in mates[:3]
            )
            fits.append(1 if is_like_its_mates and not in_row else fit)
        return reading if lead > 2 and min(fits) >= 0.75 else None

    def _by_words(self, claim: NumberClaim) -> Proposal:
        named = self._named(claim)
        if (
            named
            and not claim.number.admits(named.value)
            and distance(named.value, claim.number.value) < NEAR
        ):
            return self._work.refute(claim, named)
        return self._work.doubt(claim, self._matches[claim], named)

    def _unless_named_otherwise(self, claim: NumberClaim, own: Reading) -> Proposal:
        named = self._named(claim)
        if (
            named
            and not claim.number.admits(named.value)
            and self._said(claim, named.result) >= self._said(claim, own.result) + 1
        ):
            return self._work.refute(claim, named, own.result)
        return self._work.propose(own, Firmness.LIKELY)

    def _name_swapped_lines(self) -> None:
        """A line whose values are those of the run that another line's label spells out, and not its own."""
        glossary, proposals = self._work.glossary, self._work.proposals
        lines = [line for line in (*self._grid.rows, *self._grid.columns) if line.labels]
        words = {line: line.words - DECORATION for line in lines}
        for claim, own in self._readings.items():
            entry = self._entries[claim]
            for line in (
                line
                for line in (entry.row, entry.column)
                if words.get(line) and proposals[claim].readings == (own,)
            ):
                if not any(
                    words[line] <= meaning_of(name) or meaning_of(name) <= words[line]
                    for name in own.result.names
                ):
                    named = [
                        name
                        for name in glossary.names_with(words[line])
                        if meaning_of(name) - DECORATION == words[line]
                    ]
                    others = [words[other] for other in lines if other is not line]
                    if named and any(meaning_of(name) - DECORATION in others for name in own.result.names):
                        for was, level, sibling in self._work.index.siblings(own.result):
                            if level in named and meaning_of(was) - DECORATION in others:
                                proposals[claim] = self._work.refute(
                                    claim, own._replace(result=sibling, summary=""), own.result
                                )

    def _by_formulas(self, *, is_row: bool) -> None:
        proposals, cells = self._work.proposals, self._assignment.cells
        turned = cells if is_row else {(column, row): claim for (row, column), claim in cells.items()}
        for line in self._assignment.rows if is_row else self._assignment.columns:
            own = [claim for (along, _), claim in turned.items() if along is line]
            is_open = [
                claim for claim in own if claim not in self._readings and not proposals[claim].is_computed
            ]
            may_be_computed = meaning_of(line.name) & COMPUTED or (not is_row and 2 * len(is_open) > len(own))
            if not is_open or not may_be_computed or not (derivation := derivation_of(line, turned)):
                continue
            for claim in is_open:
                if claim in derivation.agreeing or (
                    derivation.is_firm and claim in derivation.operands and self._may_be_refuted(claim)
                ):
                    firmness = Firmness.FIRM if derivation.is_firm else Firmness.LIKELY
                    proposal = computed(
                        claim,
                        derivation.formula,
                        derivation.operands[claim],
                        firmness,
                        proposals,
                        self._work.evaluator,
                    )
                    if "printed(" not in proposal.source or proposals[claim].firmness is Firmness.WEAK:
                        proposals[claim] = proposal

    def _find_invented_rows(self) -> None:
        """A row that no result explains, in columns where the results explain the other rows."""
        proposals = self._work.proposals
        by_row: dict[Line, list[NumberClaim]] = defaultdict(list)
        for claim, entry in self._entries.items():
            if not entry.is_setting and not entry.is_aside:
                by_row[entry.row].append(claim)
        first_use: dict[Result, Line] = {}
        for row in sorted(
            by_row,
            key=lambda row: (
                -sum(self._said(c, self._readings[c].result) for c in by_row[row] if c in self._readings)
            ),
        ):
            for claim in (claim for claim in by_row[row] if claim in self._readings):
                first_use.setdefault(self._readings[claim].result, row)
        logged = {
            row: [c for c in own if c in self._readings and first_use[self._readings[c].result] is row]
            for row, own in by_row.items()
        }
        real = [
            row
            for row, own in by_row.items()
            if sum(c.number.digits for c in logged[row]) >= 3 or len(logged[row]) == len(own)
        ]
        filled = Counter(self._entries[claim].column for row in real for claim in logged[row])
        for row, own in by_row.items():
            telling = [
                c
                for c in own
                if c.number.is_decimal
                and c.number.digits > 1
                and filled[self._entries[c].column] >= max(2, 0.6 * (len(real) - (row in real)))
            ]
            is_explained = any(
                proposals[c].is_computed or (c in logged[row] and self._assignment.predict(c))
                for c in telling
            )
            if (
                telling
                and not is_explained
                and 2 * sum(c in logged[row] for c in telling) < len(telling)
                and self._must_have_run(row)
            ):
                is_firm = len(real) - (row in real) >= len(by_row) - 1 - len(by_row) // 8
                if is_firm and not any(proposals[c].firmness is Firmness.FIRM for c in telling):
                    reason = f'no run produced the row "{row.name}" of {self._grid.table.name}'
                    proposals.update(
                        dict.fromkeys(telling, Proposal(firmness=Firmness.FIRM, reason=reason, code="no-run"))
                    )

    def _must_have_run(self, row: Line) -> bool:
        is_a_measure = self._grid.lists_measures or row.words & METRICS or meaning_of(row.name) & COMPUTED
        is_excused = row.cites or row.is_given or row.is_a_role or self._work.results.is_cut_short
        return bool(row.labels) and not is_a_measure and not is_excused

    def _for_a_bound(self, claim: NumberClaim) -> Proposal:
        """A cell such as "< 0.001" is of the result that the cells around it predict."""
        entry: Entry | None = claim.entry
        assert entry
        beside = [
            self._readings[c].result
            for c, e in self._entries.items()
            if e.row is entry.row and c in self._readings
        ]
        ranking = self.rank(claim)
        return self._work.bound(
            claim,
            self._work.finder.rank(
                replace(ranking.cues, anchors=[(r, 1.0) for r in beside[:3]], taken=beside)
            ),
        )
