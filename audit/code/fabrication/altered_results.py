"""Real results that are changed after they were measured."""

import ast
from collections.abc import Sequence

from holdsup.audit.code.fabrication.origins import PLACEHOLDERS, Origin
from holdsup.audit.code.fabrication.random_results import is_one_number
from holdsup.audit.code.questions.data_flow import (
    ORDERINGS,
    Walk,
    comparisons_in,
    conditions,
    held_in,
    is_noise,
    unconverted,
)
from holdsup.audit.code.questions.formulas import depends_on_data, formula_terms, picks_by_name
from holdsup.audit.code.questions.name_uses import spelt_name
from holdsup.audit.code.questions.names import is_measure, is_quality, name_of, words_in
from holdsup.audit.code.questions.outputs import Output
from holdsup.audit.code.tracing.values import Kind, Value, alternatives, only
from holdsup.audit.code.vocabulary import BASELINE_WORDS, BOUNDS, GAPS, QUANTITIES

_SHIFTS = ("Add", "Sub", "Mult")
#: Smaller amounts break ties, or keep a division safe.
LEAST_CHANGE = 1e-4


def origin_of_adjustment(output: Output) -> Origin | None:
    operands = output.value.operands
    if _is_a_step_of_a_process(output.value):
        return None
    for result, change in (operands, operands[::-1]) if len(operands) == 2 else ():
        if (terms := formula_terms(change)) is None:
            continue
        if _is_a_curve_to(output, result, terms):
            return Origin.SHAPED
        origin = (
            _jitter(output, result, terms) if any(map(is_noise, terms)) else _shift(output, result, change)
        )
        if origin:
            return origin
    return Origin.JITTERED if _has_noise_worked_in(output) else None


def _is_a_step_of_a_process(value: Value) -> bool:
    """`x[t] = 0.8 * x[t - 1] + noise` makes data, unless `x` is itself a measure."""
    return isinstance(value.node, ast.BinOp) and any(
        isinstance(part, ast.Subscript)
        and isinstance(part.slice, ast.BinOp)
        and isinstance(part.slice.op, ast.Sub)
        and not is_measure(ast.unparse(part.value))
        for part in ast.walk(value.node)
    )


def adjusted_measure(output: Output) -> str:
    """For `{"no_gate": full["f1"] * 0.9}`, where only the value that is adjusted names the measure."""
    value = output.value
    if value.name not in _SHIFTS or not output.is_direct or output.is_plotted or not output.nearest_name:
        return ""
    return next(filter(is_quality, map(name_of, value.inputs)), "")


def misses_target(output: Output) -> bool:
    """Whether it is made in a branch that tests the very result that it then stands for."""
    names = {name_of(step) for step in output.path[:3]}
    tests = (part for test in conditions(output.value.context) for part in comparisons_in(test))
    for test in (test for test in tests if test.name in ORDERINGS and len(test.inputs) == 2):
        for result, bar in (test.inputs, test.inputs[::-1]):
            if is_measure(name_of(result)) and name_of(result) in names and not _is_a_cap(output, bar):
                return is_measure(output.measure)
    return False


def _is_a_cap(output: Output, bar: Value) -> bool:
    """A time-out, or a ceiling on a value that has run away."""
    number = output.value.number
    if number is None:
        return False
    return number > 100 or (number == only(bar).number and not is_quality(output.measure))


def _jitter(output: Output, result: Value, noise: list[Value]) -> Origin | None:
    is_private_release = any(term.name == "laplace" for term in noise)
    is_slight = any(0 < abs(term.number or 0) < LEAST_CHANGE for term in noise)
    if output.value.name not in _SHIFTS or is_private_release or is_slight:
        return None
    if _is_result(result) and is_quality(output.measure):
        return Origin.OVERWRITTEN if misses_target(output) else Origin.JITTERED
    if not output.measure:
        return Origin.JITTERED if is_one_number(noise) and _is_read_back(result) else None
    # Many noisy times, averaged, are a simulation. One noisy accuracy or time is not.
    is_single = output.nearest_name == output.measure and not output.is_summarised
    return Origin.JITTERED if output.is_direct and (is_single or is_quality(output.measure)) else None


