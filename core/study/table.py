"""A table as typed columns of numbers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from holdsup.core.errors import HoldsupError
from holdsup.core.study.structure import Structure

Array = NDArray[Any]


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a visual feature came from: the column of image paths, and what about a picture it measures."""

    source: str
    aspect: str


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    #: Numbers, positions in `levels`, or days since 1970. NaN where the value is missing.
    values: Array
    levels: tuple[str, ...] = ()
    origin: Origin | None = None

    @property
    def present(self) -> Array:
        return np.asarray(~np.isnan(self.values))

    def take(self, rows: Array) -> "Column":
        return replace(self, values=self.values[rows])

    def has(self, level: str | None) -> Array:
        """Which rows have this level."""
        return np.asarray(self.values == (self.levels.index(level) if level in self.levels else -1))

    def counts(self) -> dict[str, int]:
        """The levels that occur, commonest first."""
        counts = np.bincount(self.values[self.present].astype(int), minlength=len(self.levels))
        return {self.levels[i]: int(counts[i]) for i in np.argsort(-counts, kind="stable") if counts[i]}

    def texts(self) -> list[str]:
        """Each value as text that reads back as the same value. Missing ones are empty."""
        distinct, positions = np.unique(self.values, return_inverse=True)
        spelled = ["" if value != value else self.spell(value) for value in distinct.tolist()]
        return [spelled[position] for position in positions.tolist()]

    def spell(self, value: float) -> str:
        if self.kind is Kind.CATEGORY:
            return self.levels[int(value)]
        if self.kind is Kind.DATE:
            return str(np.datetime64(round(value * 86400), "s")).removesuffix("T00:00:00")
        return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __iter__(self) -> Iterator[Column]:
        return iter(self.columns)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            close = get_close_matches(name, self._by_name, 1)
            advice = f"did you mean {close[0]!r}?" if close else f"it has {', '.join(self.names[:12])}"
            raise HoldsupError(f"the table has no column {name!r}; {advice}")
        return self._by_name[name]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    def take(self, rows: Array) -> "Table":
        return Table(tuple(column.take(rows) for column in self))

    def select(self, names: Iterable[str]) -> "Table":
        return Table(tuple(self[name] for name in dict.fromkeys(names)))


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of a table, and how they depend on one another."""

    table: Table
    #: Rows with the same unit are not independent.
    units: Array | None = None
    times: Array | None = None
    #: In a series, a row comes straight after the one whose step is one less.
    steps: Array | None = None
    places: Array | None = None
    #: Each row's label in each of the structure's groupings.
    groups: Mapping[str, Array] = field(default_factory=dict)
    structure: Structure = field(default_factory=Structure)

    def __len__(self) -> int:
        return len(self.table)

    def take(self, rows: Array) -> "Sample":
        arrays = (self.units, self.times, self.steps, self.places)
        units, times, steps, places = (None if each is None else each[rows] for each in arrays)
        groups = {name: labels[rows] for name, labels in self.groups.items()}
        return Sample(self.table.take(rows), units, times, steps, places, groups, self.structure)


def categories(name: str, labels: Iterable[str | None]) -> Column:
    cells = list(labels)
    levels = tuple(sorted({label for label in cells if label is not None}))
    codes: dict[str | None, float] = {level: code for code, level in enumerate(levels)}
    return Column(name, Kind.CATEGORY, np.array([codes.get(cell, np.nan) for cell in cells], float), levels)
