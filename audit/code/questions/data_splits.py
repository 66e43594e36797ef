"""Which part of the data a value comes from: training, validation or test."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from holdsup.audit.code.questions.data_flow import Step, Walk, is_shape, unconverted
from holdsup.audit.code.questions.names import is_measure, words_in
from holdsup.audit.code.tracing.values import Kind, Value, alternatives, only
from holdsup.audit.code.vocabulary import FITS, PART_WORDS, PICKERS, PREDICTIONS, SPLITTERS, STATISTICS

LONGEST_HISTORY = 800


class Part(StrEnum):
    TRAINING = "training"
    VALIDATION = "validation"
    TEST = "test"


@dataclass(frozen=True, slots=True, eq=False)
class Origins:
    walk: Walk
    #: The places where the value's data became one part or another.
    anchors: dict[Value, Part]

    @property
    def parts(self) -> set[Part]:
        return set(self.anchors.values())

    def of(self, part: Part) -> list[Value]:
        return [anchor for anchor, its_part in self.anchors.items() if its_part is part]

    def is_whole(self, value: Value) -> bool:
        """Whether all of its rows arrive, with no pick among them on the way."""
        return not any(map(is_cut, self.walk.path(value)[1:]))


def data_behind(value: Value) -> list[Value]:
    """The sources that carry data into the value. A model does not carry what it was fitted to."""
    if is_shape(value) or value.kind in (Kind.FUNCTION, Kind.CLASS, Kind.OPTION):
        return []
    if value.kind is Kind.INSTANCE:
        return [*value.inputs[1:], *(value.keywords or {}).values()]
    if value.kind is Kind.CALL and value.name in FITS:
        return value.inputs[:1] if value.name != "fit" else []
    if value.kind is Kind.CALL and (not value.name or value.name in PREDICTIONS or value.name == "transform"):
        return [*value.inputs, *(value.keywords or {}).values()]
    if value.kind is Kind.ITEM and value.receiver:
        return [value.receiver, *value.stored]
    return value.sources


def rows_behind(value: Value) -> list[Value]:
    """The same, but not through a statistic: rows scaled by the training mean are not training rows."""
    return [] if is_statistic(value) else data_behind(value)


def is_statistic(value: Value) -> bool:
    """A summary over rows, as opposed to one within each row."""
    return value.kind is Kind.CALL and value.name in STATISTICS and axis_of(value) in (None, 0)


def axis_of(call: Value) -> float | None:
    """None if the call names no axis; one that cannot be read counts as a later axis."""
    is_second = len(call.operands) > 1 and call.name not in ("quantile", "percentile")
    axis = call.option("axis", "dim") or (call.operands[1] if is_second else None)
    if axis is None:
        return None
    return number if (number := only(axis).number) is not None else 1


def is_cut(value: Value) -> bool:
    """Whether it keeps only some of the rows of its source."""
    if value.kind is Kind.CALL:
        return value.name in PICKERS or value.name in SPLITTERS or value.option("sampler") is not None
    if value.kind is not Kind.ITEM:
        return False
    index = only(value.inputs[0])
    if index.kind is Kind.SEQUENCE and index.inputs:
        index = index.inputs[0]
    is_everything = index.name == "Slice" and all(
        b.kind is Kind.LITERAL and b.literal is None for b in index.inputs
    )
    return not is_everything and index.kind is not Kind.LITERAL


@cache
def part_named(name: str) -> Part | None:
    if short := re.fullmatch(r"[xy]_?(tr|va|te)(?:ain|l|lid|st)?", name.lower()):
        return {"tr": Part.TRAINING, "va": Part.VALIDATION, "te": Part.TEST}[short[1]]
    parts = [Part(part) for part, words in PART_WORDS.items() if words & words_in(name)]
    return parts[0] if len(parts) == 1 else None


def splitter_of(value: Value) -> Value | None:
    source = value.receiver if value.kind is Kind.PART else None
    return source if source and source.name in SPLITTERS else None


def declared_part(value: Value) -> Part | None:
    """The part that the value is by how it was made, whatever it is called later."""
    if splitter := splitter_of(value):
        is_first = value.literal == 0 or (splitter.name == "train_test_split" and value.literal in (2, 4, 6))
        return _part_of_cut(value) or (Part.TRAINING if is_first else Part.VALIDATION)
    if value.kind is Kind.ITEM and (key := only(value.inputs[0]).text):
        is_tuning = key == "test" and value.receiver and _splits_training_rows(only(value.receiver))
        return Part.VALIDATION if is_tuning else None if is_measure(key) else part_named(key)
    if is_cut(value):
        return _part_of_cut(value)
    return _part_loaded(value) if value.kind in (Kind.CALL, Kind.INSTANCE) else None


def _splits_training_rows(split: Value) -> bool:
    """A data set's own `train_test_split` calls the smaller part "test", whatever it is for."""
    if split.name not in SPLITTERS or not split.operands:
        return False
    rows = only(split.operands[0])
    return Part.TRAINING in (declared_part(rows), part_named(rows.label)) or "validation" in words_in(
        split.label
    )


def _part_of_cut(value: Value) -> Part | None:
    index = value.option("sampler") or (value.inputs[-1] if value.inputs else value)
    part = part_named(value.label) or part_named(index.label)
    is_fold = any(
        each.kind is Kind.PART and each.receiver and each.receiver.kind is Kind.ELEMENT
        for each in alternatives(index)
    )
    if part is Part.TEST and (is_fold or _is_cut_from_training(value)):
        return Part.VALIDATION
    return part


def _is_cut_from_training(value: Value) -> bool:
    cut = splitter_of(value) or value
    return bool(cut.operands) and part_named(unconverted(cut.operands[0]).label) is Part.TRAINING


def _part_loaded(call: Value) -> Part | None:
    if (flag := call.option("train")) and isinstance(only(flag).literal, bool):
        return Part.TRAINING if only(flag).literal else Part.TEST
    if split := call.option("split", "subset"):
        return part_named(only(split).text)
    return None


def origins_of(value: Value, step: Step = rows_behind) -> Origins:
    """Where the code declares no part, the earliest variable that is named as one stands in."""
    anchors: dict[Value, Part] = {}

    def towards_anchors(each: Value) -> list[Value]:
        if part := declared_part(each):
            anchors[each] = part
            return []
        return list(step(each))

    walk = Walk([value], towards_anchors, LONGEST_HISTORY)
    named = {each: part for each in walk if (part := _part_by_label(each))}
    renamed = {later for each in (*anchors, *named) for later in walk.path(each)[1:]}
    return Origins(walk, {each: part for each, part in named.items() if each not in renamed} | anchors)


def _part_by_label(value: Value) -> Part | None:
    is_data = value.kind not in (Kind.LITERAL, Kind.OPTION, Kind.IMPORT) and not is_shape(value)
    return part_named(value.label) if value.label and is_data and not is_measure(value.label) else None
