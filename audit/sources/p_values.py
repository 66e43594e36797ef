"""The p that follows from a test statistic and its degrees of freedom."""

import math
from collections.abc import Callable

from holdsup.core.distributions import chi_square_tail, f_tail, normal_tail, t_tail


def t_p(t: float, df: float) -> float:
    """the two-sided p of a t of {} with {} degrees of freedom"""
    return 2 * t_tail(abs(t), df)


def r_p(r: float, df: float) -> float:
    """the two-sided p of an r of {} with {} degrees of freedom"""
    return 0.0 if math.isclose(abs(r), 1, abs_tol=0.006) else t_p(r * math.sqrt(df / (1 - r * r)), df)


def z_p(z: float) -> float:
    """the two-sided p of a z of {}"""
    return 2 * normal_tail(abs(z))


def f_p(f: float, df: float, residual_df: float) -> float:
    """the p of an F of {} with {} and {} degrees of freedom"""
    return f_tail(abs(f), df, residual_df)


def chi_square_p(chi_square: float, df: float) -> float:
    """the p of a chi-square of {} with {} degrees of freedom"""
    return chi_square_tail(abs(chi_square), df)


P_VALUES: dict[str, Callable[..., float]] = {
    function.__name__: function for function in (t_p, r_p, z_p, f_p, chi_square_p)
}
