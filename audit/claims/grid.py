"""A table as values with the labels that name them."""

import re
from dataclasses import dataclass

from holdsup.audit.claims.mentions import group_numbers, is_a_mean_count
from holdsup.audit.claims.numbers import Number, find_numbers
from holdsup.audit.paper.document import Cell, Table
from holdsup.audit.paper.text import CITATION, REFERENCE, Text
from holdsup.audit.results.facts import names_a_setting
from holdsup.audit.vocabulary import (
    BYTE_POWERS,
    DECORATION,
    GIVEN,
    GIVEN_QUALIFIERS,
    MULTIPLES,
    QUOTED,
    SECONDS,
)
from holdsup.audit.words import meaning_of

_BLANK = re.compile(r"[\s—–−?-]*|n/?a|tbd|nan", re.IGNORECASE)
_POWER_OF_TEN = re.compile(r"(?:10\^\(?|1e)([−-]?\d{1,2})")
_UNIT = re.compile(r"[(\[,]\s*(\w+)\s*(?:[)\]]|/\w+\))")


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A row or a column of values."""

    position: int
    labels: tuple[str, ...]
    #: Where its innermost label stands.
    label_text: Text | None = None
    #: Rows between two rules, or under one heading, share a block.
    block: int = 0
    #: Settings that a row lists beside its results, such as "Epochs: 200".
    settings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ", ".join(re.sub(f"[↑↓{CITATION}{REFERENCE}]", "", label).strip() for label in self.labels)

    @property
    def words(self) -> frozenset[str]:
        """Those of its innermost label."""
        return meaning_of(" ".join(self.labels[-1:]))

    @property
    def is_given(self) -> bool:
        """Its values are known without running anything, as those of "Chance" or "Human" are."""
        return (bool(self.words & GIVEN) and self.words - DECORATION <= GIVEN | GIVEN_QUALIFIERS) or any(
            meaning_of(label) & QUOTED for label in self.labels
        )

    @property
    def cites(self) -> bool:
        return any(CITATION in label or "et al" in label for label in self.labels)


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    number: Number
    row: Line
    column: Line
    cell: Cell
    spread: Number | None = None
    interval: tuple[Number, Number] | None = None
    #: It follows the cell's main value, as the 0.3 of "91.2 (0.3)" does.
    is_aside: bool = False
    is_setting: bool = False

    @property
    def labels(self) -> str:
        return " ".join((*self.row.labels, *self.column.labels))

    @property
    def unit(self) -> str:
        """Its own unit, or the one in its labels. A power of ten is spelt "e-3"."""
        if self.number.unit:
            return self.number.unit
        if "%)" in " ".join(self.column.labels) and not re.search(r"\d%\)", self.labels):
            return "%"
        if power := _POWER_OF_TEN.search(" ".join(self.column.labels)):
            return "e" + power[1].replace("−", "-")
        units = (
            unit.lower().removesuffix("s") or "s" if unit.lower() != "ms" else "ms"
            for unit in _UNIT.findall(self.labels)
        )
        return next((unit for unit in units if unit in SECONDS | BYTE_POWERS | MULTIPLES), "")


@dataclass(frozen=True, slots=True, eq=False)
class Grid:
    table: Table
    rows: tuple[Line, ...]
    columns: tuple[Line, ...]
    entries: tuple[Entry, ...]
    #: The words above the rows' labels, such as "Method".
    heading_words: frozenset[str]

    @property
    def caption(self) -> str:
        """The caption; failing that, the heading and the sentence that lead to the table."""
        table = self.table
        if table.caption:
            return table.caption.string
        return " ".join((*table.headings[-1:], table.lead_in.rpartition(". ")[2]))

    def describe(self, entry: Entry) -> str:
        return f'{self.table.name} gives {entry.number} for "{entry.row.name}" under "{entry.column.name}"'


Matrix = list[list[Cell | None]]


def read_grid(table: Table) -> Grid:
    matrix = _spread_out(table)
    top = _header_depth(matrix, table)
    headers = [_column_labels(matrix[:top], column) for column in range(len(matrix[0]) if matrix else 0)]
    body = [row for row in matrix[top:] if _heading_of(row) is None]
    labelling = [column for column in range(len(headers)) if _is_label(body, column, headers[column])]
    first_value = next((column for column in range(len(headers)) if column not in labelling), len(headers))
    settings = [c for c in range(1, len(headers)) if c not in labelling and _is_setting(body, c, headers[c])]
    rows: list[Line] = []
    columns: dict[tuple[int, int, tuple[str, ...]], Line] = {}
    entries: list[Entry] = []
    block, heading, above = 0, "", [""] * first_value
    for cells, source in zip(matrix[top:], table.rows[top:], strict=True):
        new_heading = _heading_of(cells)
        block += source.ruled_above or new_heading is not None
        if new_heading is not None:
            heading = new_heading
            continue
        if source.ruled_above and _is_header(cells[first_value:]):
            headers = [_column_labels([cells], column) for column in range(len(headers))]
            continue
        above = _row_labels(cells[:first_value], above, headers)
        labels, listed = (
            [heading, *above],
            tuple(filter(None, (_label(cells[c], headers[c]) for c in settings))),
        )
        label_text = next((cell.text for cell in reversed(cells[:first_value]) if cell and cell.text), None)
        row = Line(len(rows), tuple(dict.fromkeys(filter(None, labels))), label_text, block, listed)
        rows.append(row)
        for position, cell in enumerate(cells):
            if (
                position in labelling
                or not cell
                or (position and cell is cells[position - 1])
                or not _is_value(cell)
            ):
                continue
            groups = group_numbers(find_numbers(cell.text), cell.text.string)
            for slot, (number, spread, interval) in enumerate(groups):
                names = _slot_labels(headers[position : position + cell.columns], slot, len(groups))
                column = columns.setdefault((position, slot, names), Line(len(columns), names))
                is_aside = slot > 0 and "/" not in cell.text.string
                is_setting = position in settings or (
                    _is_round(number) and names_a_setting(" ".join(above[-1:])) and len(headers) == 2
                )
                entries.append(Entry(number, row, column, cell, spread, interval, is_aside, is_setting))
    return Grid(
        table,
        tuple(rows),
        tuple(columns.values()),
        tuple(entries),
        meaning_of(" ".join(label for header in headers[:first_value] for label in header)),
    )


def _spread_out(table: Table) -> Matrix:
    """A cell in every place that it covers."""
    matrix: Matrix = []
    for row in table.rows:
        matrix.append([cell for cell in row.cells for _ in range(cell.columns)])
    width = max(map(len, matrix), default=0)
    for position, cells in enumerate(matrix):
        for column, cell in enumerate(cells):
            reach = cell.rows if cell and cell in table.rows[position].cells else 1
            for other in (
                range(position + 1, position + reach) if reach > 0 else range(position + reach + 1, position)
            ):
                if 0 <= other < len(matrix) and cell and not _is_value(cell, strictly=True):
                    _fill(matrix[other], column, cell, width)
    return [cells + [None] * (width - len(cells)) for cells in matrix]


def _fill(cells: list[Cell | None], column: int, cell: Cell, width: int) -> None:
    """LaTeX leaves an empty cell under a tall one. HTML leaves none."""
    if column < len(cells) and not ((own := cells[column]) and own.text):
        cells[column] = cell
    elif len(cells) < width:
        cells.insert(column, cell)


def _is_value(cell: Cell | None, *, strictly: bool = False) -> bool:
    """It opens with a number and has few words. Strictly, the number looks measured rather than chosen."""
    numbers = find_numbers(cell.text) if cell else []
    if (
        not cell
        or not numbers
        or numbers[0].is_attribute
        or re.search(r"[^\W\d]", cell.text.string[: numbers[0].start])
    ):
        return False
    return len(re.findall(r"[^\W\d]{2,}", cell.text.string)) <= 2 and not (strictly and _is_round(numbers[0]))


def _is_round(number: Number) -> bool:
    return not number.is_decimal or number.digits < 2 or (number.digits == 2 and number.value * 20 % 1 == 0)


def _is_header(cells: list[Cell | None]) -> bool:
    texts = [cell.text.string for cell in cells if cell and cell.text]
    is_worded = len(set(texts)) > 1 and not any(map(_BLANK.fullmatch, texts))
    return is_worded and not any(map(_is_value, cells))


def _header_depth(matrix: Matrix, table: Table) -> int:
    def is_measured(cells: list[Cell | None]) -> bool:
        return any(_is_value(cell, strictly=True) for cell in cells[1:])

    ruled = next((n for n, row in enumerate(table.rows[:4]) if n and row.ruled_above), None)
    if ruled == 1 or (ruled and not any(map(is_measured, matrix[:ruled]))):
        depth = ruled
    else:
        depth = int(bool(matrix) and not is_measured(matrix[0]))
    while depth < min(len(matrix) - 1, 3) and _is_header(matrix[depth][1:]):
        depth += 1
    return depth


def _column_labels(header: Matrix, column: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cell.text.string for row in header if (cell := row[column]) and cell.text))


def _heading_of(cells: list[Cell | None]) -> str | None:
    """The text of a row that only names the rows below it."""
    filled = list(dict.fromkeys(cell for cell in cells if cell and cell.text))
    return filled[0].text.string if len(filled) == 1 and not _is_value(filled[0], strictly=True) else None


def _is_label(body: Matrix, column: int, header: tuple[str, ...]) -> bool:
    cells = [cell for row in body if (cell := row[column]) and not _BLANK.fullmatch(cell.text.string)]
    values, measured = sum(map(_is_value, cells)), sum(_is_value(cell, strictly=True) for cell in cells)
    if values * 2 < len(cells):
        return True
    if column == 0:
        return names_a_setting(" ".join(header)) or measured * 2 <= len(cells)
    # A second column of round numbers labels the rows if it also has words, or if more labels follow.
    is_followed = column == 1 and len(body[0] if body else ()) > 2
    return is_followed and not measured and (values < len(cells) - 1 or _is_label(body, 2, ()))


def _is_setting(body: Matrix, column: int, header: tuple[str, ...]) -> bool:
    is_named = names_a_setting(" ".join(header)) and len(" ".join(header).split()) <= 2
    numbers = [number for row in body if (cell := row[column]) for number in find_numbers(cell.text)]
    is_measured = any(is_a_mean_count(number, " ".join(header)) for number in numbers)
    return is_named and not is_measured and all(n.digits <= 3 and _is_round(n) for n in numbers)


def _label(cell: Cell | None, header: tuple[str, ...]) -> str:
    """A bare number or a tick means nothing without its column's name."""
    text, name = cell.text.string if cell else "", " ".join(header[-1:])
    if text in ("✓", "✔", "✗", "✘", "×"):
        return name if text in "✓✔" else f"no {name}"
    if _BLANK.fullmatch(text):
        return ""
    return f"{name}: {text}" if _is_value(cell) and name else re.sub(r"^[−–-]\s*(?=\D)", "without ", text)


def _row_labels(cells: list[Cell | None], above: list[str], headers: list[tuple[str, ...]]) -> list[str]:
    """An empty label before a filled one repeats the label above it."""
    labels = [_label(cell, header) for cell, header in zip(cells, headers, strict=False)]
    first = next((position for position, cell in enumerate(cells) if cell and cell.text), 0)
    return [*above[:first], *labels[first:]]


def _slot_labels(headers: list[tuple[str, ...]], slot: int, slots: int) -> tuple[str, ...]:
    """The labels that the covered columns share. Under "A / B", the values "1 / 2" take one name each."""
    shared = [label for label in headers[0] if all(label in header for header in headers)]
    parts = shared[-1].split(" / " if " / " in shared[-1] else "/") if shared and slots > 1 else []
    return (*shared[:-1], parts[slot].strip()) if len(parts) == slots else tuple(shared)
