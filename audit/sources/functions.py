"""The functions of the source language. A docstring is how its function is read back in plain words."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

from holdsup.audit.sources.p_values import P_VALUES
from holdsup.core.distributions import deviation, t_quantile, t_tail

Numbers = Sequence[float]
F = TypeVar("F", bound=Callable[..., float])

#: Many values to one.
SUMMARIES: dict[str, Callable[[Numbers], float]] = {}
#: Two samples to one value. The items of paired ones are lined up first.
PAIRED: dict[str, Callable[[Numbers, Numbers], float]] = {}
UNPAIRED: dict[str, Callable[[Numbers, Numbers], float]] = {}
#: One value, or two that line up, to one.
UNARY: dict[str, Callable[[float], float]] = {}
BINARY: dict[str, Callable[[float, float], float]] = {}


def described() -> dict[str, str]:
    """Each function by its name, with how it is read back."""
    tables = SUMMARIES, UNARY, BINARY, PAIRED, UNPAIRED, P_VALUES
    return {name: function.__doc__ or "" for table in tables for name, function in table.items()}


def _in(table: dict[str, F], name: str = "") -> Callable[[F], F]:
    return lambda function: table.setdefault(name or function.__name__, function)


@_in(SUMMARIES)
def mean(values: Numbers) -> float:
    """the mean of {}"""
    return math.fsum(values) / len(values)


@_in(SUMMARIES)
def median(values: Numbers) -> float:
    """the median of {}"""
    return statistics.median(values)


@_in(SUMMARIES)
def geomean(values: Numbers) -> float:
    """the geometric mean of {}"""
    return statistics.geometric_mean(values)


@_in(SUMMARIES)
def sd(values: Numbers) -> float:
    """the standard deviation of {}"""
    return deviation(values)


@_in(SUMMARIES)
def psd(values: Numbers) -> float:
    """the population standard deviation of {}"""
    return deviation(values, sample=False)


@_in(SUMMARIES)
def variance(values: Numbers) -> float:
    """the variance of {}"""
    return sd(values) ** 2


@_in(SUMMARIES)
def sem(values: Numbers) -> float:
    """the standard error of {}"""
    return sd(values) / math.sqrt(len(values))


@_in(SUMMARIES)
def ci(values: Numbers) -> float:
    """half the 95% t interval of {}"""
    return sem(values) * t_quantile(0.975, len(values) - 1)


@_in(SUMMARIES)
def normal_ci(values: Numbers) -> float:
    """half the 95% normal interval of {}"""
    return sem(values) * statistics.NormalDist().inv_cdf(0.975)


@_in(SUMMARIES, "min")
def lowest(values: Numbers) -> float:
    """the lowest of {}"""
    return min(values)


@_in(SUMMARIES, "max")
def highest(values: Numbers) -> float:
    """the highest of {}"""
    return max(values)


@_in(SUMMARIES, "sum")
def total(values: Numbers) -> float:
    """the sum of {}"""
    return math.fsum(values)


@_in(SUMMARIES)
def count(values: Numbers) -> float:
    """the number of {}"""
    return len(values)


@_in(SUMMARIES)
def first(values: Numbers) -> float:
    """the first of {}"""
    return values[0]


@_in(SUMMARIES)
def last(values: Numbers) -> float:
    """the last of {}"""
    return values[-1]


@_in(SUMMARIES, "all")
def every(tests: Numbers) -> float:
    """in every case, {}"""
    return all(tests)


@_in(SUMMARIES, "any")
def some(tests: Numbers) -> float:
    """in some case, {}"""
    return any(tests)


@_in(SUMMARIES)
def rises(values: Numbers) -> float:
    """{} never falls"""
    return all(a <= b for a, b in pairwise(values))


@_in(SUMMARIES)
def falls(values: Numbers) -> float:
    """{} never rises"""
    return all(a >= b for a, b in pairwise(values))


def _percentile(share: int) -> Callable[[Numbers], float]:
    def at_share(values: Numbers) -> float:
        return statistics.quantiles(values, n=100, method="inclusive")[share - 1]

    at_share.__doc__ = f"percentile {share} of {{}}"
    return at_share


SUMMARIES.update((f"p{share}", _percentile(share)) for share in (1, 5, 10, 25, 50, 75, 90, 95, 99))


@_in(UNARY, "abs")
def size(value: float) -> float:
    """the size of {}"""
    return abs(value)


@_in(UNARY)
def complement(share: float) -> float:
    """one less {}"""
    return 1 - share


@_in(UNARY)
def sqrt(value: float) -> float:
    """the square root of {}"""
    return math.sqrt(value)


@_in(UNARY)
def log(value: float) -> float:
    """the natural logarithm of {}"""
    return math.log(value)


@_in(UNARY)
def log10(value: float) -> float:
    """the logarithm to base 10 of {}"""
    return math.log10(value)


@_in(UNARY)
def exp(value: float) -> float:
    """e to the power of {}"""
    return math.exp(value)


@_in(UNARY)
def normal_margin(error: float) -> float:
    """1.96 times {}"""
    return error * statistics.NormalDist().inv_cdf(0.975)


@_in(UNARY)
def one_sided(p: float) -> float:
    """half, for a one-sided test, of {}"""
    return p / 2


@_in(BINARY)
def change(old: float, new: float) -> float:
    """the relative change from {} to {}"""
    return (new - old) / abs(old)


@_in(PAIRED)
def paired_t(a: Numbers, b: Numbers) -> float:
    """the paired t of {} against {}"""
    differences = [x - y for x, y in zip(a, b, strict=True)]
    return mean(differences) / sem(differences)


@_in(PAIRED)
def paired_p(a: Numbers, b: Numbers) -> float:
    """the two-sided p of a paired t-test of {} against {}"""
    return 2 * t_tail(abs(paired_t(a, b)), len(a) - 1)


@_in(PAIRED)
def paired_d(a: Numbers, b: Numbers) -> float:
    """Cohen's d of the paired differences of {} and {}"""
    return paired_t(a, b) / math.sqrt(len(a))


