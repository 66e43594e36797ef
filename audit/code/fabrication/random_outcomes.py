"""Outcomes and predictions that a random draw decides."""

import ast

from holdsup.audit.code.questions.data_flow import (
    HOLDERS,
    ORDERINGS,
    Walk,
    comparisons_in,
    conditions,
    is_draw,
    unconverted,
)
from holdsup.audit.code.questions.formulas import LONGEST_FORMULA, formula_step, is_formula_part
from holdsup.audit.code.questions.name_uses import spelt_name
from holdsup.audit.code.questions.names import is_quality, name_of, words_in
from holdsup.audit.code.questions.outputs import Output
from holdsup.audit.code.tracing.values import Kind, Value, alternatives, only
from holdsup.audit.code.vocabulary import OUTCOMES, TIDYINGS


def is_random_outcome(output: Output) -> bool:
    value = output.value
    if not is_quality(output.measure) and not (
        output.towards and "correct" in words_in(name_of(output.towards.value))
    ):
        return False
    is_count = value.name == "Add" and isinstance(value.node, ast.AugAssign) and value.inputs[1].number == 1
    is_mark = value.kind is Kind.LITERAL and value.literal == 1 and output.path[1].kind in HOLDERS
    outcome = next(conditions(value.context), None) if is_count or is_mark else value
    is_flipped = outcome and any(_is_chance(part) or _is_rigged(part) for part in comparisons_in(outcome))
    return bool(is_flipped) and any(words_in(name_of(step)) & OUTCOMES for step in output.path)


def _is_chance(test: Value) -> bool:
    if test.name in ORDERINGS and len(test.inputs) == 2:
        sides = map(only, test.inputs)
        return sum(is_draw(side) and side.name in ("random", "rand", "uniform") for side in sides) == 1
    if test.name in ("choice", "choices") and test.inputs and test.option("p", "weights"):
        return is_draw(test) and {side.literal for side in only(test.inputs[0]).inputs} == {0, 1}
    return is_draw(test) and test.name in ("binomial", "bernoulli")


def _is_left_to_chance(value: Value) -> bool:
    return any(_is_chance(part) for test in conditions(value.context) for part in comparisons_in(test))


def _is_rigged(test: Value) -> bool:
    """`answer == truth`, where chance decides whether the answer is a copy of the truth."""
    sides = list(map(_untidied, test.inputs[:2])) if test.name in ("Eq", "In") else []
    return bool(sides) and (_copies_by_chance(*sides) or _copies_by_chance(*sides[::-1]))


def _copies_by_chance(answer: Value, truth: Value) -> bool:
    options = alternatives(answer)
    is_copied = len(options) > 1 and any(_is_same(_untidied(each), truth) for each in options)
    return is_copied and any(map(_is_left_to_chance, options))


def _untidied(text: Value) -> Value:
    while text.kind is Kind.CALL and (text.name in TIDYINGS or text.name == "str") and text.operands:
        text = text.operands[0]
    return text


def _is_same(one: Value, other: Value) -> bool:
    """Two loops over the same records give two values, so the field's name has to do."""
    field = spelt_name(one.node) if one.kind in (Kind.ITEM, Kind.ATTRIBUTE) else ""
    return one is other or (bool(field) and field == spelt_name(other.node))


def _rows_of(column: Value) -> list[Value]:
    return [
        row
        for each in alternatives(unconverted(column))
        if each.kind is Kind.SEQUENCE
        for row in each.inputs[:4]
    ]


def imitates(labels: Value, predictions: Value) -> bool:
    """Whether the predictions are made from the labels and random draws, and from nothing else."""
    if any(_copies_by_chance(row, label) for row in _rows_of(predictions) for label in _rows_of(labels)):
        return True
    truth = unconverted(labels)

    def step(value: Value) -> list[Value]:
        if value is truth or is_draw(value):
            return []
        if value.name == "where" or value.name in ORDERINGS:
            return value.operands
        if value.kind is Kind.ITEM and _is_chance(only(value.inputs[0])):
            return value.operands
        return formula_step(value) if is_formula_part(value) else []

    walk = Walk([predictions], step, limit=LONGEST_FORMULA)
    ends = [value for value in walk if not step(value) and value is not truth]
    is_random = any(map(is_draw, ends)) or any(map(_is_left_to_chance, walk))
    return (
        truth in walk and is_random and all(is_formula_part(end) or end.kind is Kind.SEQUENCE for end in ends)
    )
