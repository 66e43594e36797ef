"""What a test is, and the contrasts that several tests share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from holdsup.core.distributions import chi_square_tail, normal_tail
from holdsup.core.study.hypothesis import Hypothesis, Term, UntestableError
from holdsup.core.study.inference import Contrast
from holdsup.core.study.scores import correlation, ranks
from holdsup.core.study.table import Array, Kind, Sample

FEWEST_IN_LEVEL = 3
#: Below this expected count, the chi-square approximation gives way to Fisher's exact test.
SPARSE_CELL = 5


@dataclass(frozen=True, slots=True)
class Frozen:
    """A test with all that it learnt from the training rows fixed: a peak, a turning point, a model."""

    contrasts: Callable[[Sample], Sequence[Contrast]]
    #: The claim in words, if the effect is positive and if it is negative.
    positive: str
    negative: str = ""
    #: How many alternatives the fitting chose among. The training rows' p is multiplied by it.
    choices: float = 1
    #: Why the sentence says more than the rows can show, if it does.
    beyond_the_data: str | None = None


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    #: Its docstring is what a proposer is told about the test.
    freeze: Callable[[Hypothesis, Sample], Frozen]
    effect: str
    #: What each role may be: "number", "date", "level" or "category".
    x: tuple[str, ...]
    y: tuple[str, ...]
    by: tuple[str, ...] = ()
    takes_several_x: bool = False
    #: Whether the claim has a direction, as against only being there or not.
    is_signed: bool = True
    is_fitted: bool = False
    #: What each of the columns held fixed may be.
    controls: tuple[str, ...] = ()


def values_of(term: Term, sample: Sample) -> Array:
    column = sample.table[term.column]
    if column.kind is not Kind.CATEGORY:
        return column.values
    members = column.has(term.level)
    if min(members.sum(), (~members).sum()) < FEWEST_IN_LEVEL:
        raise UntestableError(f"too few rows on one side of '{term}'")
    return members.astype(float)


def level_against_rest(members: Array, values: Array, sample: Sample) -> Contrast:
    """Cliff's delta, with the Mann-Whitney test (corrected for ties and continuity)."""
    n, ranked, inside = len(values), ranks(values), members.sum()
    excess = abs(ranked @ members - inside * (n + 1) / 2)
    deviation = math.sqrt(inside * (n - inside) * ranked.var() / (n - 1))
    p = 2 * normal_tail((excess - 0.5) / deviation) if deviation else 1
    return Contrast(members, ranked, sample, slope_scale=2 / n, textbook_p=p)


def two_by_two(first: Array, second: Array, sample: Sample) -> Contrast:
    """The phi coefficient, with the chi-square test."""
    n, a, b = len(first), int(first.sum()), int(second.sum())
    if min(a, n - a) * min(b, n - b) / n >= SPARSE_CELL:
        return Contrast(
            first, second, sample, textbook_p=chi_square_tail(n * correlation(first, second) ** 2, 1)
        )
    from scipy.special import gammaln

    both, seen = np.arange(max(0, a + b - n), min(a, b) + 1), first @ second
    log_weights = -sum(gammaln(cell + 1) for cell in (both, a - both, b - both, n - a - b + both))
    weights = np.exp(log_weights - np.max(log_weights))
    tail = min(weights[both >= seen].sum(), weights[both <= seen].sum()) / weights.sum()
    return Contrast(first, second, sample, textbook_p=2 * float(tail))


def link(h: Hypothesis, sample: Sample) -> tuple[str, str]:
    """A positive and a negative association, in words."""
    x, y = (h.y, h.x[0]) if h.x[0].level is None and h.y.level is not None else (h.x[0], h.y)
    if sample.table[y.column].kind is Kind.DATE and x.level is not None:
        return f"{y} is later where {x}", f"{y} is earlier where {x}"
    if sample.table[x.column].kind is Kind.DATE:
        return f"{y} is higher the later {x} is", f"{y} is lower the later {x} is"
    if x.level is None:
        return f"{y} rises with {x}", f"{y} falls as {x} rises"
    if y.level is None:
        return f"{y} is higher where {x}", f"{y} is lower where {x}"
    return f"{y.column} is more often {y.level} where {x}", f"{y.column} is less often {y.level} where {x}"
