"""Walks back through the data-flow graph."""

from collections.abc import Callable, Iterable, Iterator

from holdsup.audit.code.tracing.values import Context, Kind, Value, Within, alternatives, only
from holdsup.audit.code.vocabulary import CONVERSIONS, DRAWS, GENERATORS, NOISE, SHAPES

Step = Callable[[Value], Iterable[Value]]
LONGEST_WALK = 3000
HOLDERS = (Kind.CHOICE, Kind.SLOT, Kind.SEQUENCE, Kind.MAPPING)
SELECTIONS = (Kind.ITEM, Kind.ELEMENT, Kind.PART)
ORDERINGS = ("Lt", "LtE", "Gt", "GtE")


class Walk:
    """The values behind some others, nearest first, and the way to each."""

    def __init__(self, starts: Iterable[Value], step: Step, limit: int = LONGEST_WALK) -> None:
        self._towards: dict[Value, Value | None] = dict.fromkeys(starts)
        waiting = list(self._towards)
        for value in waiting:
            if len(waiting) > limit:
                break
            for source in step(value):
                if source not in self._towards:
                    self._towards[source] = value
                    waiting.append(source)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._towards)

    def __contains__(self, value: Value) -> bool:
        return value in self._towards

    def path(self, value: Value) -> list[Value]:
        """From the value to the start, in the direction that the data took."""
        path = [value]
        while following := self._towards[path[-1]]:
            path.append(following)
        return path


def made_from(value: Value) -> list[Value]:
    """The sources whose content matters. An array's shape or an object's other attributes do not."""
    if value.kind is Kind.INSTANCE:
        return [*value.inputs[1:], *(value.keywords or {}).values()]
    return [] if is_shape(value) else value.sources


def held_in(value: Value) -> list[Value]:
    """The sources that pass into the value unchanged: held, selected, joined or converted."""
    if value.kind in HOLDERS:
        return [*value.inputs, *value.stored]
    if value.kind in SELECTIONS and value.receiver:
        return [value.receiver]
    if value.kind in (Kind.CALL, Kind.ATTRIBUTE) and value.name in CONVERSIONS:
        return [*(value.operands[:1] or filter(None, [value.option("data")])), *value.stored]
    return []


def unconverted(value: Value) -> Value:
    """The value before `.cpu()`, `np.array(...)` and the like."""
    for _ in range(20):
        value = only(value)
        if (
            value.kind not in (Kind.CALL, Kind.ATTRIBUTE)
            or value.name not in CONVERSIONS
            or not value.operands
        ):
            break
        value = value.operands[0]
    return value


def is_shape(value: Value) -> bool:
    return value.name in SHAPES and value.kind in (Kind.CALL, Kind.ATTRIBUTE)


def is_draw(value: Value) -> bool:
    """A call to a random number generator."""
    if value.kind is not Kind.CALL or value.name not in DRAWS or value.receiver is None:
        return False
    if value.library:
        return value.library.endswith("random") or value.library == "torch" or value.name == "rvs"
    return any(
        source.name in GENERATORS or source.name.endswith("random") or "rng" in source.label
        for source in alternatives(value.receiver)
    )


def is_noise(value: Value) -> bool:
    return value.name in NOISE and is_draw(value)


def conditions(context: Context) -> Iterator[Value]:
    """The tests of the branches that lead here, within the current function."""
    for each in context.local():
        if each.kind in (Within.THEN, Within.ELSE) and each.subject:
            yield each.subject


def comparisons_in(test: Value) -> list[Value]:
    """The parts of a condition, with `and`, `or` and `not` opened."""

    def is_opened(value: Value) -> bool:
        return value.kind in (Kind.CHOICE, Kind.SLOT) or value.name in ("And", "Or", "Not", "bool")

    walk = Walk([test], lambda value: value.inputs if is_opened(value) else (), limit=40)
    return [value for value in walk if not is_opened(value)]
