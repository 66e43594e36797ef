"""Values that nothing measured goes into."""

import ast

from holdsup.audit.code.questions.data_flow import (
    HOLDERS,
    ORDERINGS,
    SELECTIONS,
    Walk,
    comparisons_in,
    conditions,
    held_in,
    is_draw,
    is_noise,
    is_shape,
)
from holdsup.audit.code.questions.names import words_in
from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import (
    BOUNDS,
    CONVERSIONS,
    FORMULAS,
)

ARITHMETIC = ("Add", "Sub", "Mult", "Div", "Pow", "USub")
LONGEST_FORMULA = 300


def formula_terms(value: Value) -> list[Value] | None:
    """Its terms, if nothing goes into the value but constants, settings, sizes and random draws."""
    terms, seen = [value], {value}
    for term in terms:
        if not is_formula_part(term) or len(terms) > LONGEST_FORMULA:
            return None
        sources = [source for source in formula_step(term) if source not in seen]
        seen.update(sources)
        terms += sources
    return terms


def has_draw(value: Value) -> bool:
    return any(map(is_draw, Walk([value], formula_step, limit=100)))


def is_scatter(value: Value) -> bool:
    """Noise, or what passes for it: `seed % 7`, `hash(name) % 100`, `randint(-5, 5)`."""
    if value.name in ("randint", "integers") and value.inputs:
        return is_draw(value) and (value.inputs[0].number or 0) < 0
    if value.kind is Kind.OPERATION and value.name == "Mod":
        return only(value.inputs[0]).name == "hash" or "seed" in words_in(value.inputs[0].label)
    return is_noise(value)


def formula_step(value: Value) -> list[Value]:
    if is_shape(value) or value.name in ("range", "arange", "ones", "Mod"):
        return []
    if is_draw(value):
        return [*value.inputs[:2], *filter(None, [value.option("loc")])]
    if value.kind in (Kind.OPERATION, Kind.CALL):
        return [*value.operands, *value.stored]
    return value.inputs if value.kind is Kind.OPTION else held_in(value)


def is_formula_part(value: Value) -> bool:
    if value.kind is Kind.OPERATION:
        return value.name in ARITHMETIC or is_scatter(value)
    if value.kind in (Kind.CALL, Kind.ATTRIBUTE):
        name = value.name
        return name in FORMULAS or name in BOUNDS or name in CONVERSIONS or is_draw(value) or is_shape(value)
    if value.kind in HOLDERS:
        return bool(value.inputs or value.slots)
    return value.kind in (Kind.LITERAL, Kind.OPTION) or value.kind in SELECTIONS


def depends_on_data(term: Value) -> bool:
    """Whether it is a count, or a step that a test of something other than a name decides on."""
    if term.kind is not Kind.OPERATION or not isinstance(term.node, ast.AugAssign):
        return False
    return term.inputs[1].number == 1 or not all(map(picks_by_name, conditions(term.context)))


def is_picked_by_data(constant: Value) -> bool:
    """Whether it is one step of a scale, as in `0.75 if gap < 2 else 0.25`."""
    tests = conditions(constant.context)
    return any(part.name in ORDERINGS for test in tests for part in comparisons_in(test))


def picks_by_name(test: Value) -> bool:
    return any(
        part.name in ("Eq", "NotEq", "In") and any(only(side).text for side in part.inputs)
        for part in comparisons_in(test)
    )
