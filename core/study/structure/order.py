"""Rows that follow one another: along a clock, along some other axis, or just as the file has them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from holdsup.core.study.scores import basis, correlation, demeaned, means_by, ranks, residuals
from holdsup.core.study.structure.columns import IDENTIFIER, Measures, is_clock
from holdsup.core.study.table import Array, Column, Kind, Table

#: The correlation of neighbouring rows from which a measure has a memory, and from which it drifts.
MEMORY, DRIFT = 0.2, 0.5
#: The same of neighbouring changes.
MOMENTUM = 0.9
#: The steps between one series of a panel and the next, so that no change or lag reaches across.
APART = 1000
MOST_AXES = 40
_CALENDAR = ("year", "quarter", "month", "week", "day", "hour")


@dataclass(frozen=True, eq=False)
class Order:
    clock: tuple[str, ...]
    #: For each measure, the correlation of a step with the one before.
    memory: Array
    measures: Measures
    steps: int

    @property
    def remembering(self) -> int:
        return int((self.memory > max(MEMORY, 3 / np.sqrt(self.steps))).sum())

    @property
    def drifting(self) -> tuple[str, ...]:
        return tuple(self.measures.names[self.measures.is_number & (self.memory > DRIFT)])


def steps_of(table: Table, clock: Sequence[str], series: Array | None, units: Array | None) -> Array:
    """Each row's place in its series. With `units`, the rows of one unit share a step."""
    times = (np.nan_to_num(table[name].values, nan=-np.inf) for name in reversed(clock))
    apart = np.zeros(len(table), int) if series is None else series
    steps = np.empty(len(table), int)
    steps[np.lexsort((*times, apart))] = np.arange(len(table))
    if units is not None:
        steps = np.unique(means_by(units, steps)[units], return_inverse=True)[1]
    return np.asarray(steps + APART * apart)


def from_the_start(steps: Array) -> Array:
    """Steps from 0 in each series."""
    distinct, positions = np.unique(steps, return_inverse=True)
    starts = np.where(np.diff(distinct, prepend=-2) > 1, distinct, 0)
    return np.asarray((distinct - np.maximum.accumulate(starts))[positions])


def order_along(
    table: Table, measures: Measures, clock: Sequence[str], series: Array | None, units: Array | None = None
) -> Order:
    steps, positions = np.unique(steps_of(table, clock, series, units), return_inverse=True)
    values = measures.values if series is None else demeaned(measures.values, [series])[0]
    values, follows = means_by(positions, values), np.diff(steps) == 1
    later, earlier = values[1:][follows], values[:-1][follows]
    sizes = np.sqrt((later**2).sum(axis=0) * (earlier**2).sum(axis=0))
    # What hardly varies along the series has no memory worth the name.
    memory = (later * earlier).sum(axis=0) / np.maximum(sizes, 0.01 * max(follows.sum(), 1))
    return Order(tuple(clock), memory, measures, max(int(follows.sum()), 1))


def find_order(table: Table, measures: Measures, series: Array | None, units: Array | None = None) -> Order:
    """The order along which the measures remember most. A clock wins a close call."""

    def along(clock: tuple[str, ...], key: Column | None) -> Order:
        """Sorted by income, whatever goes with income seems to drift. A series drifts beyond that."""
        rest = measures.without(clock)
        if key is not None:
            beyond = order_along(table, _beyond(key, rest), clock, series, units)
            if beyond.remembering < 2:
                return beyond
        return order_along(table, rest, clock, series, units)

    orders = [
        along(c, None if table[c[0]].kind is Kind.DATE or is_regular(table, c, series) else table[c[0]])
        for c in _clocks(table)
    ]
    keys = (c for c in table if c.kind is not Kind.DATE and (c.name in measures.names or is_clock(c)))
    orders.append(along((), next(filter(_is_sorted, keys), None)))
    best = max(orders, key=lambda order: _worth(order) * (1.2 if order.clock else 1))
    if best.remembering < 2 and series is None and units is None:
        return max((best, *_along_other_axes(table, measures)), key=_worth)
    return best


