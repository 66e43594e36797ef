"""Tail probabilities. scipy is imported on first use, since most audits never need it."""

import math
import statistics
from collections.abc import Sequence


def normal_tail(z: float) -> float:
    return 0.5 * math.erfc(z / math.sqrt(2))


def t_tail(t: float, df: float) -> float:
    from scipy.special import stdtr

    return float(stdtr(df, -t))


def f_tail(f: float, df1: float, df2: float) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(df1, df2, f))


def chi_square_tail(statistic: float, df: float) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, statistic))


def t_quantile(probability: float, df: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(df, probability))


def deviation(values: Sequence[float], *, sample: bool = True) -> float:
    """The standard deviation of two or more values; `statistics.stdev` is exact but 30 times slower."""
    mean = statistics.fmean(values)
    return math.hypot(*(value - mean for value in values)) / math.sqrt(len(values) - sample)
