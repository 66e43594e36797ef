"""What the names in a program say about its numbers."""

from collections.abc import Iterable
from functools import cache

from holdsup.audit.code.values import Kind, Value, only
from holdsup.audit.code.vocabulary import CONTROLS, COUNTERS, NOT_RESULTS, QUALITIES, QUANTITIES
from holdsup.audit.words import tokens_of


@cache
def words_in(name: str) -> frozenset[str]:
    return frozenset(tokens_of(name[:200]))


def name_of(value: Value) -> str:
    """The key that it is stored under or read by, or else the first variable that held it."""
    if value.kind is Kind.SLOT:
        return value.name.lstrip("*").strip()
    if value.kind is Kind.ITEM and not value.label:
        return only(value.inputs[0]).text
    return value.label or (value.name if value.kind is Kind.ATTRIBUTE else "")


@cache
def is_setting(name: str) -> bool:
    return not words_in(name).isdisjoint(NOT_RESULTS)


@cache
def is_quality(name: str) -> bool:
    return not words_in(name).isdisjoint(QUALITIES) and not is_setting(name)


@cache
def is_measure(name: str) -> bool:
    return is_quality(name) or (not words_in(name).isdisjoint(QUANTITIES) and not is_setting(name))


@cache
def is_counter(name: str) -> bool:
    return not words_in(name).isdisjoint(COUNTERS) and not is_measure(name)


def is_control(values: Iterable[Value]) -> bool:
    """Whether any of them is named as a random baseline, or is made in a function or class so named."""
    return any(
        words_in(name) & CONTROLS for value in values for name in (name_of(value), value.context.function)
    )
