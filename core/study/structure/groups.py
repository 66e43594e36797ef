"""Rows that belong together: one site's or person's, one parent's in a join, or copies of one another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from holdsup.core.study.scores import demeaned, means_by, ranks, residuals, standardised
from holdsup.core.study.structure import Grouping
from holdsup.core.study.structure.columns import FEWEST_LEVELS, IDENTIFIER, Measures, is_clock
from holdsup.core.study.structure.order import from_the_start
from holdsup.core.study.table import Array, Column, Kind, Table

#: With fewer groups, each part of a split would have too few to test anything on.
FEWEST_UNITS = 20
#: The share of a measure's variance that lies between groups, and in standard errors, for it to count.
CLUSTERING, CLEARLY, PERHAPS = 0.1, 4, 2
MOST_GROUPINGS, MOST_PAIRED = 3, 6
#: Near copies lie this many times closer than neighbours do once the columns are shuffled.
NEARER = 4
MOST_DIMENSIONS = 10
LONGEST_CYCLE, FEWEST_CYCLES = 60, 6


@dataclass(frozen=True, eq=False)
class Found:
    grouping: Grouping
    labels: Array
    #: The share of the measures that cluster by it, and how much of their variance it takes.
    share: float = 1
    variance: float = 0

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


def labels_of(grouping: Grouping, table: Table) -> Array:
    """A number from 0 for each group. Rows without a label are taken as one, since they may well be."""
    columns = table.select(grouping.columns)
    if grouping.kind == "near copies":
        return _near_copies(columns)
    labels = np.zeros(len(table), int)
    for column in columns:
        values = np.unique(column.values, return_inverse=True)[1]
        labels = np.unique(labels * len(table) + values, return_inverse=True)[1]
    return labels


def find_groups(table: Table, measures: Measures, known: Sequence[Found]) -> list[Found]:
    """Strongest first, each judged by what those before it leave unexplained."""
    found = list(known)
    singles = [each for column in table if (each := _candidate(table, column.name))]
    while len(found) < MOST_GROUPINGS:
        judged = [each for single in singles if (each := _judged(single, table, measures, found))]
        if not (judged := judged or list(_composites(table, measures, found))):
            break
        # Of the columns that mark the same groups, a label says it best.
        found.append(max(judged, key=lambda each: (round(each.variance, 1), _is_label(each, table))))
    return found


def find_copies(variables: Table) -> Found | None:
    """Rows that repeat more than a table of so few values would by chance."""
    grouping = Grouping(variables.names, kind="copies")
    if not variables.columns or any(len(np.unique(c.values)) == len(variables) for c in variables):
        return None
    copies = Found(grouping, labels_of(grouping, variables))
    shares = (np.unique(column.values, return_counts=True)[1] / len(variables) for column in variables)
    by_chance = len(variables) ** 2 / 2 * np.prod([share @ share for share in shares])
    return copies if len(variables) - copies.count > 10 * by_chance else None


def find_near_copies(variables: Table) -> Found | None:
    """Such as a specimen that was measured several times, with nothing to say which rows are its own."""
    fine = [c.name for c in variables if _is_fine(c) and not is_clock(c)][:MOST_DIMENSIONS]
    if len(fine) < 4:
        return None
    points = _whitened(variables.select(fine))
    if points.shape[1] < 4 or (_nearest(points) < _reach(points)).mean() < 0.3:
        return None
    grouping = Grouping(tuple(fine), kind="near copies")
    found = Found(grouping, labels_of(grouping, variables))
    return found if np.bincount(found.labels).max() <= len(variables) / FEWEST_UNITS else None


def find_cycle(steps: Array, measures: Measures, every: Measures) -> Grouping | None:
    """Seasons, weekdays or hours. Any two measures that share a cycle go together, at one lag or another."""
    distinct, positions = np.unique(steps, return_inverse=True)
    follows = np.diff(distinct) == 1
    moments = from_the_start(distinct)[1:][follows]

    def changes(values: Array) -> Array:
        return standardised(np.diff(means_by(positions, values), axis=0)[follows])

    values, shares = changes(measures.values), {}
    for period in range(2, min(LONGEST_CYCLE, moments.max(initial=0) // FEWEST_CYCLES) + 1):
        between = _between(moments % period, values)
        if (cycles := (between.variance > CLUSTERING) & (between.evidence > CLEARLY)).sum() >= 2:
            shares[period] = between.variance[cycles].sum()
    # Twice a period explains as much.
    if not (period := min((p for p in shares if shares[p] >= 0.9 * max(shares.values())), default=0)):
        return None
    return Grouping((), alike_in(moments % period, every.with_values(changes(every.values))), "cycle", period)


def alike_in(labels: Array, measures: Measures) -> tuple[str, ...]:
    """A slight doubt is enough, since holding groups fixed costs little."""
    return tuple(measures.names[_between(labels, measures.values).evidence > PERHAPS])


def is_nested(finer: Array, coarser: Array) -> bool:
    return len(np.unique(finer * (coarser.max() + 1) + coarser)) <= 1.02 * int(finer.max() + 1)


@dataclass(frozen=True, eq=False)
class _Between:
    """For each measure, the variance between groups: of all of them, and of those next to each other."""

    variance: Array
    of_neighbours: Array
    evidence: Array


def _between(labels: Array, values: Array) -> _Between:
    """A one-way analysis of variance."""
    sizes, n = np.bincount(labels), len(labels)
    means, count = means_by(labels, values), len(sizes)
    across = sizes @ (means - values.mean(axis=0)) ** 2
    spare = max(n - count, 1)
    inside = np.maximum((n * values.var(axis=0) - across) / spare, 1e-9)
    across /= count - 1
    variance = (across - inside) / ((n - sizes @ sizes / n) / (count - 1))
    weights = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    jumps = (weights @ np.diff(means, axis=0) ** 2 - (count - 1) * inside) / (2 * weights.sum())
    # The cube root makes F about normal (Wilson and Hilferty).
    evidence = (np.cbrt(across / inside) - 1) / np.sqrt(2 / 9 * (1 / (count - 1) + 1 / spare))
    return _Between(variance, jumps, evidence)


def _candidate(table: Table, *names: str) -> Found | None:
    if any(table[name].present.mean() < 0.8 for name in names):
        return None
    labels = labels_of(grouping := Grouping(names), table)
    sizes = np.bincount(labels)
    is_plausible = (sizes > 1).sum() >= FEWEST_LEVELS and sizes[sizes > 1].sum() >= len(labels) / 4
    return Found(grouping, labels) if is_plausible and sizes.max() <= len(labels) / 2 else None


def _judged(candidate: Found, table: Table, measures: Measures, found: Sequence[Found]) -> Found | None:
    """Two measures must cluster for a false link to arise. Few groups are a variable, unless most do."""
    labels, key = candidate.labels, table[candidate.grouping.columns[0]]
    own = {name for each in (candidate, *found) for name in each.grouping.columns}
    measures = measures.without(own)
    if candidate.count < FEWEST_UNITS and measures.is_number.sum() >= 2:
        measures = measures.only(measures.is_number)  # A species fixes its genus, and is no batch for that.
    if any(is_nested(labels, each.labels) and is_nested(each.labels, labels) for each in found):
        return None
    finer = [each.labels for each in found if is_nested(each.labels, labels)]
    values = demeaned(measures.values, [e.labels for e in found if not is_nested(e.labels, labels)])[0]
    if finer:  # Schools differ, so their districts do too. It is the schools that must be alike.
        units = min(finer, key=np.max)
        values, labels = means_by(units, values), labels[np.unique(units, return_index=True)[1]]
        labels = np.unique(labels, return_inverse=True)[1]
    between = _between(labels, values)
    is_rough: Array | bool = True
    is_quantity = key.kind is not Kind.CATEGORY and not IDENTIFIER.search(key.name)
    if is_quantity and not (found and is_clock(key)) and len(candidate.grouping.columns) == 1:
        # What changes smoothly with a number is its effect. A label's groups differ at random.
        is_rough = between.of_neighbours > np.maximum(CLUSTERING, 0.6 * between.variance)
        curve = np.vander(standardised(ranks(labels.astype(float))), 2 if candidate.count < 10 else 3)
        between = _between(labels, residuals(values, curve)[0])
    clusters = is_rough & (between.variance > CLUSTERING) & (between.evidence > CLEARLY - bool(finer))
    least = 0 if candidate.count >= FEWEST_UNITS else 0.25 if candidate.count >= 10 else 0.5
    if clusters.sum() < max(2, least * len(measures)):
        return None
    share = clusters[measures.is_number].mean() if measures.is_number.sum() >= 2 else clusters.mean()
    return Found(candidate.grouping, candidate.labels, float(share), float(between.variance[clusters].sum()))


def _composites(table: Table, measures: Measures, found: Sequence[Found]) -> Iterator[Found]:
    """Two columns that name a unit together, as plots do that are numbered from 1 at each site."""
    counts = {c.name: len(np.unique(c.values)) for c in table if not is_clock(c)}
    names = [name for name, count in counts.items() if 2 <= count <= len(table) / 8][:MOST_PAIRED]
    for pair in combinations(names, 2):
        if counts[pair[0]] * counts[pair[1]] >= FEWEST_UNITS and (candidate := _candidate(table, *pair)):
            alone = [labels_of(Grouping((name,)), table) for name in pair]
            rest = measures.with_values(demeaned(measures.values, alone)[0])
            if (judged := _judged(candidate, table, rest, found)) and judged.share >= 0.5:
                yield judged


def _is_label(found: Found, table: Table) -> bool:
    key = table[found.grouping.columns[0]]
    return key.kind is Kind.CATEGORY or bool(IDENTIFIER.search(key.name))


def _is_fine(column: Column) -> bool:
    return column.kind is Kind.NUMBER and bool(column.present.all()) and len(np.unique(column.values)) >= 30


def _whitened(table: Table) -> Array:
    """So that rows are not close merely because columns go together."""
    scores = standardised(np.column_stack([ranks(column.values) for column in table]))
    sizes, axes = np.linalg.eigh(scores.T @ scores / len(scores))
    return np.asarray(scores @ (axes[:, sizes > 0.05] / np.sqrt(sizes[sizes > 0.05])))


def _nearest(points: Array) -> Array:
    """The distance to the nearest other row, for about a hundred rows."""
    asked = np.argsort(points[:, 0], kind="stable")[:: 1 + len(points) // 100]
    lengths = (points**2).sum(axis=1)
    squares = lengths[asked, None] + lengths - 2 * points[asked] @ points.T
    squares[np.arange(len(asked)), asked] = np.inf
    return np.asarray(np.sqrt(np.maximum(squares.min(axis=1), 0)))


def _reach(points: Array) -> float:
    shuffled = np.random.default_rng(0).permuted(np.sort(points, axis=0), axis=0)
    return float(np.median(_nearest(shuffled))) / NEARER


def _near_copies(table: Table) -> Array:
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    tree = KDTree(points := _whitened(table))
    near = tree.sparse_distance_matrix(tree, 2 * _reach(points), output_type="coo_matrix")
    near.data[:] = 1
    return np.asarray(connected_components(near, directed=False)[1])
