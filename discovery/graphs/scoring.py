"""How well a set of parents explains a column: a log-likelihood, less a price for what was fitted."""

import math
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from holdsup.core.study.scores import ranks, standardised
from holdsup.core.study.table import Array, Column, Kind, Table
from holdsup.core.study.variables import Variable, cells_of

Parents = frozenset[int]
#: Of the Dirichlet prior on a table of counts.
IMAGINED_ROWS = 1.0
NEWTON_STEPS, SETTLED = 12, 0.05
#: With more weights than this, a logistic fit is too slow to repeat for every set of parents.
MOST_WEIGHTS = 80
#: The noise of a number with fewer distinct values has no shape to speak of.
FEWEST_VALUES = 20
LEAST_LEFT = 0.05
#: In standard deviations of the noise: the least local spread, and the width of a histogram's bins.
LEAST_SPREAD, BIN = 0.2, 0.05


class Scorer:
    """A number is a sum of curves in its parents. A category is a table of counts, or logistic in them."""

    def __init__(self, table: Table) -> None:
        variables = [Variable.fitted(column) for column in table]
        self._table = table
        self.size, self.rows = len(variables), len(table)
        self.codes = {
            n: cells_of([v.codes(table)]) for n, v in enumerate(variables) if v.kind is Kind.CATEGORY
        }
        blocks = [_orthonormal(variable.as_cause(table)) for variable in variables]
        ends = np.cumsum([block.shape[1] for block in blocks])
        self._spans = [list(range(end - b.shape[1], end)) for b, end in zip(blocks, ends, strict=True)]
        self._vectors = np.column_stack(blocks)
        self._gram = self._vectors.T @ self._vectors / self.rows
        self._price = math.log(self.rows) / 2
        self._is_continuous = [len(np.unique(column.values)) >= FEWEST_VALUES for column in table]
        self.score = cache(self._score)
        self.fine_score = cache(self._fine_score)

    @cached_property
    def on_normal_scores(self) -> "Scorer":
        return Scorer(Table(tuple(map(_normal_scores, self._table))))

    def closeness(self, first: int, second: int) -> float:
        return float((self._gram[np.ix_(self._spans[first], self._spans[second])] ** 2).sum())

    def left_of(self, node: int, given: Parents) -> float:
        """The share of its variance that the given columns leave."""
        return float(self._unexplained(self._spans[node][:1], self._span(given))[0, 0])

    def strength(self, parent: int, child: int, given: Parents) -> float | None:
        """The partial canonical correlation, or None if the given columns all but fix one end."""
        causes, effects = self._spans[parent], self._spans[child][: None if child in self.codes else 1]
        left = self._unexplained(causes + effects, self._span(given))
        first, second = slice(len(causes)), slice(len(causes), None)
        if min(left[0, 0], np.trace(left[second, second])) < LEAST_LEFT:
            return None
        across = left[first, second]
        to_cause, to_effect = (np.linalg.pinv(left[each, each], 1e-6) for each in (first, second))
        return float(np.abs(np.linalg.eigvals(to_effect @ across.T @ to_cause @ across)).max() ** 0.5)

    def _score(self, child: int, parents: Parents) -> float:
        """Each parent also pays for having been picked from all the columns."""
        return self._evidence(child, parents) - len(parents) * math.log(self.size)

    def _fine_score(self, child: int, parents: Parents) -> float:
        """Slower, as the noise may have any shape and a spread that varies. That is what tells directions."""
        if child in self.codes or not (self._is_continuous[child] and self._spans[child]):
            return self.score(child, parents)
        inputs = self._span(parents)
        design, gram = (
            self._vectors[:, inputs],
            self._gram[np.ix_(inputs, inputs)] + 1e-8 * np.eye(len(inputs)),
        )

        def fitted(values: Array) -> Array:
            return np.asarray(values.mean() + design @ np.linalg.solve(gram, values @ design / self.rows))

        values = self._vectors[:, self._spans[child][0]]
        noise = standardised(values - fitted(values))
        spread = np.maximum(fitted(np.abs(noise)), LEAST_SPREAD)
        uneven = -self.rows * (_entropy(noise / spread) + np.log(spread).mean()) - self._price * len(inputs)
        return self.score(child, parents) + max(-self.rows * _entropy(noise), float(uneven))

    def _evidence(self, child: int, parents: Parents) -> float:
        if not parents <= self.codes.keys():
            lines = [n for p in sorted(parents) for n in self._spans[p][: None if p in self.codes else 1]]
            return max(self._fitted(child, lines), self._fitted(child, self._span(parents)))
        if child in self.codes:
            counted = self._counted(child, parents)
            return counted if len(parents) < 2 else max(counted, self._fitted(child, self._span(parents)))
        return self._fitted(child, self._span(parents))

    def _span(self, parents: Parents) -> list[int]:
        return [position for parent in sorted(parents) for position in self._spans[parent]]

    def _fitted(self, child: int, inputs: list[int]) -> float:
        if child in self.codes:
            return self._logistic(child, inputs)
        if not self._spans[child]:
            return -self._price * len(inputs)
        left = float(self._unexplained(self._spans[child][:1], inputs)[0, 0])
        return -self.rows / 2 * math.log(max(left, 1e-6)) - self._price * len(inputs)

    def _unexplained(self, outputs: list[int], inputs: list[int]) -> Array:
        gram, across = self._gram[np.ix_(inputs, inputs)], self._gram[np.ix_(inputs, outputs)]
        explained = across.T @ np.linalg.solve(gram + 1e-8 * np.eye(len(inputs)), across)
        return np.asarray(self._gram[np.ix_(outputs, outputs)] - explained)

    def _counted(self, child: int, parents: Parents) -> float:
        """The BDeu score (Heckerman, Geiger and Chickering, 1995)."""
        from scipy.special import gammaln

        codes = self.codes[child]
        cells = cells_of([np.zeros_like(codes), *(self.codes[parent] for parent in parents)])
        levels = codes.max() + 1
        counts = np.bincount(cells * levels + codes, minlength=(cells.max() + 1) * levels).reshape(-1, levels)
        prior = IMAGINED_ROWS / math.prod(int(self.codes[parent].max()) + 1 for parent in parents)
        by_cell = gammaln(prior) - gammaln(prior + counts.sum(axis=1))
        return float(by_cell.sum() + (gammaln(prior / levels + counts) - gammaln(prior / levels)).sum())

    def _logistic(self, child: int, inputs: list[int]) -> float:
        outputs = self._spans[child]
        if not outputs or len(inputs) * len(outputs) > MOST_WEIGHTS:
            # The gain of a linear discriminant stands in.
            left = self._unexplained(outputs, inputs) + 1e-3 * np.eye(len(outputs))
            ceiling = -self.score(child, frozenset())
            gain = min(-self.rows / 2 * float(np.linalg.slogdet(left)[1]), ceiling)
        else:
            design = np.column_stack((np.ones(self.rows), self._vectors[:, inputs]))
            gain = _logistic_gain(design, np.eye(len(outputs) + 1)[self.codes[child], 1:])
        return self.score(child, frozenset()) + gain - self._price * len(inputs) * len(outputs)


