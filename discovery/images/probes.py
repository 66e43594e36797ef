"""From an embedding to a few columns. All that is fitted is fitted on the training rows."""

from collections.abc import Iterator

import numpy as np

from holdsup.core.study.scores import correlation, ranks, standardised
from holdsup.core.study.table import Array, Kind, Sample

COMPONENTS = 4
FOLDS = 5
FEWEST_ROWS = 20
MOST_LEVELS, MOST_PROBES = 8, 12
#: A probe that follows its target less than this, on training rows that it was not fitted to, is dropped.
LEAST_SKILL = 0.15


def learnt_features(embeddings: Array, training: Sample, is_training: Array) -> dict[str, Array]:
    """The main ways in which the pictures differ, and how much each looks like a high value of a column."""
    has_picture = ~np.isnan(embeddings[:, 0])
    rows = np.flatnonzero(is_training & has_picture)
    if len(rows) < FEWEST_ROWS:
        return {}
    training = training.take(has_picture[is_training])
    centred = embeddings.astype(float) - embeddings[rows].mean(axis=0)
    centred /= centred[rows].std() or 1
    axes = np.linalg.eigh(centred[rows].T @ centred[rows])[1][:, ::-1][:, :COMPONENTS]
    features = {f"visual pattern {n}": centred @ axis for n, axis in enumerate(axes.T, 1)}
    if targets := dict(_targets(training)):
        goals = standardised(np.column_stack(list(targets.values())))
        scores = _probe(centred, rows, goals, training.units)
        skills = np.array([correlation(*pair) for pair in zip(scores[rows].T, goals.T, strict=True)])
        best = (n for n in np.argsort(-skills, kind="stable")[:MOST_PROBES] if skills[n] >= LEAST_SKILL)
        features |= {f"look of {list(targets)[n]}": scores[:, n] for n in best}
    return features


def _targets(training: Sample) -> Iterator[tuple[str, Array]]:
    for column in (column for column in training.table if not column.origin):
        if column.kind is not Kind.CATEGORY:
            yield f"{'late' if column.kind is Kind.DATE else 'high'} {column.name}", ranks(column.values)
            continue
        for level in column.levels[1:] if len(column.levels) == 2 else list(column.counts())[:MOST_LEVELS]:
            yield f"{column.name} {level}", np.where(column.present, column.has(level), np.nan)


def _probe(inputs: Array, rows: Array, goals: Array, units: Array | None) -> Array:
    """A training row is scored by a fit that left out its group, or it would only echo its own value."""
    scores = inputs @ _ridge(inputs[rows], goals)
    folds = np.unique(rows if units is None else units, return_inverse=True)[1] % FOLDS
    for fold in range(FOLDS):
        held = folds == fold
        scores[rows[held]] = inputs[rows[held]] @ _ridge(inputs[rows[~held]], goals[~held])
    return np.asarray(scores)


def _ridge(inputs: Array, goals: Array) -> Array:
    width = inputs.shape[1]
    return np.linalg.solve(inputs.T @ inputs + width * np.eye(width), inputs.T @ goals)
