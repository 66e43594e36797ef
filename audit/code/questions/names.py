"""What the names in a program say about its numbers."""

import re
from collections.abc import Iterable
from functools import cache

from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import (
    ALSO_PARAMETERS,
    CONTROLS,
    COUNTERS,
    GENERIC,
    NOT_RESULTS,
    PAIRED_QUALITIES,
    QUALITIES,
    QUANTITIES,
    SWITCHES_OFF,
    SWITCHES_ON,
    TERMS,
)
from holdsup.audit.words import tokens_of


@cache
def words_in(name: str) -> frozenset[str]:
    """Its tokens. A letter with a digit, as in `r2`, is one word."""
    return frozenset((*tokens_of(name[:200]), *re.findall(r"(?<![a-z])[a-z]\d(?!\d)", name[:200].lower())))


def name_of(value: Value) -> str:
    """The key that it is stored under or read by, or else the first variable that held it."""
    if value.kind is Kind.SLOT:
        return value.name.lstrip("*").strip()
    if value.kind is Kind.ITEM and not value.label:
        return only(value.inputs[0]).text
    return value.label or (value.name if value.kind is Kind.ATTRIBUTE else "")


@cache
def is_setting(name: str) -> bool:
    # A weighted F1 is no weight.
    return not words_in(re.sub("[wW]eighted", "", name)).isdisjoint(NOT_RESULTS)


@cache
def is_quality(name: str) -> bool:
    words = words_in(name)
    is_named = bool(words & QUALITIES) or any(pair <= words for pair in PAIRED_QUALITIES)
    # A reward for success is a rule of the environment.
    return is_named and "reward" not in words and not is_setting(name)


@cache
def is_measure(name: str) -> bool:
    words = words_in(name)
    return is_quality(name) or (bool(words & QUANTITIES or words >= {"p", "value"}) and not is_setting(name))


@cache
def is_counter(name: str) -> bool:
    return not words_in(name).isdisjoint(COUNTERS) and not is_measure(name)


def is_control(values: Iterable[Value]) -> bool:
    """Whether any of them is named as a random baseline, or is made in a function or class so named."""
    return any(
        words_in(name) & CONTROLS for value in values for name in (name_of(value), value.context.function)
    )


@cache
def component_words(name: str) -> frozenset[str]:
    """The words that say which component a name means: "gate", of `use_gate_layer`."""
    return frozenset(
        word
        for word in set(tokens_of(name[:200])) - GENERIC - SWITCHES_ON - SWITCHES_OFF
        if not word.isdigit()
    )


def term_name(value: Value) -> str:
    """Its name or its function's, if it is a term of an objective such as `entropy_loss`, and no weight."""
    names = () if value.kind in (Kind.LITERAL, Kind.OPTION) else (name_of(value), value.returned_by)
    return next(
        (name for name in names if words_in(name) & TERMS and component_words(name) and not is_setting(name)),
        "",
    )


def could_be_drawn(name: str) -> bool:
    """Whether an honest simulation might draw something of this name."""
    return not is_quality(name) or (
        bool(words_in(name) & QUALITIES) and words_in(name) & QUALITIES <= ALSO_PARAMETERS
    )
