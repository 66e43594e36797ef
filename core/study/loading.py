"""From a file or a DataFrame to typed columns."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from holdsup.core.errors import NEEDS_PARQUET, DamagedFileError, HoldsupError
from holdsup.core.files import read_text, without_fence
from holdsup.core.study.dates import DateOrder, looks_like_date, read_dates
from holdsup.core.study.structure.missing import MISSING_WORD
from holdsup.core.study.table import Column, Kind, Table, categories
from holdsup.core.tables import FAILED_NUMBER, MISSING, Value, parse_number, read_table

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "str | PathLike[str] | pd.DataFrame"
_Cells = list[tuple[str, Sequence[Value]]]

#: A column is of numbers, or of dates, when this share of its filled cells are.
MOSTLY = 0.9
_TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)
_BEYOND_A_LIMIT = re.compile(r"([<≤>≥])=?\s*(.+)")
_UNDETECTED = re.compile(r"<\s*[a-z]{2,4}|b[dq]l|blq|not detected|non-?detect|trace", re.IGNORECASE)
_PLACES = re.compile(r"region|continent|country|market|territory|iso", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Loaded:
    table: Table
    #: What was left out, a sentence each.
    warnings: tuple[str, ...]


def load_table(data: Data, dates: DateOrder | None = None) -> Loaded:
    warnings: list[str] = []
    cells = _file_cells(Path(data), warnings) if isinstance(data, str | PathLike) else _frame_cells(data)
    if not cells or not len(cells[0][1]):
        raise HoldsupError("the table has no rows of data")
    if len(cells[0][1]) > 1 and any(_is_total(values) for _, values in cells[:2]):
        warnings.append("The last row was left out, as it is labelled a total.")
        cells = [(name, values[:-1]) for name, values in cells]
    names = _distinct([name for name, _ in cells])
    columns = (_typed(name, values, dates, warnings) for name, (_, values) in zip(names, cells, strict=True))
    return Loaded(Table(tuple(columns)), tuple(warnings))


def name_of(data: Data) -> str:
    return Path(data).name if isinstance(data, str | PathLike) else "a DataFrame"


def plain(text: str) -> str:
    """On one line, and without the characters that would act on a terminal or break a page."""
    return " ".join(_CONTROL.sub(" ", text).split())


def as_frame(table: Table) -> "pd.DataFrame":
    import pandas as pd

    def series(column: Column) -> object:
        if column.kind is Kind.NUMBER:
            return column.values
        if column.kind is Kind.DATE:
            return pd.to_datetime(np.round(column.values * 86400), unit="s")
        return [text or None for text in column.texts()]

    return pd.DataFrame({column.name: series(column) for column in table})


def _file_cells(path: Path, warnings: list[str]) -> _Cells:
    if not path.is_file():
        raise HoldsupError(f"no such file: {path}")
    suffix = path.suffix.lower()
    try:
        if suffix in (".parquet", ".pq", ".xlsx", ".xlsm"):
            return _binary_cells(path, warnings)
        text = without_fence(read_text(path))
        return _record_cells(text) if suffix in (".jsonl", ".ndjson") else _text_cells(text, warnings)
    except DamagedFileError as error:
        raise HoldsupError(f"cannot read {path}: {error}") from error


def _text_cells(text: str, warnings: list[str]) -> _Cells:
    read = read_table(text, missing=MISSING - {"na"})
    if ragged := read.ragged_lines:
        warnings.append(
            f"Lines with a wrong number of fields were left out: {len(ragged)}, from line {ragged[0]}."
        )
    return list(
        zip(read.columns, zip(*(record.values for record in read.records), strict=True), strict=False)
    )


def _record_cells(text: str) -> _Cells:
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records += [dict(json.loads(line).items())] if line.strip() else []
        except (ValueError, AttributeError, RecursionError) as error:
            raise DamagedFileError(f"line {number} is not a JSON object") from error
    names = dict.fromkeys(name for record in records for name in record)
    return [(name, [_cell(record.get(name)) for record in records]) for name in names]


def _binary_cells(path: Path, warnings: list[str]) -> _Cells:
    import pandas as pd

    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            return _frame_cells(pd.read_parquet(path))
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, keep_default_na=False)
    except ImportError as error:
        raise DamagedFileError(NEEDS_PARQUET) from error
    except Exception as error:  # Each engine has errors of its own.
        raise DamagedFileError(str(error).partition("\n")[0]) from error
    name = max(sheets, key=lambda name: sheets[name].size)
    if len(sheets) > 1:
        warnings.append(f"Of {len(sheets)} sheets, only the largest was read: {name}.")
    # As text, a sheet's title rows and blank rows are found as they are in a CSV file.
    return _text_cells(sheets[name].to_csv(sep="\t", header=False, index=False), warnings)


def _frame_cells(frame: "pd.DataFrame") -> _Cells:
    if not hasattr(frame, "columns"):
        raise HoldsupError(f"the data must be a path or a pandas DataFrame, not {type(frame).__name__}")
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(allow_duplicates=True)
    filled = frame.astype(object).where(frame.notna(), None)
    return [(str(name), [_cell(value) for value in series.tolist()]) for name, series in filled.items()]


def _cell(value: object) -> Value:
    if value is None:
        return None
    if isinstance(value, float | Real) and not isinstance(value, bool):
        return float(value) if math.isfinite(value) else None
    text = value.isoformat() if isinstance(value, date | datetime) else plain(str(value))
    number = parse_number(text)
    return (text or None) if number is None else number


def _is_total(labels: Sequence[Value]) -> bool:
    return bool(_TOTAL.fullmatch(str(labels[-1]))) and labels.count(labels[-1]) == 1


def _distinct(names: list[str]) -> list[str]:
    taken: list[str] = []
    for position, name in enumerate(names, 1):
        name = plain(name) or f"column {position}"
        while name in taken:
            name = f"{name} ({position})"
        taken.append(name)
    return taken


def _typed(name: str, cells: Sequence[Value], dates: DateOrder | None, warnings: list[str]) -> Column:
    spelled = {cell: plain(cell) or None for cell in set(cells) if isinstance(cell, str)}
    if not _is_na_a_level(name, spelled):
        spelled |= {cell: None for cell in spelled if cell.lower() == "na"}
    cells = [spelled[cell] if isinstance(cell, str) else cell for cell in cells] if spelled else cells
    words = [cell for cell in cells if isinstance(cell, str)]
    numbers = [cell for cell in cells if isinstance(cell, float)]
    gaps = _count(words, lambda word: MISSING_WORD.fullmatch(word) or FAILED_NUMBER.fullmatch(word))
    enough = MOSTLY * (len(words) + len(numbers) - gaps)
    if len(set(numbers)) > 2 and len(numbers) + _count(words, limits := _limits(words, numbers)) >= enough:
        if beyond := [word for word in words if limits(word) is not None]:
            warnings.append(
                f"In {name}, cells beyond a limit rank below or above the measured ones: {len(beyond)}, "
                f"such as {beyond[0][:40]!r}."
            )
        _note_strays(name, "number", [word for word in words if limits(word) is None], warnings)
        return Column(
            name, Kind.NUMBER, np.array([limits(c) if isinstance(c, str) else c for c in cells], float)
        )
    if any(map(looks_like_date, words[:20])):
        days: dict[str, float] = read_dates(name, dict.fromkeys(words), dates)
        if sum(word in days for word in words) >= enough:
            _note_strays(name, "date", [*(w for w in words if w not in days), *map(str, numbers)], warnings)
            return Column(name, Kind.DATE, np.array([days.get(str(cell), np.nan) for cell in cells]))
    column = categories(name, (repr(c).removesuffix(".0") if isinstance(c, float) else c for c in cells))
    _note_near_levels(column, warnings)
    return column


def _count(words: list[str], reading: Callable[[str], object]) -> int:
    return sum(count for word, count in Counter(words).items() if reading(word) is not None)


def _limits(words: list[str], numbers: list[float]) -> Callable[[str], float | None]:
    """What stands in for `<0.5` or `>100`: half of a lower limit, and an upper limit itself."""
    values = {}
    for word in set(words):
        limit = _BEYOND_A_LIMIT.fullmatch(word)
        if (
            limit
            and (value := parse_number(limit[2], decimal_comma="." not in word and "," in word[-3:]))
            is not None
        ):
            values[word] = value / 2 if limit[1] in "<≤" and value > 0 else value
        elif _UNDETECTED.fullmatch(word):
            values[word] = min(*numbers, min(numbers) / 2)
    return values.get


def _is_na_a_level(name: str, words: Collection[str]) -> bool:
    """North America or Namibia, among codes like it or places; and not R's NA, beside M and F."""
    others = [word for word in words if word != "NA"]
    are_codes = len(others) >= 2 and all(
        re.fullmatch("(?!YES$|TRUE$|MALE$|LOW$)[A-Z]{2,5}", word) for word in others
    )
    return are_codes or bool(others and _PLACES.search(name))


def _note_near_levels(column: Column, warnings: list[str]) -> None:
    """They stay apart, since the genotypes Aa and aa do differ."""
    first: dict[str, str] = {}
    for level in column.levels:
        other = first.setdefault(unicodedata.normalize("NFKC", level).casefold().rstrip("."), level)
        if other != level:
            warnings.append(f"In {column.name}, {other[:40]!r} and {level[:40]!r} count as different levels.")
            return


def _note_strays(name: str, kind: str, strays: list[str], warnings: list[str]) -> None:
    if strays:
        warnings.append(
            f"In {name}, cells with no {kind} count as missing: {len(strays)}, such as {strays[0][:40]!r}."
        )


def typed_column(name: str, values: Sequence[object]) -> Column:
    return _typed(name, [_cell(value) for value in values], None, [])
