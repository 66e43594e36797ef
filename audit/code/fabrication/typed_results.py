"""Numbers that are typed into the code, and reported as they stand."""

from dataclasses import replace

from holdsup.audit.code.fabrication.altered_results import misses_target
from holdsup.audit.code.fabrication.origins import PLACEHOLDERS, Origin
from holdsup.audit.code.questions.data_flow import HOLDERS, Walk, held_in, unconverted
from holdsup.audit.code.questions.formulas import is_picked_by_data
from holdsup.audit.code.questions.names import is_counter, is_measure, is_quality, is_setting, name_of
from holdsup.audit.code.questions.outputs import Output
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value

LARGEST_TABLE = 400


def origin_of_constant(output: Output) -> Origin | None:
    value = output.value
    if value.number in PLACEHOLDERS or not 1e-3 < abs(value.number or 0) < 1e5:
        return None
    if is_picked_by_data(value):
        return Origin.OVERWRITTEN if misses_target(output) else None
    holders = [step for step in output.path[:4] if step.kind in HOLDERS or step is value]
    if not output.is_direct or any(map(_holds_a_setting, holders)):
        return None
    # The middle or the end of a rating scale marks a failure, as 0.5 does for a share.
    if value.context.handles_failure and (not output.measure or value.number in range(-10, 11)):
        return None
    return Origin.TYPED if isinstance(value.literal, float) or _is_whole_percentage(output) else None


def with_name_of_table(code: Code, output: Output) -> Output:
    """A loop over `accuracies = {"a": [61.2]}` takes its numbers out from under their name."""
    if output.measure or output.value.number is None:
        return output
    return replace(output, measure=code.derived(_names_of_tables).get(output.value, ""))


def _names_of_tables(code: Code) -> dict[Value, str]:
    names: dict[Value, str] = {}
    for each in code.assignments:
        table = each.value
        if is_measure(each.name) and unconverted(table).kind in (Kind.MAPPING, Kind.SEQUENCE):
            inner = Walk([table], lambda v: () if _holds_a_setting(v) else held_in(v), LARGEST_TABLE)
            first, last = each.node.lineno, each.node.end_lineno or 0
            names |= {value: each.name for value in inner if first <= value.node.lineno <= last}
    return names


def _holds_a_setting(value: Value) -> bool:
    return is_setting(name_of(value)) or is_counter(value.label)


def _is_whole_percentage(output: Output) -> bool:
    """A whole number is mostly a count or a size, unless it is filed or plotted as a measure of quality."""
    name = output.nearest_name or output.axis
    return is_quality(name) and 10 < (output.value.number or 0) < 100
