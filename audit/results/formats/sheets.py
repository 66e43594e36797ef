"""Parquet files and Excel workbooks."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

from holdsup.audit.folder import LARGEST_FILE, Folder
from holdsup.audit.results.documents import Document, Rows
from holdsup.audit.results.formats import FileFormat
from holdsup.audit.results.formats.delimited import read_delimited
from holdsup.core.errors import NEEDS_PARQUET, DamagedFileError, UnreadFileError

MOST_CELLS = 1_000_000
_TOO_LARGE = f"with over {MOST_CELLS:,} cells or {LARGEST_FILE >> 20} MiB unpacked, it is taken for data"
_UNNAMED_SHEET = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|planilha|blad) ?\d*", re.IGNORECASE)
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_WITHOUT_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


@FileFormat(r"\.parquet|\.pq")
def read_parquet(folder: Folder, path: Path, into: Document) -> None:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError as error:
        raise UnreadFileError(NEEDS_PARQUET) from error
    try:
        with path.open("rb") as stream:
            file = parquet.ParquetFile(stream)
            groups = [file.metadata.row_group(n) for n in range(file.num_row_groups)]
            cells = sum(group.column(n).num_values for group in groups for n in range(group.num_columns))
            if cells > MOST_CELLS or sum(group.total_byte_size for group in groups) > LARGEST_FILE:
                raise UnreadFileError(_TOO_LARGE, is_remark=True)
            rows = file.read(use_threads=False).to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise DamagedFileError("it is cut short, or is not a Parquet file") from error
    into.add(Rows((str(n), _plain_row(row)) for n, row in enumerate(rows)))


def _plain_row(row: dict[str, object]) -> dict[str, object]:
    """Decimals and dates as text, as a CSV file has them; and without the row numbers that pandas saves."""
    return {
        name: value if value is None or isinstance(value, int | float | list | dict) else str(value)
        for name, value in row.items()
        if not (name.startswith("__index_level_") and isinstance(value, int))
    }


@FileFormat(r"\.xls[xm]")
def read_workbook(folder: Folder, path: Path, into: Document) -> None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of styles and extensions, which hold no values.
            sheets = list(_sheets(path))
    except UnreadFileError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise DamagedFileError("it is cut short, encrypted, or not an Excel workbook") from error
    for title, text, _ in sheets:
        # As text, a sheet's title rows, blank rows and totals are found as they are in a CSV file.
        first = len(into.runs)
        read_delimited(text, into, title)
        for run in into.runs[first:]:
            run.names = () if _UNNAMED_SHEET.fullmatch(title) else (title,)
    if any(lacks_values for *_, lacks_values in sheets):
        raise UnreadFileError("its formulas have no saved values; open it in a spreadsheet and save it")


def _sheets(path: Path) -> Iterator[tuple[str, str, bool]]:
    """Each sheet's title, its cells as tab-separated text, and whether a formula lacks its value."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive, path.open("rb") as stream:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
            raise UnreadFileError(_TOO_LARGE, is_remark=True)
        sheet: Any
        for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
            # Read-only sheets do not give their merged cells, and other sheets are built in full at any size.
            markup, rows = archive.read(sheet._worksheet_path), _rows(sheet)
            for reference in islice(_MERGED.findall(markup), 10_000):
                _spread_label(rows, reference.decode())
            csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(rows)
            yield sheet.title, text.getvalue(), bool(_WITHOUT_VALUE.search(markup))


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()
    rows, width = list[list[str]](), 1
    for values in sheet.iter_rows(values_only=True):
        rows.append(["" if value is None else " ".join(str(value).split()) for value in values])
        width = max(width, len(values))
        if width * len(rows) > MOST_CELLS:
            raise UnreadFileError(_TOO_LARGE, is_remark=True)
    return [row + [""] * (width - len(row)) for row in rows]


def _spread_label(rows: list[list[str]], reference: str) -> None:
    """A merged label names each row or column that it covers, unless it is a title from the first column."""
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = (bound or 1 for bound in range_boundaries(reference))
    if top <= len(rows) and left <= len(rows[0]) and (left > 1 or right == 1):
        label = rows[top - 1][left - 1]
        if left == right or re.search(r"[^\W\d]", label):
            for row, column in product(rows[top - 1 : bottom], range(left - 1, min(right, len(rows[0])))):
                row[column] = label