@_in(PAIRED)
def wilcoxon_p(a: Numbers, b: Numbers) -> float:
    """the two-sided p of Wilcoxon's signed-rank test of {} against {}"""
    from scipy.stats import wilcoxon

    return float(wilcoxon(a, b).pvalue)


@_in(PAIRED)
def pearson(a: Numbers, b: Numbers) -> float:
    """Pearson's r of {} and {}"""
    return statistics.correlation(a, b)


@_in(PAIRED)
def pearson_p(a: Numbers, b: Numbers) -> float:
    """the two-sided p of Pearson's r of {} and {}"""
    r = abs(pearson(a, b))
    return 2 * t_tail(r * math.sqrt((len(a) - 2) / (1 - r * r)), len(a) - 2) if r < 1 else 0.0


@_in(PAIRED)
def spearman(a: Numbers, b: Numbers) -> float:
    """Spearman's rho of {} and {}"""
    return pearson(_ranks(a), _ranks(b))


@_in(PAIRED)
def spearman_p(a: Numbers, b: Numbers) -> float:
    """the two-sided p of Spearman's rho of {} and {}"""
    return pearson_p(_ranks(a), _ranks(b))


def _ranks(values: Numbers) -> Numbers:
    """Not by scipy.stats, which takes longer to load than most audits take."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value) + 1) / 2 for value in values]


@_in(UNPAIRED)
def welch_t(a: Numbers, b: Numbers) -> float:
    """Welch's t of {} against {}"""
    return (mean(a) - mean(b)) / math.hypot(sem(a), sem(b))


@_in(UNPAIRED)
def welch_p(a: Numbers, b: Numbers) -> float:
    """the two-sided p of Welch's t-test of {} against {}"""
    x, y = sem(a) ** 2, sem(b) ** 2
    return 2 * t_tail(abs(welch_t(a, b)), (x + y) ** 2 / (x * x / (len(a) - 1) + y * y / (len(b) - 1)))


@_in(UNPAIRED)
def cohens_d(a: Numbers, b: Numbers) -> float:
    """Cohen's d of {} against {}"""
    pooled = ((len(a) - 1) * variance(a) + (len(b) - 1) * variance(b)) / (len(a) + len(b) - 2)
    return (mean(a) - mean(b)) / math.sqrt(pooled)


@_in(UNPAIRED)
def student_t(a: Numbers, b: Numbers) -> float:
    """Student's t of {} against {}"""
    return cohens_d(a, b) / math.sqrt(1 / len(a) + 1 / len(b))


@_in(UNPAIRED)
def student_p(a: Numbers, b: Numbers) -> float:
    """the two-sided p of Student's t-test of {} against {}"""
    return 2 * t_tail(abs(student_t(a, b)), len(a) + len(b) - 2)


@_in(UNPAIRED)
def mannwhitney_p(a: Numbers, b: Numbers) -> float:
    """the two-sided p of the Mann-Whitney test of {} against {}"""
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(a, b).pvalue)


@_in(UNPAIRED)
def rank(own: Numbers, field: Numbers) -> float:
    """the place of {} from the top among {}"""
    return 1 + sum(other > mean(own) for other in field)


@_in(UNPAIRED)
def rank_from_lowest(own: Numbers, field: Numbers) -> float:
    """the place of {} from the bottom among {}"""
    return 1 + sum(other < mean(own) for other in field)
