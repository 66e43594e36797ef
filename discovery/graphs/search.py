"""Search over orders of the columns, each taking its best parents from those before it.

This is the best order score search of Andrews and others (NeurIPS 2023), with a score that allows curves.
"""

from functools import cache

import numpy as np

from holdsup.discovery.graphs.scoring import Parents, Scorer

RESTARTS = 3
MOST_PARENTS = 6
#: A column's parents are sought among this many, those that go most with it.
MOST_CANDIDATES = 10
#: Equivalent graphs differ by rounding, which must not keep the search going.
LEAST_GAIN = 1e-3


def best_parents(scorer: Scorer, seed: int) -> list[Parents]:
    search, rng = _Search(scorer), np.random.default_rng(seed)
    order = max(
        (search.climb(rng.permutation(scorer.size).tolist()) for _ in range(RESTARTS)), key=search.total
    )
    return [search.parents(node, order) for node in range(scorer.size)]


class _Search:
    def __init__(self, scorer: Scorer) -> None:
        self._score, self._fine_score = scorer.score, scorer.fine_score
        self._candidates = [_candidates(node, scorer) for node in range(scorer.size)]
        self._choose = cache(self._grow_and_shrink)

    def climb(self, order: list[int]) -> list[int]:
        """Move one column at a time to its best place, until none gains by moving."""
        while True:
            before = order
            for node in before:
                rest = [other for other in order if other != node]
                best = max(([*rest[:at], node, *rest[at:]] for at in range(len(order))), key=self.total)
                if self.total(best) > self.total(order) + LEAST_GAIN:
                    order = best
            if order == before:
                return order

    def total(self, order: list[int]) -> float:
        return sum(self._fine_score(node, self.parents(node, order)) for node in order)

    def parents(self, node: int, order: list[int]) -> Parents:
        return self._choose(node, self._candidates[node].intersection(order[: order.index(node)]))

    def _grow_and_shrink(self, node: int, allowed: Parents) -> Parents:
        def best_of(options: list[Parents]) -> Parents:
            return max(options, key=lambda option: self._score(node, option))

        chosen: Parents = frozenset()
        while len(chosen) < MOST_PARENTS:
            if (grown := best_of([chosen, *(chosen | {n} for n in sorted(allowed - chosen))])) == chosen:
                break
            chosen = grown
        while (shrunk := best_of([chosen, *(chosen - {n} for n in sorted(chosen))])) != chosen:
            chosen = shrunk
        return chosen


def _candidates(node: int, scorer: Scorer) -> Parents:
    others = (other for other in range(scorer.size) if other != node)
    return frozenset(sorted(others, key=lambda other: -scorer.closeness(node, other))[:MOST_CANDIDATES])
