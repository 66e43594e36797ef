"""The ways in which one number is derived from two."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from holdsup.audit.claims.numbers import Number


@dataclass(frozen=True, slots=True)
class Formula:
    #: With `{a}` for the value compared and `{b}` for what it is compared with.
    spelling: str
    function: Callable[[float, float], float]

    def __call__(self, a: float, b: float) -> float:
        try:
            return self.function(a, b)
        except ZeroDivisionError:
            return math.nan

    def show(self, a: float, b: float) -> str:
        return self.spelling.format(a=f"{a:.5g}", b=f"{b:.5g}")


DIFFERENCE = Formula("{a} − {b}", lambda a, b: a - b)
POINTS = Formula("({a} − {b}) × 100", lambda a, b: (a - b) * 100)
RELATIVE = Formula("({a} − {b}) / {b}", lambda a, b: (a - b) / abs(b) * 100)
FRACTION = Formula("({a} − {b}) / {b}", lambda a, b: (a - b) / abs(b))
RATIO = Formula("{a} / {b}", lambda a, b: a / b)
SHARE = Formula("{a} / {b}", lambda a, b: a / b * 100)


def formulas_for(change: Number, operand: Number) -> tuple[Formula, ...]:
    """A percentage may be a relative change or a difference of percentages; authors write both with %."""
    in_points = (POINTS,) * (abs(operand.value) <= 1 and not operand.unit)
    if change.unit == "%":
        return (RELATIVE, *(DIFFERENCE,) * (operand.unit in ("", "%")), *in_points)
    return (RATIO,) if change.unit == "x" else (DIFFERENCE, *in_points)


def could_give(number: Number, formula: Formula, a: Number, b: Number) -> bool:
    """Whether some values that round to `a` and `b` give the number, apart from its sign."""
    results = [
        formula(a.value + da * a.step / 2, b.value + db * b.step / 2) for da in (-1, 1) for db in (-1, 1)
    ]
    low, high = number.unsigned().range
    return (min(results) <= high and max(results) >= low) or (min(results) <= -low and max(results) >= -high)
