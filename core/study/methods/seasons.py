"""Tests on the calendar, where 31 December lies next to 1 January."""

import numpy as np

from holdsup.core.study.dates import angle_in_year, day_at
from holdsup.core.study.hypothesis import Hypothesis
from holdsup.core.study.inference import Contrast
from holdsup.core.study.methods.method import Frozen, level_against_rest, values_of
from holdsup.core.study.scores import ranks, residuals, standardised
from holdsup.core.study.table import Array, Sample

#: Choosing a phase costs about as much as this many separate tries, at the usual sizes of p.
PHASES = 4
#: In radians of the year: how near a peak some rows must be, and the longest stretch that a cycle may skip.
NEAR, LONGEST_GAP = np.pi / 6, np.pi


def seasonal_peak(h: Hypothesis, training: Sample) -> Frozen:
    """One level of x gathers around a time of year, by the date y, more than the rest do."""
    angles = angle_in_year(values_of(h.y, training))
    peak = float(np.angle(values_of(h.x[0], training) @ np.exp(1j * angles)))

    def contrasts(sample: Sample) -> list[Contrast]:
        nearness = np.cos(angle_in_year(values_of(h.y, sample)) - peak)
        return [level_against_rest(values_of(h.x[0], sample), nearness, sample)]

    sentence = f"where {h.x[0]}, {h.y} gathers around {day_at(peak)}"
    doubt = _unseen(angles[values_of(h.x[0], training) == 1], peak)
    return Frozen(contrasts, sentence, choices=PHASES, beyond_the_data=doubt)


def yearly_cycle(h: Hypothesis, training: Sample) -> Frozen:
    """y rises and falls with the time of year of the date x, beyond any steady trend."""
    days = values_of(h.x[0], training)
    waves = np.column_stack((np.cos(angle_in_year(days)), np.sin(angle_in_year(days))))
    waves = residuals(waves, standardised(days)[:, None])[0]
    cosine, sine = np.linalg.lstsq(waves, standardised(ranks(values_of(h.y, training))), rcond=None)[0]
    peak = float(np.arctan2(sine, cosine))

    def contrasts(sample: Sample) -> list[Contrast]:
        days = values_of(h.x[0], sample)
        plain = Contrast(np.cos(angle_in_year(days) - peak), ranks(values_of(h.y, sample)), sample)
        return [plain.adjusted(standardised(days)[:, None])]

    sentence = f"{h.y} follows the time of year of {h.x[0]}, and is highest around {day_at(peak)}"
    seen = np.sort(angle_in_year(days))
    is_partial = np.diff(seen, append=seen[0] + 2 * np.pi).max() > LONGEST_GAP
    doubt = "its dates cover under half of the year" if is_partial else _unseen(seen, peak)
    return Frozen(contrasts, sentence, choices=PHASES, beyond_the_data=doubt)


def _unseen(angles: Array, peak: float) -> str | None:
    is_seen = (np.cos(angles - peak) > np.cos(NEAR)).mean() >= 0.02
    return None if is_seen else "hardly a row is from the time of year that it names"
