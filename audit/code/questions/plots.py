"""What each figure shows, and what its labels call that."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from holdsup.audit.code.questions.names import is_measure, is_setting, name_of, words_in
from holdsup.audit.code.reading import Code
from holdsup.audit.code.tracing.values import Kind, Value, only
from holdsup.audit.code.vocabulary import PLOTS, SKETCHES

#: What each call labels.
_LABELS = {
    **dict.fromkeys(("xlabel", "set_xlabel"), "x"),
    **dict.fromkeys(("ylabel", "set_ylabel", "set"), "y"),
    **dict.fromkeys(("title", "set_title"), "title"),
    "colorbar": "colour",
}
#: The axis that a call shows results on, where it is not the vertical one.
_SHOWN_ON = dict.fromkeys(("barh", "hist", "histplot", "kdeplot"), "x") | dict.fromkeys(
    ("imshow", "heatmap"), "colour"
)


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    call: Value
    value: Value
    #: Empty if it is not labelled, or if the figure does not show this as a result.
    axis: str
    title: str


def find_series(code: Code) -> Iterator[Series]:
    labels: dict[object, list[tuple[int, str]]] = defaultdict(list)
    for call in code.calls(_LABELS):
        if label := call.argument(-1 if call.name in ("set", "colorbar") else 0, "ylabel", "label"):
            labels[_axes(call), _LABELS[call.name]].append((call.node.lineno, only(label).text))

    def label_of(plot: Value, part: str) -> str:
        following = (each for each in labels[_axes(plot), part] if each[0] >= plot.node.lineno)
        return min(following, default=(0, ""))[1]

    for call in code.calls(PLOTS):
        drawn = _drawn(call)
        if not drawn or _is_a_guide(call, drawn):
            continue
        side, title = _SHOWN_ON.get(call.name, "y"), label_of(call, "title")
        axis = label_of(call, side)
        is_sideways = side == "y" and not is_measure(axis) and _has_results_across(call, label_of(call, "x"))
        if is_sideways or (call.name == "scatter" and is_measure(label_of(call, "x"))):
            yield Series(call, call.inputs[0], label_of(call, "x"), "")
        is_sketch = bool(words_in(title) & SKETCHES) and not is_measure(axis)
        if bars := call.option("yerr"):
            yield Series(call, bars, axis, "")
        if not is_sideways:
            yield Series(call, drawn, "" if is_sketch else axis, title if side == "colour" else "")


def _drawn(plot: Value) -> Value | None:
    table, column = plot.option("data"), plot.option("y")
    if table and column:
        return Value(Kind.ITEM, plot.node, plot.context, "", [column], table)
    return plot.argument(PLOTS[plot.name], "y", "height") or plot.argument(0)


def _has_results_across(plot: Value, label: str) -> bool:
    """Time runs across most figures, and is no result there."""
    if len(plot.inputs) < 2 or is_measure(name_of(plot.inputs[1])):
        return False
    return any(is_measure(name) and "time" not in words_in(name) for name in (label, name_of(plot.inputs[0])))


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
    spelt = call.quote.partition(".")[0]
    return function, "plt" if spelt == "sns" or call.name in ("colorbar", "imshow") else spelt
