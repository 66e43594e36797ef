"""The training rows as one matrix, so that thousands of hypotheses can be screened by a multiplication."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from holdsup.core.study.dates import angle_in_year
from holdsup.core.study.hypothesis import Term
from holdsup.core.study.scores import ranks, standardised
from holdsup.core.study.table import Array, Column, Kind, Table

MOST_ROWS = 12000
MOST_LEVELS = 30
FEWEST_IN_LEVEL = 5
#: Over fewer days, a season cannot be told from a trend.
SHORTEST_CALENDAR = 300


@dataclass(frozen=True, slots=True)
class Feature:
    term: Term
    form: Literal["number", "level", "date", "season"]


@dataclass(frozen=True, eq=False)
class Features:
    each: tuple[Feature, ...]
    #: A row for each row and a column for each feature, with NaN for what is missing.
    values: Array

    @cached_property
    def scores(self) -> Array:
        return standardised(self.values)

    @cached_property
    def counts(self) -> Array:
        """How many rows have both of two features."""
        present = (~np.isnan(self.values)).astype(np.float32)
        return np.asarray(np.maximum(present.T @ present, 1))

    @cached_property
    def correlations(self) -> Array:
        return np.asarray(np.clip(self.scores.T @ self.scores / self.counts, -0.999, 0.999))

    def positions(self, columns: Iterable[str]) -> list[int]:
        wanted = set(columns)
        return [n for n, feature in enumerate(self.each) if feature.term.column in wanted]

    def part(self, positions: list[int], rows: Array | slice = slice(None)) -> "Features":
        return Features(tuple(self.each[n] for n in positions), self.values[:, positions][rows])


def features_of(table: Table, seed: int) -> Features:
    rows = np.random.default_rng(seed).permutation(len(table))[:MOST_ROWS]
    made = [pair for column in table.take(rows) for pair in _features(column)]
    values = np.array([vector for _, vector in made], np.float32).reshape(len(made), len(rows)).T
    return Features(tuple(feature for feature, _ in made), values)


def _features(column: Column) -> Iterator[tuple[Feature, Array]]:
    if column.kind is Kind.CATEGORY:
        common = [level for level, count in column.counts().items() if count >= FEWEST_IN_LEVEL]
        # Of two levels, one says it all. The later is the one that people name: 1, true, yes.
        for level in column.levels[1:] if len(column.levels) == 2 else common[:MOST_LEVELS]:
            if level in common:
                yield (
                    Feature(Term(column.name, level), "level"),
                    np.where(column.present, column.has(level), np.nan),
                )
    elif column.present.any():
        is_date = column.kind is Kind.DATE
        yield (
            Feature(Term(column.name), "date" if is_date else "number"),
            ranks(column.values) / len(column.values),
        )
        if is_date and np.ptp(column.values[column.present]) >= SHORTEST_CALENDAR:
            for wave in (np.cos, np.sin):
                yield Feature(Term(column.name), "season"), wave(angle_in_year(column.values))
