"""A baseline and a method whose scores are not measured in the same way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from holdsup.audit.code.flaws import MOST_SITES, Flaw, sample_of
from holdsup.audit.code.questions.data_flow import ORDERINGS, unconverted
from holdsup.audit.code.questions.data_splits import origins_of
from holdsup.audit.code.questions.names import is_quality, name_of, words_in
from holdsup.audit.code.questions.outputs import Output, find_outputs
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Invocation, Kind, Value, only
from holdsup.audit.code.vocabulary import BASELINE_WORDS, METRIC_CALLS, PROTOCOL_WORDS, QUALITIES

_EVALUATING = frozenset(("evaluation", "test", "score", "measure"))


@dataclass(frozen=True, slots=True, eq=False)
class Measurement:
    site: Value
    output: Output
    #: How it was measured, as far as constants show: the function, its options and the part of the data.
    protocol: Mapping[str, str]

    @property
    def is_of_baseline(self) -> bool:
        return any(words_in(name_of(step)) & BASELINE_WORDS for step in self.output.path[:-2])


def measured_differently(code: Code) -> Iterator[Flaw]:
    groups: dict[object, list[Measurement]] = defaultdict(list)
    for each in _measurements(code):
        # What is left of the name, such as "test", tells two measures of one run apart.
        qualifiers = words_in(each.output.measure) & (
            QUALITIES | {"train", "validation", "test", "macro", "micro", "top"}
        )
        groups[each.output.sink, qualifiers, "function" in each.protocol].append(each)
    for group in groups.values():
        baselines = [each for each in group if each.is_of_baseline]
        methods = [each for each in group if not each.is_of_baseline]
        for aspect in baselines[0].protocol if baselines and methods else ():
            theirs, ours = ({each.protocol.get(aspect) for each in side} for side in (baselines, methods))
            if None not in theirs | ours and theirs.isdisjoint(ours):
                baseline, method = baselines[0], methods[0]
                message = (
                    f'"{method.output.measure}" is measured with {aspect} = {method.protocol[aspect]} here, '
                    f"but with {baseline.protocol[aspect]} for the baseline"
                )
                yield Flaw(
                    method.site,
                    message,
                    method.output.path,
                    subject=method.output.measure,
                    place=baseline.site.location,
                )
                break


def _measurements(code: Code) -> Iterator[Measurement]:
    outputs = (
        each for each in reversed(code.derived(find_outputs)) if each.is_direct and not each.is_printed
    )
    scores = {each.value: each for each in outputs if is_quality(each.measure)}
    for call in sample_of(value for value in scores if value.name in METRIC_CALLS and value.inputs):
        yield Measurement(call, scores[call], _protocol_of_metric(call))
    evaluations = [each for each in code.invocations if words_in(each.name) & _EVALUATING]
    for each in evaluations[:MOST_SITES]:
        if reported := next(filter(None, map(scores.get, (each.result, *each.result.stored))), None):
            yield Measurement(each.site, reported, _protocol_of(each))


def _protocol_of_metric(call: Value) -> dict[str, str]:
    protocol = {
        name: _constant(value) for name in ("average", "squared", "k") if (value := call.option(name))
    }
    protocol |= {
        "function": call.name,
        "data": _part(call.inputs[0]),
        "threshold": _threshold(call.inputs[-1]),
    }
    return {aspect: value for aspect, value in protocol.items() if value}


def _protocol_of(call: Invocation) -> dict[str, str]:
    protocol = {}
    for name, value in call.arguments.items():
        is_option = bool(words_in(name) & PROTOCOL_WORDS)
        if (
            found := _constant(value)
            if is_option
            else _part(value)
            if words_in(name) & {"loader", "data", "dataset", "x"}
            else ""
        ):
            protocol[f"`{name}` of `{call.name}`"] = found
    return protocol


def _constant(value: Value) -> str:
    return repr(only(value).literal) if only(value).kind is Kind.LITERAL else ""


def _part(value: Value) -> str:
    parts = origins_of(value).parts
    return f"the {next(iter(parts))} set" if len(parts) == 1 else ""


def _threshold(predictions: Value) -> str:
    decision = unconverted(predictions)
    return _constant(decision.inputs[1]) if decision.name in ORDERINGS else ""
