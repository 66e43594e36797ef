"""Choices that are made by looking at the test set."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw, sample_of
from holdsup.audit.code.questions.data_flow import (
    ORDERINGS,
    Walk,
    comparisons_in,
    conditions,
    held_in,
    made_from,
    unconverted,
)
from holdsup.audit.code.questions.data_splits import Part, data_behind, origins_of
from holdsup.audit.code.questions.names import is_quality, name_of, words_in
from holdsup.audit.code.questions.outputs import find_outputs
from holdsup.audit.code.questions.training import class_of, model_fits
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Assignment, Context, Kind, Value, Within, alternatives, only
from holdsup.audit.code.vocabulary import FITS, LOWER_IS_BETTER, METRIC_CALLS, SCORES, TRAINS, TUNERS
from holdsup.audit.vocabulary import REPLICATES


def chosen_on_test_rows(code: Code) -> Iterator[Flaw]:
    searches = (_running_bests, _guarded_bests, _picks, _keyed_picks, _picks_run_again, _tuners, _early_stops)
    scores = {site: (score, what) for search in searches for site, score, what in search(code)}
    for site in sample_of(scores):
        score, what = scores[site]
        origins = origins_of(score, data_behind)
        if (
            (tests := origins.of(Part.TEST))
            and Part.VALIDATION not in origins.parts
            and not _is_mostly_training(origins.parts, score)
        ):
            message = f"`{site.quote}` chooses {what} by its score on the test set, `{tests[0].title}`"
            yield Flaw(site, message, [*origins.walk.path(tests[0]), site], subject=name_of(score))


def _is_mostly_training(parts: set[Part], score: Value) -> bool:
    """Both parts reach it, and its name says which was meant."""
    return Part.TRAINING in parts and bool(words_in(name_of(score)) & {"train", "validation"})


def _running_bests(code: Code) -> Iterator[tuple[Value, Value, str]]:
    """`if score > best: best = score`, where something is kept with the best, or the best is reported."""
    by_test: dict[Value, list[Assignment]] = defaultdict(list)
    for assignment in code.assignments:
        if assignment.context.kind is Within.THEN and assignment.context.subject:
            by_test[assignment.context.subject].append(assignment)
    saving = {
        test
        for call in code.calls(("save", "state_dict", "save_pretrained", "deepcopy"))
        for test in conditions(call.context)
    }
    reported = {o.value for o in code.derived(find_outputs) if o.value.name == "carried" and not o.is_printed}
    for test, assignments in by_test.items():
        for comparison in (part for part in comparisons_in(test) if part.name in ORDERINGS):
            for score, bar in (comparison.inputs[:2], comparison.inputs[1::-1]):
                best = bar.inputs[0] if bar.kind is Kind.OPERATION and bar.name in ("Add", "Sub") else bar
                kept = [each for each in assignments if each.name in (best.label, best.name)]
                if (
                    best.kind not in (Kind.CHOICE, Kind.SLOT)
                    or not kept
                    or not _is_a_score(score, kept[0].name)
                ):
                    continue
                if test in saving:
                    yield comparison, score, "the checkpoint"
                elif (best in reported or len(assignments) > 1) and _is_measured_in_loop(score, comparison):
                    yield comparison, score, "the epoch or setting that is reported"


def _guarded_bests(code: Code) -> Iterator[tuple[Value, Value, str]]:
    """`if score <= best: continue`, or `break`, and only then `best = score`."""
    updates = {(each.context, each.value, each.previous) for each in code.assignments}
    for _, test in code.tests:
        for comparison in (part for part in comparisons_in(test) if part.name in ORDERINGS):
            for score, best in (comparison.inputs[:2], comparison.inputs[1::-1]):
                is_updated = best.name == "carried" and (comparison.context, score, best) in updates
                # `previous = score` only watches for convergence.
                if is_updated and "best" in words_in(best.label) and _is_a_score(score, best.label):
                    yield comparison, score, "the epoch or setting that is reported"


def _is_measured_in_loop(score: Value, comparison: Value) -> bool:
    """Looking up which finished method did best is reporting, not choosing."""
    loop = comparison.context.loop
    near = Walk([score], lambda value: held_in(value) if value.kind is not Kind.OPERATION else (), limit=40)
    return any(
        value.kind in (Kind.CALL, Kind.OPERATION) and loop in list(value.context.chain()) for value in near
    )


def _is_a_score(value: Value, *names: str) -> bool:
    made = only(value)
    named = (name_of(value), made.returned_by, made.name if made.kind is Kind.CALL else "", *names)
    return made.name in METRIC_CALLS or any(is_quality(name) or words_in(name) & SCORES for name in named)


def _picks(code: Code) -> Iterator[tuple[Value, Value, str]]:
    """`thresholds[argmax(scores)]`, and `max(scores)` over epochs."""
    indices = {unconverted(item.inputs[0]) for item in code.subscripts}
    for call in code.calls(("argmax", "argmin", "nanargmax", "idxmax")):
        if (
            call in indices
            and len(call.operands) == 1
            and not call.keywords
            and _lists_scores(call.operands[0])
        ):
            yield call, call.operands[0], "a threshold or setting"
    for output in code.derived(find_outputs):
        call = output.value
        if call.name not in ("max", "min") or call.kind is not Kind.CALL or output.is_printed:
            continue
        if any(axis and axis.number for axis in map(call.option, ("dim", "axis"))):  # Over classes.
            continue
        is_best = (call.name == "min") == bool(words_in(output.measure) & LOWER_IS_BETTER)
        if is_quality(output.measure) and is_best and {each.number for each in call.operands} == {None}:
            scores, loop = call.operands[-1], call.context.loop
            if any(_is_per_epoch(each) for one in alternatives(scores) for each in (one, *one.inputs[:1])):
                yield call, scores, "the epoch that is reported"
            elif call.operands[0].name == "carried" and loop and _sweeps_a_setting(loop):
                yield call, scores, "the setting that is reported"


def _keyed_picks(code: Code) -> Iterator[tuple[Value, Value, str]]:
    """`max(settings, key=score)`, where the choice is among numbers and not among finished methods."""
    for call in code.calls(("max", "min")):
        if (key := call.option("key")) and call.inputs:
            near = Walk([key], lambda value: [] if _is_metric(value) else made_from(value), limit=30)
            for score in filter(_is_metric, near):
                sweep = score.context.loop
                if _are_numbers(call.inputs[0]) or (sweep and _sweeps_a_setting(sweep)):
                    yield call, score, "a setting"


def _picks_run_again(code: Code) -> Iterator[tuple[Value, Value, str]]:
    """`min(candidates, key=error)`, whatever the candidates are, where a model is then fitted with it."""
    fits = [call.sources for call in code.calls(FITS)]
    fits += [list(each.arguments.values()) for each in code.invocations if words_in(each.name) & TRAINS]
    given = Walk((each for arguments in fits for each in arguments), held_in)
    for call in code.calls(("max", "min")):
        if (key := call.option("key")) and call in given:
            for score in filter(_is_a_score, Walk([key], made_from, limit=8)):
                yield call, score, "a setting"
                break


def _tuners(code: Code) -> Iterator[tuple[Value, Value, str]]:
    """A library's search, given a function that returns the score."""
    objectives = {only(call.inputs[0]).node: call for call in code.calls(TUNERS) if call.inputs}
    for run in code.invocations:
        if run.definition in objectives and any(map(_is_a_score, (run.result, *run.result.operands[:2]))):
            yield objectives[run.definition], run.result, "the settings"


