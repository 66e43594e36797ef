"""Name the column, or the few together, that explain a claim away."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from holdsup.core.study.hypothesis import Status, Trial, UntestableError
from holdsup.core.study.inference import Contrast, infer
from holdsup.core.study.judging import Judge
from holdsup.core.study.methods import METHODS, MOST_STRATA, Test, freeze, relevant
from holdsup.core.study.scores import basis, correlation, ranks, residuals, standardised
from holdsup.core.study.table import Array, Column, Kind, Sample
from holdsup.core.study.views import in_natural_view, natural_view

#: A column explains a claim when holding it fixed leaves less than this share of the correlation.
LEFT = 0.35
#: Columns that each leave less than this are tried together.
HELPS = 0.9
#: The share of each end's variance that they must leave.
LEAST_OWN = 0.25
SUSPECTS = 3
MOST_ROWS = 4000


def name_confounders(trials: Sequence[Trial], judge: Judge) -> list[Trial]:
    sample = judge.splits.exploration
    stride = 1 + len(sample) // MOST_ROWS
    # Changes and surroundings need their neighbouring rows.
    sample = sample.take(np.arange(0, len(sample), 1 if natural_view(sample) else stride))
    most_levels = min(MOST_STRATA, len(sample) / 10)
    profiles = {c.name: _profile(c) for c in in_natural_view(sample).table if len(c.levels) <= most_levels}
    return [
        _with_confounders(trial, judge, sample, profiles)
        if trial.status is Status.ACCEPTED and _can_be_adjusted(trial)
        else trial
        for trial in trials
    ]


def _can_be_adjusted(trial: Trial) -> bool:
    h = trial.hypothesis
    return not (h.code or h.by or h.controls or METHODS[h.test].takes_several_x or h.test == "richness")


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


def _with_confounders(trial: Trial, judge: Judge, sample: Sample, profiles: dict[str, Array]) -> Trial:
    h = trial.hypothesis
    if h.x[0].column not in profiles or h.y.column not in profiles:
        return trial
    rows = sample.table[h.within.column].has(h.within.level) if h.within else slice(None)
    x, y = (standardised(profiles[term.column][rows]) for term in (h.x[0], h.y))

    def suspicion(name: str) -> float:
        third = profiles[name][rows]
        return float(np.abs(x.T @ third).max() * np.abs(y.T @ third).max())

    suspects = sorted((name for name in profiles if name not in h.columns), key=suspicion, reverse=True)
    test, left = freeze(h, judge.splits.train), {}
    for name in suspects[:SUSPECTS]:
        if not any(judge.trivia.relation(name, own) for own in h.columns):
            left[name] = _share_left(test, (name,), sample)
    alone = tuple(sorted((name for name in left if left[name] < LEFT), key=left.__getitem__))
    helping = tuple(name for name in left if left[name] < HELPS)
    if alone or len(helping) < 2 or judge.is_version_1 or not _explain_together(test, helping, sample):
        return replace(trial, confounded_by=alone)
    return replace(trial, confounded_by=helping, is_confounded_jointly=True)


def _explain_together(test: Test, others: tuple[str, ...], sample: Sample) -> bool:
    """Not if they merely add up to one end, or tell which level a row has."""
    h = test.hypothesis
    if h.x[0].level or h.y.level or _share_left(test, others, sample) >= LEFT:
        return False
    table = relevant(h, sample, also=others).table
    ends = standardised(np.column_stack([ranks(table[term.column].values) for term in (h.x[0], h.y)]))
    left = residuals(ends, np.column_stack([basis(table[name]) for name in others]))[0]
    return bool(left.var(axis=0).min() >= LEAST_OWN)


def _share_left(test: Test, others: tuple[str, ...], sample: Sample) -> float:
    def share(contrast: Contrast) -> float:
        controls = np.column_stack([basis(contrast.sample.table[name]) for name in others])
        return infer(contrast.adjusted(controls), robust=False).effect / (
            correlation(contrast.x, contrast.y) or np.inf
        )

    try:
        return max(map(share, test.contrasts(relevant(test.hypothesis, sample, also=others))))
    except UntestableError:
        return 1
