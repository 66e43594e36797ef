"""A column as a node of a graph, with a coding that is fitted on some rows and applied to any."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from holdsup.core.study.dates import angle_in_year
from holdsup.core.study.scores import standardised
from holdsup.core.study.table import Array, Column, Kind, Table

#: Rarer levels are pooled.
MOST_LEVELS = 12
KNOTS, ROWS_FOR_KNOTS = (0.1, 0.35, 0.65, 0.9), 300
#: The share of the values at each end that is pulled in.
OUTLYING = 0.001


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    kind: Kind
    common: tuple[int, ...] = ()
    bounds: tuple[float, float] = (-np.inf, np.inf)
    is_logged: bool = False
    centre: float = 0
    spread: float = 1
    knots: tuple[float, ...] = ()

    @staticmethod
    def fitted(column: Column) -> "Variable":
        if column.kind is Kind.CATEGORY:
            common = tuple(map(column.levels.index, list(column.counts())[:MOST_LEVELS]))
            return Variable(column.name, column.kind, common)
        values = column.values[column.present] if column.present.any() else np.zeros(1)
        low, high = np.quantile(values, (OUTLYING, 1 - OUTLYING)).tolist()
        values = np.clip(values, low, high)
        is_logged = low > 0 and _skew(values) > max(1, 2 * abs(_skew(np.log(values))))
        values = np.log(values) if is_logged else values
        variable = Variable(column.name, column.kind, (), (low, high), is_logged)
        knots = np.quantile(standardised(values), KNOTS if len(values) >= ROWS_FOR_KNOTS else (0.5,))
        return replace(
            variable, centre=values.mean(), spread=values.std() or 1, knots=tuple(np.unique(knots))
        )

    def codes(self, table: Table) -> Array:
        """For a category, a number from 0 for each common level, and one more for the rest."""
        matches = table[self.name].values[:, None] == np.array([*self.common, -1])
        return np.where(matches.any(axis=1), matches.argmax(axis=1), len(self.common))

    def as_effect(self, table: Table) -> Array:
        """The levels but the commonest, or the standard score. What is missing counts as usual."""
        if self.kind is Kind.CATEGORY:
            return np.asarray(np.eye(len(self.common) + 1)[self.codes(table), 1:])
        values = np.clip(table[self.name].values, *self.bounds)
        scores = ((np.log(values) if self.is_logged else values) - self.centre) / self.spread
        return np.asarray(np.nan_to_num(scores)[:, None])

    def as_cause(self, table: Table) -> Array:
        """Vectors that span what it may do to another: its levels, or a broken line and a date's season."""
        plain = self.as_effect(table)
        if self.kind is Kind.CATEGORY:
            return plain
        vectors = [plain, np.maximum(plain - np.array(self.knots), 0)]
        if self.kind is Kind.DATE:
            angles = angle_in_year(np.nan_to_num(table[self.name].values))
            vectors += [np.cos(angles), np.sin(angles)]
        return np.column_stack(vectors)


def cells_of(codes: Sequence[Array]) -> Array:
    """A number from 0 for each combination of levels that occurs."""
    cells = np.zeros(len(codes[0]), int)
    for each in codes:
        cells = np.unique(cells * (MOST_LEVELS + 1) + each, return_inverse=True)[1]
    return cells


def _skew(values: Array) -> float:
    return float((standardised(values) ** 3).mean())
