"""Walk a run's data of any shape, and give each number its place in a result table."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice

from holdsup.audit.results.documents import (
    Label,
    Row,
    Rows,
    as_flag,
    as_number,
    as_score,
    escape,
    with_spread,
)
from holdsup.audit.results.naming import Filters, Place, names_a_setting
from holdsup.audit.results.records import Layout, Records, layout_of, spelling
from holdsup.audit.results.runs import as_name, hints_in
from holdsup.audit.results.tables import Failure, Over, Result
from holdsup.audit.vocabulary import FAILED
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError

#: Past these, only summaries are listed. A source still reaches every value.
LONGEST_LIST, MOST_OBSERVED, MOST_IN_A_FILE = 40, 2_000, 20_000
MOST_GROUPS = 400
#: An object with more keys is a table of samples by their ids. Only its first are searched.
MOST_KEYS = 2_000
DEEPEST = 40

_OUTCOMES = meaning_of("correct pass passed success succeeded solved match matched failed")
#: An axis often ends at a value that a paper gives, and is no evidence for it.
_STYLES_A_PLOT = re.compile(
    r"[xy]_?(?:min|max|lims?|ticks)|v(?:min|max)|line_?width|(?:fig|font|marker)_?size|dpi"
)


@dataclass(eq=False)
class Tabulator:
    results: list[Result] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    #: Characters of running text, which tell a plan or a review from a result.
    prose: int = 0
    #: Whether rows say of each sample that it was right or wrong. Such a file holds results, however wordy.
    has_outcomes: bool = False
    #: How many results the file may have.
    room: int = MOST_IN_A_FILE
    has_too_many_keys: bool = False

    @property
    def is_full(self) -> bool:
        return len(self.results) >= self.room

    def walk(self, data: object, place: Place) -> None:
        if type(data) is float:
            if abs(data) < 1e100:
                self.results.append(Result(data, place))
        elif isinstance(data, str):
            self._text(data, place)
        elif isinstance(data, Mapping | list | tuple):
            if place.pointer.count("/") > DEEPEST:
                raise DamagedFileError(f"it nests over {DEEPEST} deep")
            if not self.is_full and data:
                self._container(data, place)
        elif (value := as_number(data)) is not None:
            self.results.append(Result(value, place))

    def _text(self, text: str, place: Place) -> None:
        if len(text) >= 60:
            self.prose += len(text) * (text.count(" ") > 8)
        elif pair := with_spread(text):
            self.walk(pair["mean"], place)
            self.walk(pair["std"], place.inside("std", step="/std"))
        elif (value := as_number(text)) is not None:
            self.results.append(Result(value, place))

    def _container(self, data: Mapping[str, object] | Sequence[object], place: Place) -> None:
        if isinstance(data, Rows):
            (self._log if data.is_log else self._records)(list(data), list(data.values()), place)
        elif isinstance(data, Mapping):
            self._mapping(data, place)
        elif rows := {str(n): item for n, item in enumerate(data) if isinstance(item, dict)}:
            self._records(list(rows), list(rows.values()), place)
        else:
            self._list(data, place, [])

    def _mapping(self, data: Mapping[str, object], place: Place, skipped: Sequence[str] = ()) -> None:
        if not skipped and (hints := hints_in(dict(islice(data.items(), 60)))):
            place = place._replace(hints=tuple(dict.fromkeys((*place.hints, *hints))))
        rarity, axes = math.log(len(data)), None
        self.has_too_many_keys |= len(data) > MOST_KEYS
        items = islice(data.items(), MOST_KEYS)
        # Single values come first, so that a file's summary is not lost behind its raw data.
        for key, value in sorted(items, key=lambda item: _size(item[1])) if len(data) < 60 else items:
            if key in skipped or self.is_full or _STYLES_A_PLOT.fullmatch(str(key)):
                continue
            name = str(key)
            if isinstance(value, str) and (how := _failure(name, value)):
                self.failures.append(Failure((*place.names, *place.hints), place.file, how))
            inner = place.inside(name, step=f"/{escape(name)}", rarity=rarity)
            if isinstance(value, list) and value and not isinstance(value[0], dict | list):
                axes = _axes(data) if axes is None else axes
                axis, labels = axes.get(len(value), (name, []))
                self._list(value, inner, labels * (axis != name))
            else:
                self.walk(value, inner)

    def _list(self, items: Sequence[object], place: Place, labels: list[str]) -> None:
        first, rarity = len(self.results), math.log(len(items))
        if len(items) <= LONGEST_LIST:
            for n, item in enumerate(items):
                self.walk(item, place.inside(labels[n] if labels else f"#{n}", "position", f"/{n}", rarity))
        values = [value for value in map(as_score, items) if value is not None]
        if values and not place.spread:
            parts = tuple(self.results[first:]) if len(self.results) - first == len(values) else ()
            whole = place._replace(pointer=f"{place.pointer}/*", field=f"{place.field}/*")
            self.results += _summaries(whole, values, Over.REPEATS, parts, is_curve=True)

    def _records(self, keys: list[str], rows: Records, place: Place) -> None:
        """Rows with the same fields: some say which run a row is, and the others are its results."""
        if len(rows) > 10:
            rows = (
                [_flat(row) for row in rows]
                if any(type(v) is dict for v in rows[0].values()) and _are_many(rows)
                else rows
            )
        layout = layout_of(rows)
        self.has_outcomes |= any(_is_outcome(key, value) for key, value in rows[0].items())
        levels = layout.levels
        identities = list(zip(*(levels[key] for key in (*layout.dimensions, *layout.repeats)), strict=True))
        are_observations = len(set(identities)) < len(rows) > 1
        most = MOST_OBSERVED if are_observations or layout.steps else (self.room - len(self.results)) // 2
        is_listed = len(rows) * max(1, len(rows[0])) <= most or len(rows) <= 10
        is_listed &= not any("\0" in str(key) for key in rows[0])
        table = place._replace(pointer=f"{place.pointer}/*", field=f"{place.field}/*")
        if is_listed:
            seen, total = Counter[object](), Counter(identities)
            for n, (key, row) in enumerate(zip(keys, rows, strict=True)):
                inner = _at(table, layout, (*layout.dimensions, *layout.repeats), n)
                hints = (*inner.hints, *filter(None, (levels[key][n] for key in layout.hints)))
                identity = identities[n] if identities else ()
                repeat = inner.repeat
                if total[identity] != 1 and len(rows) > 1:
                    repeat, seen[identity] = f"#{seen[identity]} {repeat}".strip(), seen[identity] + 1
                rarity = table.rarity + math.log(len(rows))
                inner = inner._replace(
                    pointer=f"{place.pointer}/{key}", hints=hints, repeat=repeat, rarity=rarity
                )
                words = [key for key in layout.dimensions if isinstance(row.get(key), str)]
                if row:
                    self._mapping(row, inner, [*words, *layout.repeats, *layout.steps])
        else:
            self.prose += len(rows) * sum(
                len(v) for v in rows[0].values() if isinstance(v, str) and v.count(" ") > 8
            )
        self._summarise(rows, layout, table, is_listed and not are_observations)

    def _summarise(self, rows: Records, layout: Layout, table: Place, has_each_row: bool) -> None:
        columns = {key: [as_score(row.get(key)) for row in rows] for key in layout.measures[:100]}
        flags = {key for key in columns if as_flag(rows[0].get(key)) is not None}
        rarity = math.log(1 + len(columns))
        for kept, over in _groupings(layout):
            members: dict[tuple[str, ...], list[int]] = defaultdict(list)
            for n, identity in enumerate(
                zip(*(layout.levels[key] for key in kept), strict=True) if kept else [()] * len(rows)
            ):
                members[identity].append(n)
            if len(members) > MOST_GROUPS or self.is_full or len(members) == len(rows):
                continue
            # Means over seeds are taken later, for every layout alike. A flag has no rows of its own to take.
            is_taken_later = has_each_row and over is Over.ROWS and len(kept) == len(layout.dimensions)
            for group in members.values():
                inner = _at(table, layout, kept, group[0])
                for key in flags if is_taken_later else columns:
                    column = columns[key]
                    if values := [value for n in group if (value := column[n]) is not None]:
                        own = inner._replace(rarity=inner.rarity + rarity + math.log(len(members)))
                        for name in key.split("\0"):
                            own = own.inside(name, step=f"/{escape(name)}")
                        self.results += _summaries(own, values, over, (), is_curve=over is Over.STEPS)

    def _log(self, keys: list[str], rows: Records, place: Place) -> None:
        """Lines with the same names are the points of a curve."""
        curves: dict[tuple[Filters, str], list[tuple[str, str, object]]] = defaultdict(list)
        for key, row in zip(keys, rows, strict=True):
            labels = [(name, value) for name, value in row.items() if isinstance(value, Label)]
            step = next((f"{name} {value}" for name, value in labels if value.is_step), "")
            names = tuple((name, value) for name, value in labels if not value.is_step)
            for name, value in row.items():
                if not isinstance(value, Label):
                    curves[names, name].append((key, step, value))
        rarity = math.log(1 + len(curves))
        for (filters, measure), points in curves.items():
            if self.is_full:
                break
            inner = place._replace(filters=filters, field=f"{place.field}/*", rarity=place.rarity + rarity)
            for dimension, level in filters:
                inner = inner.inside(as_name(dimension, level), dimension)
            self._curve(inner, str(measure), points)

    def _curve(self, place: Place, measure: str, points: list[tuple[str, str, object]]) -> None:
        def at(line: str) -> Place:
            return place._replace(pointer=f"{place.pointer}/{line}").inside(
                str(measure), step=f"/{escape(str(measure))}"
            )

        if len(points) == 1:
            self.walk(points[0][2], at(points[0][0]))
            return
        for n, (line, step, value) in enumerate(points if len(points) <= LONGEST_LIST else ()):
            self.walk(value, at(line).inside(step or f"#{n}", "step", rarity=math.log(len(points))))
        if values := [number for *_, value in points if (number := as_score(value)) is not None]:
            self.results += _summaries(at(points[-1][0]), values, Over.STEPS, (), is_curve=True)


def _groupings(layout: Layout) -> Iterator[tuple[tuple[str, ...], Over]]:
    """The sets of dimensions by which rows are summed up."""
    stepless = tuple(key for key in layout.dimensions if key not in layout.steps)
    if layout.steps:
        yield (*stepless, *layout.repeats), Over.STEPS
    else:
        yield stepless, Over.ROWS
    for size in range(min(len(stepless), 3 if len(stepless) < 5 else 2)):
        yield from ((kept, Over.LEVELS) for kept in combinations(stepless, size))


def _at(table: Place, layout: Layout, kept: Sequence[str], row: int) -> Place:
    """The place of the rows that have this row's levels."""
    place, filters = table, []
    for key in kept:
        if level := layout.levels[key][row]:
            name = key.rpartition("\0")[2]
            filters.append((key.replace("\0", "/"), layout.levels.rows[row][key]))
            place = place.inside(f"seed {level}" if key in layout.repeats else as_name(name, level), name)
    return place._replace(filters=(*table.filters, *filters))


