"""Propose a source for each cell of a table."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from holdsup.audit.claims.grid import Grid, Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.units import distance
from holdsup.audit.proposal import Proposal, Reading
from holdsup.audit.proposers.lookup.cues import Cues
from holdsup.audit.proposers.lookup.glossary import FAINT, add_senses
from holdsup.audit.proposers.lookup.ranking import NEAR, Expectation, Match, Ranking, nearest
from holdsup.audit.proposers.tables.assignment import Assignment, Prediction
from holdsup.audit.proposers.tables.formulas import derivation_of
from holdsup.audit.proposers.tables.lines import lines_of_another_run, rows_with_no_run
from holdsup.audit.proposers.workspace import Workspace, summaries_asked
from holdsup.audit.results.declared import name_advice
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import CHANGES, COMPUTED, DECORATION, GIVEN
from holdsup.audit.words import meaning_of

CAPTION, HEADINGS = 0.5, 0.25
MOST_UNEXPLAINED = 0.15
_OF_SAMPLES = ("sd", "psd", "sem", "median", "min", "max", "sum", "count", "variance")


class TableProposer:
    def __init__(self, grid: Grid, claims: list[NumberClaim], work: Workspace) -> None:
        self._grid, self._work = grid, work
        self._entries = {claim: claim.entry for claim in claims if claim.entry and not claim.number.bound}
        cells = {(entry.row, entry.column): claim for claim, entry in self._entries.items()}
        self._assignment = Assignment(work.index, cells)
        self._readings = self._assignment.readings
        self._matches: dict[NumberClaim, Match] = {}
        self._users: dict[Result, list[NumberClaim]] = defaultdict(list)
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
        for claim, reading in self._readings.items():
            self._users[reading.result].append(claim)
        for claim in self._entries:
            proposals[claim] = self._by_assignment(claim)
        proposals.update(lines_of_another_run(self._assignment, self._work))
        for is_row in (False, True):
            self._by_formulas(is_row=is_row)
        proposals.update(rows_with_no_run(self._grid, self._assignment, self._matches, self._work))
        self._soften_if_partly_explained()
        for claim in self._bounds:
            proposals[claim] = self._for_a_bound(claim)
        self._work.scorer.report(r.result for c in self._entries for r in proposals[c].readings[:1])

    def _soften_if_partly_explained(self) -> None:
        """Where the results leave cells unexplained, one that differs may be of an unlogged run too."""
        proposals = self._work.proposals
        telling = [
            c for c, e in self._entries.items() if c.number.digits > 1 and not (e.is_setting or e.is_aside)
        ]
        unexplained = [
            claim for claim in telling if not proposals[claim].source and not proposals[claim].firmness
        ]
        is_mostly_explained = len(unexplained) <= max(1, MOST_UNEXPLAINED * len(telling))
        gaps = Counter(self._entries[claim].row for claim in unexplained)
        for claim, entry in self._entries.items():
            proposal = proposals[claim]
            is_explained = is_mostly_explained and 2 * gaps[entry.row] < len(self._grid.columns)
            is_refuted = proposal.firmness is Firmness.FIRM and proposal.readings and not proposal.is_computed
            if is_refuted and not is_explained:
                proposals[claim] = replace(proposal, firmness=Firmness.LIKELY)

    def rank(self, claim: NumberClaim, *, with_neighbours: bool = False) -> Ranking:
        return self._work.rank(self._cues(claim, with_neighbours=with_neighbours))

    def _cues(self, claim: NumberClaim, *, with_neighbours: bool = False) -> Cues:
        assert claim.entry
        entry, glossary = claim.entry, self._work.glossary
        senses = glossary.senses_in(" ".join(self._grid.table.headings[-2:]), HEADINGS)
        add_senses(senses, glossary.senses_in(f"{self._grid.caption[:400]} {self._grid.corner}"), CAPTION)
        for label in (*entry.row.labels, *entry.row.settings, *entry.column.labels, entry.number.unit):
            add_senses(senses, glossary.senses_in(label), 1)
        anchors, taken, alike = [], [], []
        for in_row in (True, False) if with_neighbours and claim in self._entries else ():
            mates = self._assigned(claim, in_row=in_row)
            anchors += [(result, 0.9) for result in mates[:3]]
            taken += mates[:20]
            alike += mates[:2] * (in_row == self._grid.lists_measures)
        wants_a_mean = "mean" in meaning_of(f"{entry.labels} {self._grid.caption}")
        asked = summaries_asked(entry.labels, claim) or [
            s for s in summaries_asked(self._grid.caption, None) if s == "median"
        ]
        return Cues(senses, anchors, asked, [] if asked else taken, wants_a_mean, alike)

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
            if 2 * len(found) > size and (is_asked or _digits(found) > 5):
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
        is_predicted = prediction and claim.number.admits(prediction.reading.value)
        if own and not is_predicted and self._is_another_cells(claim, own.result):
            return self._in_place_of(claim, own.result, prediction)
        if own and (prediction is None or is_predicted):
            is_settled = prediction and prediction.votes > 1 and self._matches[claim].is_beyond_luck
            return (
                self._work.propose(own, Firmness.LIKELY)
                if is_settled
                else self._unless_named_otherwise(claim, own)
            )
        if prediction is None:
            return self._by_words(claim)
        expected, is_firm = prediction.reading, self._is_firm(claim, prediction)
        if own:
            return self._unless_displaced(claim, own, expected, is_firm=is_firm)
        return self._work.refute(claim, expected) if is_firm else self._by_words(claim)

    def _is_firm(self, claim: NumberClaim, prediction: Prediction) -> bool:
        expected = prediction.reading
        if not (
            prediction.is_clear and self._is_predictable(claim, expected) and self._may_be_refuted(claim)
        ):
            return False
        if prediction.votes > 1 or self._is_the_only_gap(claim):
            return True
        by_words = self.rank(claim).expected(claim)
        return bool(by_words and by_words.reading.value == expected.value)

    def _unless_displaced(
        self, claim: NumberClaim, own: Reading, expected: Reading, *, is_firm: bool
    ) -> Proposal:
        """The cell has a logged value, and its neighbours predict another."""
        is_their_mean = set(expected.result.names) < set(own.result.names)
        is_firm = (
            is_firm
            and _may_displace(claim, expected)
            and (expected.result.over is not Over.LEVELS or is_their_mean)
        )
        is_shared = len(self._users[own.result]) > 1 and claim.number.digits > 1
        is_used = is_shared or is_their_mean or own.result.place.repeat
        by_labels, by_caption = (
            self._said(claim, expected.result, with_caption=c) - self._said(claim, own.result, with_caption=c)
            for c in (False, True)
        )
        if is_firm and (by_labels > 0 or (by_labels == 0 and (is_used or by_caption > 0))):
            return self._work.refute(claim, expected, own.result)
        return replace(self._work.propose(own, Firmness.LIKELY), peers=(expected.result,) * is_firm)

    def _is_another_cells(self, claim: NumberClaim, result: Result) -> bool:
        """That cell's labels name it, and this one's do so less."""
        others = (other for other in self._users[result] if other is not claim and claim.number.digits > 1)
        return any(self._said(other, result) > self._said(claim, result) + 0.3 for other in islice(others, 5))

    def _in_place_of(self, claim: NumberClaim, own: Result, prediction: Prediction | None) -> Proposal:
        """A value from elsewhere in the table may be of any size."""
        if prediction:
            expected, is_sure = prediction.reading, prediction.is_clear
        else:
            ranking = self.rank(claim, with_neighbours=True)
            expected = nearest(claim, ranking.best(1)[0])
            is_sure = ranking.share(expected.result) > 0.5
        if claim.number.admits(expected.value):
            return self._work.propose(expected, Firmness.LIKELY)
        if (
            is_sure
            and self._said(claim, expected.result) > self._said(claim, own)
            and self._may_be_refuted(claim)
        ):
            return self._work.refute(claim, expected, own)
        return self._work.doubt(claim, self._matches[claim], expected)

    def _said(self, claim: NumberClaim, result: Result, *, with_caption: bool = False) -> float:
        """How many of the result's names the cell's labels give."""
        glossary = self._work.glossary
        senses = glossary.senses_in(self._entries[claim].labels)
        for token, fit in glossary.senses_in(self._grid.caption[:400] * with_caption).items():
            # "Run 3" says the 3, and "3 seeds" does not.
            senses |= dict.fromkeys(token.split(), 1.0) if fit > FAINT else {}
        return sum(
            glossary.share_said(name, senses) for name in dict.fromkeys((*result.names, *result.qualifiers))
        )

    def _is_predictable(self, claim: NumberClaim, expected: Reading) -> bool:
        """Its row and most of its column are assigned, by more digits than luck would match."""
        in_row, in_column = (
            [m for m in self._assignment.mates(claim, in_row=r) if not self._entries[m].is_setting]
            for r in (True, False)
        )
        row, column = ([mate for mate in line if mate in self._readings] for line in (in_row, in_column))
        # A value of another size is more often of another measure than wrong.
        is_far = distance(expected.value, claim.number.value) > 2 * NEAR and not self._is_the_only_gap(claim)
        is_exact = any(mate.number.digits > 2 or mate.number.is_decimal for mate in column) or len(column) > 2
        is_exact = is_exact and not (is_far and claim.unit == "x" and not expected.result.has_word(CHANGES))
        is_exact = is_exact and not (is_far and claim.number.digits < 2) and not expected.result.is_configured
        is_telling = (
            is_exact
            and _digits(row) >= 2 + is_far
            and _digits(column) >= 3 + 2 * is_far - self._is_the_only_gap(claim)
        )
        return is_telling and len(column) >= (0.5 + 0.2 * is_far) * len(in_column)

    def _is_the_only_gap(self, claim: NumberClaim) -> bool:
        return all(other in self._readings for other in self._entries if other is not claim)

    def _may_be_refuted(self, claim: NumberClaim) -> bool:
        entry = self._entries[claim]
        # "Random" is known without running anything, unless a run has that name.
        given = (line.words & GIVEN for line in (entry.row, entry.column) if line.is_given)
        is_quoted = entry.row.names_a_source or any(not self._work.glossary.names_with(w) for w in given)
        is_loose = entry.is_setting or entry.is_an_end or claim.number.is_approximate
        # "3/3" and "pos 27" hold small whole numbers, which some result always has.
        is_a_part = not claim.number.is_decimal and (entry.is_aside or "/" in entry.cell.text.string)
        return not (is_loose or is_quoted or is_a_part)

    def _assigned(self, claim: NumberClaim, *, in_row: bool) -> list[Result]:
        mates = self._assignment.mates(claim, in_row=in_row)
        return [self._readings[mate].result for mate in mates if mate in self._readings]

    def _is_named(self, claim: NumberClaim, expected: Expectation) -> bool:
        """Each of its two labels names the result, or the other cells of that line are of the same thing."""
        entry, glossary, result = self._entries[claim], self._work.glossary, expected.reading.result
        tokens, senses = glossary.tokens_of(result), self._cues(claim).senses
        lines = [self._assigned(claim, in_row=in_row) for in_row in (True, False)]
        fits, siblings = [], []
        for line, mates in zip((entry.row, entry.column), lines, strict=True):
            heard = [h for h in glossary.hear(" ".join(line.labels)) if h.word.token not in DECORATION]
            heard = heard or glossary.hear(" ".join(line.labels))
            # Words that no result has, such as "ours", are no evidence against this one.
            worth = [1 if h.senses.keys() & tokens else 0 if h.senses else None for h in heard]
            fits.append(sum(filter(None, worth)) / max(1, len(worth) - 0.7 * worth.count(None)))
            siblings.append(_is_one_of(result, mates))
        known = {name for mates in lines for mate in mates for name in mate.names}
        unsaid = sum(1 - glossary.share_said(n, senses, HEADINGS) for n in result.names if n not in known)
        is_placed = all(fit >= 0.7 or alike for fit, alike in zip(fits, siblings, strict=True))
        is_sure = expected.lead > 1.5 - any(siblings) and max(fits) >= 0.7 and unsaid < 1.1
        return is_placed and is_sure and self._may_be_refuted(claim)

    def _by_words(self, claim: NumberClaim) -> Proposal:
        expected, match = self.rank(claim, with_neighbours=True).expected(claim), self._matches[claim]
        if not expected or claim.number.admits(expected.reading.value):
            return self._work.doubt(claim, match)
        reading, number = expected.reading, claim.number
        apart, logged = distance(reading.value, number.value), self._share_logged(claim)
        lines = [self._assigned(claim, in_row=in_row) for in_row in (True, False)]
        is_next_in_line = any(_is_one_of(reading.result, line) for line in lines) and logged > 0.75
        is_plain = is_next_in_line and apart < NEAR and expected.share > 0.2 and expected.lead > 0.7
        is_plain = is_plain and not self._work.results.is_cut_short
        is_plain = is_plain and reading not in self._readings.values() and self._may_be_refuted(claim)
        reach = math.log(2) if (logged >= 0.5 or lines[0]) and number.digits > 2 else NEAR
        is_named = apart < reach and self._is_named(claim, expected)
        # A value under a name that the paper never uses does not excuse the cell.
        is_logged = match.is_rare and self._work.scorer.is_spoken_of(match.readings[0].result.measure)
        is_telling = (
            number.digits > 1 and claim.unit != "x" and not (is_logged or self._entries[claim].is_aside)
        )
        families = {mate.place.family for line in lines for mate in line}
        # Each row of a table that draws on many experiments may be of yet another.
        is_telling = is_telling and (
            not families or (len(families) < 3 and reading.result.place.family in families)
        )
        if is_telling and ((is_plain and number.digits > 2) or is_named):
            return self._work.refute(claim, reading)
        doubt, label = self._work.doubt(claim, match, expected.reading), self._entries[claim].row.name
        is_unnamed = label and doubt.code == "no-match" and not self._work.glossary.senses_in(label)
        return replace(doubt, reason=f"{doubt.reason}; {name_advice(label)}") if is_unnamed else doubt

    def _share_logged(self, claim: NumberClaim) -> float:
        """Of the other cells in its column, or in a table of one row, in that."""
        mates = self._assignment.mates(claim, in_row=False) or self._assignment.mates(claim, in_row=True)
        return sum(mate in self._readings and mate.number.digits > 1 for mate in mates) / (len(mates) or 1)

    def _unless_named_otherwise(self, claim: NumberClaim, own: Reading) -> Proposal:
        expected = self.rank(claim, with_neighbours=True).expected(claim)
        if expected and not claim.number.admits((named := expected.reading).value):
            column = {result.measure for result in self._assigned(claim, in_row=False)}
            lead = self._said(claim, named.result) - self._said(claim, own.result)
            senses = self._work.glossary.senses_in(self._entries[claim].labels)
            apart = self._work.glossary.tokens_of(named.result) - self._work.glossary.tokens_of(own.result)
            is_numbered = any(" " in token and token in senses for token in apart)
            is_better = lead >= 1 - is_numbered / 2 or (
                lead > 0 and column == {named.result.measure} != {own.result.measure}
            )
            is_better = is_better and bool(
                own.result.summary or own.result.place.repeat or not named.result.summary
            )
            if is_better and _may_displace(claim, named) and self._is_named(claim, expected):
                return self._work.refute(claim, named, own.result)
        return self._work.propose(own, Firmness.LIKELY)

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
                    derivation.refutes(claim) and self._may_be_refuted(claim)
                ):
                    firmness = Firmness.FIRM if derivation.is_firm else Firmness.LIKELY
                    proposal = self._work.computed(
                        claim, derivation.formula, derivation.operands[claim], firmness
                    )
                    if "printed(" not in proposal.source or proposals[claim].firmness is Firmness.WEAK:
                        proposals[claim] = proposal

    def _for_a_bound(self, claim: NumberClaim) -> Proposal:
        """A cell such as "< 0.001" is of the result that the cells around it predict."""
        assert claim.entry
        row = claim.entry.row
        beside = [
            self._readings[c].result for c, e in self._entries.items() if e.row is row and c in self._readings
        ]
        cues = replace(self._cues(claim), anchors=[(r, 1.0) for r in beside[:3]], taken=beside)
        return self._work.bound(claim, self._work.rank(cues))


def _digits(claims: Iterable[NumberClaim]) -> int:
    """The digits of their distinct values."""
    return sum({claim.number.value: claim.number.digits for claim in claims}.values())


def _is_one_of(result: Result, line: Sequence[Result]) -> bool:
    """It differs from each of the nearest in one level."""
    return bool(line) and all(len(set(mate.names) ^ set(result.names)) <= 2 for mate in line[:3])


def _may_displace(claim: NumberClaim, expected: Reading) -> bool:
    """A logged value with the very digits beats one that nearly has them, as that of a rerun would."""
    return claim.number.digits > 1 and abs(expected.value - claim.number.value) > 2.5 * claim.number.step
