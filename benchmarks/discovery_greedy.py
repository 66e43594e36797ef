"""How often a proposer that keeps the best of ten tries makes a false discovery, on tables with no pattern.

It tries each hypothesis on the training and the validation rows, which is more than a real proposer is shown.
"""

import argparse
import time
from collections import Counter

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis, Status, Term
from holdsup.core.study.judging import Judge
from holdsup.core.study.merging import merge
from holdsup.core.study.scores import ranks
from holdsup.core.study.settings import Settings
from holdsup.core.study.splits import split
from holdsup.core.study.structure import Structure
from holdsup.core.study.table import Column, Kind, Table
from holdsup.discovery.tables.loop import explore

ROWS, NUMBERS, CATEGORIES, LEVELS, TRIES = 800, 12, 5, tuple("abcde"), 10


class Greedy:
    def __init__(self, splits, rng):
        self.rng = rng
        # For each subset, the smaller of a pair's two correlations, or 0 if their signs differ.
        self.worth = {}
        for column in (f"k{n}" for n in range(CATEGORIES)):
            for level in LEVELS:
                train, validation = (
                    self._correlations(part.table, column, level)
                    for part in (splits.train, splits.validation)
                )
                self.worth[Term(column, level)] = np.minimum(abs(train), abs(validation)) * (
                    train * validation > 0
                )

    @staticmethod
    def _correlations(table, column, level):
        subset = table.take(table[column].has(level))
        return np.corrcoef([ranks(subset[f"n{n}"].values) for n in range(NUMBERS)])

    def propose(self, trials, guidance, count):
        return [self._best_of_tries() for _ in range(count)]

    def repair(self, hypothesis, error):
        return None

    def _best_of_tries(self):
        subsets = list(self.worth)
        tries = [
            (subsets[self.rng.integers(len(subsets))], *self.rng.permutation(NUMBERS)[:2])
            for _ in range(TRIES)
        ]
        within, x, y = max(tries, key=lambda each: self.worth[each[0]][each[1:]])
        return Hypothesis("spearman", (Term(f"n{x}"),), Term(f"n{y}"), within=within)


def noise(rng):
    numbers = (Column(f"n{n}", Kind.NUMBER, rng.normal(size=ROWS)) for n in range(NUMBERS))
    kinds = (
        Column(f"k{n}", Kind.CATEGORY, 1.0 * rng.integers(0, len(LEVELS), ROWS), LEVELS)
        for n in range(CATEGORIES)
    )
    return Table((*numbers, *kinds))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs, fooled, clock = parser.parse_args().runs, Counter(), time.perf_counter()
    for seed in range(runs):
        for rule in ("paper", "sealed"):
            rng = np.random.default_rng(seed)
            judge = Judge(split(noise(rng), Structure(), rule=rule, seed=seed), rule)
            trials = list(explore(judge, Greedy(judge.splits, rng), None, Settings()))
            fooled[rule] += any(t.status is Status.SUPPORTED for t in judge.open_seal(merge(trials, judge)))
    for rule, count in fooled.items():
        print(f"{rule} rule: a false discovery in {count} of {runs} runs")
    print(f"{time.perf_counter() - clock:.0f} s by the clock, {time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
