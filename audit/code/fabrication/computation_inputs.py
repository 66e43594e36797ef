"""Values that go into a computation, and so are its settings or its data rather than its results."""

from holdsup.audit.code.questions.data_flow import ORDERINGS, Walk, held_in, is_draw
from holdsup.audit.code.questions.formulas import ARITHMETIC
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import (
    BOUNDS,
    CONVERSIONS,
    CORRELATIONS,
    DRAWS,
    METRIC_CALLS,
    PLOTS,
    PRINTS,
    REPORTING,
    SAMPLE_TESTS,
    SAVES,
    SHAPES,
    SMOOTHINGS,
    SUMMARIES,
)

_SCORING = METRIC_CALLS | CORRELATIONS | SAMPLE_TESTS
_RESHAPING = CONVERSIONS | SUMMARIES | SMOOTHINGS | BOUNDS
_PASSIVE = REPORTING | SAVES | PRINTS | SHAPES | DRAWS | _RESHAPING | _SCORING | PLOTS.keys()


def find_direct_inputs(code: Code) -> frozenset[Value]:
    """What is handed to a computation as it stands."""

    def step(value: Value) -> list[Value]:
        return [] if value.kind in (Kind.MAPPING, Kind.SEQUENCE) else held_in(value)

    given = code.derived(_handed_over)
    return frozenset(Walk(given, step, limit=len(given) * 10 + 100))


def find_ingredients(code: Code) -> frozenset[Value]:
    """What goes into a computation, a score or a comparison in any form: in a list, a record or a sum."""

    def step(value: Value) -> list[Value]:
        return value.operands if value.name in ARITHMETIC or value.name in _RESHAPING else held_in(value)

    given = [
        *code.derived(_handed_over),
        *(value for call in code.calls(_SCORING) for value in call.inputs),
        *(side for each in code.operations if each.name in (*ORDERINGS, "MatMult") for side in each.inputs),
    ]
    return frozenset(Walk(given, step, limit=len(given) * 10 + 100))


def _is_a_record(owner: Value) -> bool:
    """A class that only holds what it is given."""
    members = owner.slots or {}
    methods = (name for name, member in members.items() if member.kind is Kind.FUNCTION)
    return "__init__" not in members or (
        not owner.inputs and all(m.startswith(("__", "to_")) for m in methods)
    )


def _handed_over(code: Code) -> list[Value]:
    calls = code.calls(
        name
        for name in code.library_calls
        if name not in _PASSIVE and not name.startswith(("set_", "save_", "write_", "dump_"))
    )
    # A model's `update` learns from its arguments. A dictionary's takes only one.
    calls += [call for call in code.calls(["update"]) if len(call.inputs) > 1]
    built = [each for each in code.instances if not _is_a_record(each.inputs[0])]
    given = [value for user in (*calls, *built) for value in (*user.inputs, *(user.keywords or {}).values())]
    given += [item.inputs[0] for item in code.subscripts]
    # The chance of a coin.
    given += [
        chance
        for each in code.operations
        if each.name in ORDERINGS and len(each.inputs) == 2
        for draw, chance in (each.inputs, each.inputs[::-1])
        if is_draw(only(draw))
    ]
    given += [
        side
        for each in code.operations
        if each.name in ("Slice", "Mod", "LShift", "FloorDiv")
        for side in each.inputs
    ]
    return given