def _is_metric(value: Value) -> bool:
    return value.kind is Kind.CALL and (value.name in METRIC_CALLS or value.name == "score")


def _sweeps_a_setting(loop: Context) -> bool:
    return bool(loop.subject and _are_numbers(loop.subject) and not words_in(loop.subject.label) & REPLICATES)


def _are_numbers(values: Value) -> bool:
    values = only(values)
    is_listed = values.kind is Kind.SEQUENCE and {each.number is None for each in values.inputs} == {False}
    return is_listed or values.name in ("linspace", "logspace", "arange")


def _lists_scores(scores: Value) -> bool:
    near = Walk([scores], lambda value: [] if value.name in METRIC_CALLS else made_from(value), limit=12)
    return is_quality(name_of(scores)) or any(value.name in METRIC_CALLS for value in near)


def _is_per_epoch(value: Value) -> bool:
    loops = (each.node for each in value.context.chain() if each.kind is Within.LOOP)
    return any(
        isinstance(loop, ast.For) and "epoch" in words_in(getattr(loop.target, "id", "")) for loop in loops
    )


def _early_stops(code: Code) -> Iterator[tuple[Value, Value, str]]:
    for trainer in code.calls(("Trainer", "Seq2SeqTrainer", "SFTTrainer")):
        arguments, watched = trainer.argument(1, "args"), trainer.option("eval_dataset")
        keeps_best = arguments and only(arguments).option("load_best_model_at_end")
        if watched and keeps_best and only(keeps_best).literal is True:
            yield trainer, watched, "the checkpoint"
    for fit in model_fits(code):
        settings = {name for each in (fit, only(fit.receiver or fit)) for name in each.keywords or ()}
        callbacks = Walk(filter(None, [fit.option("callbacks")]), made_from, limit=20)
        stops = "early_stopping_rounds" in settings or any(
            each.name in ("EarlyStopping", "early_stopping", "ModelCheckpoint") for each in callbacks
        )
        if stops and (watched := fit.option("validation_data", "eval_set")):
            yield fit, watched, "when to stop training"
        elif class_of(fit).endswith("SearchCV"):
            yield fit, fit.inputs[0], "the settings"
