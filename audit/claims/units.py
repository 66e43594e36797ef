"""The factors that can take a stored value to the unit that a paper prints."""

import math
from functools import cache

from holdsup.audit.claims.numbers import Number
from holdsup.audit.vocabulary import BYTE_POWERS, CHANGES, HIGHER_IS_BETTER, MULTIPLES, NEVER_SHARES, SECONDS
from holdsup.audit.words import meaning_of, split_words


def possible_scales(number: Number, unit: str) -> tuple[float, ...]:
    if unit in SECONDS:
        return tuple(dict.fromkeys([1.0, *(seconds / SECONDS[unit] for seconds in SECONDS.values())]))
    if unit in BYTE_POWERS:
        powers = (power - BYTE_POWERS[unit] for power in range(4))
        return tuple(
            dict.fromkeys([1.0, *(float(base) ** power for power in powers for base in (1024, 1000))])
        )
    if unit in MULTIPLES:
        return (1.0, 1 / MULTIPLES[unit])
    if unit.startswith("e"):
        return (1.0, 10.0 ** int(unit[1:]), 10.0 ** -int(unit[1:]))
    if unit in ("%", "pp"):
        return (1.0, 100.0)
    if unit or abs(number.value) > 100:
        return (1.0,)
    return (1.0, 100.0, 0.01) if abs(number.value) <= 1 and number.step < 0.005 else (1.0, 100.0)


def converts(scale: float, number: Number, unit: str, name: str, value: float) -> bool:
    """Whether a value with this name can be meant at this scale. A computed one has no name."""
    if unit in SECONDS:
        allowed = (stored / SECONDS[unit] for stored in _time_units(name) or (1.0, SECONDS[unit]))
        return any(math.isclose(scale, factor) for factor in allowed)
    if scale == 0.01 and not unit:
        return abs(value) > 1 and _may_be_a_share(name)
    if scale == 100 and unit in ("", "%", "pp"):
        is_a_share = abs(value) <= 1 and _may_be_a_share(name)
        if unit:
            return is_a_share or not name or bool(meaning_of(name) & (CHANGES | {"rate"}))
        return is_a_share and (number.is_decimal or not name or bool(meaning_of(name) & HIGHER_IS_BETTER))
    return True


def scales(number: Number, unit: str, name: str, value: float) -> list[float]:
    return [
        scale for scale in possible_scales(number, unit) if converts(scale, number, unit, name, value)
    ] or [1.0]


@cache
def _may_be_a_share(name: str) -> bool:
    words = meaning_of(name)
    return not words & NEVER_SHARES or bool(
        words & (CHANGES | HIGHER_IS_BETTER | {"rate", "fraction", "share"})
    )


@cache
def _time_units(name: str) -> tuple[float, ...]:
    """A time whose name gives its unit converts in one way only."""
    spelt = [word.spelling.lower() for word in split_words(name)]
    units = (unit for word in spelt[len(spelt) > 1 :] for unit in (word, word.removesuffix("s")))
    return tuple(SECONDS[unit] for unit in units if unit in SECONDS and (unit != "min" or spelt[-1] == "min"))


def distance(a: float, b: float) -> float:
    """The logarithm of how many times larger one is than the other, whatever their signs."""
    return abs(math.log((abs(a) + 1e-300) / (abs(b) + 1e-300)))
