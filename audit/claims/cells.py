"""Lay a table out as a matrix, and tell its headers, labels and settings from its values."""

import re

from holdsup.audit.claims.mentions import is_a_mean_count
from holdsup.audit.claims.numbers import Number, find_numbers
from holdsup.audit.paper.document import Cell, Table
from holdsup.audit.results.naming import names_a_setting
from holdsup.audit.vocabulary import STATISTICS

BLANK = re.compile(r"[\s—–−?-]*|n/?a|tbd|nan", re.IGNORECASE)
_SYMBOL = re.compile(rf"({STATISTICS})\s?[=<≈]\s?(?![01]\.\d\b)")

Matrix = list[list[Cell | None]]


def spread_out(table: Table) -> Matrix:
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
                if 0 <= other < len(matrix) and cell and not is_value(cell, strictly=True):
                    _fill(matrix[other], column, cell, width)
    return [cells + [None] * (width - len(cells)) for cells in matrix]


def _fill(cells: list[Cell | None], column: int, cell: Cell, width: int) -> None:
    """LaTeX leaves an empty cell under a tall one. HTML leaves none."""
    if column < len(cells) and not ((own := cells[column]) and own.text):
        cells[column] = cell
    elif len(cells) < width:
        cells.insert(column, cell)


def is_value(cell: Cell | None, *, strictly: bool = False) -> bool:
    """It opens with a number and has few words. Strictly, the number looks measured rather than chosen."""
    numbers = find_numbers(cell.text) if cell else []
    if not cell or not numbers or numbers[0].is_attribute:
        return False
    opening = cell.text.string[: numbers[0].start]
    if re.search(r"[^\W\d]", opening) and not (symbol_of(cell) and numbers[0].is_decimal):
        return False
    return len(re.findall(r"[^\W\d]{2,}", cell.text.string)) <= 2 and not (strictly and is_round(numbers[0]))


def symbol_of(cell: Cell) -> str:
    """The p of "p = 0.63"."""
    return found[1] if (found := _SYMBOL.match(cell.text.string)) else ""


def is_round(number: Number) -> bool:
    return not number.is_decimal or number.digits < 2 or (number.digits == 2 and number.value * 20 % 1 == 0)


def is_header(cells: list[Cell | None]) -> bool:
    texts = [cell.text.string for cell in cells if cell and cell.text]
    is_worded = len(set(texts)) > 1 and not any(map(BLANK.fullmatch, texts))
    return is_worded and not any(map(is_value, cells))


def header_depth(matrix: Matrix, table: Table) -> int:
    def is_measured(cells: list[Cell | None]) -> bool:
        return any(is_value(cell, strictly=True) for cell in cells[1:])

    ruled = next((n for n, row in enumerate(table.rows[:4]) if n and row.ruled_above), None)
    if ruled == 1 or (ruled and not any(map(is_measured, matrix[:ruled]))):
        depth = ruled
    else:
        depth = int(bool(matrix) and not is_measured(matrix[0]))
    while depth < min(len(matrix) - 1, 3) and is_header(matrix[depth][1:]):
        depth += 1
    return depth


def column_labels(header: Matrix, column: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cell.text.string for row in header if (cell := row[column]) and cell.text))


def heading_of(cells: list[Cell | None]) -> str | None:
    """The text of a row that only names the rows below it."""
    filled = list(dict.fromkeys(cell for cell in cells if cell and cell.text))
    return filled[0].text.string if len(filled) == 1 and not is_value(filled[0], strictly=True) else None


def is_label_column(body: Matrix, column: int, header: tuple[str, ...]) -> bool:
    cells = [cell for row in body if (cell := row[column]) and not BLANK.fullmatch(cell.text.string)]
    values, measured = sum(map(is_value, cells)), sum(is_value(cell, strictly=True) for cell in cells)
    if values * 2 < len(cells):
        return True
    if column == 0:
        return names_a_setting(" ".join(header)) or measured * 2 <= len(cells)
    # A second column of round numbers labels the rows if it also has words, or if more labels follow.
    is_followed = column == 1 and len(body[0] if body else ()) > 2
    return is_followed and not measured and (values < len(cells) - 1 or is_label_column(body, 2, ()))


def is_setting_column(body: Matrix, column: int, header: tuple[str, ...]) -> bool:
    is_named = names_a_setting(" ".join(header)) and len(" ".join(header).split()) <= 2
    numbers = [number for row in body if (cell := row[column]) for number in find_numbers(cell.text)]
    is_measured = any(is_a_mean_count(number, " ".join(header)) for number in numbers)
    return is_named and not is_measured and all(n.digits <= 3 and is_round(n) for n in numbers)
