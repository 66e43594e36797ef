"""CSV and TSV. Rows at the foot that sum up the others are kept apart, so as not to be averaged with them."""

import math
import statistics
from collections.abc import Mapping
from itertools import takewhile

from holdsup.audit.results.documents import Document, Row, Rows, refuse_lines
from holdsup.audit.results.formats import TextFormat
from holdsup.audit.results.records import Records
from holdsup.core.tables import DataTable, read_tables

_SUMS = frozenset({"total", "totals", "grand total", "sum"})
_MEANS = frozenset({"mean", "average", "avg", "overall", "all"})
_DEVIATIONS = frozenset({"std", "sd", "stdev"})


@TextFormat(r"\.[ct]sv")
def read_delimited(text: str, into: Document, sheet: str = "") -> None:
    tables = read_tables(text)
    for number, table in enumerate(tables, 1):
        _add(table, into, f"{sheet} table {number}".strip() if number > 1 else sheet)
    for table in tables:
        refuse_lines(list(table.ragged_lines), f"does not have the header's {len(table.columns)} fields")


def _add(table: DataTable, into: Document, sheet: str) -> None:
    columns = [
        name if name not in table.columns[:n] else f"{name} {n + 1}" for n, name in enumerate(table.columns)
    ]
    rows = Rows(
        (str(record.line), dict(zip(columns, record.values, strict=True))) for record in table.records
    )
    if totals := _take_totals(rows):
        into.add(totals, f"{sheet} totals".strip())
    into.add(rows, sheet)


def _take_totals(rows: Rows) -> dict[str, Row]:
    """Take the rows of totals out, and give each under its label."""
    foot = list(takewhile(lambda line: _label(rows[line]), reversed(rows)))
    data = list(rows.values())[: -len(foot)] if foot else []
    # "mean" and "sum" also name methods, so the arithmetic has to bear the label out.
    if len(data) < 2 or not any(_sums_up(rows[line], data) for line in foot):
        return {}
    return {_label(rows[line]): rows.pop(line) for line in foot}


def _label(row: Mapping[str, object]) -> str:
    words = [value.lower().rstrip(":") for value in row.values() if isinstance(value, str)]
    return words[0] if len(words) == 1 and words[0] in _SUMS | _MEANS | _DEVIATIONS else ""


def _sums_up(row: Mapping[str, object], data: Records) -> bool:
    summary = math.fsum if _label(row) in _SUMS else statistics.fmean
    agreements = []
    for key, stated in row.items():
        column = [value for other in data if isinstance(value := other.get(key), float)]
        if column and isinstance(stated, float):
            agreements.append(math.isclose(stated, summary(column), rel_tol=1e-3))
    return 2 * sum(agreements) >= len(agreements) > 0
