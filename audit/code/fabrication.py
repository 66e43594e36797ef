"""Find the reported numbers that were made up."""

import ast

from holdsup.audit.code.adjustments import misses_target, way_of_adjustment
from holdsup.audit.code.coins import imitates, is_set_by_coin
from holdsup.audit.code.flow import (
    HOLDERS,
    ORDERINGS,
    comparisons_in,
    conditions,
    is_draw,
    is_noise,
    is_shape,
)
from holdsup.audit.code.formulas import ARITHMETIC, depends_on_data, find_steering, formula_terms, has_draw
from holdsup.audit.code.metrics import could_be_drawn, is_control, is_counter, is_quality, is_setting, name_of
from holdsup.audit.code.outputs import Output, find_outputs
from holdsup.audit.code.reading import Code
from holdsup.audit.code.values import Kind, Value
from holdsup.audit.code.vocabulary import BOUNDS, CONVERSIONS, METRIC_CALLS, RANKING_METRICS
from holdsup.audit.code.ways import PLACEHOLDERS, Fabrication, Way


def find_fabrications(code: Code) -> list[Fabrication]:
    found: dict[ast.AST, Fabrication] = {}
    for output in code.derived(find_outputs):
        if (way := _way(output)) and not _is_excused(code, output, way):
            way = Way.FALLBACK if output.value.context.handles_failure else way
            found.setdefault(output.value.node, Fabrication(way, output))
    return list(found.values())


def _is_excused(code: Code, output: Output, way: Way) -> bool:
    is_graded = not could_be_drawn(output.measure) if way is Way.DRAWN else is_quality(output.measure)
    if output.is_printed and not (is_graded and way in (Way.DRAWN, Way.COIN)):
        return True
    if (way is Way.TYPED or not is_graded) and output.value in code.derived(find_steering):
        return True
    # A time or a score that is only written out row by row may be a simulation's input data.
    is_data = not is_graded and way is not Way.TYPED and not output.is_filed_as_result
    return is_data or is_control(output.path)


def _way(output: Output) -> Way | None:
    value, is_graded = output.value, is_quality(output.measure)
    if is_graded and is_set_by_coin(output):
        return Way.COIN
    if output.measure and value.name in METRIC_CALLS and len(value.inputs) > 1:
        return _way_of_scoring(value)
    if is_setting(value.label) or not (output.is_direct or is_quality(value.label)):
        return None
    if value.number is not None:
        return _way_of_constant(output)
    if value.kind not in (Kind.OPERATION, Kind.CALL) or value.name in CONVERSIONS:
        return None
    if (terms := formula_terms(value)) is None:
        return way_of_adjustment(output) if output.measure else None
    if any(map(is_draw, terms)):
        return (
            Way.DRAWN if _draws_the_result(value, terms) and (output.measure or _is_a_level(output)) else None
        )
    is_arithmetic = value.name in ARITHMETIC or value.name in BOUNDS
    return Way.FORMULA if is_arithmetic and is_graded and _has_chosen_numbers(terms) else None


def _way_of_scoring(metric: Value) -> Way | None:
    if imitates(*metric.inputs[:2]):
        return Way.IMITATED
    terms = formula_terms(metric.inputs[1]) if metric.name in RANKING_METRICS else None
    return Way.STAGED if sum(map(is_noise, terms or ())) > 1 else None


def _way_of_constant(output: Output) -> Way | None:
    value = output.value
    if value.number in PLACEHOLDERS or not 1e-3 < abs(value.number or 0) < 1e5:
        return None
    if any(part.name in ORDERINGS for test in conditions(value.context) for part in comparisons_in(test)):
        # Otherwise it is one step of a scoring scale, and the data picks the step.
        return Way.OVERWRITTEN if misses_target(output) else None
    holders = [step for step in output.path[:4] if step.kind in HOLDERS or step is value]
    if not output.is_direct or any(is_setting(name_of(step)) or is_counter(step.label) for step in holders):
        return None
    if not output.measure and value.context.handles_failure:
        return None
    return Way.TYPED if isinstance(value.literal, float) or _is_whole_percentage(output) else None


def _is_whole_percentage(output: Output) -> bool:
    """A whole number is mostly a count or a size, unless it is filed directly under a measure of quality."""
    return is_quality(output.nearest_name) and 10 < (output.value.number or 0) < 100


def _has_chosen_numbers(terms: list[Value]) -> bool:
    """Counting and dividing by a length is measuring. A formula has decimals of its own."""
    if any(is_shape(term) or depends_on_data(term) for term in terms):
        return False
    return sum(isinstance(term.literal, float) and term.number not in PLACEHOLDERS for term in terms) >= 2


def _draws_the_result(value: Value, terms: list[Value]) -> bool:
    """As opposed to drawing data, and measuring the distance between two things made from it."""
    if any(term.name in ("abs", "Pow") and has_draw(term) for term in terms):
        return False
    if value.name in ("Sub", "Div") and all(map(has_draw, value.inputs)):
        return False
    return any(map(is_noise, terms))


def _is_a_level(output: Output) -> bool:
    """Under a name that is no known measure, only a chosen level plus noise is telling."""
    value = output.value
    is_noisy_level = value.name == "Add" and sum(map(has_draw, value.inputs)) == 1
    return is_noisy_level and not output.is_plotted and bool(output.nearest_name)
