"""Give each value of a table the labels of its row and column."""

import re
from collections.abc import Iterator

from holdsup.audit.claims.cells import (
    BLANK,
    column_labels,
    header_depth,
    heading_of,
    is_header,
    is_label_column,
    is_round,
    is_setting_column,
    is_value,
    spread_out,
    symbol_of,
)
from holdsup.audit.claims.grid import Entry, Grid, Line
from holdsup.audit.claims.mentions import group_numbers
from holdsup.audit.claims.numbers import find_numbers
from holdsup.audit.paper.document import Cell, Table
from holdsup.audit.results.naming import names_a_setting


def read_grid(table: Table) -> Grid:
    return _GridReader(table).read()


class _GridReader:
    def __init__(self, table: Table) -> None:
        self._table, self._matrix = table, spread_out(table)
        self._top = top = header_depth(self._matrix, table)
        width = len(self._matrix[0]) if self._matrix else 0
        self._headers = headers = [column_labels(self._matrix[:top], column) for column in range(width)]
        body = [row for row in self._matrix[top:] if heading_of(row) is None]
        self._labelling = [c for c in range(width) if is_label_column(body, c, headers[c])]
        valued = [column for column in range(width) if column not in self._labelling]
        self._first_value = min(valued, default=width)
        self._settings = [c for c in valued if c and is_setting_column(body, c, headers[c])]
        self._columns: dict[tuple[int, int, tuple[str, ...]], Line] = {}

    def read(self) -> Grid:
        rows: list[Line] = []
        entries: list[Entry] = []
        first, block, heading = self._first_value, 0, ""
        labels = [""] * first
        for cells, source in zip(self._matrix[self._top :], self._table.rows[self._top :], strict=True):
            new_heading = heading_of(cells)
            block += source.ruled_above or new_heading is not None
            if new_heading is not None:
                heading = new_heading
            elif source.ruled_above and is_header(cells[first:]):
                self._headers = [column_labels([cells], column) for column in range(len(cells))]
            else:
                labels = _row_labels(cells[:first], labels, self._headers)
                rows.append(self._row(len(rows), cells, [heading, *labels], block))
                entries += self._entries(rows[-1], cells, " ".join(labels[-1:]))
        corner = " ".join(label for header in self._headers[:first] for label in header)
        return Grid(self._table, tuple(rows), tuple(self._columns.values()), tuple(entries), corner)

    def _row(self, position: int, cells: list[Cell | None], labels: list[str], block: int) -> Line:
        listed = tuple(filter(None, (_label(cells[c], self._headers[c]) for c in self._settings)))
        texts = (cell.text for cell in reversed(cells[: self._first_value]) if cell and cell.text)
        notes = tuple(
            cell.text.string for c in self._labelling if c > self._first_value and (cell := cells[c])
        )
        names = tuple(dict.fromkeys(filter(None, labels)))
        return Line(position, names, next(texts, None), block, listed, notes)

    def _entries(self, row: Line, cells: list[Cell | None], label: str) -> Iterator[Entry]:
        lists_a_setting = len(cells) == 2 and names_a_setting(label) and not is_value(cells[0])
        for position, cell in enumerate(cells):
            is_continued = position > 0 and cell is cells[position - 1]
            if not cell or position in self._labelling or is_continued or not is_value(cell):
                continue
            groups = group_numbers(find_numbers(cell.text), cell.text.string)
            for slot, (number, spread, interval) in enumerate(groups):
                names = _slot_labels(
                    self._headers[position : position + cell.columns], slot, len(groups), cell
                )
                names += (symbol,) if not slot and (symbol := symbol_of(cell)) else ()
                column = self._columns.setdefault((position, slot, names), Line(len(self._columns), names))
                is_aside = slot > 0 and "/" not in cell.text.string
                is_setting = position in self._settings or (lists_a_setting and is_round(number))
                yield Entry(number, row, column, cell, spread, interval, is_aside, is_setting)


def _label(cell: Cell | None, header: tuple[str, ...]) -> str:
    """A bare number or a tick means nothing without its column's name."""
    text, name = cell.text.string if cell else "", " ".join(header[-1:])
    if text in ("✓", "✔", "✗", "✘", "×"):
        return name if text in "✓✔" else f"no {name}"
    if BLANK.fullmatch(text):
        return ""
    return f"{name}: {text}" if is_value(cell) and name else re.sub(r"^[−–-]\s*(?=\D)", "without ", text)


def _row_labels(cells: list[Cell | None], above: list[str], headers: list[tuple[str, ...]]) -> list[str]:
    """An empty label before a filled one repeats the label above it."""
    labels = [_label(cell, header) for cell, header in zip(cells, headers, strict=False)]
    first = next((position for position, cell in enumerate(cells) if cell and cell.text), 0)
    return [*above[:first], *labels[first:]]


def _slot_labels(headers: list[tuple[str, ...]], slot: int, slots: int, cell: Cell) -> tuple[str, ...]:
    """The labels that the covered columns share. Under "A / B", the values "1 / 2" take one name each."""
    shared = [label for label in headers[0] if all(label in header for header in headers)]
    joint = " / " if shared and (" / " in shared[-1] or "/" not in cell.text.string) else "/"
    parts = shared[-1].split(joint) if shared and slots > 1 else []
    return (*shared[:-1], parts[slot].strip()) if len(parts) == slots else tuple(shared)
