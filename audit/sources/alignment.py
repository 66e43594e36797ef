"""Line the values of two operands up on the names that they share."""

from collections.abc import Iterator, Sequence

from holdsup.audit.results.documents import as_number
from holdsup.audit.results.naming import names_a_repeat, names_a_setting
from holdsup.audit.sources.language import SourceError
from holdsup.audit.sources.values import Value, as_level
from holdsup.audit.words import meaning_of

Pairs = list[tuple[Value, Value]]


def lined_up(
    left: list[Value], right: list[Value], on: Sequence[str] = (), *, may_repeat: bool = False
) -> Pairs:
    """A single value goes with each of the others, and one that `may_repeat` with each that has its names.

    Only under `on` may both sides have values left over.
    """
    if not on and min(len(left), len(right)) == 1:
        return [(a, b) for a in left for b in right]
    for names in filter(None, [on] if on else _ways_to_pair(left, right)):
        keys = [[_key(value, names) for value in side] for side in (left, right)]
        first, second = (
            dict(zip(own, side, strict=True)) for own, side in zip(keys, (left, right), strict=True)
        )
        are_unique = len(first) == len(left), len(second) == len(right)
        if all(are_unique):
            pairs = [(value, second[key]) for key, value in first.items() if key in second]
            if len(pairs) == min(len(left), len(right)) or (on and pairs):
                return pairs
        elif may_repeat and first.keys() == second.keys() and are_unique[0]:
            return [(first[key], value) for key, value in zip(keys[1], right, strict=True)]
        elif may_repeat and first.keys() == second.keys() and are_unique[1]:
            return [(value, second[key]) for key, value in zip(keys[0], left, strict=True)]
    how = f"on {', '.join(on)}" if on else "on the names that they share"
    raise SourceError(
        f"{len(left)} and {len(right)} values do not pair up {how}; filter them, or sum them up by=NAME first"
    )


def _ways_to_pair(left: list[Value], right: list[Value]) -> Iterator[list[str]]:
    """A column of words may be an outcome, such as "won", and not say which row it is."""
    yield [""]
    yield (shared := _shared_names(left, right))
    yield [name for name in shared if name in left[0].names or as_number(left[0].level(name)) is not None]


def _key(value: Value, names: Sequence[str]) -> tuple[object, ...]:
    """The empty name stands for the row itself, which two columns of one table share."""
    return tuple(as_level(value.level(name)) if name else _row(value) for name in names)


def _row(value: Value) -> object:
    stored = next(value.origins(), value)
    return (stored.file, stored.pointer.rpartition("/")[0]) if value.scopes else id(value)


def _shared_names(left: list[Value], right: list[Value]) -> list[str]:
    """Those that label the values of both sides, and have some level on both."""
    first = left[0]
    fields = (
        str(key) for scope in first.scopes[:3] for key, level in scope.items() if is_a_label(str(key), level)
    )
    shared = []
    for name in dict.fromkeys((*first.names, *fields)):
        levels = [{as_level(value.level(name)) for value in side} - {""} for side in (left, right)]
        if levels[0] & levels[1]:
            shared.append(name)
    return shared


def is_a_label(name: str, level: object) -> bool:
    if isinstance(level, str) and as_number(level) is None:
        return len(level) <= 80
    is_named_so = (
        names_a_repeat(name) or names_a_setting(name) or bool(meaning_of(name) & {"id", "index", "idx"})
    )
    return is_named_so and as_number(level) is not None
