"""Test rows that reach training, and training rows that reach a held-out score."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from holdsup.audit.code.flaws import Flaw, sample_of
from holdsup.audit.code.questions.data_flow import Walk, unconverted
from holdsup.audit.code.questions.data_splits import (
    Origins,
    Part,
    data_behind,
    declared_part,
    is_cut,
    origins_of,
    part_named,
    rows_behind,
    splitter_of,
)
from holdsup.audit.code.questions.names import is_quality, words_in
from holdsup.audit.code.questions.outputs import find_outputs
from holdsup.audit.code.questions.training import (
    backward_calls,
    batch_source,
    estimator_of,
    model_fits,
    training_losses,
)
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import (
    PREDICTIONS,
)


def trained_on_test_rows(code: Code) -> Iterator[Flaw]:
    scored: dict[Value | None, list[Value]] = defaultdict(list)
    for call in sample_of(call for call in code.calls(PREDICTIONS) if call.inputs):
        scored[estimator_of(call)].append(call)
    for fit in model_fits(code):
        tests = [
            anchor
            for call in scored[estimator_of(fit)]
            if _follows(call, fit)
            for anchor in _whole_tests(call.inputs[0])
        ]
        if tests and (flaw := _overlap(fit, fit.inputs[0], tests)):
            yield flaw
    trained = training_losses(code)
    loaders = [call for call in code.calls(["DataLoader"]) if call.inputs] if trained else []
    tests = [anchor for call in sample_of(loaders) for anchor in _whole_tests(call.inputs[0])]
    for loss in trained:
        if flaw := _overlap(loss.call, loss.labels, [*tests, *_whole_tests(loss.labels)]):
            yield flaw


def _follows(call: Value, fit: Value) -> bool:
    """Refitting on everything once the scores are in is sound."""
    return (
        call.context.module is not fit.context.module
        or call.node.lineno >= fit.node.lineno
        or call.context.function != fit.context.function
    )


def _whole_tests(rows: Value) -> list[Value]:
    origins = origins_of(rows)
    return [anchor for anchor in origins.of(Part.TEST) if origins.is_whole(anchor)]


def _overlap(training: Value, rows: Value, tests: list[Value]) -> Flaw | None:
    origins = origins_of(rows)
    for test in tests:
        if shared := next((rows for rows in origins.of(Part.TRAINING) if _slices_overlap(rows, test)), None):
            message = f"the training rows `{shared.quote}` overlap the test rows `{test.quote}`"
            return Flaw(shared, message, [*origins.walk.path(shared), training], True)
        cut = splitter_of(test) or (test if is_cut(test) else None)
        for source in (test, *(cut.operands[:1] if cut else ())):
            if source in origins.walk and origins.is_whole(source) and _is_sole_reading(origins, source):
                message = f"`{training.quote}` trains on rows that include the test set, `{test.title}`"
                return Flaw(
                    training, message, [*origins.walk.path(source), training], declared_part(test) is not None
                )
    return None


def _slices_overlap(head: Value, tail: Value) -> bool:
    """`rows[:900]` and `rows[800:]`."""
    if head.kind is not Kind.ITEM or tail.kind is not Kind.ITEM or head.receiver is not tail.receiver:
        return False
    first, second = only(head.inputs[0]), only(tail.inputs[0])
    if first.name != "Slice" or second.name != "Slice" or first.inputs[0].kind is not Kind.LITERAL:
        return False
    return (first.inputs[0].number or 0) < (second.inputs[0].number or 0) < (first.inputs[1].number or 0)


def _is_sole_reading(origins: Origins, source: Value) -> bool:
    """A function that serves both phases sees either part, and a flag decides whether it trains."""
    path = origins.walk.path(source)
    is_shared = any(each.kind in (Kind.CHOICE, Kind.SLOT) and len(each.inputs) > 1 for each in path)
    # Predictions that are filed as one more column of a table add no rows to it.
    is_a_column = any(table.kind is Kind.CALL and each in table.stored for each, table in pairwise(path))
    return not is_a_column and not (is_shared and Part.TRAINING in origins.parts)


def scored_on_training_rows(code: Code) -> Iterator[Flaw]:
    trained = {unconverted(fit.inputs[0]) for fit in model_fits(code)}
    trained |= {source for call in backward_calls(code) if (source := batch_source(call))}
    names = {
        output.value: output.measure
        for output in code.derived(find_outputs)
        if output.value.kind in (Kind.CALL, Kind.OPERATION)
        and output.is_direct
        and _sounds_held_out(output.measure)
    }
    for value in sample_of(value for value in names if value.name != "JoinedStr") if trained else ():
        origins = origins_of(value, data_behind)
        sources = [each for each in origins.walk if each in trained and origins.is_whole(each)]
        if sources and origins.parts <= {Part.TRAINING} and not _has_other_rows(origins.walk, trained):
            source = sources[0]
            message = f'"{names[value]}" is computed on `{source.title}`, which the model was trained on'
            yield Flaw(
                value, message, origins.walk.path(source), part_named(names[value]) is not None, names[value]
            )


def _sounds_held_out(name: str) -> bool:
    words = words_in(name)
    is_named = part_named(name) in (Part.TEST, Part.VALIDATION) or (
        "evaluation" in words and "train" not in words
    )
    return is_quality(name) and is_named


def _has_other_rows(walk: Walk, trained: set[Value]) -> bool:
    """Whether anything is predicted, or looped over, but the training data."""
    for value in walk:
        if value.kind is Kind.CALL and value.name in PREDICTIONS and value.inputs:
            if trained.isdisjoint(Walk(value.inputs[:1], rows_behind, limit=100)):
                return True
        elif value.kind is Kind.UNKNOWN and value.inputs:
            return True
    return False
