"""Columns that were computed from others: sums, differences, products, ratios, and a series' own changes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from holdsup.core.study.scores import correlation, ranks, standardised
from holdsup.core.study.table import Array, Column, Kind, Sample
from holdsup.core.study.views import earlier

#: The share of a column's variance that rounding may leave, without and with a few mistyped rows.
LEFT_BY_ROUNDING, LEFT_BY_SLIPS = 1e-3, 0.03
MOST_ROWS = 1500
_COMPUTED = re.compile(
    r"(?<![a-z])(total|sum|gap|diff|difference|change|gain|net|ratio|rate|per|share|pct|index|bmi)(?![a-z])",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Identity:
    column: str
    sources: tuple[str, ...]


def find_identities(sample: Sample) -> list[Identity]:
    """In a series the changes must obey it too, since a few trends can be added up to any other."""
    numbers = [c for c in sample.table if c.kind is Kind.NUMBER and not c.origin and c.present.mean() >= 0.5]
    found = list(_changes_of_others(numbers, sample))
    series = sample.structure.series
    summed: dict[str, Identity] = {}
    for is_logged in (False, True):
        usable = [c for c in numbers if not is_logged or np.nanmin(c.values) > 0]
        usable = [c for c in usable if c.name not in summed]
        columns = {c.name: np.log(c.values) if is_logged else c.values for c in usable}
        for _ in range(bool(series and series.drifting) + bool(series and series.gliding)):
            columns = {name: values - earlier(values, sample, 1) for name, values in columns.items()}
        summed |= {each.column: each for each in _sums(columns, {each.column for each in found})}
    return [*found, *summed.values()]


def _changes_of_others(numbers: list[Column], sample: Sample) -> Iterator[Identity]:
    def change(values: Array) -> Array:
        return np.asarray(values - earlier(values, sample, 1))

    for total in (column for column in numbers if column.name in sample.structure.drifting):
        scales = [total.values, np.log(total.values)] if np.nanmin(total.values) > 0 else [total.values]
        steps = [ranks(change(change(values))) for values in scales]
        for column in (column for column in numbers if column is not total):
            own = ranks(change(column.values))
            if any(abs(correlation(own, each)) > 0.99 for each in steps):
                yield Identity(column.name, (total.name,))


def _sums(columns: dict[str, Array], accounted_for: set[str]) -> Iterator[Identity]:
    names, values = _complete(columns)
    left = list(range(len(names)))
    while len(left) > 1:
        unexplained, weights = _regressions(values[:, left])
        if unexplained[best := int(np.argmin(unexplained))] > LEFT_BY_SLIPS:
            return
        by_weight = [left[n] for n in np.argsort(np.abs(weights[best])) if abs(weights[best, n]) > 0.01]
        if not (members := _fewest(values, left[best], by_weight)):
            left.pop(best)
            continue
        signs = np.sign(_regressions(values[:, members])[1][0])
        computed = _computed(members, names, values, accounted_for)
        # Shares of a whole are each what the others leave.
        for each in members if len(members) > 2 and abs(signs.sum()) == len(members) else [computed]:
            yield Identity(names[each], tuple(names[n] for n in members if n != each))
        left.remove(computed)


def _complete(columns: dict[str, Array]) -> tuple[list[str], Array]:
    """As many columns as leave complete rows enough, in the table's order."""
    kept: set[str] = set()
    rows: Array = np.array(True)
    for name in sorted(columns, key=lambda name: np.isnan(columns[name]).sum()):
        both = rows & ~np.isnan(columns[name])
        if both.sum() >= 2 * len(kept) + 20 and columns[name][both].std():
            kept, rows = kept | {name}, both
    if not (names := [name for name in columns if name in kept]):
        return [], np.zeros((0, 0))
    values = np.column_stack([columns[name][rows] for name in names])
    return names, standardised(values[:: 1 + len(values) // MOST_ROWS])


def _regressions(values: Array) -> tuple[Array, Array]:
    """Of each column on all the others: the variance left, and the weights, its own being 1."""
    precision = np.linalg.inv(values.T @ values / len(values) + 1e-7 * np.eye(values.shape[1]))
    return 1 / np.diag(precision), precision / np.diag(precision)[:, None]


def _fewest(values: Array, target: int, by_weight: list[int]) -> list[int]:
    """The fewest columns that give the target exactly, with it; or none."""

    def is_exact(sources: list[int]) -> bool:
        return bool(_trimmed(values[:, [target, *sources]])[0] < LEFT_BY_ROUNDING)

    sources = [n for n in by_weight if n != target]
    if not is_exact(sources):
        return []
    for each in list(sources):
        if len(sources) > 1 and is_exact(fewer := [n for n in sources if n != each]):
            sources = fewer
    # Beside two near copies, any column mends a little of their difference.
    is_tight = _trimmed(values[:, [target, *sources]]).max() < LEFT_BY_SLIPS
    return sorted((target, *sources)) if is_tight else []


def _trimmed(rows: Array) -> Array:
    """The variance that the others leave of each column, without the rows that fit the first one worst."""
    errors = np.abs(rows @ _regressions(rows)[1][0])
    rows = standardised(rows[errors <= np.quantile(errors, 0.98)])
    return _regressions(rows)[0] if rows.any(axis=0).all() else np.ones(rows.shape[1])


def _computed(members: list[int], names: list[str], values: Array, accounted_for: set[str]) -> int:
    """An equation does not say which side was measured. Names do, or unrelated sources, or the order."""

    def has_unrelated_sources(member: int) -> bool:
        pairs = combinations((n for n in members if n != member), 2)
        return all(abs(values[:, a] @ values[:, b]) < 0.15 * len(values) for a, b in pairs)

    open_members = [n for n in members if names[n] not in accounted_for] or members
    return max(open_members, key=lambda n: (bool(_COMPUTED.search(names[n])), has_unrelated_sources(n), n))
