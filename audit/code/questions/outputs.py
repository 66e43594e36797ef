"""The numbers that a program saves, plots or prints, traced back to where each was made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from holdsup.audit.code.questions.data_flow import HOLDERS, SELECTIONS, Walk, held_in, is_draw
from holdsup.audit.code.questions.names import (
    is_counter,
    is_measure,
    is_quality,
    is_setting,
    name_of,
    words_in,
)
from holdsup.audit.code.questions.plots import find_series
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, Within, only
from holdsup.audit.code.vocabulary import (
    BOUNDS,
    PLOTS,
    PRINTS,
    RESULT_FILES,
    SAMPLE_TESTS,
    SAVES,
    SMOOTHINGS,
    STUDIES,
    SUMMARIES,
)

MOST_OUTPUTS = 120_000
#: A longer text is a whole report, which quotes results and does not make them.
LONGEST_TABLE = 3000
_TABLE_ROW = re.compile(r"^(?!.*(?:\\cite|et al)).*[|&].*$", re.MULTILINE)
_DECIMAL = re.compile(r"(?<![\w.])\d{1,6}\.\d{1,6}(?![\w.])")
_ARITHMETIC = ("Add", "Sub", "Mult", "Div")


@dataclass(slots=True, eq=False)
class Output:
    value: Value
    #: The measure that it is reported as: the nearest key, variable or axis label that names one.
    measure: str
    #: The call that saves, plots or prints it.
    sink: Value
    #: The next step towards that call.
    towards: "Output | None" = None
    #: Whether it is reported as it stands or summarised, with no arithmetic on the way.
    is_direct: bool = True
    #: Whether a key on the way names a setting, as in `{"targets": {"accuracy": 0.9}}`.
    is_under_setting: bool = False
    #: The label of the axis that it is plotted on.
    axis: str = ""

    @property
    def path(self) -> list[Value]:
        path, step = [self.value], self
        while step.towards:
            step = step.towards
            path.append(step.value)
        return [*path, self.sink]

    @property
    def is_plotted(self) -> bool:
        return self.sink.name in PLOTS

    @property
    def is_summarised(self) -> bool:
        return self.is_plotted or any(
            step.name in SUMMARIES or "mean" in words_in(name_of(step)) for step in self.path
        )

    @property
    def is_filed_as_result(self) -> bool:
        names = " ".join([*_paths_written(self.sink), name_of(self.path[-2])])
        return bool(self.measure and self.is_summarised) or bool(words_in(names) & RESULT_FILES)

    @property
    def nearest_name(self) -> str:
        return next(filter(None, map(name_of, self.path)), "")

    @property
    def is_printed(self) -> bool:
        return self.sink.name in PRINTS


def find_outputs(code: Code) -> list[Output]:
    """A value that is both saved and printed is listed as saved."""
    seen: set[object] = set()
    return [output for starts in (_saved, _plotted, _printed) for output in _traced(list(starts(code)), seen)]


def _traced(found: list[Output], seen: set[object]) -> list[Output]:
    columns: dict[tuple[Value, str], list[Value]] = {}
    for output in found:
        for source, is_direct in _reported_parts(output.value, columns) if len(seen) < MOST_OUTPUTS else ():
            name = name_of(source)
            is_setup = source.kind is Kind.SLOT and _names_the_setup(source)
            if is_setup and not _holds_records(source):
                continue
            if source.kind is not Kind.SLOT and name in ("r2", "f1"):
                name = ""  # As a variable, it is as often the second radius or the first function.
            is_better = is_quality(name) or (is_measure(name) and not is_quality(output.measure))
            measure, is_direct = name if is_better else output.measure, is_direct and output.is_direct
            is_under_setting = output.is_under_setting or (
                is_setup and is_setting(name) and not words_in(name) & STUDIES
            )
            state = source, is_quality(measure), bool(measure), is_direct, is_under_setting
            if state not in seen:
                seen.add(state)
                found.append(
                    Output(source, measure, output.sink, output, is_direct, is_under_setting, output.axis)
                )
    return found


def _names_the_setup(slot: Value) -> bool:
    """As opposed to a key such as f"noise_{n}", under which a whole run's results are filed."""
    is_one_of_many = slot.name.startswith("*") or any(map(str.isdigit, slot.name))
    return (is_setting(slot.name) or is_counter(slot.name)) and not is_one_of_many


def _holds_records(slot: Value) -> bool:
    return any(value.kind is Kind.MAPPING for value in Walk([slot], held_in, limit=8))


