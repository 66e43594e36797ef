"""Columns as vectors that can be correlated and adjusted for."""

from collections.abc import Sequence

import numpy as np

from holdsup.core.study.dates import angle_in_year
from holdsup.core.study.table import Array, Column, Kind

KNOTS = (0.2, 0.4, 0.6, 0.8)
#: Crossed groups are taken out in turn, this many times over.
ROUNDS = 8


def ranks(values: Array) -> Array:
    """Ties share their mean rank, and missing values stay missing."""
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.where(np.isnan(values), np.nan, (np.cumsum(counts) - (counts - 1) / 2)[positions])


def standardised(values: Array) -> Array:
    """Mean 0 and variance 1 down each column, with 0 for what is missing or constant."""
    present = ~np.isnan(values)
    count = np.maximum(present.sum(axis=0), 1).astype(values.dtype)
    filled = np.where(present, values, 0)
    centred = np.where(present, filled - filled.sum(axis=0) / count, 0)
    spread = np.sqrt((centred**2).sum(axis=0) / count)
    rounding = 20 * np.finfo(values.dtype).eps * np.abs(filled).max(axis=0, initial=0)
    return np.asarray(centred / np.where(spread > rounding, spread, np.inf))


def correlation(first: Array, second: Array) -> float:
    both = ~(np.isnan(first) | np.isnan(second))
    return float(standardised(first[both]) @ standardised(second[both]) / max(both.sum(), 1))


def tamed(values: Array) -> Array:
    """Standardised, with outliers pulled in. Ranks would bend a sum of two effects into an interaction."""
    low, high = np.quantile(values, (0.01, 0.99))
    return standardised(np.clip(values, low, high) if low < high else values)


def basis(column: Column) -> Array:
    """Vectors that span a column's effect: one for each level, or a broken line and, for dates, a season."""
    if column.kind is Kind.CATEGORY:
        return np.asarray(column.values[:, None] == np.unique(column.values), float)
    share = ranks(column.values) / len(column.values)
    knots = KNOTS if len(share) >= 200 else (0.5,)
    vectors = [share, tamed(column.values), *(np.maximum(share - knot, 0) for knot in knots)]
    if column.kind is Kind.DATE:
        vectors += [wave(angle_in_year(column.values)) for wave in (np.cos, np.sin)]
    return np.column_stack(vectors)


def residuals(vectors: Array, controls: Array) -> tuple[Array, int]:
    """What the controls leave unexplained, and the degrees of freedom that they use."""
    centred, targets = controls - controls.mean(axis=0), vectors - vectors.mean(axis=0)
    weights, _, rank, _ = np.linalg.lstsq(centred.T @ centred, centred.T @ targets, rcond=1e-10)
    return targets - centred @ weights, int(rank)


def means_by(labels: Array, values: Array) -> Array:
    """A row for each label, which are numbered from 0 with no gaps. `values` is a vector or a matrix."""
    sizes = np.bincount(labels)
    if values.ndim == 1:
        return np.asarray(np.bincount(labels, values) / sizes)
    return np.array([np.bincount(labels, each) / sizes for each in values.T]).reshape(-1, len(sizes)).T


def demeaned(values: Array, groupings: Sequence[Array]) -> tuple[Array, int]:
    """What the groups' means leave unexplained, and the degrees of freedom that they use."""
    labels = [np.unique(each, return_inverse=True)[1] for each in groupings]
    for each in labels * (1 if len(labels) == 1 else ROUNDS):
        values = values - means_by(each, values)[each]
    return values, sum(int(each.max()) for each in labels)
