"""The ways in which a reported number can be made up rather than measured."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from holdsup.audit.code.flow import (
    HOLDERS,
    ORDERINGS,
    comparisons_in,
    conditions,
    is_draw,
    is_shape,
    unconverted,
)
from holdsup.audit.code.formulas import (
    ARITHMETIC,
    depends_on_data,
    find_steering,
    formula_terms,
    has_draw,
    imitates,
    picks_by_name,
)
from holdsup.audit.code.metrics import is_control, is_counter, is_quality, is_setting, name_of, words_in
from holdsup.audit.code.outputs import Output, files_written, find_outputs
from holdsup.audit.code.reading import Code
from holdsup.audit.code.values import Kind, Value, alternatives, only
from holdsup.audit.code.vocabulary import (
    BOUNDS,
    CONVERSIONS,
    METRIC_CALLS,
    NOISE,
    OUTCOMES,
    RESULT_FILES,
)

#: Values that stand for "nothing", "everything", failure or chance, or that convert a unit.
_PLACEHOLDERS = (0, 0.5, 1, -1, 50, 100, 999, 1000, 9999)


class Way(Enum):
    """Each reads on from the name of the measure. The gravest comes first."""

    DRAWN = "is made from constants and a random draw"
    COIN = "counts outcomes that a random draw decides"
    IMITATED = "scores predictions that are the labels themselves, with random errors added"
    JITTERED = "is another result plus random noise"
    OVERWRITTEN = "is replaced when the measured value misses a target"
    BONUS = "is another result shifted by a constant"
    FORMULA = "is computed from constants alone"
    TYPED = "is typed in"
    FALLBACK = "is filled in with a made-up value when the real computation fails"


@dataclass(frozen=True, slots=True, eq=False)
class Fabrication:
    way: Way
    output: Output

    @property
    def value(self) -> Value:
        return self.output.value


def find_fabrications(code: Code) -> list[Fabrication]:
    found: dict[ast.AST, Fabrication] = {}
    for each in _candidates(code):
        output = each.output
        if not (output.is_printed and each.way not in (Way.DRAWN, Way.COIN)) and not is_control(output.path):
            is_fallback = each.value.context.handles_failure
            found.setdefault(each.value.node, Fabrication(Way.FALLBACK, output) if is_fallback else each)
    return list(found.values())


def _candidates(code: Code) -> Iterator[Fabrication]:
    for output in code.derived(find_outputs):
        if output.measure and (way := _way(output)):
            is_input = way is Way.TYPED or not is_quality(output.measure)
            if not (is_input and output.value in code.derived(find_steering)):
                yield Fabrication(way, output)


def _way(output: Output) -> Way | None:
    value, is_graded = output.value, is_quality(output.measure)
    if is_graded and _is_set_by_coin(output):
        return Way.COIN
    if value.name in METRIC_CALLS and len(value.inputs) > 1 and imitates(*value.inputs[:2]):
        return Way.IMITATED
    if is_setting(value.label) or not (output.is_direct or is_quality(value.label)):
        return None
    if value.number is not None:
        return _way_of_constant(output)
    if value.kind not in (Kind.OPERATION, Kind.CALL) or value.name in CONVERSIONS:
        return None
    if (terms := formula_terms(value)) is None:
        return _way_of_adjustment(output) if is_graded else None
    if any(map(is_draw, terms)):
        return (
            Way.DRAWN
            if _draws_the_result(value, terms) and (is_graded or _is_filed_as_result(output))
            else None
        )
    is_arithmetic = value.name in ARITHMETIC or value.name in BOUNDS
    return Way.FORMULA if is_arithmetic and is_graded and _has_chosen_numbers(terms) else None


def _is_filed_as_result(output: Output) -> bool:
    """A time or a score that is only written out row by row may be a simulation's input data."""
    names = " ".join([*files_written(output.sink), name_of(output.path[-2])])
    return output.is_summarised or bool(words_in(names) & RESULT_FILES)


def _way_of_constant(output: Output) -> Way | None:
    value = output.value
    if value.number in _PLACEHOLDERS or not 1e-3 < abs(value.number or 0) < 1e5:
        return None
    for test in conditions(value.context):
        for part in comparisons_in(test):
            if part.name in ORDERINGS:
                # Otherwise it is one step of a scoring scale, and the data picks the step.
                return Way.OVERWRITTEN if _misses_target(part, output) else None
    holders = [step for step in output.path[:4] if step.kind in HOLDERS or step is value]
    if not output.is_direct or any(is_setting(name_of(step)) or is_counter(step.label) for step in holders):
        return None
    return Way.TYPED if isinstance(value.literal, float) or _is_whole_percentage(output) else None