def _summaries(
    place: Place, values: list[float], over: Over, parts: tuple[Result, ...], *, is_curve: bool
) -> Iterator[Result]:
    """The mean; and, since a paper may report any point of a training curve, its end and extremes."""
    yield Result(math.fsum(values) / len(values), place, "mean", over, values, parts)
    if is_curve and len(values) > (1 if over is Over.STEPS else 3):
        for summary, value in (("last", values[-1]), ("max", max(values)), ("min", min(values))):
            yield Result(value, place, summary, Over.STEPS, values, parts)


def _axes(data: Mapping[str, object]) -> dict[int, tuple[str, list[str]]]:
    """Of parallel arrays, the one that names the items of the others, for each length."""
    axes: dict[int, tuple[str, list[str]]] = {}
    for key, items in data.items():
        if isinstance(items, list) and 1 < len(items) <= LONGEST_LIST and len(items) not in axes:
            spelt = list(map(spelling, items))
            is_worded = all(isinstance(item, str) and as_number(item) is None for item in items)
            is_swept = (
                names_a_setting(str(key)) and "seed" not in meaning_of(str(key)) and max(map(len, spelt)) < 7
            )
            if all(spelt) and len(set(spelt)) == len(items) and (is_worded or is_swept):
                axes[len(items)] = str(key), [as_name(str(key), item) for item in spelt]
    return axes


def _size(value: object) -> int:
    return len(value) > 100 if isinstance(value, list | dict) else 0


def _are_many(rows: Records) -> bool:
    return len(rows) * len(_flat(rows[0])) > MOST_IN_A_FILE // 4


def _flat(row: Mapping[str, object], depth: int = 2) -> Row:
    """The fields of a row's objects as columns of its own, with NUL between the parts of a name."""
    flat: Row = {}
    for key, value in row.items():
        if type(value) is dict and depth and len(value) < 50:
            flat.update((f"{key}\0{inner}", item) for inner, item in _flat(value, depth - 1).items())
        else:
            flat[key] = value
    return flat


def _is_outcome(key: object, value: object) -> bool:
    return bool(meaning_of(str(key)) & _OUTCOMES) and as_score(value) in (0, 1)


def _failure(key: str, value: str) -> str | None:
    if key.lower() in ("error", "exception", "traceback") and value.strip() and value.lower() != "none":
        is_text = as_number(value) is None
        return f'it logged the error "{value.strip().splitlines()[-1][:80]}"' if is_text else None
    if key.lower() in ("status", "state") and value.lower() in FAILED:
        return f'its status is "{value}"'
    return None