def _normal_scores(column: Column) -> Column:
    from scipy.special import ndtri

    if column.kind is not Kind.NUMBER:
        return column
    return replace(column, values=ndtri(ranks(column.values) / (column.present.sum() + 1)))


def _entropy(values: Array) -> float:
    """Of a histogram smoothed over a fifth of a standard deviation, less that of a standard normal."""
    step = BIN * (values.std() or 1)
    kernel = np.exp(-0.5 * (np.arange(-12, 13) / 4) ** 2)
    shares = np.convolve(np.bincount(((values - values.min()) / step).astype(int)), kernel)
    shares = shares[shares > 0] / shares.sum()
    return float(np.log(step) - shares @ np.log(shares)) - math.log(math.tau * math.e) / 2


def _orthonormal(vectors: Array) -> Array:
    """The same span, with the first vector kept first."""
    kept: list[Array] = []
    for vector in standardised(vectors).T:
        for earlier in kept:
            vector = vector - earlier * (earlier @ vector) / len(vector)
        if vector.std() > 1e-4:
            kept.append(vector / vector.std())
    return np.array(kept).reshape(len(kept), len(vectors)).T


def _logistic_gain(design: Array, outcomes: Array) -> float:
    """The log-likelihood that the design adds to the levels' shares, by Newton's method with halving."""
    width, count = design.shape[1], outcomes.shape[1]
    weights = np.zeros((count, width))
    weights[:, 0] = np.log(outcomes.mean(axis=0) / (1 - outcomes.mean(axis=0).sum()))
    totals = outcomes.T @ design

    def assess(weights: Array) -> tuple[float, Array]:
        odds = np.exp(np.minimum(weights @ design.T, 500))
        whole = 1 + odds.sum(axis=0)
        return float((weights * totals).sum() - np.log(whole).sum()), odds / whole

    start, shares = assess(weights)
    best = start
    for _ in range(NEWTON_STEPS):
        weighted = (shares[:, None, :] * design.T).reshape(count * width, -1)
        curvature = 1e-3 * np.eye(count * width) - weighted @ weighted.T
        for first in range(0, count * width, width):
            block = slice(first, first + width)
            curvature[block, block] += weighted[block] @ design
        step = np.linalg.solve(curvature, (totals - shares @ design).ravel()).reshape(count, width)
        for scale in (1, 0.5, 0.2, 0.05, 0):
            reached, shares = assess(weights + scale * step)
            if best <= reached <= 0:
                break
        weights, gained, best = weights + scale * step, reached - best, reached
        if gained < SETTLED:
            break
    return best - start
