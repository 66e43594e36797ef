"""Find held-out rows, with their labels, in files that a method can read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.provenance.columns import SUFFIXES, Column, read_sheets
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError
from holdsup.discovery.improve.project.files import walk

LARGEST_TABLE, MOST_TABLES, FEWEST_ROWS = 32 * 2**20, 100, 20
#: How many columns a copy may have beside the held-out ones, where no header says which are which.
MOST_EXTRA_COLUMNS = 3
AGREEMENT = 0.95
_HELD_OUT = meaning_of("test validation dev holdout")
_LABELS = meaning_of("y label target class truth gold")


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    file: str
    #: Of the file's name, and the keys on the way to the table.
    words: frozenset[str]
    columns: Mapping[str, Column]

    def rows(self, names: Sequence[str]) -> list[tuple[object, ...]]:
        return list(zip(*(self.columns[name] for name in names), strict=True))


def read_tables(places: Mapping[str, Path]) -> list[Table]:
    """The tables in these files and folders, under the names by which a run knows them."""
    tables: list[Table] = []
    for name, place in places.items():
        paths = walk(place) if place.is_dir() else [place]
        for path in islice((p for p in paths if p.suffix.lower() in SUFFIXES and p.is_file()), MOST_TABLES):
            if path.stat().st_size <= LARGEST_TABLE:
                with suppress(DamagedFileError):
                    tables += _tables(Path(name, path.relative_to(place)).as_posix(), path)
    return tables


def leaked_labels(readable: Sequence[Table], hidden: Sequence[Table]) -> Iterator[str]:
    """Each way in which the hidden labels can be had from what is readable."""
    for secret in hidden:
        labels = [c for n, c in secret.columns.items() if len(secret.columns) == 1 or meaning_of(n) & _LABELS]
        for table in readable:
            has_rows = len(secret.columns) > 1 and _matches(secret, table)
            if has_rows or any(_agree(each, column) for each in labels for column in table.columns.values()):
                yield f"{table.file} holds the labels of {secret.file}"
    for inputs in (table for table in readable if table.words & _HELD_OUT):
        answers = [c for secret in hidden for c in secret.columns.values() if len(c) == _length(inputs)]
        for table in readable:
            if table is not inputs and (found := _matches(inputs, table)):
                beside = [[column[row] for row in found.values()] for column in table.columns.values()]
                wanted = [
                    [answer[row] for row in found] for answer in answers if _is_not_among(answer, inputs)
                ]
                if any(_agree(theirs, ours) for theirs in beside for ours in wanted):
                    yield f"{table.file} holds {len(found)} rows of {inputs.file}, with their labels"


def holders_of_test_rows(tables: Sequence[Table]) -> dict[str, str]:
    """For each file that has most rows of a test file, that file's name."""
    tests = [table for table in tables if "test" in table.words]
    return {t.file: test.file for test in tests for t in tables if t.file != test.file and _matches(test, t)}


def is_held_out(file: str) -> bool:
    return bool(meaning_of(file) & _HELD_OUT)


def _matches(wanted: Table, table: Table) -> dict[int, int]:
    """Where most of the wanted rows are in the table. One that repeats there may match by chance."""
    names, others = list(wanted.columns), list(table.columns)
    spare = len(others) - len(names)
    layouts = [
        others[start : start + len(names)] for start in range(spare + 1) if spare <= MOST_EXTRA_COLUMNS
    ]
    for layout in [names] * (set(names) <= set(others)) + layouts:
        rows = table.rows(layout)
        counts, places = Counter(rows), {row: place for place, row in enumerate(rows)}
        found = {n: places[row] for n, row in enumerate(wanted.rows(names)) if 0 < counts[row] <= 2}
        if len(set(found.values())) > _length(wanted) / 2:
            return found
    return {}


def _agree(first: Sequence[object], second: Sequence[object]) -> bool:
    """They are the same labels, perhaps under other names."""
    kinds = len(set(first))
    if len(first) != len(second) or kinds < 2:
        return False
    pairs = Counter(zip(first, second, strict=True))
    is_renaming = kinds == len(set(second)) == len(pairs) and kinds <= len(first) / 5
    misses = sum(count for (one, other), count in pairs.items() if one != other)
    # A rare class agrees with anything most of the time.
    return is_renaming or misses <= (1 - AGREEMENT) * (len(first) - Counter(first).most_common(1)[0][1])


def _is_not_among(column: Column, table: Table) -> bool:
    return column not in table.columns.values()


def _length(table: Table) -> int:
    return len(next(iter(table.columns.values())))


def _tables(file: str, path: Path) -> Iterator[Table]:
    """Lists of one length make a table, and a list of rows is as many columns."""
    for sheet in read_sheets(Folder(path.resolve().parent), path.resolve()):
        for length in {len(column) for column in sheet.columns.values() if len(column) >= FEWEST_ROWS}:
            alike = {name: column for name, column in sheet.columns.items() if len(column) == length}
            # Under keys such as "validation" and "test" stand separate tables, not columns.
            splits = [{name: column} for name, column in alike.items() if meaning_of(name) <= _HELD_OUT]
            for group in splits if len(splits) == len(alike) or len(splits) > 1 else [alike]:
                words = meaning_of(" ".join([file, *sheet.keys, *(group if len(group) == 1 else ())]))
                yield Table(file, words, dict(cell for each in group.items() for cell in _spread(*each)))


def _spread(name: str, column: Column) -> Iterator[tuple[str, Column]]:
    rows = [item if isinstance(item, tuple) else (item,) for item in column]
    for place, cells in enumerate(zip(*rows, strict=False)):
        # A copy may have been saved with fewer digits.
        rounded = tuple(
            float(f"{c:.6g}") if isinstance(c, float) and not c.is_integer() else c for c in cells
        )
        yield f"{name} {place}" if len(rows[0]) > 1 else name, rounded
