"""The numbers that a program saves, plots or prints, traced back to where each was made."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.code.flow import HOLDERS, SELECTIONS, Walk, held_in, is_draw
from holdsup.audit.code.metrics import is_counter, is_measure, is_quality, is_setting, name_of, words_in
from holdsup.audit.code.reading import Code
from holdsup.audit.code.values import Kind, Value, Within, only
from holdsup.audit.code.vocabulary import BOUNDS, PLOTS, PRINTS, RESULT_FILES, SAVES, SUMMARIES

MOST_OUTPUTS = 120_000
#: The axis that a call labels or shows results on, where it is not the vertical one.
_LABELLED = dict.fromkeys(("xlabel", "set_xlabel", "barh"), "x") | dict.fromkeys(
    ("colorbar", "imshow"), "colour"
)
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
        names = " ".join([*files_written(self.sink), name_of(self.path[-2])])
        return bool(self.measure and self.is_summarised) or bool(words_in(names) & RESULT_FILES)

    @property
    def nearest_name(self) -> str:
        return next(filter(None, map(name_of, self.path)), "")

    @property
    def is_printed(self) -> bool:
        return self.sink.name in PRINTS


def find_outputs(code: Code) -> list[Output]:
    """A value that is both saved and printed is listed as saved."""
    seen: set[tuple[Value, bool, bool, bool]] = set()
    return [output for starts in (_saved, _plotted, _printed) for output in _traced(list(starts(code)), seen)]


def _traced(found: list[Output], seen: set[tuple[Value, bool, bool, bool]]) -> list[Output]:
    columns: dict[tuple[Value, str], list[Value]] = {}
    for output in found:
        for source, is_direct in _reported_parts(output.value, columns) if len(seen) < MOST_OUTPUTS else ():
            name = name_of(source)
            if (
                source.kind is Kind.SLOT
                and (is_setting(name) or is_counter(name))
                and _is_leaf_or_group(source)
            ):
                continue
            is_better = is_quality(name) or (is_measure(name) and not is_quality(output.measure))
            measure, is_direct = name if is_better else output.measure, is_direct and output.is_direct
            if (state := (source, is_quality(measure), bool(measure), is_direct)) not in seen:
                seen.add(state)
                found.append(Output(source, measure, output.sink, output, is_direct))
    return found


def _is_leaf_or_group(slot: Value) -> bool:
    """As opposed to a key such as f"seed_{n}", under which a whole run's results are filed."""
    return not slot.name.startswith("*") and not any(character.isdigit() for character in slot.name)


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
    labels: dict[object, list[tuple[int, str]]] = defaultdict(list)
    for call in code.calls(("set_ylabel", "ylabel", "set_xlabel", "xlabel", "set", "colorbar")):
        if label := call.argument(0 if "label" in call.name else -1, "ylabel", "label"):
            labels[_axes(call), _LABELLED.get(call.name, "y")].append((call.node.lineno, only(label).text))
    for call in code.calls(PLOTS):
        drawn = call.argument(PLOTS[call.name], "y", "height") or call.argument(0)
        if drawn and not _is_a_guide(call, drawn):
            following = (
                each
                for each in labels[_axes(call), _LABELLED.get(call.name, "y")]
                if each[0] >= call.node.lineno
            )
            yield _start(drawn, call, min(following, default=(0, ""))[1])


def _is_a_guide(plot: Value, drawn: Value) -> bool:
    """A straight line between two points, or one that the legend calls a target or a bound."""
    is_straight = (
        plot.name == "plot" and drawn.kind is Kind.SEQUENCE and not drawn.name and len(drawn.inputs) == 2
    )
    legend = plot.option("label")
    return is_straight or bool(legend and is_setting(only(legend).text))


def _axes(call: Value) -> object:
    """What tells one plot's calls from another's: their function, and how the axes are spelt."""
    *_, function = call.context.local()
    return function, call.quote.partition(".")[0]


def _reported_parts(value: Value, columns: dict[tuple[Value, str], list[Value]]) -> list[tuple[Value, bool]]:
    if value.kind is Kind.ITEM and value.receiver and (key := only(value.inputs[0]).text):
        # One column of a table brings none of the others with it.
        if (value.receiver, key) not in columns:
            columns[value.receiver, key] = _columns(value.receiver, key)
        return [(column, True) for column in columns[value.receiver, key]]
    if value.kind in HOLDERS or value.kind in SELECTIONS:
        return [(source, True) for source in held_in(value)]
    if value.kind is Kind.INSTANCE:
        return [(slot, True) for slot in value.stored]
    if value.kind is Kind.OPERATION and (value.name == "JoinedStr" or value.name in _ARITHMETIC):
        return [(source, value.name == "JoinedStr") for source in value.inputs]
    if value.kind not in (Kind.CALL, Kind.ATTRIBUTE) or is_draw(value):
        return []
    if value.name in SUMMARIES:
        return [(source, True) for source in value.operands[:1]]
    if value.name in BOUNDS:
        return [(source, len(value.operands) == 1) for source in value.operands]
    return [(source, True) for source in held_in(value) or value.stored]


def _columns(table: Value, key: str) -> list[Value]:
    def step(value: Value) -> list[Value]:
        if value.kind is Kind.MAPPING or (value.slots and key in value.slots):
            return []
        return value.operands[:1] if value.name in SUMMARIES else held_in(value)

    return [
        value.slots[key] for value in Walk([table], step, limit=100) if value.slots and key in value.slots
    ]


def files_written(sink: Value) -> set[str]:
    """The fixed parts of the path that a call saves to."""
    opened = [each.subject for each in sink.context.local() if each.kind is Within.WITH and each.subject]
    places = [sink.receiver, *sink.inputs, *opened]
    starts = [place for place in places if place and only(place).kind not in HOLDERS]
    walk = Walk(starts, lambda value: () if value.kind is Kind.MAPPING else value.operands, limit=40)
    return {
        value.text.rpartition("/")[2] for value in walk if value.kind is Kind.LITERAL and "." in value.text
    }