def find_clock(table: Table) -> tuple[str, ...]:
    """For a table with no memory. Evenly spaced times are preferred, as they allow lags."""
    return max(_clocks(table), key=lambda clock: is_regular(table, clock, None), default=())


def is_regular(table: Table, clock: Sequence[str], series: Array | None) -> bool:
    """Whether each series has a row for each of a run of evenly spaced times."""
    if not clock:
        return False
    steps = steps_of(table, clock, series, None)
    order = np.argsort(steps)
    gaps = np.diff(table[clock[-1]].values[order])[np.diff(steps[order]) == 1]
    usual = np.median(gaps) if len(gaps) else 0
    return bool(usual > 0 and (np.abs(gaps - usual) <= usual / 8).mean() >= 0.7)


def is_compounding(column: Column, steps: Array) -> bool:
    """Whether it moves by more the larger it is, as prices and populations do."""
    order = np.argsort(steps, kind="stable")
    values, follows = column.values[order], np.diff(steps[order]) == 1
    if not np.nanmin(values) > 0:
        return False
    return correlation(ranks(np.abs(np.diff(values))[follows]), ranks(values[1:][follows])) > 0.25


def has_momentum(column: Column, steps: Array) -> bool:
    """Whether even its changes drift, as a position's do."""
    order = np.argsort(steps, kind="stable")
    changes = ranks(np.where(np.diff(steps[order]) == 1, np.diff(column.values[order]), np.nan))
    return correlation(changes[1:], changes[:-1]) > MOMENTUM


def _worth(order: Order) -> float:
    return float((np.maximum(order.memory, 0) ** 2).sum())


def _clocks(table: Table) -> Iterator[tuple[str, ...]]:
    clocks = [column for column in table if is_clock(column) and column.present.mean() > 0.9]
    parts = [[c.name for c in clocks if re.fullmatch(part, c.name, re.I)] for part in _CALENDAR]
    if len(calendar := tuple(names[0] for names in parts if names)) > 1:
        yield calendar
    for column in clocks:
        if column.kind is Kind.DATE or len(np.unique(column.values)) >= 4:
            yield (column.name,)


def _beyond(column: Column, measures: Measures) -> Measures:
    filled, rest = replace(column, values=np.nan_to_num(column.values)), measures.without([column.name])
    return rest.with_values(residuals(rest.values, basis(filled))[0])


def _is_sorted(column: Column) -> bool:
    steps = np.diff(column.values[column.present])
    falls, rises = int((steps < 0).sum()), int((steps > 0).sum())
    if column.kind is Kind.CATEGORY:
        return 5 <= len(column.levels) <= 200 and falls + rises < len(column.levels)
    return falls + rises >= 3 and min(falls, rises) <= 0.05 * (falls + rises)


def _along_other_axes(table: Table, measures: Measures) -> Iterator[Order]:
    """Depth in a core, or a reading's number: most measures wander along it, beyond any smooth effect."""
    numbers = [c for c in table if c.kind is Kind.NUMBER and c.present.all() and not is_clock(c)]
    for column in numbers[:MOST_AXES]:
        rest = measures.only(measures.is_number).without([column.name])
        if len(rest) < 2 or len(np.unique(column.values)) < 0.9 * len(table):
            continue
        few = rest.only(np.arange(len(rest)) < 8)
        if np.median(order_along(table, few, (column.name,), None).memory) < DRIFT:
            continue
        rough = _beyond(column, rest)
        is_counter = IDENTIFIER.search(column.name) or np.ptp(np.diff(np.sort(column.values))) < 1e-6
        if is_counter or np.median(order_along(table, rough, (column.name,), None).memory) > DRIFT:
            yield order_along(table, measures.without([column.name]), (column.name,), None)
