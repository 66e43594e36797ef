"""Evaluate one source, and show the rows that it used and those that its filters left out."""

from collections.abc import Iterable
from dataclasses import dataclass

from holdsup.audit.report import Evidence
from holdsup.audit.sources.evaluation import Evaluator
from holdsup.audit.sources.language import SourceError
from holdsup.audit.sources.selection import Selector
from holdsup.audit.sources.values import Value, as_level
from holdsup.audit.sources.wording import in_words

MOST_SHOWN = 12


@dataclass(frozen=True, slots=True)
class Answer:
    """Each list is cut short, and has its full length beside it."""

    source: str
    reading: str
    #: True or False for a test. None if there are several unequal values, which `problem` then says.
    value: float | bool | None
    problem: str
    #: Where there are several, each by its levels or its place.
    values: dict[str, float]
    evidence: tuple[Evidence, ...]
    evidence_count: int
    left_out: tuple[Evidence, ...]
    left_out_count: int

    def __str__(self) -> str:
        value = f"{self.value:.10g}" if isinstance(self.value, float) else str(self.value).lower()
        lines = [self.problem or value, *(f"  {name}: {each:.6g}" for name, each in self.values.items())]
        lines.append(f"that is: {self.reading}")
        for title, shown, count in (
            ("used", self.evidence, self.evidence_count),
            ("left out", self.left_out[: MOST_SHOWN // 2], self.left_out_count),
        ):
            lines += [f"{title}: {count}"] * bool(count)
            lines += [f"  {item.file} {item.pointer} = {item.value:.6g}" for item in shown]
            lines += ["  ..."] * (count > len(shown))
        return "\n".join(lines)


def answer(selector: Selector, source: str) -> Answer:
    """Raises `SourceError`."""
    evaluation = Evaluator(selector).evaluate(source)
    value: float | bool | None
    try:
        number = evaluation.single.number
        value, problem, values = bool(number) if evaluation.is_test else number, "", {}
    except SourceError as error:
        value, problem = None, str(error)
        values = {_name(each): each.number for each in evaluation.values[: 3 * MOST_SHOWN]}
    used = _distinct(each for selection in evaluation.selections for each in selection.taken)
    passed = _distinct(each for selection in evaluation.selections for each in selection.left_out)
    left_out = [each for each in passed if each not in used]
    shown = tuple(used)[:MOST_SHOWN], len(used), tuple(left_out[:MOST_SHOWN]), len(left_out)
    return Answer(source, in_words(evaluation.call), value, problem, values, *shown)


def _distinct(values: Iterable[Value]) -> dict[Evidence, None]:
    return dict.fromkeys(value.evidence for value in values)


def _name(value: Value) -> str:
    stored = next(value.origins(), value)
    levels = [f"{name}={as_level(level)}" for name, level in value.names.items() if name[0] != "_"]
    return ", ".join(levels if levels and not value.file else [f"{stored.file} {stored.pointer}"])
