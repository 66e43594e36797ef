"""Tests that fit a model on the training rows. scikit-learn is imported on first use."""

from collections.abc import Callable

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis, UntestableError
from holdsup.core.study.inference import Contrast
from holdsup.core.study.methods.method import Frozen, level_against_rest, two_by_two, values_of
from holdsup.core.study.scores import correlation
from holdsup.core.study.table import Array, Kind, Sample

TREES = 40
MOST_ROWS_A_TREE = 2000
MOST_LEVELS = 20
CLUSTERS = 4


def forest_auc(h: Hypothesis, training: Sample) -> Frozen:
    """The columns x together predict a level of y, by a random forest. The effect is 2 AUC - 1."""
    from sklearn.ensemble import RandomForestClassifier

    encode, target = _encoder(h, training), values_of(h.y, training)

    def predict(learnt: Array, features: Array) -> Array:
        if len(np.unique(target[learnt])) < 2:
            raise UntestableError(f"too few rows on one side of '{h.y}'")
        most = min(MOST_ROWS_A_TREE, int(learnt.sum()))
        forest = RandomForestClassifier(TREES, min_samples_leaf=5, max_samples=most, random_state=0)
        return np.asarray(forest.fit(encode(training)[learnt], target[learnt]).predict_proba(features)[:, 1])

    def contrasts(sample: Sample) -> list[Contrast]:
        learnt = np.ones(len(training), bool)
        if sample is training:  # A forest knows its own rows by heart, so a third of them are kept from it.
            units = np.arange(len(sample)) if sample.units is None else sample.units
            learnt = np.random.default_rng(0).random(units.max() + 1)[units] > 1 / 3
            sample = sample.take(~learnt)
        return [level_against_rest(values_of(h.y, sample), predict(learnt, encode(sample)), sample)]

    return Frozen(contrasts, f"{_listed(h)} predict whether {h.y}")


def clusters(h: Hypothesis, training: Sample) -> Frozen:
    """One k-means cluster of the columns x is enriched in a level of y."""
    from sklearn.cluster import KMeans

    encode, target = _encoder(h, training), values_of(h.y, training)
    points = encode(training)
    count = min(CLUSTERS, len(np.unique(points, axis=0)))
    model = KMeans(count, n_init=3, random_state=0).fit(points)
    richest = max(range(count), key=lambda label: correlation(1.0 * (model.labels_ == label), target))

    def contrasts(sample: Sample) -> list[Contrast]:
        return [two_by_two(1.0 * (model.predict(encode(sample)) == richest), values_of(h.y, sample), sample)]

    sentence = f"{h.y.column} is more often {h.y.level} in one cluster of {_listed(h)}"
    return Frozen(contrasts, sentence, choices=count)


def _encoder(h: Hypothesis, training: Sample) -> Callable[[Sample], Array]:
    known = [training.table[term.column] for term in h.x]

    def encode(sample: Sample) -> Array:
        vectors: list[Array] = []
        for seen in known:
            column = sample.table[seen.name]
            if seen.kind is Kind.CATEGORY:
                vectors += [1.0 * column.has(level) for level in list(seen.counts())[:MOST_LEVELS]]
            else:
                vectors.append((column.values - seen.values.mean()) / (seen.values.std() or 1))
        return np.column_stack(vectors)

    return encode


def _listed(h: Hypothesis) -> str:
    *others, last = (term.column for term in h.x)
    return f"{', '.join(others)} and {last}" if others else f"the values of {last}"
