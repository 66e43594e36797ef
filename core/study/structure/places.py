"""Rows that lie near one another on a map."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from holdsup.core.study.scores import demeaned, means_by, ranks, residuals, standardised
from holdsup.core.study.structure import Space
from holdsup.core.study.structure.columns import Measures, is_clock
from holdsup.core.study.table import Array, Kind, Table

NEIGHBOURS = 5
#: The correlation of a place with its neighbours from which a measure is smooth.
SMOOTH = 0.3
FEWEST_PLACES = 30
BANDS, MOST_SUSPECTS = 8, 5
_AXES = (
    ("lat(itude)?", "lon(gitude|g)?|lng"),
    ("north(ing)?", "east(ing)?"),
    ("y", "x"),
    ("row", "col(umn)?"),
)


def places_of(table: Table, coordinates: Sequence[str]) -> Array:
    """Both on one scale where they seem to share one. A row with no place is put in the middle."""
    points = np.column_stack([table[name].values for name in coordinates])
    spreads = np.nanstd(points, axis=0)
    return standardised(points) * (spreads / spreads.max() if spreads.max() < 10 * spreads.min() else 1)


def neighbours_of(places: Array) -> tuple[Array, Array]:
    """Which distinct place each row is at, and for each of those the nearest others."""
    from scipy.spatial import KDTree

    distinct, positions = np.unique(places @ (1, 1j), return_inverse=True)
    points = np.column_stack((distinct.real, distinct.imag))
    nearest = np.arange(2, min(NEIGHBOURS + 2, len(points) + 1)) if len(points) > 1 else [1]
    return positions, KDTree(points).query(points, nearest)[1]


def space_along(table: Table, measures: Measures, coordinates: Sequence[str]) -> Space:
    """A measure is taken for smooth even in doubt, as there must be where places are few."""
    measures = measures.without(coordinates)
    smoothness = _smoothness(places_of(table, coordinates), measures.values, errors=1)
    return Space(tuple(coordinates), tuple(measures.names[smoothness > SMOOTH]))


def find_space(table: Table, measures: Measures, units: Array | None) -> tuple[str, ...]:
    """The coordinates, if two measures are patchy over columns named as such, or most are over any two."""
    for pair in _named(table):
        patchiness = _patchiness(table, measures.without(pair), pair)
        if (patchiness > SMOOTH / 2).sum() >= 2 or (patchiness > 0).sum() >= max(2, len(patchiness) / 4):
            return pair
    numbers = measures.only(measures.is_number)
    # A unit's rows are close in any two columns. Only where it stands still is a place.
    if units is not None:
        table = table.select(c.name for c in table if demeaned(ranks(c.values), [units])[0].var() < 1e-6)
    ragged = {
        pair: np.median(_patchiness(table, numbers.without(pair), pair)) for pair in _suspects(table, numbers)
    }
    return max((pair for pair in ragged if ragged[pair] > 0.5), key=ragged.__getitem__, default=())


def _named(table: Table) -> Iterator[tuple[str, str]]:
    def named(axis: str) -> list[str]:
        pattern = re.compile(rf"(?<![a-z])({axis})(?![a-z])", re.I)
        spaced = {c.name: re.sub("(?<=[a-z])(?=[A-Z])", " ", c.name) for c in table if c.kind is Kind.NUMBER}
        return [name for name, words in spaced.items() if pattern.search(words)]

    for first, second in _AXES:
        yield from ((a, b) for a, b in zip(named(first), named(second), strict=False) if a != b)


def _suspects(table: Table, numbers: Measures) -> Iterator[tuple[str, str]]:
    """Pairs of unrelated columns, along each of which the others rise and fall more than in a line."""
    values = numbers.values[:: 1 + len(table) // 1000]
    bends = {}
    for n, name in enumerate(numbers.names if len(numbers) >= 5 else ()):
        if name not in table:
            continue
        bands = np.unique(ranks(values[:, n]) * BANDS // (len(values) + 1), return_inverse=True)[1]
        rest = np.delete(values - np.outer(values[:, n], values[:, n] @ values) / len(values), n, axis=1)
        bend = np.median(means_by(bands, rest)[bands].var(axis=0))
        if bend > 0.01 + 2 * BANDS / len(values) and not is_clock(table[name]):
            bends[n] = bend
    for a, b in combinations(sorted(bends, key=lambda n: -bends[n])[:MOST_SUSPECTS], 2):
        if abs(values[:, a] @ values[:, b]) < 0.3 * len(values):
            yield numbers.names[min(a, b)], numbers.names[max(a, b)]


def _patchiness(table: Table, numbers: Measures, pair: Sequence[str]) -> Array:
    """How smooth each measure still is, once any plain effect of the two columns is taken out."""
    places = places_of(table, pair)
    a, b = (standardised(ranks(axis)) for axis in places.T)
    surface = np.column_stack((a, b, a * a, a * b, b * b))
    return _smoothness(places, residuals(numbers.values, surface)[0], errors=-2)


def _smoothness(places: Array, values: Array, *, errors: int) -> Array:
    """How each place goes with its neighbours, plus so many standard errors."""
    positions, nearest = neighbours_of(places)
    if len(nearest) < FEWEST_PLACES:
        return np.zeros(values.shape[1])
    here = standardised(means_by(positions, values))
    around = standardised(sum(here[each] for each in nearest.T) / nearest.shape[1])
    return np.asarray((here * around).mean(axis=0) + errors / np.sqrt(len(here)))
