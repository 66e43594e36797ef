"""Results that come out of a random generator."""

from holdsup.audit.code.questions.data_flow import is_draw
from holdsup.audit.code.questions.formulas import formula_terms, has_draw, is_scatter
from holdsup.audit.code.questions.names import is_quality, is_setting, words_in
from holdsup.audit.code.questions.outputs import Output
from holdsup.audit.code.tracing.values import Value, only
from holdsup.audit.code.vocabulary import PREDICTED


def is_drawn_result(output: Output, terms: list[Value]) -> bool:
    """As opposed to drawing data, and measuring the distance between two things made from it."""
    value = output.value
    is_level_and_noise = value.name in ("Add", "Sub") and sum(map(has_draw, value.inputs)) == 1
    if any(_is_a_distance(term, is_level_and_noise) for term in terms):
        return False
    if value.name in ("Sub", "Div") and all(map(has_draw, value.inputs)):
        return False
    if not any(map(is_scatter, terms)):
        return is_quality(output.nearest_name) and value.name in ("randint", "integers")
    if output.measure:
        return True
    if not any(map(is_draw, terms)):
        return False
    if output.is_plotted:
        # Points are jittered along one axis, so that they do not hide each other.
        axes = output.sink.inputs[:2] if output.sink.name == "scatter" else ()
        is_named = has_a_named_axis(output) or bool(words_in(output.nearest_name) & PREDICTED)
        return is_named and all(formula_terms(axis) for axis in axes)
    # Under a name that is no known measure, only a chosen level plus noise is telling, or a file of results.
    is_filed = output.is_filed_as_result and is_one_number(terms)
    return bool(output.nearest_name) and (is_filed or (is_level_and_noise and value.name == "Add"))


def _is_a_distance(term: Value, is_added_to_a_level: bool) -> bool:
    if term.name not in ("abs", "Pow") or not has_draw(term):
        return False
    return not (is_added_to_a_level and term.name == "abs" and is_draw(only(term.operands[0])))


def has_a_named_axis(output: Output) -> bool:
    """An "x" or a "y" is the axis of a sketch or of the data."""
    return any(len(word) > 2 for word in words_in(output.axis)) and not is_setting(output.axis)


def is_one_number(terms: list[Value]) -> bool:
    return not any(is_draw(term) and is_an_array(term) for term in terms)


def is_an_array(draw: Value) -> bool:
    if draw.name in ("choice", "choices"):  # These pick from real data as often as not.
        return False
    sized = len(draw.inputs) > 2 or draw.option("size") is not None or draw.name.endswith("_like")
    return sized or (draw.name in ("rand", "randn", "random", "standard_normal") and bool(draw.inputs))
