"""Tests on the calendar, where 31 December lies next to 1 January."""

import numpy as np

from holdsup.core.study.dates import angle_in_year, day_at
from holdsup.core.study.hypothesis import Hypothesis
from holdsup.core.study.inference import Contrast
from holdsup.core.study.methods.method import Frozen, level_against_rest, values_of
from holdsup.core.study.scores import ranks, residuals, standardised
from holdsup.core.study.table import Sample

#: Choosing a phase costs about as much as this many separate tries, at the usual sizes of p.
PHASES = 4


def seasonal_peak(h: Hypothesis, training: Sample) -> Frozen:
    """One level of x gathers around a time of year, by the date y, more than the rest do."""
    angles = angle_in_year(values_of(h.y, training))
    peak = float(np.angle(values_of(h.x[0], training) @ np.exp(1j * angles)))

    def contrasts(sample: Sample) -> list[Contrast]:
        nearness = np.cos(angle_in_year(values_of(h.y, sample)) - peak)
        return [level_against_rest(values_of(h.x[0], sample), nearness, sample)]

    return Frozen(contrasts, f"where {h.x[0]}, {h.y} gathers around {day_at(peak)}", choices=PHASES)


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
    return Frozen(contrasts, sentence, choices=PHASES)
