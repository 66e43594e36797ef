"""What in a table makes rows less than independent, and which columns are no variables at all."""

import re
from collections.abc import Iterator

import numpy as np

from holdsup.core.study.scores import correlation, ranks, standardised
from holdsup.core.study.table import Array, Column, Kind, Table

#: The correlation of neighbouring rows from which a column counts as drifting.
DRIFT = 0.5
#: The correlation within a level from which a column is said to cluster by it.
CLUSTERING = 0.15
FEWEST_GROUPS = 10
_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|uuid|index|key|rownames?)$|^(unnamed: 0|column 1|row|no\.?)$)|[a-z]I[Dd]$"
)
_CLOCK = re.compile(
    r"(^|[\W_])(t|time|timestamp|step|epoch|year|month|week|day|hour|quarter)s?($|[\W_])", re.I
)


def why_unusable(column: Column) -> str | None:
    filled = column.values[column.present]
    distinct = len(np.unique(filled))
    if distinct < 2:
        return "it has one value" if distinct else "it is empty"
    if column.kind is Kind.CATEGORY:
        return "it is an identifier or free text" if distinct > max(len(filled) / 2, 10) else None
    if column.kind is Kind.NUMBER and (filled == np.round(filled)).all():
        counts_rows = distinct == len(filled) == np.ptp(filled) + 1 and not _CLOCK.search(column.name)
        if counts_rows or (_IDENTIFIER.search(column.name) and distinct >= FEWEST_GROUPS):
            return "it is an identifier"
    return None


def find_clock(table: Table) -> str | None:
    """The column that most plausibly orders the rows in time."""
    clocks = [
        column
        for column in table
        if column.present.mean() > 0.9
        and (column.kind is Kind.DATE or (_CLOCK.search(column.name) and _only_rises(column)))
    ]
    return max(clocks, key=lambda clock: drifting_share(table, clock.values)).name if clocks else None


def drifting_share(table: Table, times: Array) -> float:
    """The share of the measurements that stay close to their previous value."""
    order, drifts = np.argsort(times, kind="stable"), []
    for column in table:
        if column.kind is Kind.NUMBER and not _CLOCK.search(column.name):
            series = ranks(column.values)[order]
            drifts.append(correlation(series[1:], series[:-1]) > DRIFT)
    return float(np.mean(drifts)) if drifts else 0


def repeats(table: Table) -> Array | None:
    """A number for each distinct row, if rows repeat more than a table of so few values would by chance."""
    if not table.columns:
        return None
    cells = np.column_stack([np.nan_to_num(column.values, nan=np.inf) for column in table])
    whole_rows = np.ascontiguousarray(cells).view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    _, labels, counts = np.unique(whole_rows, return_inverse=True, return_counts=True)
    shares = (np.unique(values, return_counts=True)[1] / len(table) for values in cells.T)
    by_chance = len(table) ** 2 / 2 * np.prod([share @ share for share in shares])
    return labels if len(table) - len(counts) > 10 * by_chance and counts.max() > 1 else None


def possible_groups(table: Table, variables: Table) -> Iterator[str]:
    """Columns with many repeated labels, within which the measurements are alike."""
    measures = {c.name: standardised(ranks(c.values)) for c in variables if c.kind is Kind.NUMBER}
    for column in table:
        if column.kind is not Kind.CATEGORY and not _IDENTIFIER.search(column.name):
            continue
        labels = np.unique(column.values[column.present], return_inverse=True)[1]
        sizes = np.bincount(labels)
        if (sizes > 1).sum() < FEWEST_GROUPS:
            continue
        others = (values[column.present] for name, values in measures.items() if name != column.name)
        alike = [((np.bincount(labels, v) ** 2).sum() - v @ v) / (sizes @ (sizes - 1)) for v in others]
        if alike and np.mean(np.array(alike) > CLUSTERING) >= 0.25:
            yield column.name


def _only_rises(column: Column) -> bool:
    filled = column.values[column.present]
    return column.kind is Kind.NUMBER and len(np.unique(filled)) >= 20 and bool((np.diff(filled) >= 0).all())
