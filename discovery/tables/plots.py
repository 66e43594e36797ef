"""One kind of plot for every claim: y in bands of x, a line for each stratum.

A template draws it, since a plotting library would take longer over a run's plots than the run itself.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from holdsup.core.study.dates import YEAR, day_at
from holdsup.core.study.hypothesis import Hypothesis, Term
from holdsup.core.study.methods import relevant
from holdsup.core.study.table import Array, Column, Kind, Sample
from holdsup.core.study.views import centred, worded

MOST_BANDS = 10
ROWS_IN_BAND = 12
_SEASONAL = ("seasonal_peak", "yearly_cycle")


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    #: Places run from 0 to 1, here and in a line's points.
    ticks: tuple[tuple[float, str], ...]


@dataclass(frozen=True, slots=True)
class Line:
    label: str
    #: x, and y's lower quartile, middle and upper quartile.
    points: list[list[float]]


@dataclass(frozen=True, slots=True)
class Plot:
    x: Axis
    y: Axis
    lines: tuple[Line, ...]


def plot_of(h: Hypothesis, sample: Sample) -> Plot:
    table, h = centred(relevant(h, sample), h.within_each).table, worded(h, sample)
    x, y = (h.y, h.x[0]) if h.test == "seasonal_peak" else (h.x[0], h.y)
    if table[x.column].levels and x.level is None:
        x = Term(x.column, next(iter(table[x.column].counts())))
    across, up = _values(x, table[x.column]), _values(y, table[y.column])
    if is_seasonal := h.test in _SEASONAL:
        across = across % YEAR
    summary = _variety if h.test == "richness" else _share if y.level else _quartiles
    by = h.by or (h.x[1] if len(h.x) > 1 else None)
    strata = _strata(by, table[by.column]) if by else iter([("", np.ones(len(table), bool))])
    lines = {label: _points(across[rows], up[rows], summary, x) for label, rows in strata if rows.any()}
    points = np.vstack(list(lines.values()))
    left, right = (-0.4, 1.4) if x.level else (0, YEAR) if is_seasonal else _range(points[:, 0])
    bottom, top = _range(points[:, 1:])
    origin, size = np.array([left, *[bottom] * 3]), np.array([right - left, *[top - bottom] * 3])
    if x.level:
        ticks = ((0.4 / 1.8, "the rest"), (1.4 / 1.8, x.level))
        x_axis = Axis(x.column, ticks)
    elif is_seasonal:
        x_axis = Axis(
            x.column, tuple((share, day_at(2 * np.pi * share + 0.01)) for share in (0, 0.247, 0.496, 0.748))
        )
    else:
        x_axis = _axis(str(x), left, right, table[x.column])
    label = (
        f"kinds of {y}"
        if h.test == "richness"
        else f"share of {y.level} in {y.column}"
        if y.level
        else str(y)
    )
    drawn = tuple(Line(name, ((line - origin) / size).tolist()) for name, line in lines.items())
    return Plot(x_axis, _axis(label, bottom, top, table[y.column]), drawn)


def _values(term: Term, column: Column) -> Array:
    return column.values if term.level is None else 1.0 * column.has(term.level)


def _strata(by: Term, column: Column) -> Iterator[tuple[str, Array]]:
    if by.level is not None:
        yield from ((str(by), column.has(by.level)), ("the rest", ~column.has(by.level)))
    elif column.kind is Kind.CATEGORY:
        yield from ((level, column.has(level)) for level in list(column.counts())[:3])
    else:
        thirds = np.digitize(column.values, np.quantile(column.values, (1 / 3, 2 / 3)), right=True)
        yield from ((f"{word} {column.name}", thirds == n) for n, word in enumerate(("low", "mid", "high")))


def _points(x: Array, y: Array, summary: Callable[[Array], list[float]], term: Term) -> Array:
    count = int(np.clip(len(x) // ROWS_IN_BAND, 2, MOST_BANDS))
    is_discrete = term.level is not None or len(np.unique(x)) <= count
    bands = x if is_discrete else np.digitize(x, np.quantile(x, np.arange(1, count) / count))
    return np.array([[np.median(x[bands == band]), *summary(y[bands == band])] for band in np.unique(bands)])


def _quartiles(y: Array) -> list[float]:
    return list(np.quantile(y, (0.25, 0.5, 0.75)))


def _share(y: Array) -> list[float]:
    return [float(y.mean())] * 3


def _variety(y: Array) -> list[float]:
    return [len(np.unique(y))] * 3


def _range(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return (low, high) if low < high else (low - 1 - abs(low), high + 1 + abs(high))


def _axis(label: str, low: float, high: float, column: Column) -> Axis:
    """Ticks at round values."""
    magnitude = 10 ** np.floor(np.log10((high - low) / 5))
    step = next(magnitude * factor for factor in (1, 2, 5, 10, 20) if magnitude * factor >= (high - low) / 5)
    values = (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0).tolist()
    texts = (column.spell(value)[:10] if column.kind is Kind.DATE else f"{value:.6g}" for value in values)
    return Axis(label, tuple(((v - low) / (high - low), text) for v, text in zip(values, texts, strict=True)))
