"""Assign a table's rows and columns to levels of the results, in the way that explains most cells."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from holdsup.audit.claims.grid import Line
from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.proposal import Reading
from holdsup.audit.proposers.lookup.ranking import Match
from holdsup.audit.results.index import ResultIndex

#: Rows and columns further apart than this are not compared.
REACH = 6

#: What changes from one column to another: the key, and how each column prints its results.
Step = tuple[int, float, str, float, str]


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the assigned cells around a cell say that it is."""

    reading: Reading
    #: The rectangles of assigned cells that lead to it, and to any other value.
    votes: int
    dissent: int

    @property
    def is_clear(self) -> bool:
        return self.votes >= 3 * self.dissent


@dataclass(eq=False)
class Assignment:
    index: ResultIndex
    cells: Mapping[tuple[Line, Line], NumberClaim]
    readings: dict[NumberClaim, Reading] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.rows = list(dict.fromkeys(row for row, _ in self.cells))
        self.columns = list(dict.fromkeys(column for _, column in self.cells))

    def seed(self, matches: Mapping[NumberClaim, Match]) -> None:
        """Two rows that step from one column to another by the same change of names confirm each other."""
        support: Counter[tuple[NumberClaim, Reading]] = Counter()
        for (n, left), (m, right) in combinations(enumerate(self.columns), 2):
            pairs = [(self.cells.get((row, left)), self.cells.get((row, right))) for row in self.rows]
            both = [(a, b) for a, b in pairs if a and b and matches[a].readings and matches[b].readings]
            for alike in _steps(both, matches).values() if m - n <= REACH else ():
                if _is_beyond_luck(alike, both):
                    support.update({end: len(alike) for ends in alike.values() for end in ends})
        for claim, match in matches.items():
            best = max(match.readings, key=lambda reading: support[claim, reading], default=None)
            if best and (support[claim, best] or match.is_beyond_luck):
                self.readings[claim] = best

    def spread(self) -> None:
        """Assign each cell that has the value which its neighbours predict, until none is left."""
        settled: set[NumberClaim] = set()
        for _ in range(4):
            before = dict(self.readings)
            for claim in self.cells.values():
                if claim in settled:
                    continue
                votes = Counter(reading for readings in self._rectangles(claim) for reading in readings)
                agreeing = [
                    reading for reading, _ in votes.most_common() if claim.number.admits(reading.value)
                ]
                own = self.readings.get(claim)
                if agreeing and (own is None or votes[own] < votes[agreeing[0]]):
                    self.readings[claim] = agreeing[0]
                elif own and votes[own] > REACH:
                    settled.add(claim)
            if self.readings == before:
                break

    def predict(self, claim: NumberClaim) -> Prediction | None:
        found = list(self._rectangles(claim))
        if agreeing := [r for readings in found for r in readings[:20] if claim.number.admits(r.value)]:
            return Prediction(agreeing[0], len(agreeing), 0)
        votes = Counter(round(readings[0].value / claim.number.step) for readings in found)
        for printed, count in votes.most_common(1):
            reading = next(r[0] for r in found if round(r[0].value / claim.number.step) == printed)
            return Prediction(reading, count, len(found) - count)
        return None

    def mates(self, claim: NumberClaim, *, in_row: bool) -> list[NumberClaim]:
        """The other cells of its row or column, nearest first."""
        assert claim.entry
        row, column = claim.entry.row, claim.entry.column
        lines = _around(self.columns, column) if in_row else _around(self.rows, row)
        return [mate for line in lines if (mate := self.cells.get((row, line) if in_row else (line, column)))]

    def _rectangles(self, claim: NumberClaim) -> Iterator[list[Reading]]:
        """For each three assigned cells that make a rectangle with this one, the results at its corner."""
        beside, above = (
            [m for m in self.mates(claim, in_row=r) if m in self.readings][:REACH] for r in (True, False)
        )
        for in_row in beside:
            for in_column in above:
                assert in_row.entry and in_column.entry
                opposite = self.cells.get((in_column.entry.row, in_row.entry.column))
                if opposite not in self.readings:
                    continue
                a, b, c = (self.readings[cell] for cell in (in_row, in_column, opposite))
                if (a.result, a.summary) == (c.result, c.summary) or (b.result, b.summary) == (
                    c.result,
                    c.summary,
                ):
                    continue
                like = b if (a.scale, a.summary) == (c.scale, c.summary) else a
                found = self.index.with_key(a.result.key + b.result.key - c.result.key)
                found = [result for result in found[:50] if not like.summary or len(result.samples) > 1]
                found.sort(key=lambda result: result.file not in (a.result.file, b.result.file))
                if found:
                    yield [Reading(result, like.scale, like.summary) for result in found]


def _around(lines: list[Line], line: Line) -> list[Line]:
    near = lines if len(lines) < 80 else lines[max(0, lines.index(line) - 40) :][:80]
    return sorted(
        (other for other in near if other is not line),
        key=lambda o: (o.block != line.block, abs(o.position - line.position)),
    )


Ends = tuple[tuple[NumberClaim, Reading], tuple[NumberClaim, Reading]]


def _steps(
    pairs: Sequence[tuple[NumberClaim, NumberClaim]], matches: Mapping[NumberClaim, Match]
) -> dict[Step, dict[NumberClaim, Ends]]:
    """For each step, the rows that can take it."""
    steps: dict[Step, dict[NumberClaim, Ends]] = defaultdict(dict)
    for left, right in pairs:
        keyed = [(b.result.key, b) for b in matches[right].readings]
        for a in matches[left].readings:
            key = a.result.key
            for other, b in keyed:
                if (a.result, a.summary) != (b.result, b.summary):
                    steps[other - key, a.scale, a.summary, b.scale, b.summary].setdefault(
                        left, ((left, a), (right, b))
                    )
    return steps


def _is_beyond_luck(alike: Mapping[NumberClaim, Ends], pairs: Sequence[object]) -> bool:
    """Half of the rows take the step, with different values and enough digits between them."""
    if len(alike) < 2 or 2 * len(alike) < len(pairs):
        return False
    numbers = {
        (a.number.value, b.number.value): a.number.digits + b.number.digits
        for (a, _), (b, _) in alike.values()
    }
    return len(numbers) > 1 and sum(numbers.values()) - 2 * len(numbers) >= 4
