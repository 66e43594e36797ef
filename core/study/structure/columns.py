"""Columns that are no variables, and the columns as measures of how alike two rows are."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from holdsup.core.study.scores import ranks, residuals, standardised
from holdsup.core.study.table import Array, Column, Kind, Table

FEWEST_GROUPS = 10
#: A category with fewer levels is a variable, such as sex or species, whatever goes with it.
FEWEST_LEVELS = 5
MOST_CONTROLS = 12
IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|uuid|index|key|rownames?)$|^(unnamed: 0|column 1|row|no\.?)$)|[a-z]I[Dd]$"
)
CLOCK = re.compile(
    r"(^|[\W_])(t|time|timestamp|step|epoch|year|month|week|day|hour|quarter)s?($|[\W_])", re.I
)
_MOMENT = re.compile(
    r"(?!.*per[\W_])(?P<of>.+[\W_])?(t|date|time|timestamp|step|epoch|year|month|week|day|hour|quarter)", re.I
)
_REMARKS = re.compile(r"(comment|note|remark|description)s?", re.I)


def why_unusable(column: Column) -> str | None:
    filled = column.values[column.present]
    distinct = len(np.unique(filled))
    if distinct < 2:
        return "it has one value" if distinct else "it is empty"
    if column.kind is Kind.CATEGORY:
        return "it is an identifier or free text" if distinct > max(len(filled) / 2, 10) else None
    if column.kind is Kind.NUMBER and is_whole(filled):
        counts_rows = distinct == len(filled) == np.ptp(filled) + 1 and not CLOCK.search(column.name)
        if counts_rows or (IDENTIFIER.search(column.name) and distinct >= FEWEST_GROUPS):
            return "it is an identifier"
    return None


def why_bookkeeping(column: Column) -> str | None:
    """Row numbers that have gaps or start again, and remarks on a few rows."""
    filled = column.values[column.present]
    if column.kind is Kind.CATEGORY:
        is_prose = np.mean([len(level.split()) for level in column.levels]) >= 4
        is_remark = _REMARKS.fullmatch(column.name) or (is_prose and column.present.mean() < 0.5)
        return "it is free text" if is_remark else None
    if is_clock(column) or CLOCK.search(column.name) or not is_whole(filled):
        return None
    steps = np.diff(filled)
    counts = (steps == 1).mean() >= 0.8 or ((steps > 0).all() and (steps == steps.min()).mean() >= 0.3)
    return "it numbers the rows" if counts and len(np.unique(filled)) >= 2 * FEWEST_GROUPS else None


def is_whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def is_clock(column: Column) -> bool:
    """A moment, and not an amount of time such as hours worked or a reaction time."""
    if column.kind is not Kind.NUMBER or not (named := _MOMENT.fullmatch(column.name)):
        return column.kind is Kind.DATE
    return not named["of"] or is_whole(column.values[column.present])


def is_a_few_blocks(column: Column) -> bool:
    """As its kinds are in a file that is sorted by them."""
    return 0 < int(np.count_nonzero(np.diff(column.values))) < FEWEST_LEVELS


@dataclass(frozen=True, eq=False)
class Measures:
    """Standardised ranks, a column for each name. A category goes by its commonest level."""

    names: Array
    is_number: Array
    values: Array

    @staticmethod
    def of(table: Table) -> "Measures":
        def vector(column: Column) -> Array:
            if column.kind is not Kind.CATEGORY:
                return ranks(column.values)
            return np.where(column.present, column.has(next(iter(column.counts()), None)), np.nan)

        values = np.array([vector(column) for column in table]).reshape(-1, len(table)).T
        is_number = np.array([column.kind is Kind.NUMBER for column in table], bool)
        return Measures(np.array(table.names, object), is_number, standardised(values))

    def __len__(self) -> int:
        return len(self.names)

    def only(self, kept: Array) -> "Measures":
        return Measures(self.names[kept], self.is_number[kept], self.values[:, kept])

    def without(self, names: Collection[str]) -> "Measures":
        return self.only(np.array([name not in names for name in self.names], bool))

    def with_values(self, values: Array) -> "Measures":
        return Measures(self.names, self.is_number, values)

    def beyond_kinds(self, table: Iterable[Column]) -> "Measures":
        """What the small categories leave of the numbers. A file sorted by species is no series."""
        levels = {c: np.unique(c.values[c.present]) for c in table if c.levels or is_a_few_blocks(c)}
        kinds = [c.values == each for c in levels if len(levels[c]) < FEWEST_LEVELS for each in levels[c][1:]]
        if not kinds:
            return self
        left = residuals(self.values, np.column_stack(kinds[:MOST_CONTROLS]).astype(float))[0]
        return self.with_values(np.where(self.is_number, left, self.values))
