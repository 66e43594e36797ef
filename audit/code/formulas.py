"""Values that nothing measured goes into, and values that steer a computation."""

import ast

from holdsup.audit.code.flow import (
    HOLDERS,
    SELECTIONS,
    Walk,
    comparisons_in,
    conditions,
    held_in,
    is_draw,
    is_shape,
)
from holdsup.audit.code.reading import Code
from holdsup.audit.code.values import Kind, Value, only
from holdsup.audit.code.vocabulary import (
    BOUNDS,
    CONVERSIONS,
    DRAWS,
    FORMULAS,
    PLOTS,
    PRINTS,
    REPORTING,
    SAVES,
    SHAPES,
    SUMMARIES,
)

ARITHMETIC = ("Add", "Sub", "Mult", "Div", "Pow", "USub")
LONGEST_FORMULA = 300
_PASSIVE_CALLS = REPORTING | SAVES | PRINTS | CONVERSIONS | SUMMARIES | BOUNDS | SHAPES | DRAWS | PLOTS.keys()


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


def formula_step(value: Value) -> list[Value]:
    if is_shape(value) or value.name in ("range", "arange", "ones"):
        return []
    if is_draw(value):
        return [*value.inputs[:2], *filter(None, [value.option("loc")])]
    if value.kind in (Kind.OPERATION, Kind.CALL):
        return [*value.operands, *value.stored]
    return value.inputs if value.kind is Kind.OPTION else held_in(value)


def is_formula_part(value: Value) -> bool:
    if value.kind is Kind.OPERATION:
        return value.name in ARITHMETIC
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


def picks_by_name(test: Value) -> bool:
    return any(
        part.name in ("Eq", "NotEq", "In") and any(only(side).text for side in part.inputs)
        for part in comparisons_in(test)
    )


def find_steering(code: Code) -> frozenset[Value]:
    """What is handed to a computation, and so is a setting or a simulation's input rather than a result."""
    calls = code.calls(
        name
        for name in code.library_calls
        if name not in _PASSIVE_CALLS and not name.startswith(("set_", "save_", "write_", "dump_"))
    )
    built = [each for each in code.instances if "__init__" in (each.inputs[0].slots or ())]
    given = [value for user in (*calls, *built) for value in (*user.inputs, *(user.keywords or {}).values())]
    given += [item.inputs[0] for item in code.subscripts]
    given += [
        side
        for each in code.operations
        if each.name in ("Slice", "Mod", "LShift", "FloorDiv")
        for side in each.inputs
    ]

    def step(value: Value) -> list[Value]:
        return [] if value.kind in (Kind.MAPPING, Kind.SEQUENCE) else held_in(value)

    return frozenset(Walk(given, step, limit=len(given) * 10 + 100))