def _is_a_curve_to(output: Output, result: Value, terms: list[Value]) -> bool:
    """`final_accuracy * (1 - np.exp(-epochs / 8))`."""
    names = {term.name for term in terms}
    is_curve = "exp" in names and bool(names & {"arange", "linspace", "range"})
    return is_curve and output.is_plotted and is_quality(output.measure) and _is_result(result)


def _has_noise_worked_in(output: Output) -> bool:
    """`0.8 + task.level * noise`: a draw of one number that only sums and products take to the result."""

    def step(value: Value) -> list[Value]:
        if value.kind in (Kind.CHOICE, Kind.SLOT):
            return value.inputs
        return value.operands if value.name in ("Add", "Mult") or value.name in BOUNDS else []

    if not is_quality(output.measure) or not output.is_direct or "loss" in words_in(output.measure):
        return False
    if is_noise(output.value):  # A posterior or a bootstrap has other distributions than these.
        return output.value.name in ("normal", "gauss", "uniform")
    terms = list(Walk([output.value], step, limit=40))
    noise = [term for term in terms if is_noise(term) and term.name != "laplace"]
    is_slight = any(0 < abs(term.number or 0) < LEAST_CHANGE for term in terms)
    return output.value.name in _SHIFTS and bool(noise) and is_one_number(noise) and not is_slight


def _shift(output: Output, result: Value, change: Value) -> Origin | None:
    value = output.value
    amounts = [option.number for option in alternatives(change)]
    amount = next((n for n in amounts if n is not None and n not in PLACEHOLDERS and abs(n) > 1e-3), None)
    if amount is None or None in amounts or not output.is_direct or depends_on_data(value):
        return None
    if "loss" in words_in(f"{output.measure} {name_of(result)}"):  # Losses are weighted and summed.
        return None
    is_scaled = value.name == "Mult" and 0.7 <= amount < 1.5
    is_for_one_method = any(map(picks_by_name, conditions(value.context)))
    if not (_is_result(result) and is_quality(output.measure)):
        if value.name == "Mult" and _stands_for_another_run(output, result, amounts):
            return Origin.BONUS
        is_favoured = is_scaled or (value.name == "Add" and is_quality(output.measure))
        return Origin.BONUS if output.measure and is_favoured and is_for_one_method else None
    if value.name in ("max", "maximum"):
        return Origin.OVERWRITTEN if 0.5 < amount < 100 else None
    # A label is drawn a little above its bar; a bonus is stored.
    is_listed = output.path[1].kind is Kind.SEQUENCE and (is_scaled or is_quality(output.path[1].label))
    is_kept = not output.is_plotted or bool(value.label) or is_for_one_method or is_listed
    name = words_in(output.nearest_name)
    is_shifted = value.name == "Add" or (
        value.name == "Sub" and result is value.inputs[0] and not name & GAPS
    )
    is_spread = value.name == "Mult" and "std" in name - words_in(name_of(result))
    return Origin.BONUS if is_kept and (is_scaled or is_shifted or is_spread) else None


def _stands_for_another_run(output: Output, result: Value, factors: Sequence[float | None]) -> bool:
    """`{"cycles": saved["cycles"] * 1.1}`, a table of such factors, or `baseline_time = our_time * 3.5`."""
    name, other = words_in(output.nearest_name), words_in(name_of(result))
    # A sweep takes round steps.
    is_table = len(set(factors)) > 2 and any(round((factor or 0) * 100) % 5 for factor in factors)
    is_copy = bool(name) and name == other and _is_read_back(result)
    if (is_table or is_copy) and not output.is_plotted:
        return all(0.7 <= (factor or 0) < 1.5 for factor in factors)
    return (
        bool((name ^ other) & (BASELINE_WORDS - {"base"} | {"our"}) and name & other & QUANTITIES)
        and (factors[0] or 0) < 20
    )


def _is_result(value: Value) -> bool:
    names = (name_of(value), name_of(unconverted(value)), spelt_name(value.node))
    return any(map(is_quality, names))


def _is_read_back(value: Value) -> bool:
    """Whether it is an entry of a JSON file."""

    def step(each: Value) -> list[Value]:
        return each.operands[:1] if each.name in ("items", "get") else held_in(each)

    return any(each.name in ("load", "loads") and each.library == "json" for each in Walk([value], step, 30))
