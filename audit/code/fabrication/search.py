"""Find the reported numbers that were made up."""

from dataclasses import replace

from holdsup.audit.code.fabrication.altered_results import adjusted_measure, origin_of_adjustment
from holdsup.audit.code.fabrication.computation_inputs import find_direct_inputs, find_ingredients
from holdsup.audit.code.fabrication.origins import PLACEHOLDERS, Fabrication, Origin
from holdsup.audit.code.fabrication.random_outcomes import imitates, is_random_outcome
from holdsup.audit.code.fabrication.random_results import is_drawn_result
from holdsup.audit.code.fabrication.typed_results import origin_of_constant, with_name_of_table
from holdsup.audit.code.questions.data_flow import is_draw, is_noise, is_shape
from holdsup.audit.code.questions.formulas import (
    ARITHMETIC,
    depends_on_data,
    formula_terms,
    is_picked_by_data,
    is_scatter,
)
from holdsup.audit.code.questions.names import could_be_drawn, is_control, is_quality, is_setting
from holdsup.audit.code.questions.outputs import Output, find_outputs
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value
from holdsup.audit.code.vocabulary import BOUNDS, CONVERSIONS, CORRELATIONS, METRIC_CALLS, RANKING_METRICS


def find_fabrications(code: Code) -> list[Fabrication]:
    found: dict[object, Fabrication] = {}
    for output in code.derived(find_outputs):
        output = with_name_of_table(code, output)
        if not output.measure and (measure := adjusted_measure(output)):
            output = replace(output, measure=measure)
        if (origin := _origin(output)) and not _is_excused(code, output, origin):
            origin = Origin.FALLBACK if output.value.context.handles_failure else origin
            found.setdefault((output.value.node, output.value.number), Fabrication(origin, output))
    return list(found.values())


def _is_excused(code: Code, output: Output, origin: Origin) -> bool:
    is_graded = not could_be_drawn(output.measure) if origin is Origin.DRAWN else is_quality(output.measure)
    if (output.is_printed or output.is_under_setting) and not (
        is_graded and origin in (Origin.DRAWN, Origin.RANDOM_OUTCOME)
    ):
        return True
    # A time or a score that is only written out row by row may be a simulation's input data.
    is_data = (
        not is_graded and origin is not Origin.TYPED and not (output.is_filed_as_result or output.is_plotted)
    )
    return is_data or is_control(output.path) or _is_an_input(code, output, origin, is_graded)


def _is_an_input(code: Code, output: Output, origin: Origin, is_graded: bool) -> bool:
    """The less its name says that it is a result, the less use of it shows that it is none."""
    value = output.value.inputs[1] if origin is Origin.IMITATED else output.value
    if not output.measure and origin is not Origin.TYPED:
        return value in code.derived(find_ingredients)
    is_doubtful = not is_graded or origin in (Origin.TYPED, Origin.RANDOM_OUTCOME, Origin.IMITATED)
    return is_doubtful and value in code.derived(find_direct_inputs)


def _origin(output: Output) -> Origin | None:
    value, is_graded = output.value, is_quality(output.measure)
    if is_random_outcome(output):
        return Origin.RANDOM_OUTCOME
    if (
        output.measure
        and (value.name in METRIC_CALLS or value.name in CORRELATIONS)
        and len(value.inputs) > 1
    ):
        return _origin_of_scoring(value)
    if is_setting(value.label) or not (output.is_direct or is_quality(value.label)):
        return None
    if value.number is not None:
        return origin_of_constant(output)
    if value.kind not in (Kind.OPERATION, Kind.CALL) or value.name in CONVERSIONS:
        return None
    if (terms := formula_terms(value)) is None:
        return origin_of_adjustment(output)
    if any(is_draw(term) or is_scatter(term) for term in terms):
        return Origin.DRAWN if is_drawn_result(output, terms) else None
    is_arithmetic = value.name in ARITHMETIC or value.name in BOUNDS
    return Origin.FORMULA if is_arithmetic and is_graded and _has_chosen_numbers(terms) else None


def _origin_of_scoring(metric: Value) -> Origin | None:
    if imitates(*metric.inputs[:2]):
        is_about_data = metric.name in CORRELATIONS and formula_terms(metric.inputs[0]) is not None
        return None if is_about_data else Origin.IMITATED
    terms = formula_terms(metric.inputs[1]) if metric.name in RANKING_METRICS else None
    return Origin.STAGED if sum(map(is_noise, terms or ())) > 1 else None


def _has_chosen_numbers(terms: list[Value]) -> bool:
    """Counting and dividing by a length is measuring. A formula has decimals of its own."""
    if any(is_shape(term) or depends_on_data(term) for term in terms):
        return False
    chosen = [term for term in terms if term.number is not None and term.number not in PLACEHOLDERS]
    if any(map(is_picked_by_data, chosen)):
        return False
    is_curve = any(term.name == "exp" for term in terms)
    return sum(is_curve or isinstance(term.literal, float) for term in chosen) >= 2
