"""Real results that are changed after they were measured."""

from holdsup.audit.code.flow import ORDERINGS, comparisons_in, conditions, is_noise, unconverted
from holdsup.audit.code.formulas import depends_on_data, formula_terms, picks_by_name
from holdsup.audit.code.metrics import is_quality, name_of, words_in
from holdsup.audit.code.outputs import Output
from holdsup.audit.code.values import Value, alternatives
from holdsup.audit.code.ways import PLACEHOLDERS, Way


def way_of_adjustment(output: Output) -> Way | None:
    operands = output.value.operands
    for result, change in (operands, operands[::-1]) if len(operands) == 2 else ():
        if (terms := formula_terms(change)) is None:
            continue
        way = _jitter(output, result, terms) if any(map(is_noise, terms)) else _shift(output, result, change)
        if way:
            return way
    return None


def misses_target(output: Output) -> bool:
    """Whether it is made in a branch that tests the very result that it then stands for."""
    names = {name_of(step) for step in output.path[:3]}
    tests = (part for test in conditions(output.value.context) for part in comparisons_in(test))
    sides = (side for test in tests if test.name in ORDERINGS for side in test.inputs)
    return is_quality(output.measure) and any(_is_result(side) and name_of(side) in names for side in sides)


def _jitter(output: Output, result: Value, noise: list[Value]) -> Way | None:
    is_private_release = any(term.name == "laplace" for term in noise)
    if output.value.name not in ("Add", "Sub", "Mult") or is_private_release:
        return None
    if _is_result(result) and is_quality(output.measure):
        return Way.OVERWRITTEN if misses_target(output) else Way.JITTERED
    # Many noisy times, averaged, are a simulation. One noisy accuracy or time is not.
    is_single = is_quality(output.measure) or not output.is_summarised
    return Way.JITTERED if is_single and output.is_direct and output.nearest_name == output.measure else None


def _shift(output: Output, result: Value, change: Value) -> Way | None:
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
        return Way.BONUS if is_scaled and is_for_one_method else None
    if value.name in ("max", "maximum"):
        return Way.OVERWRITTEN if 0.5 < amount < 100 else None
    # A label is drawn a little above its bar; a bonus is stored.
    is_kept = not output.is_plotted or bool(value.label) or is_for_one_method
    is_gap = words_in(output.nearest_name) & {"gap", "difference", "above", "over", "excess"}
    is_shifted = value.name == "Add" or (value.name == "Sub" and result is value.inputs[0] and not is_gap)
    return Way.BONUS if is_kept and (is_scaled or is_shifted) else None


def _is_result(value: Value) -> bool:
    return is_quality(name_of(value)) or is_quality(name_of(unconverted(value)))
