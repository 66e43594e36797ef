"""The structure that a run with version 1 of the journal went by, and did not record."""

import numpy as np

from holdsup.core.study import pictures
from holdsup.core.study.scores import correlation, ranks
from holdsup.core.study.structure import Dealing, Grouping, Structure
from holdsup.core.study.structure.columns import CLOCK, why_unusable
from holdsup.core.study.structure.groups import find_copies
from holdsup.core.study.table import Column, Kind, Table


def structure_of_version_1(table: Table, group: str | None, time: str | None) -> Structure:
    left_out = (
        *(c.name for c in table if c.name == group or why_unusable(c)),
        *pictures.bookkeeping_of(table),
    )
    given = pictures.as_given(table.select(name for name in table.names if name not in left_out))
    copies = find_copies(given)
    unit = Grouping((group,)) if group else copies.grouping if copies else None
    clocks = [table[time]] if time else [column for column in given if _is_clock(column)]
    clock = max(clocks, key=lambda each: _drifting_share(given, each), default=None)
    is_series = clock and not group and (time or _drifting_share(given, clock) >= 0.5)
    dealt_by: Dealing = "time" if is_series else "units" if unit else "rows"
    return Structure(dealt_by, left_out, unit=unit, clock=(clock.name,) if clock else ())


def _is_clock(column: Column) -> bool:
    filled = column.values[column.present]
    rises = column.kind is Kind.NUMBER and len(np.unique(filled)) >= 20 and (np.diff(filled) >= 0).all()
    is_named = bool(rises and CLOCK.search(column.name))
    return bool(column.present.mean() > 0.9) and (column.kind is Kind.DATE or is_named)


def _drifting_share(table: Table, clock: Column) -> float:
    order = np.argsort(clock.values, kind="stable")
    series = (ranks(c.values)[order] for c in table if c.kind is Kind.NUMBER and not CLOCK.search(c.name))
    return float(np.mean([correlation(each[1:], each[:-1]) > 0.5 for each in series] or [False]))
