"""Tests of two columns."""

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis, UntestableError
from holdsup.core.study.inference import Contrast
from holdsup.core.study.methods.method import Frozen, level_against_rest, link, two_by_two, values_of
from holdsup.core.study.scores import correlation, ranks
from holdsup.core.study.table import Sample

TURNING_POINTS = (0.2, 0.35, 0.5, 0.65, 0.8)
ROWS_TO_PLACE_A_TURN = 2500
ROWS_FOR_A_MEDIAN = 15
MOST_BANDS = 30
FEWEST_IN_BAND = 8


def pearson(h: Hypothesis, training: Sample) -> Frozen:
    """y follows x along a straight line."""
    return Frozen(lambda s: [Contrast(values_of(h.x[0], s), values_of(h.y, s), s)], *link(h, training))


def spearman(h: Hypothesis, training: Sample) -> Frozen:
    """y rises or falls with x."""
    return Frozen(
        lambda s: [Contrast(ranks(values_of(h.x[0], s)), ranks(values_of(h.y, s)), s)], *link(h, training)
    )


def cliffs_delta(h: Hypothesis, training: Sample) -> Frozen:
    """y is higher or lower in one level of x than in the rest."""
    return Frozen(
        lambda s: [level_against_rest(values_of(h.x[0], s), values_of(h.y, s), s)], *link(h, training)
    )


def enrichment(h: Hypothesis, training: Sample) -> Frozen:
    """A level of y is more or less common in one level of x than in the rest."""
    return Frozen(lambda s: [two_by_two(values_of(h.x[0], s), values_of(h.y, s), s)], *link(h, training))


def spread(h: Hypothesis, _: Sample) -> Frozen:
    """y varies more or less in one level of x than in the rest."""

    def contrasts(sample: Sample) -> list[Contrast]:
        members, y = values_of(h.x[0], sample), values_of(h.y, sample)
        centres = np.where(members, np.median(y[members == 1]), np.median(y[members == 0]))
        # Otherwise a level would seem narrow just because the others differ from one another.
        column = sample.table[h.x[0].column]
        for level in (level for level, count in column.counts().items() if count >= ROWS_FOR_A_MEDIAN):
            centres[column.has(level)] = np.median(y[column.has(level)])
        return [level_against_rest(members, np.abs(y - centres), sample)]

    return Frozen(contrasts, f"{h.y} varies more where {h.x[0]}", f"{h.y} varies less where {h.x[0]}")


def shape(h: Hypothesis, training: Sample) -> Frozen:
    """y falls and then rises with x (sign 1), or rises and then falls (sign -1). Both arms must hold."""

    def arms(sample: Sample, turn: float) -> list[Contrast]:
        x, y = values_of(h.x[0], sample), values_of(h.y, sample)
        sides = (x <= turn, x > turn)
        return [Contrast(ranks(np.abs(x[side] - turn)), ranks(y[side]), sample.take(side)) for side in sides]

    enough = training.take(np.arange(0, len(training), 1 + len(training) // ROWS_TO_PLACE_A_TURN))

    def evidence(turn: float) -> float:
        left, right = (correlation(arm.x, arm.y) * len(arm.x) ** 0.5 for arm in arms(enough, turn))
        return float(min(abs(left), abs(right)) * np.sign(left * right))

    turn = max(np.quantile(values_of(h.x[0], training), TURNING_POINTS).tolist(), key=evidence)
    about = f"with {h.x[0]}, turning near {turn:.4g}"
    return Frozen(
        lambda s: arms(s, turn), f"{h.y} falls and then rises {about}", f"{h.y} rises and then falls {about}"
    )


def richness(h: Hypothesis, _: Sample) -> Frozen:
    """The number of distinct levels of y rises or falls across bands of x that hold equally many rows."""

    def contrasts(sample: Sample) -> list[Contrast]:
        # Shuffled, so that the file's order breaks no tie; and one row a group, for independent bands.
        rows = np.random.default_rng(0).permutation(len(sample))
        if sample.units is not None:
            rows = rows[np.sort(np.unique(sample.units[rows], return_index=True)[1])]
        rows = rows[np.argsort(values_of(h.x[0], sample)[rows], kind="stable")]
        count = min(MOST_BANDS, len(rows) // FEWEST_IN_BAND)
        if not count:
            raise UntestableError("there are too few rows to make bands of")
        bands = rows[: len(rows) - len(rows) % count].reshape(count, -1)
        distinct = np.array([len(np.unique(sample.table[h.y.column].values[band])) for band in bands], float)
        middles = sample.take(bands[:, bands.shape[1] // 2])
        return [Contrast(np.arange(count, dtype=float), ranks(distinct), middles)]

    what = f"the number of kinds of {h.y.column}"
    return Frozen(contrasts, f"{what} rises with {h.x[0]}", f"{what} falls as {h.x[0]} rises")
