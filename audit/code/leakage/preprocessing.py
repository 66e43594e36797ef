"""Scalers, selectors and resamplers that learn from the test rows."""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw, sample_of
from holdsup.audit.code.questions.data_flow import unconverted
from holdsup.audit.code.questions.data_splits import Part, is_cut, is_statistic, origins_of, part_named
from holdsup.audit.code.questions.training import class_of, estimator_of
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value
from holdsup.audit.code.vocabulary import CROSS_VALIDATORS, FITS, SUPERVISED_STEPS, UNSUPERVISED_STEPS


def fitted_before_split(code: Code) -> Iterator[Flaw]:
    fits = _fits_by_rows(code)
    for split, whole in _splits(code):
        origins = origins_of(whole)
        for value in origins.walk if not origins.anchors else ():  # Or it cuts up a part, not the whole.
            if _is_centred_on_itself(value):
                yield _flaw("a scaling", value, [*origins.walk.path(value), split])
            for fit, uses in fits.get(value, ()):
                if any(use in origins.walk or _is_applied_apart(use) for use in uses):
                    yield _flaw(class_of(fit), fit, [*origins.walk.path(value), split])


def _flaw(step: str, fit: Value, path: list[Value]) -> Flaw:
    message = f"{step} is fitted to all rows (`{fit.quote}`), including those that are split off for testing"
    return Flaw(fit, message, path, step in SUPERVISED_STEPS)


def _fits_by_rows(code: Code) -> dict[Value, list[tuple[Value, list[Value]]]]:
    """For the rows that a step is fitted to: the fit, and the calls that apply the fitted step."""
    uses = defaultdict(list)
    for call in code.calls(("transform", "get_support")):
        uses[estimator_of(call)].append(call)
    fits = defaultdict(list)
    steps = SUPERVISED_STEPS | UNSUPERVISED_STEPS
    for fit in sample_of(call for call in code.calls(FITS) if call.inputs and class_of(call) in steps):
        fits[unconverted(fit.inputs[0])].append((fit, [fit, *sample_of(uses[estimator_of(fit)])]))
    return fits


def _is_applied_apart(use: Value) -> bool:
    """Whether the step chooses columns, or transforms the test rows after they were split off."""
    is_on_test = use.name == "transform" and use.inputs and Part.TEST in origins_of(use.inputs[0]).parts
    return use.name == "get_support" or bool(is_on_test)


def _splits(code: Code) -> Iterator[tuple[Value, Value]]:
    """Each place where test rows are cut off, with the data that they are cut from."""
    for call in sample_of(code.calls({"train_test_split"} | CROSS_VALIDATORS)):
        if whole := call.argument(call.name in CROSS_VALIDATORS, "X"):
            yield call, whole
    cuts = (each.value for each in code.assignments if each.value.kind is Kind.ITEM and is_cut(each.value))
    for cut in sample_of(cut for cut in cuts if part_named(cut.label) is Part.TEST):
        if cut.receiver:
            yield cut, cut.receiver


def _is_centred_on_itself(value: Value) -> bool:
    if value.kind is not Kind.OPERATION or value.name != "Sub":
        return False
    rows, centre = map(unconverted, value.inputs)
    is_centre = centre.name in ("mean", "median", "min") and is_statistic(centre)
    return is_centre and rows in map(unconverted, centre.operands[:1])
