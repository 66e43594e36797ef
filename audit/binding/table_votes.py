"""Let a table's values vote on which fact each cell is.

Two rows that step from one column to the next by the same change of names confirm each other, whatever
the rows are called. Confirmed cells then predict the others: see `Fact.key`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations

from holdsup.audit.binding.matching import Match
from holdsup.audit.claims.grid import Entry, Line

#: Only this many nearest rows and columns vote, which keeps large tables quick.
NEIGHBOURS = 10


def count_support(
    candidates: Mapping[Entry, Sequence[Match]], keys: Sequence[int]
) -> dict[tuple[Entry, int], float]:
    """For each candidate, the share of the rectangles through its cell that confirm it."""
    rows: dict[Line, list[Entry]] = defaultdict(list)
    for entry in candidates:
        rows[entry.row].append(entry)
    steps: dict[tuple[Line, Line, int], set[tuple[Line, int]]] = defaultdict(set)
    pairs = [
        (entry, other)
        for entries in rows.values()
        for entry, other in permutations(entries, 2)
        if abs(entry.column.position - other.column.position) <= NEIGHBOURS / 2
    ]
    unique = {
        entry: list(dict.fromkeys(keys[m.position] for m in found)) for entry, found in candidates.items()
    }
    for entry, other in pairs:
        for key in unique[entry]:
            for other_key in unique[other]:
                if key != other_key:
                    steps[entry.column, other.column, other_key - key].add((entry.row, key))
    # Rows that print the same values would otherwise confirm each other.
    votes = {
        step: min(len({row for row, _ in s}), len({key for _, key in s})) - 1 for step, s in steps.items()
    }
    heights = Counter((entry.column, other.column) for entry, other in pairs)
    confirmed: dict[tuple[Entry, int], float] = defaultdict(float)
    possible = Counter[Entry]()
    for entry, other in pairs:
        possible[entry] += heights[entry.column, other.column] - 1
        for key in unique[entry]:
            confirmed[entry, key] += max(
                (votes.get((entry.column, other.column, k - key), 0) for k in unique[other]), default=0
            )
    return {
        (entry, match.position): confirmed[entry, keys[match.position]] / max(possible[entry], 1)
        for entry, found in candidates.items()
        for match in found
    }


def predict(entries: Sequence[Entry], known: Mapping[Entry, int]) -> dict[Entry, Counter[int]]:
    """For each entry, the keys that complete a rectangle whose other corners are known."""
    rows: dict[Line, dict[Line, int]] = defaultdict(dict)
    for entry, key in known.items():
        rows[entry.row][entry.column] = key
    predictions = {}
    for entry in entries:
        own = rows.get(entry.row, {})
        others = [row for row, cells in rows.items() if row is not entry.row and entry.column in cells]
        columns = _nearest([column for column in own if column is not entry.column], entry.column)
        predictions[entry] = Counter(
            own[column] + cells[entry.column] - cells[column]
            for cells in (rows[row] for row in _nearest(others, entry.row))
            for column in columns
            if column in cells and cells[column] not in (own[column], cells[entry.column])
        )
    return predictions


def _nearest(lines: list[Line], to: Line) -> list[Line]:
    return sorted(lines, key=lambda line: abs(line.position - to.position))[:NEIGHBOURS]