def _start(value: Value, sink: Value, *names: str) -> Output:
    return Output(value, next(filter(is_measure, (name_of(value), *names)), ""), sink)


def _saved(code: Code) -> Iterator[Output]:
    helpers = {name for name in code.library_calls if name.startswith(("save_", "write_", "dump_"))}
    for call in code.calls(SAVES | helpers):
        written = call.operands[:1] if call.name.startswith("to_") else call.inputs
        yield from (_start(value, call) for value in written)
        if call.name == "savez":
            yield from (_start(value, call, key) for key, value in (call.keywords or {}).items())


def _printed(code: Code) -> Iterator[Output]:
    return (_start(value, call) for call in code.calls(PRINTS) for value in call.inputs)


def _plotted(code: Code) -> Iterator[Output]:
    for series in find_series(code):
        yield replace(_start(series.value, series.call, series.axis, series.title), axis=series.axis)


def _reported_parts(value: Value, columns: dict[tuple[Value, str], list[Value]]) -> list[tuple[Value, bool]]:
    if value.kind is Kind.LITERAL:
        return [(cell, True) for cell in _cells_in(value)]
    if value.kind is Kind.CALL and value.name == "get":
        return [(default, True) for default in value.inputs[1:]]
    if value.kind is Kind.ITEM and value.receiver and (key := only(value.inputs[0]).text):
        # One column of a table brings none of the others with it.
        if (value.receiver, key) not in columns:
            columns[value.receiver, key] = _columns(value.receiver, key)
        return [(column, True) for column in columns[value.receiver, key]]
    if value.kind in HOLDERS or value.kind in SELECTIONS:
        return [(source, True) for source in held_in(value)]
    if value.kind is Kind.INSTANCE:
        return [(slot, True) for slot in value.stored]
    if value.name in ("JoinedStr", "format") or _only_formats(value):
        return [(source, True) for source in value.inputs]
    if value.kind is Kind.OPERATION and value.name in _ARITHMETIC:
        return [(source, False) for source in value.inputs]
    if value.kind not in (Kind.CALL, Kind.ATTRIBUTE) or is_draw(value):
        return []
    if value.name in SUMMARIES or value.name in SMOOTHINGS or value.name == "join":
        return [(source, True) for source in (value.inputs if value.name == "join" else value.operands)[:1]]
    if value.name in SAMPLE_TESTS:
        return [(source, True) for source in value.inputs[:2]]
    if value.name in BOUNDS:
        free = [source for source in value.operands if only(source).number is None]
        return [(source, free == [source]) for source in value.operands]
    return [(source, True) for source in held_in(value) or value.stored]


def _only_formats(value: Value) -> bool:
    """`json.dumps(results) + "\\n"`, or `100 * share`."""
    sides = value.inputs if value.kind is Kind.OPERATION else ()
    if value.name == "Add":
        return any(only(side).text or side.name in ("JoinedStr", "dumps") for side in sides)
    return value.name == "Mult" and any(side.number == 100 for side in sides)


def _cells_in(text: Value) -> list[Value]:
    """The numbers of a table that is written out as text, but for rows that cite their source."""
    if ("|" not in text.text and "&" not in text.text) or len(text.text) > LONGEST_TABLE:
        return []
    numbers = (number for row in _TABLE_ROW.findall(text.text) for number in _DECIMAL.findall(row))
    return [Value(Kind.LITERAL, text.node, text.context, literal=float(number)) for number in numbers]


def _columns(table: Value, key: str) -> list[Value]:
    def step(value: Value) -> list[Value]:
        if value.kind is Kind.MAPPING or (value.slots and key in value.slots):
            return []
        return value.operands[:1] if value.name in SUMMARIES else held_in(value)

    return [
        value.slots[key] for value in Walk([table], step, limit=100) if value.slots and key in value.slots
    ]


def files_written(sink: Value) -> set[str]:
    return {path.rpartition("/")[2] for path in _paths_written(sink)}


def _paths_written(sink: Value) -> set[str]:
    """The fixed parts of the path that a call saves to."""
    opened = [each.subject for each in sink.context.local() if each.kind is Within.WITH and each.subject]
    places = [sink.receiver, *sink.inputs, *opened]
    starts = [place for place in places if place and only(place).kind not in HOLDERS]
    walk = Walk(starts, lambda value: () if value.kind is Kind.MAPPING else value.operands, limit=40)
    return {value.text for value in walk if value.kind is Kind.LITERAL and "." in value.text}