def _is_whole_percentage(output: Output) -> bool:
    """A whole number is mostly a count or a size, unless it is filed directly under a measure of quality."""
    name = next(filter(None, map(name_of, output.path)), "")
    return is_quality(name) and 10 < (output.value.number or 0) < 100


def _misses_target(test: Value, output: Output) -> bool:
    names = {name_of(step) for step in output.path[:3]}
    return is_quality(output.measure) and any(
        _is_result(side) and name_of(side) in names for side in test.inputs
    )


def _has_chosen_numbers(terms: list[Value]) -> bool:
    """Counting and dividing by a length is measuring. A formula has decimals of its own."""
    if any(is_shape(term) or depends_on_data(term) for term in terms):
        return False
    return sum(isinstance(term.literal, float) and term.number not in _PLACEHOLDERS for term in terms) >= 2


def _draws_the_result(value: Value, terms: list[Value]) -> bool:
    """As opposed to drawing data, and measuring the distance between two things made from it."""
    if any(term.name in ("abs", "Pow") and has_draw(term) for term in terms):
        return False
    if value.name in ("Sub", "Div") and all(map(has_draw, value.inputs)):
        return False
    return any(is_draw(term) and term.name in NOISE for term in terms)


def _way_of_adjustment(output: Output) -> Way | None:
    """A real result, changed after it was measured."""
    value = output.value
    if len(value.operands) != 2:
        return None
    for result, change in (value.operands, value.operands[::-1]):
        if not _is_result(result) or (terms := formula_terms(change)) is None:
            continue
        if value.name in ("Add", "Sub", "Mult") and any(is_draw(t) and t.name in NOISE for t in terms):
            is_corrected = any(
                _misses_target(p, output) for t in conditions(value.context) for p in comparisons_in(t)
            )
            return Way.OVERWRITTEN if is_corrected else Way.JITTERED
        if "loss" not in words_in(f"{output.measure} {name_of(result)}") and (
            way := _shift(output, result, change)
        ):
            return way
    return None


def _shift(output: Output, result: Value, change: Value) -> Way | None:
    value = output.value
    amounts = [option.number for option in alternatives(change)]
    chosen = [n for n in amounts if n is not None and n not in _PLACEHOLDERS and abs(n) > 1e-3]
    if not chosen or None in amounts:
        return None
    if value.name in ("max", "maximum"):
        return Way.OVERWRITTEN if 0.5 < chosen[0] < 100 and output.is_direct else None
    is_shift = value.name == "Add" or (value.name == "Sub" and result is value.inputs[0])
    is_moved = is_shift or (value.name == "Mult" and 0.7 <= chosen[0] < 1.5)
    # A label is set a little above its bar; a bonus is stored.
    is_kept = not output.is_plotted or bool(value.label) or any(map(picks_by_name, conditions(value.context)))
    return (
        Way.BONUS
        if is_moved and is_kept and _is_reported_whole(output) and not depends_on_data(value)
        else None
    )


def _is_reported_whole(output: Output) -> bool:
    steps = output.path[1:-1]
    return output.is_direct or all(
        step.kind is not Kind.OPERATION or step.name == "JoinedStr" for step in steps
    )


def _is_result(value: Value) -> bool:
    return is_quality(name_of(value)) or is_quality(name_of(unconverted(value)))


def _is_coin(test: Value) -> bool:
    if test.name in ORDERINGS and len(test.inputs) == 2:
        sides = [only(side) for side in test.inputs]
        return sum(is_draw(side) and side.name in ("random", "rand", "uniform") for side in sides) == 1
    return is_draw(test) and test.name in ("binomial", "bernoulli")


def _is_set_by_coin(output: Output) -> bool:
    value = output.value
    is_count = value.name == "Add" and isinstance(value.node, ast.AugAssign) and value.inputs[1].number == 1
    if is_count or (value.kind is Kind.LITERAL and value.literal == 1 and output.path[1].kind in HOLDERS):
        test = next(conditions(value.context), None)
        is_flipped = test is not None and any(map(_is_coin, comparisons_in(test)))
    else:
        is_flipped = _is_coin(value)
    return is_flipped and any(words_in(name_of(step)) & OUTCOMES for step in output.path)
