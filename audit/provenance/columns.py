"""Read saved per-example data, in any of the usual layouts, as named lists."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.folder import LARGEST_FILE, Folder
from holdsup.core.errors import DamagedFileError
from holdsup.core.tables import parse_number, read_table

Item = float | str | tuple[float, ...] | None
Column = tuple[Item, ...]

SUFFIXES = frozenset({".csv", ".tsv", ".json", ".jsonl", ".txt", ".npy", ".npz"})
DEEPEST = 5
_SUMMARY_ROWS = ("total", "sum", "mean", "average")


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    """Lists that stand side by side. A file that holds a single list names it with an empty string."""

    file: str
    #: The keys on the way to them.
    keys: tuple[str, ...]
    columns: Mapping[str, Column]


def read_sheets(folder: Folder, path: Path) -> list[Sheet]:
    """Raises `DamagedFileError`."""
    try:
        return list(_sheets(folder.name_of(path), (), _parse(folder, path)))
    except (ValueError, OSError, EOFError, OverflowError, RecursionError, zipfile.BadZipFile) as error:
        raise DamagedFileError(f"it cannot be read as saved arrays ({error!s:.80})") from error


def _parse(folder: Folder, path: Path) -> object:
    suffix = path.suffix.lower()
    if suffix in (".npy", ".npz"):
        return _arrays(path)
    text = folder.read(path).text
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if suffix == ".json":
        return json.loads(text)
    if suffix == ".jsonl":
        return list(map(json.loads, lines))
    if suffix == ".txt" or (lines and parse_number(lines[0]) is not None and "," not in text):
        return lines
    table = read_table(text)
    if table.ragged_lines:
        raise DamagedFileError(f"line {table.ragged_lines[0]} does not have the header's fields")
    rows = [record.values for record in table.records]
    if rows and str(rows[-1][0]).lower() in _SUMMARY_ROWS:
        rows.pop()
    # A column without a name is pandas' row number, or comes of a separator at the end of each line.
    return {name: [row[n] for row in rows] for n, name in enumerate(table.columns) if name}


def _arrays(path: Path) -> object:
    import numpy as np

    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    if size > LARGEST_FILE:
        raise DamagedFileError(f"it is larger than {LARGEST_FILE >> 20} MiB")
    try:
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            if isinstance(loaded, np.ndarray):
                return loaded.tolist()
            return {name: np.asarray(loaded[name]).tolist() for name in loaded.files}
    except MemoryError as error:
        raise DamagedFileError("its header claims more data than it holds") from error


def _sheets(file: str, keys: tuple[str, ...], data: object) -> Iterator[Sheet]:
    if len(keys) > DEEPEST:
        return
    if isinstance(data, dict):
        columns = {str(key): _column(value) for key, value in data.items() if _is_flat(value)}
        if columns:
            yield Sheet(file, keys, columns)
        for key, value in data.items():
            if key not in columns:
                yield from _sheets(file, (*keys, str(key)), value)
    elif isinstance(data, list) and _is_flat(data):
        yield Sheet(file, keys, {"": _column(data)})
    elif isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        if any(not isinstance(value, list | dict) for value in data[0].values()):
            yield Sheet(file, keys, {key: _column([row.get(key) for row in data]) for key in data[0]})
        if any(isinstance(value, list | dict) for value in data[0].values()):
            for position, row in enumerate(data):
                names = (f"{key} {value}" for key, value in row.items() if isinstance(value, str | int))
                yield from _sheets(file, (*keys, " ".join(names) or f"#{position}"), row)


def _is_flat(value: object) -> bool:
    return isinstance(value, list) and bool(value) and not isinstance(value[0], dict)


def _column(values: Sequence[object]) -> Column:
    return tuple(map(_item, values))


def _item(value: object) -> Item:
    if isinstance(value, str):
        spelt = {"true": 1.0, "false": 0.0}.get(value.lower(), parse_number(value))
        return _exact(value, spelt) if spelt is not None else value.strip()
    if isinstance(value, int | float):
        return _exact(value, float(value)) if value == value else None
    if isinstance(value, list) and value and all(isinstance(part, int | float) for part in value):
        return float(value[0]) if len(value) == 1 else tuple(map(float, value))
    return None


def _exact(value: object, number: float) -> Item:
    """Two long identifiers can round to the same float."""
    return number if abs(number) < 2**53 or isinstance(value, float) else str(value)
