"""Data sets that are cut down to a fixed number of rows before they are used."""

import re
from collections.abc import Iterator

from holdsup.audit.code.flaws import Flaw, sample_of
from holdsup.audit.code.questions.data_flow import ORDERINGS, Walk, comparisons_in, conditions, held_in
from holdsup.audit.code.questions.data_splits import Part, data_behind, origins_of
from holdsup.audit.code.questions.names import is_quality
from holdsup.audit.code.questions.outputs import find_outputs
from holdsup.audit.code.questions.training import backward_calls, batch_source, model_fits
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only

FEWEST_ROWS = 10
_COUNTERS = ("range", "len", "carried", "Add")


def subsamples(code: Code) -> Iterator[tuple[Flaw, int]]:
    """Each cut, with the number that the paper would have to give."""
    cuts = (*code.subscripts, *code.calls(("select", "Subset", "head", "take", "sample")))
    for cut in sample_of(cut for cut in cuts if cut.operands and _size_kept(cut)):
        part = _whole_part(cut.operands[0])
        if part and not _has_remainder(code, cut):
            uses = code.derived(_trained_on if part is Part.TRAINING else _scored_on)
            if used := next((value for value in uses if value.node is cut.node), None):
                message = f"`{cut.quote}` keeps only {_size_kept(cut)} of the {part} rows"
                yield Flaw(cut, message, uses.path(used), subject=part), _size_kept(cut)
    yield from _stopped_loops(code)
    yield from _sliced_splits(code)


def _sliced_splits(code: Code) -> Iterator[tuple[Flaw, int]]:
    """`load_dataset(name, split="test[:200]")`."""
    for load in sample_of(code.calls(["load_dataset"])):
        split = load.option("split")
        if split and (match := re.fullmatch(r"(train|test)\[:(\d{2,9})\]", only(split).text)):
            part = Part.TEST if match[1] == "test" else Part.TRAINING
            uses = code.derived(_trained_on if part is Part.TRAINING else _scored_on)
            if load in uses:
                message = f'the split "{match[0]}" keeps only {match[2]} of the {part} rows'
                yield Flaw(load, message, uses.path(load), subject=part), int(match[2])


def _trained_on(code: Code) -> Walk:
    return Walk([*backward_calls(code), *(fit.inputs[0] for fit in model_fits(code))], data_behind, 50_000)


def _scored_on(code: Code) -> Walk:
    return Walk(
        (each.value for each in code.derived(find_outputs) if is_quality(each.measure)), data_behind, 50_000
    )


def _size_kept(cut: Value) -> int:
    """0 if it is not a fixed number."""
    if not (given := cut.argument(len(cut.inputs) - 1, "n")):
        return 0
    index = only(given)
    if cut.name in ("head", "take", "sample"):
        return _constant(index)
    if index.name == "Slice":
        return _constant(index.inputs[1]) if _is_open(index.inputs[0]) else 0
    if index.kind is Kind.ITEM and index.receiver and index.receiver.name in ("permutation", "randperm"):
        return _size_kept(index)
    if index.name == "choice" and (size := index.argument(1, "size")):
        return _constant(size)
    return _constant(index.inputs[0]) if index.name in ("range", "arange") and len(index.inputs) == 1 else 0


def _is_open(bound: Value) -> bool:
    return bound.kind is Kind.LITERAL and not bound.literal


def _constant(size: Value) -> int:
    """The fixed number that it is, or is capped at."""
    size = only(size)
    limits = (only(each).literal for each in (size.inputs if size.name == "min" else [size]))
    return next((limit for limit in limits if isinstance(limit, int) and limit >= FEWEST_ROWS), 0)


def _whole_part(rows: Value) -> Part | None:
    """The part that these are all the rows of: not one batch, nor the characters of one text."""

    def step(value: Value) -> list[Value]:
        if value.name in ("shuffle", "map", "DataLoader"):
            return value.operands[:1]
        return [] if value.kind in (Kind.ELEMENT, Kind.ITEM) else held_in(value)

    parts = origins_of(rows, step).parts
    return parts.pop() if parts in ({Part.TRAINING}, {Part.TEST}) else None


def _has_remainder(code: Code, cut: Value) -> bool:
    """Whether it is one side of a split, the other being `rows[size:]`."""
    indices = (only(each.inputs[0]) for each in code.subscripts if each.receiver is cut.operands[0])
    return any(index.name == "Slice" and not _is_open(index.inputs[0]) for index in indices)


def _stopped_loops(code: Code) -> Iterator[tuple[Flaw, int]]:
    """`if step >= 50: break`, in a loop over the test set that a reported score is computed in."""
    for test in sample_of(filter(None, (next(conditions(stop), None) for stop in code.breaks))):
        source = batch_source(test)
        if not source or _whole_part(source) is not Part.TEST or source not in code.derived(_scored_on):
            continue
        for part in comparisons_in(test):
            is_counted = part.name in (*ORDERINGS, "Eq") and only(part.inputs[0]).name in _COUNTERS
            if is_counted and (size := _constant(part.inputs[1])):
                message = f"the loop over the test set stops at `{part.quote}`"
                yield Flaw(part, message, code.derived(_scored_on).path(source), subject=Part.TEST), size
