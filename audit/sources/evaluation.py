"""Evaluate a source against the result files. Nothing in it is ever executed."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from holdsup.audit.sources import functions
from holdsup.audit.sources.alignment import lined_up
from holdsup.audit.sources.language import RELATIONS, Call, Literal, SourceError, parse
from holdsup.audit.sources.p_values import P_VALUES
from holdsup.audit.sources.selection import SELECTORS, Selection, Selector
from holdsup.audit.sources.values import Value, as_level

_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "-": operator.sub,
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    "==": lambda a, b: math.isclose(a, b, rel_tol=1e-9),
    ">=": operator.ge,
    ">": operator.gt,
}
_TESTS = RELATIONS | {"all", "any", "rises", "falls", "calls"}
#: Summaries that one of the values decides.
_PICKS = ("min", "max", "first", "last", "all", "any")

#: A number of the paper by its file, line and column, with half the worth of its last digit.
PrintedNumbers = Mapping[tuple[str, int, int], tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Evaluation:
    call: Call
    values: list[Value]
    selections: list[Selection]

    @property
    def is_test(self) -> bool:
        return self.call.name in _TESTS

    @property
    def single(self) -> Value:
        """Copies of one value are that value. Unequal ones are not."""
        first, *others = self.values
        if other := next((v for v in others if not math.isclose(v.number, first.number, rel_tol=1e-9)), None):
            advice = (
                "wrap it in all() or any()" if self.is_test else "add a filter, or a summary such as mean()"
            )
            count = f"{len(self.values)} values, such as {first.number:.6g} and {other.number:.6g}"
            raise SourceError(f"it gives {count}, where one is needed; {advice}")
        return first


@dataclass(eq=False)
class Evaluator:
    selector: Selector
    #: Only holdsup's own check of a paper against itself is given these.
    printed: PrintedNumbers | None = None
    _known: dict[Call, tuple[list[Value], list[Selection]]] = field(default_factory=dict)

    def evaluate(self, source: str) -> Evaluation:
        """Raises `SourceError`."""
        call = parse(source)
        _refuse_constants(call)
        return Evaluation(call, *self._cached(call))

    def _cached(self, call: Call) -> tuple[list[Value], list[Selection]]:
        if call in self._known:
            return self._known[call]
        if call.name in SELECTORS:
            _expect(call, operands=0, literals=2, form=f"{call.name}(FILES, FIELD, NAME=LEVEL, ...)")
            selection = self.selector.select(call.name, call.literals[0], call.literals[1], call.options)
            return selection.taken, [selection]
        evaluated = [self._cached(operand) for operand in call.operands]
        try:
            values = self._apply(call, [values for values, _ in evaluated])
        except (ArithmeticError, ValueError) as error:
            raise SourceError(f"{call.name} is not defined for these values ({error})") from error
        if not all(math.isfinite(value.number) for value in values):
            raise SourceError(f"{call.name} is not defined for these values")
        result = values, [selection for _, selections in evaluated for selection in selections]
        if sum(map(len, (s.unfiltered for s in result[1]))) < 5000:
            self._known[call] = result
        return result

    def _apply(self, call: Call, operands: list[list[Value]]) -> list[Value]:
        name = call.name
        if name == "threshold":
            return [Value(call.thresholds[0])]
        if name == "calls":
            _expect(call, operands=0, literals=2, form="calls(FILES, NAME)")
            return [self.selector.calls(*call.literals)]
        if name == "printed":
            return [self._printed(call)]
        if name in functions.SUMMARIES:
            _expect(call, operands=len(operands) or 1, options=("by",), form=f"{name}(VALUE, by=NAME)")
            return _summarise(call, [value for values in operands for value in values])
        if name == "rounded":
            _expect(call, operands=1, literals=1, form="rounded(VALUE, PLACES)")
            return [_rounded(value, call.literals[0]) for value in operands[0]]
        if unary := functions.UNARY.get(name):
            _expect(call, operands=1, form=f"{name}(VALUE)")
            return [Value(unary(v.number), v.names, v.scopes, parts=(v,), slack=v.slack) for v in operands[0]]
        if binary := _OPERATORS.get(name) or functions.BINARY.get(name):
            _expect(call, operands=2, options=("on",), form=f"{name}(VALUE, VALUE)")
            return [
                _combine(binary, a, b, name in RELATIONS)
                for a, b in lined_up(operands[0], operands[1], on=_names(call, "on"), may_repeat=True)
            ]
        if statistic := functions.PAIRED.get(name) or functions.UNPAIRED.get(name):
            _expect(call, operands=2, options=("on",), form=f"{name}(VALUE, VALUE, on=NAME)")
            left, right = operands
            if name in functions.PAIRED:
                left, right = map(list, zip(*lined_up(left, right, _names(call, "on")), strict=True))
            return [
                Value(statistic([v.number for v in left], [v.number for v in right]), parts=(*left, *right))
            ]
        if of_a_statistic := P_VALUES.get(name):
            count = of_a_statistic.__code__.co_argcount
            _expect(call, operands=count, form=f"{name}({', '.join(['VALUE'] * count)})")
            return [_of_a_statistic(of_a_statistic, [Evaluation(call, own, []).single for own in operands])]
        known = [*functions.described(), *SELECTORS, "rounded"]
        close = "".join(f"; did you mean {other}?" for other in get_close_matches(name, known, 1))
        raise SourceError(f"{name} is not a function of the source language{close}")

    def _printed(self, call: Call) -> Value:
        match call.literals:
            case (str(file), float(line), float(column)) if self.printed is not None:
                if known := self.printed.get((file, int(line), int(column))):
                    return Value(known[0], {}, (), file, f"/{line:.0f}", slack=known[1], is_printed=True)
        raise SourceError("a paper is no evidence for itself")


def _refuse_constants(source: Call) -> None:
    """Those that are dressed up as something read."""
    uncounted = [
        source,
        *(operand for call in source.walk() if call.name != "count" for operand in call.operands),
    ]
    if any(call.name == "rows" for call in uncounted):
        raise SourceError("rows() can only be counted, as in count(rows(FILES, FIELD))")
    if source.name == "rounded":
        raise SourceError(
            "rounded() is for the operands of a change; precision comes from the printed number"
        )
    for call in source.walk():
        if call.name == "one_sided" and not all(operand.name.endswith("_p") for operand in call.operands):
            raise SourceError("one_sided() takes the p of a test, such as one_sided(welch_p(A, B))")
        if call.name in ("-", "/", "change", *RELATIONS) and call.operands[:1] == call.operands[1:]:
            raise SourceError("a constant is no evidence, and a value set against itself is one")


def _expect(
    call: Call, *, operands: int, form: str, literals: int = 0, options: tuple[str, ...] = ()
) -> None:
    has_strange_options = call.name not in SELECTORS and any(k not in options for k, _ in call.options)
    if len(call.literals) > literals and operands:
        raise SourceError("a constant is no evidence: every operand must be read from the results")
    if (len(call.operands), len(call.literals)) != (operands, literals) or has_strange_options:
        raise SourceError(f"it must have the form {form}")


def _names(call: Call, option: str) -> tuple[str, ...]:
    given = dict(call.options).get(option, ())
    return tuple(map(str, given)) if isinstance(given, tuple) else (str(given),)


def _summarise(call: Call, values: list[Value]) -> list[Value]:
    by, groups = _names(call, "by"), defaultdict(list)
    if call.name in ("all", "any") and any(operand.name not in _TESTS for operand in call.operands):
        raise SourceError(f"{call.name}() takes a test, such as {call.name}(A > B)")
    for value in values:
        groups[tuple(as_level(value.level(name)) for name in by)].append(value)
    if by and (absent := [name for n, name in enumerate(by) if not any(levels[n] for levels in groups)]):
        raise SourceError(f'no row has a field "{absent[0]}" to group by')
    # To count a test is to count the cases in which it holds.
    is_a_count_of_cases = call.name == "count" and all(operand.name in _TESTS for operand in call.operands)
    function, summaries = functions.SUMMARIES["sum" if is_a_count_of_cases else call.name], []
    for levels, members in groups.items():
        number = float(function([member.number for member in members]))
        deciding = (
            [member for member in members if member.number == number] if call.name in _PICKS else members
        )
        slack = max(member.slack for member in members) * (len(members) if call.name == "sum" else 1)
        summaries.append(
            Value(number, dict(zip(by, levels, strict=True)), parts=tuple(deciding), slack=slack)
        )
    return summaries


def _combine(function: Callable[[float, float], float], a: Value, b: Value, is_test: bool) -> Value:
    number, slack = float(function(a.number, b.number)), 0.0
    if (a.slack or b.slack) and not is_test:
        corners = (
            function(a.number + x, b.number + y) for x in (-a.slack, a.slack) for y in (-b.slack, b.slack)
        )
        slack = max(abs(corner - number) for corner in corners)
    return Value(number, {**b.names, **a.names}, a.scopes or b.scopes, parts=(a, b), slack=slack)


def _of_a_statistic(function: Callable[..., float], operands: list[Value]) -> Value:
    """The middle of what a statistic that was rounded could give."""
    first, *others = operands
    low, high = (function(first.number + side * first.slack, *(v.number for v in others)) for side in (-1, 1))
    return Value((low + high) / 2, parts=tuple(operands), slack=abs(high - low) / 2)


def _rounded(value: Value, places: Literal) -> Value:
    """For a change that an author worked out from the rounded values of a table."""
    if not isinstance(places, float) or not places.is_integer() or abs(places) > 20:
        raise SourceError("rounded() takes a whole number of decimal places")
    number = round(value.number, int(places))
    if abs(number - value.number) > 0.05 * abs(value.number):
        raise SourceError(f"rounding {value.number:.6g} to {number:g} would change it by more than 5%")
    return Value(number, value.names, value.scopes, parts=(value,))
