"""Pairs of columns that go together by definition."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis
from holdsup.core.study.methods import Test
from holdsup.core.study.pictures import shared_aspect
from holdsup.core.study.scores import correlation, ranks
from holdsup.core.study.table import Array, Column, Kind, Table

#: A little short of 1, for rounding and for a few mislabelled rows.
SAME_ORDER, DETERMINED = 0.998, 0.98
FEWEST_ROWS = 20
MOST_ROWS = 3000
_COPY = "is a copy of"


@dataclass(eq=False)
class Trivia:
    table: Table
    _known: dict[tuple[str, str], str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.table = self.table.take(np.arange(0, len(self.table), 1 + len(self.table) // MOST_ROWS))

    def why_set_aside(self, test: Test) -> str | None:
        return self.why_trivial(test.hypothesis)

    def why_trivial(self, h: Hypothesis) -> str | None:
        if len(h.columns) < len(h.terms):
            return "it sets a column against itself"
        pairs = [(term, h.y) for term in h.x] if len(h.x) > 1 else combinations((*h.x, h.y), 2)
        sources = ((first, second) for a, b in pairs for first in a.inputs for second in b.inputs)
        reasons = (self.relation(first, second) for first, second in sources if first != second)
        return next(filter(None, reasons), None)

    def relation(self, first: str, second: str) -> str | None:
        if first not in self.table or second not in self.table:
            return None
        if aspect := shared_aspect(self.table[first], self.table[second]):
            return f"{first} and {second} both measure the {aspect} of the same picture"
        key = min(first, second), max(first, second)
        if key not in self._known:
            a, b = self.table[key[0]], self.table[key[1]]
            both = a.present & b.present
            a, b = a.take(both), b.take(both)
            ways = [(a, b)] if a.kind is b.kind is Kind.NUMBER else [(a, b), (b, a)]
            reasons = (_follows(*way) for way in ways if both.sum() >= FEWEST_ROWS)
            self._known[key] = next(filter(None, reasons), None)
        return self._known[key]

    def are_copies(self, first: str, second: str) -> bool:
        are_alike = bool(self.table[first].levels) == bool(self.table[second].levels)
        return are_alike and _COPY in (self.relation(first, second) or "")


def _follows(a: Column, b: Column) -> str | None:
    """How a follows from b, if it does."""
    if a.kind is Kind.CATEGORY and b.kind is Kind.CATEGORY:
        if _determines(b.values, a.values):
            return f"{a.name} {_COPY if _determines(a.values, b.values) else 'is a grouping of'} {b.name}"
    elif a.kind is Kind.CATEGORY:
        if _is_banding(a.values, b.values):
            return f"{a.name} is {b.name} cut into bands"
    elif b.kind is not Kind.CATEGORY and abs(correlation(ranks(a.values), ranks(b.values))) >= SAME_ORDER:
        return f"{a.name} {_COPY} {b.name}"
    if b.kind is Kind.DATE and any(_determines(part, a.values) for part in _calendar(b.values)):
        return f"{a.name} is a part of the date {b.name}"
    return None


def _determines(cause: Array, effect: Array) -> bool:
    """Goodman and Kruskal's lambda, with each level's first row discounted as telling nothing."""
    causes, effects = (np.unique(values, return_inverse=True)[1] for values in (cause, effect))
    width, n = effects.max() + 1, len(cause)
    cells, counts = np.unique(causes * width + effects, return_counts=True)
    commonest = np.zeros(causes.max() + 1, int)
    np.maximum.at(commonest, cells // width, counts)
    blind_errors = (n - np.bincount(effects).max()) * (1 - len(commonest) / n)
    return bool(blind_errors >= 5 and n - commonest.sum() <= (1 - DETERMINED) * blind_errors)


def _is_banding(labels: Array, values: Array) -> bool:
    """The levels never overlap, and they touch: kinds that really differ leave a gap."""
    order = np.lexsort((labels, values))
    borders = np.flatnonzero(np.diff(labels[order]))
    steps = np.diff(values[order])
    if not len(borders) or len(borders) != len(np.unique(labels)) - 1 or not steps.any():
        return False
    return bool(steps[borders].max() <= 10 * np.median(steps[steps > 0]))


def _calendar(days: Array) -> list[Array]:
    dates = np.floor(days).astype(int).astype("M8[D]")
    months, years = dates.astype("M8[M]").astype(int), dates.astype("M8[Y]")
    return [years.astype(int), months % 12, (dates - years).astype(int), np.floor(days) % 7]
