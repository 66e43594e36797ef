"""Scores that are scaled by their own batch, where each batch holds one class."""

import ast
from collections.abc import Iterator, Sequence

from holdsup.audit.code.flaws import MOST_SITES, Flaw
from holdsup.audit.code.questions.data_flow import Walk, held_in, is_shape, unconverted
from holdsup.audit.code.questions.data_splits import axis_of, is_statistic, rows_behind
from holdsup.audit.code.questions.name_uses import spelt_name
from holdsup.audit.code.questions.names import words_in
from holdsup.audit.code.questions.training import class_of, scorings
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, Within, alternatives, only
from holdsup.audit.code.vocabulary import BATCH_SCALINGS, JOINS, RANKING_METRICS, SCALERS

_FILLS = ("ones", "zeros", "ones_like", "zeros_like", "full", "full_like")


def scaled_by_own_batch(code: Code) -> Iterator[Flaw]:
    yield from _scaled_within_groups(code)
    for metric, classes in _class_comparisons(code):
        walks = [Walk([scores], rows_behind, limit=600) for scores in classes]
        found = [{value: rows for value in walk if (rows := _scaled_rows(value))} for walk in walks]
        # Rows that every class passes through are common data, such as a bank of training features.
        common = set.intersection(*(set(each.values()) for each in found)) if len(set(classes)) > 1 else set()
        own = [[value for value, rows in each.items() if rows not in common] for each in found]
        if all(own) and not any(_joined_classes(found[0][value]) for value in own[0]):
            site = own[0][0]
            message = (
                f"`{site.quote}` scales scores by their own batch, and each class is scored in batches of "
                f"its own, so the batch gives the class away to `{metric.quote}`"
            )
            yield Flaw(site, message, [*walks[0].path(site), metric], True)


def _scaled_within_groups(code: Code) -> Iterator[Flaw]:
    """`table.groupby("label")["score"].rank()`, scored against that very column."""
    for each in scorings(code):
        walk = Walk([each.predictions], held_in, limit=40)
        for site in (value for value in walk if value.name in ("transform", "rank")):
            groups = (value for value in Walk(site.operands[:1], held_in, limit=4) if value.name == "groupby")
            column = spelt_name(unconverted(each.labels).node)
            if column and any(only(key).text == column for group in groups for key in group.inputs):
                message = f"`{site.quote}` scales scores within each class, which gives the class away"
                yield Flaw(site, message, [*walk.path(site), each.call], True)


def _class_comparisons(code: Code) -> Iterator[tuple[Value, Sequence[Value]]]:
    """Each metric that ranks one class against another, with the scores of each class."""
    for each in scorings(code):
        if each.call.name not in RANKING_METRICS or not _is_filled_in(each.labels):
            continue
        if classes := _joined_classes(each.predictions) or _looped_classes(each.labels, each.predictions):
            yield each.call, classes
    ranking = [call for call in code.invocations if words_in(call.name) & {"auc", "aupr", "fpr", "roc"}]
    for call in ranking[:MOST_SITES]:
        pair = list(call.arguments.items())[:2]
        if len(pair) == 2 and not any(words_in(name) & {"label", "y", "target", "self"} for name, _ in pair):
            yield call.site, [value for _, value in pair]


def _is_filled_in(labels: Value) -> bool:
    """Labels that are written as runs of ones and zeros show that the classes were kept apart."""

    def step(value: Value) -> list[Value]:
        return value.inputs if value.name in ("Add", "Mult") else _joined_parts(value) or held_in(value)

    ends = [value for value in Walk([labels], step, limit=80) if not step(value)]
    return all(
        v.kind in (Kind.LITERAL, Kind.SEQUENCE) or v.name in _FILLS or is_shape(v) or _is_a_size(v)
        for v in ends
    )


def _is_a_size(value: Value) -> bool:
    return value.kind is Kind.OPTION or (
        value.kind is Kind.ITEM and bool(value.receiver and is_shape(value.receiver))
    )


def _joined_parts(value: Value) -> list[Value]:
    if value.kind is Kind.ITEM and value.receiver and value.receiver.name.endswith(".r_"):
        return value.inputs[0].inputs
    if value.kind is Kind.CALL and value.name in JOINS and value.library and value.inputs:
        axis = value.option("axis", "dim") or value.argument(1 + (value.name == "append"))
        if axis is None or only(axis).number == 0:
            return value.inputs[:2] if value.name == "append" else only(value.inputs[0]).inputs
    if value.name == "Add" and all(
        only(side).kind is Kind.SEQUENCE or side.name == "tolist" for side in value.inputs
    ):
        return value.inputs
    return value.inputs if value.kind is Kind.SEQUENCE and value.name == "grown" else []


def _joined_classes(scores: Value) -> list[Value]:
    """The arrays that are laid end to end to make these scores, if nothing has mixed them since."""

    def step(value: Value) -> list[Value]:
        if len(_joined_parts(value)) > 1 or _scaled_rows(value):
            return []
        return _joined_parts(value) or rows_behind(value)

    return next(
        (parts for value in Walk([scores], step, limit=60) if len(parts := _joined_parts(value)) > 1), []
    )


def _looped_classes(labels: Value, scores: Value) -> list[Value]:
    """`for loader, label in ((inside, 0), (outside, 1))`: one pass of the code serves each class in turn."""
    turns = {
        context.node
        for value in Walk([labels], lambda v: v.sources, limit=80)
        if value.kind is Kind.CHOICE
        and {each.literal for each in alternatives(value)} == {0, 1}
        # `1 if is_outlier else 0` labels rows that were scored together.
        and not isinstance(value.node, ast.If | ast.IfExp)
        for context in value.context.local()
        if context.kind is Within.LOOP
    }
    inside = (v for v in Walk([scores], held_in, limit=40) if any(c.node in turns for c in v.context.chain()))
    return [*inside][:1]


def _scaled_rows(value: Value) -> Value | None:
    """The rows that this step scales by their own mean, deviation, range, rank or softmax."""
    if value.kind is Kind.OPERATION and value.name in ("Sub", "Div"):
        rows = _nearby(value.inputs[0], ("Sub", "USub"))
        for statistic in _nearby(value.inputs[1], ("Add", "Sub", "Mult", "sqrt", "clamp")):
            if is_statistic(statistic) and statistic.operands and unconverted(statistic.operands[0]) in rows:
                return unconverted(statistic.operands[0])
    if value.kind is not Kind.CALL or not value.operands:
        return None
    if value.name == "fit_transform":
        return unconverted(value.inputs[0]) if value.inputs and class_of(value) in SCALERS else None
    first = unconverted(value.operands[0])
    is_ranked = value.name == "argsort" and first.name == "argsort"
    is_softmax = value.name in ("softmax", "log_softmax") and (
        axis_of(value) == 0 or value.library.startswith("scipy")
    )
    is_scaling = value.name in BATCH_SCALINGS and (bool(value.library) or value.name == "rank")
    return first if (is_ranked or is_softmax or is_scaling) and axis_of(value) in (None, 0) else None


def _nearby(value: Value, through: tuple[str, ...]) -> Walk:
    def step(each: Value) -> list[Value]:
        return [unconverted(source) for source in each.operands] if each.name in through else []

    return Walk([unconverted(value)], step, limit=12)
