"""The p that follows from a test statistic and its degrees of freedom."""

import math
from collections.abc import Callable

from holdsup.core.distributions import chi_square_tail, f_tail, normal_tail, t_tail


def p_of_t(t: float, df: float) -> float:
    """the two-sided p of a t of {} with {} degrees of freedom"""
    return 2 * t_tail(abs(t), df)


def p_of_r(r: float, df: float) -> float:
    """the two-sided p of an r of {} with {} degrees of freedom"""
    return 0.0 if math.isclose(abs(r), 1, abs_tol=0.006) else p_of_t(r * math.sqrt(df / (1 - r * r)), df)


def p_of_z(z: float) -> float:
    """the two-sided p of a z of {}"""
    return 2 * normal_tail(abs(z))


def p_of_f(f: float, df: float, residual_df: float) -> float:
    """the p of an F of {} with {} and {} degrees of freedom"""
    return f_tail(abs(f), df, residual_df)


def p_of_chi_square(chi_square: float, df: float) -> float:
    """the p of a chi-square of {} with {} degrees of freedom"""
    return chi_square_tail(abs(chi_square), df)


def one_sided(p: float) -> float:
    """half of {}"""
    return p / 2


P_VALUES: dict[str, Callable[..., float]] = {
    function.__name__: function  # type: ignore[misc]
    for function in (p_of_t, p_of_r, p_of_z, p_of_f, p_of_chi_square, one_sided)
}
