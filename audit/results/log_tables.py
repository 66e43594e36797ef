"""Tables that a run printed into its log, with bars or runs of spaces between their columns."""

import re
from collections.abc import Sequence

from holdsup.audit.results.documents import Label, Row, as_score
from holdsup.audit.results.records import layout_of

_RULE = re.compile(r"[-=+|:\s─━│┼├┤]+")
_BAR = re.compile(r"[|│]")
_GAP = re.compile(r"\s{2,}|\t")


def table_at(lines: Sequence[str], start: int) -> dict[int, Row]:
    """The rows under a header at `start`, by their line numbers. None, if it is no header."""
    header = _cells(lines[start])
    if len(header) < 2 or any(_is_number(cell) or ":" in cell or "=" in cell for cell in header):
        return {}
    rows: dict[int, Row] = {}
    for position in range(start + 1, len(lines)):
        if _RULE.fullmatch(lines[position]):
            continue
        cells = _cells(lines[position])
        # pandas prints its index under no heading.
        columns = ["", *header] if len(cells) == len(header) + 1 else header
        if len(cells) != len(columns) or not any(map(_is_number, cells[1:])):
            break
        row = rows[position + 1] = dict(zip(columns, cells, strict=True))
        if "" in row and cells[0].isdecimal():
            del row[""]
    if rows:
        layout = layout_of(list(rows.values()))
        for row in rows.values():
            row.update((key, Label(row[key])) for key in (*layout.dimensions, *layout.repeats) if key in row)
    return rows


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip("|│ ")) if _BAR.search(line) else _GAP.split(line)
    return [cell.strip() for cell in cells]


def _is_number(cell: str) -> bool:
    return any(map(str.isdigit, cell[:3])) and as_score(cell) is not None
