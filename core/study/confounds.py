"""Name the third column that explains a claim away."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from holdsup.core.study.hypothesis import Status, Trial, UntestableError
from holdsup.core.study.inference import infer
from holdsup.core.study.judging import Judge
from holdsup.core.study.methods import METHODS, MOST_STRATA, Test, freeze, relevant
from holdsup.core.study.scores import basis, correlation, ranks, standardised
from holdsup.core.study.table import Array, Column, Kind, Sample

#: A column explains a claim when holding it fixed leaves less than this share of the correlation.
LEFT = 0.35
SUSPECTS = 3
MOST_ROWS = 4000


def name_confounders(trials: Sequence[Trial], judge: Judge) -> list[Trial]:
    sample = judge.splits.exploration
    sample = sample.take(np.arange(0, len(sample), 1 + len(sample) // MOST_ROWS))
    usable = [column for column in sample.table if len(column.levels) <= min(MOST_STRATA, len(sample) / 10)]
    profiles = {column.name: _profile(column) for column in usable}
    return [
        replace(trial, confounded_by=_confounders(trial, judge, sample, profiles))
        if trial.status is Status.ACCEPTED and _can_be_adjusted(trial)
        else trial
        for trial in trials
    ]


def _can_be_adjusted(trial: Trial) -> bool:
    h = trial.hypothesis
    return not (h.code or h.by or METHODS[h.test].takes_several_x or h.test == "richness")


def _profile(column: Column) -> Array:
    """Standardised vectors, enough to see cheaply whether the column goes with another."""
    if column.kind is Kind.NUMBER:
        return standardised(ranks(column.values))[:, None]
    vectors = np.full((len(column.values), 1), np.nan)
    if column.present.any():
        spanned = basis(column.take(column.present))
        vectors = np.repeat(vectors, spanned.shape[1], axis=1)
        vectors[column.present] = spanned
    return standardised(vectors)


def _confounders(trial: Trial, judge: Judge, sample: Sample, profiles: dict[str, Array]) -> tuple[str, ...]:
    h = trial.hypothesis
    if h.x[0].column not in profiles or h.y.column not in profiles:
        return ()
    rows = sample.table[h.within.column].has(h.within.level) if h.within else slice(None)
    x, y = (standardised(profiles[term.column][rows]) for term in (h.x[0], h.y))

    def suspicion(name: str) -> float:
        third = profiles[name][rows]
        return float(np.abs(x.T @ third).max() * np.abs(y.T @ third).max())

    suspects = sorted((name for name in profiles if name not in h.columns), key=suspicion, reverse=True)
    test, left = freeze(h, judge.splits.train), {}
    for name in suspects[:SUSPECTS]:
        if not any(judge.trivia.relation(name, own) for own in h.columns):
            left[name] = _share_left(test, name, sample)
    return tuple(sorted((name for name in left if left[name] < LEFT), key=left.__getitem__))


def _share_left(test: Test, third: str, sample: Sample) -> float:
    try:
        return max(
            infer(contrast.adjusted(basis(contrast.sample.table[third])), robust=False).effect
            / (correlation(contrast.x, contrast.y) or np.inf)
            for contrast in test.frozen.contrasts(relevant(test.hypothesis, sample, also=(third,)))
        )
    except UntestableError:
        return 1
