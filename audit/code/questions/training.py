"""The places where a program fits a model, and where it scores one."""

from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.code.flaws import sample_of
from holdsup.audit.code.questions.data_flow import Walk
from holdsup.audit.code.questions.data_splits import data_behind
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Context, Kind, Value, Within, alternatives, only
from holdsup.audit.code.vocabulary import (
    LOSS_CLASSES,
    LOSSES,
    METRIC_CALLS,
    SUPERVISED_STEPS,
    UNSUPERVISED_STEPS,
)


@dataclass(frozen=True, slots=True, eq=False)
class Judgement:
    """A call that holds predictions against labels."""

    call: Value
    labels: Value
    predictions: Value


def estimator_of(call: Value) -> Value | None:
    """The object whose method is called, seen through `fit`, which returns it."""
    owner = only(call.receiver) if call.receiver and not call.library else None
    return estimator_of(owner) if owner and owner.kind is Kind.CALL and owner.name == "fit" else owner


def class_of(call: Value) -> str:
    estimator = estimator_of(call)
    return (
        next((each.name for each in alternatives(estimator) if each.kind is Kind.CALL), "")
        if estimator
        else ""
    )


def model_fits(code: Code) -> list[Value]:
    steps = SUPERVISED_STEPS | UNSUPERVISED_STEPS
    fits = (call for call in code.calls(("fit", "partial_fit")) if len(call.inputs) > 1)
    return sample_of(call for call in fits if class_of(call) not in steps)


def losses(code: Code) -> list[Judgement]:
    objects = (call for call in code.library_calls.get("", ()) if class_of(call) in LOSS_CLASSES)
    methods = (call for call in code.calls(LOSSES))
    calls = sample_of(call for call in (*methods, *objects) if len(call.inputs) > 1)
    return [Judgement(call, call.inputs[1], call.inputs[0]) for call in calls]


def scorings(code: Code) -> Iterator[Judgement]:
    for call in sample_of(code.calls(METRIC_CALLS)):
        labels, predictions = call.argument(0, "y_true"), call.argument(1, "y_pred", "y_score")
        if labels and predictions:
            yield Judgement(call, labels, predictions)


def backward_calls(code: Code) -> list[Value]:
    return [call for call in code.calls(["backward"]) if call.operands]


def objectives(code: Code) -> Walk:
    """Everything that goes into a loss which is differentiated."""
    return Walk(backward_calls(code), data_behind, limit=200_000)


def batch_source(call: Value) -> Value | None:
    """The data that the nearest loop runs over."""
    if not (loop := call.context.loop) or not (source := loop.subject):
        return None
    source = only(source.receiver if source.kind is Kind.SEQUENCE and source.receiver else source)
    return None if source.name in ("range", "trange") else source


def training_losses(code: Code) -> list[Judgement]:
    """The losses in a loop that updates a model. An attack or an attribution takes gradients too."""
    updating = {call.context.loop for call in code.calls(["step"])}
    optimised = (each for each in losses(code) if each.call in code.derived(objectives))
    return [
        each
        for each in optimised
        if not updating.isdisjoint(each.call.context.chain()) and not is_without_gradient(each.call.context)
    ]


def is_without_gradient(context: Context) -> bool:
    managers = (each.subject.name for each in context.chain() if each.kind is Within.WITH and each.subject)
    return next(
        (name != "enable_grad" for name in managers if name in ("no_grad", "inference_mode", "enable_grad")),
        False,
    )
