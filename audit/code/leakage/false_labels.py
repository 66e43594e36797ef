"""Reference labels that are not the truth: a model's own output, or random."""

from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw, sample_of
from holdsup.audit.code.questions.data_flow import Walk, held_in, is_draw, unconverted
from holdsup.audit.code.questions.data_splits import data_behind, splitter_of
from holdsup.audit.code.questions.names import is_control, name_of, words_in
from holdsup.audit.code.questions.outputs import find_outputs
from holdsup.audit.code.questions.training import Judgement, model_fits, scorings, training_losses
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import AGREEMENTS


def labelled_by_a_model(code: Code) -> Iterator[Flaw]:
    for each in (*scorings(code), *_matches(code)):
        walk = Walk([each.labels], held_in, limit=60)
        sources = _ends(walk)
        names = [name_of(each.call), each.call.context.function, *_reported_as(code, each.call)]
        if sources and all(map(_is_prediction, sources)) and not words_in(" ".join(names)) & AGREEMENTS:
            predicted = _ends(Walk([each.predictions], held_in, limit=60))
            # With true labels on the other side, the arguments are merely swapped.
            if any(_is_prediction(value) or value.name == "predict_proba" for value in predicted):
                message = (
                    f"the reference labels of `{each.call.quote}` are a model's output, `{sources[0].quote}`"
                )
                yield Flaw(each.call, message, [*walk.path(sources[0]), each.call], True)


def _matches(code: Code) -> Iterator[Judgement]:
    """`(predictions == labels).mean()`, where it is reported as an accuracy."""
    equalities = (
        o.value
        for o in code.derived(find_outputs)
        if o.value.name == "Eq" and "accuracy" in words_in(o.measure)
    )
    return (Judgement(value, *value.inputs[1::-1]) for value in sample_of(equalities))


def _reported_as(code: Code, value: Value) -> list[str]:
    return [name_of(step) for o in code.derived(find_outputs) if o.value is value for step in o.path[:8]]


def _ends(walk: Walk) -> list[Value]:
    return [value for value in walk if not held_in(value) and value.kind is not Kind.SEQUENCE]


def _is_prediction(value: Value) -> bool:
    if value.kind is not Kind.CALL or value.name not in ("predict", "argmax") or not value.operands:
        return False
    scores = unconverted(value.operands[0])
    # The argmax of one-hot labels is no prediction: the scores must come from calling something.
    is_called = scores.kind is Kind.CALL and scores.name in ("", "softmax", "predict_proba", "predict")
    return value.name == "predict" or is_called or scores.name == "logits"


def labelled_at_random(code: Code) -> Iterator[Flaw]:
    trained = training_losses(code)
    fitted = [Judgement(fit, fit.inputs[1], fit.inputs[0]) for fit in model_fits(code)]
    for each in (*trained, *fitted, *scorings(code)):
        walk = Walk([each.labels], _labels_behind, limit=60)
        sources = [value for value in walk if not _labels_behind(value) and value.kind is not Kind.SEQUENCE]
        if not sources or not all(map(_draws_classes, sources)):
            continue
        draw, path = sources[0], [*walk.path(sources[0]), each.call]
        if not (draw.context.handles_failure or is_control([each.call]) or _is_simulated(code, draw, each)):
            yield Flaw(
                draw,
                f"the labels given to `{each.call.quote}` are random: `{draw.quote}`",
                path,
                True,
                name_of(each.call),
            )


def _draws_classes(value: Value) -> bool:
    """Choosing among written classes counts. Choosing among real labels is resampling."""
    if value.name == "choice" and value.inputs and not value.option("p"):
        classes = only(value.inputs[0])
        return is_draw(value) and all(each.kind is Kind.LITERAL for each in classes.inputs or [classes])
    return is_draw(value) and value.name in ("randint", "integers")


def _labels_behind(value: Value) -> list[Value]:
    splitter = splitter_of(value)
    if splitter and splitter.name == "train_test_split" and isinstance(value.literal, int):
        return splitter.inputs[value.literal // 2 :][:1]
    return held_in(value)


def _is_simulated(code: Code, draw: Value, judged: Judgement) -> bool:
    """A simulation draws the class, then features to go with it. A timing run draws both at random."""

    def step(value: Value) -> list[Value]:
        return _labels_behind(value) if value.kind is Kind.PART else data_behind(value)

    features = Walk([judged.predictions], step)
    is_dummy = any(is_draw(value) and value.context is draw.context for value in features)
    return is_dummy or draw in code.derived(_indices)


def _indices(code: Code) -> set[Value]:
    """What picks rows, as `y` does in `X[y == 1] += shift` and in `centres[y]`."""
    indices = (only(each.inputs[0]) for each in code.subscripts)
    return set(
        Walk(
            indices,
            lambda value: value.inputs if value.name == "Eq" or value.kind is Kind.SEQUENCE else (),
            50_000,
        )
    )
