"""Tables that a run printed into its log, with bars or runs of spaces between their columns."""

import re
from collections.abc import Sequence

from holdsup.audit.results.records import Records
from holdsup.core.tables import parse_number

_RULE = re.compile(r"[-=+|:\s─━│┼├┤]+")
_BAR = re.compile(r"[|│]")
_GAP = re.compile(r"\s{2,}|\t")


def table_at(lines: Sequence[str], start: int) -> tuple[Records, int]:
    """The rows under a header at `start`, and the position after them. No rows, if it is no header."""
    header = _cells(lines[start])
    if len(header) < 2 or any(_is_number(cell) or re.search("[:=]", cell) for cell in header):
        return [], start
    rows: list[tuple[str, dict[str, object]]] = []
    end = start
    for position in range(start + 1, len(lines)):
        if _RULE.fullmatch(lines[position]):
            continue
        cells = _cells(lines[position])
        # pandas prints its index under no heading.
        columns = ["", *header] if len(cells) == len(header) + 1 else header
        if len(cells) != len(columns) or not any(map(_is_number, cells[1:])):
            break
        row: dict[str, object] = dict(zip(columns, cells, strict=True))
        if "" in row and cells[0].isdecimal():
            del row[""]
        rows.append((f"/{position + 1}", row))
        end = position + 1
    return rows, end


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip("|│ ")) if _BAR.search(line) else _GAP.split(line)
    return [cell.strip() for cell in cells]


def _is_number(cell: str) -> bool:
    return parse_number(cell.partition("±")[0]) is not None
