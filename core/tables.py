"""Delimited text as people and spreadsheets save it."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, pairwise, zip_longest

from holdsup.core.errors import DamagedFileError

Value = float | str | None

_Rows = list[tuple[int, list[str]]]

_DELIMITERS = "\t;,|"
MISSING = frozenset({"", "-", "--", "—", "–", "?", ".", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"})
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_SHORT_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]*)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d+([eE][+-]?\d+)?")
_POINT_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")
#: One value as NumPy, PyTorch, JAX, TensorFlow or `decimal` prints it, with whatever keywords follow.
_PRINTED = re.compile(
    r"""\b(?:(?:np|numpy)\.(?:float|int|uint)\d{0,3}|(?:tf\.)?[Tt]ensor|[Aa]rray|DeviceArray|Decimal)
    \([\['\ ]*(?P<value>[-+.\d][-+.\de]*|nan|-?inf)[\]'\ ]*(?:,\ ?\w+=(?:\([\d,]*\)|[^,;()\n])+)*\)
    |<tf\.Tensor:\ shape=\(\),\ dtype=\w+,\ numpy=(?P<eager>[-+\w.]+)>""",
    re.VERBOSE,
)
#: What heads a column of labels. Beside one of these, numbers are headings too.
_LABELS = (
    "method",
    "model",
    "name",
    "run",
    "variant",
    "system",
    "algorithm",
    "dataset",
    "task",
    "metric",
    "label",
    "id",
)
_HEADING = re.compile(rf"(?:.*[ _])?(?:{'|'.join(_LABELS)})s?|.*\\.*", re.I)
_FIGURE = re.compile(r"[-+−(.$€£]{0,3}\d")
FAILED_NUMBER = re.compile(r"[+-]?inf(?:inity)?|#[A-Z/0]+[!?]", re.IGNORECASE)
_SPELLING = str.maketrans(
    {"−": "-", "–": "-", "－": "-", "．": ".", "％": "%", "\u00a0": " ", "\u202f": " ", "\u2009": " "}
)


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    values: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class DataTable:
    #: Where it starts, below any title.
    line: int
    columns: tuple[str, ...]
    records: tuple[Record, ...]
    #: Lines with too many or too few fields. Their values are left out rather than misplaced.
    ragged_lines: tuple[int, ...]


def bare_scalars(text: str) -> str:
    """With `0.84` for `np.float64(0.84)`, `tensor(0.84, device='cuda:0')` and the like."""
    if "(" not in text:
        return text
    # Twice, since TensorFlow's form can hold NumPy's.
    for _ in range(2):
        text = _PRINTED.sub(lambda match: match["value"] or match["eager"], text)
    return text


def parse_number(text: str, *, decimal_comma: bool = False) -> float | None:
    """The finite number that the text spells. A percent or currency sign is dropped: `60%` is 60."""
    if not decimal_comma and _SHORT_PLAIN.fullmatch(text):  # Nearly every cell of a large table.
        return float(text)
    bare = bare_scalars(text).translate(_SPELLING).strip().lstrip("'").strip("$€£% ").replace("-$", "-")
    if bare.startswith("(") and bare.endswith(")"):  # An accountant's minus.
        bare = "-" + bare[1:-1].strip("$€£ ")
    elif bare.endswith("-"):
        bare = "-" + bare[:-1]
    if decimal_comma and (_DECIMAL_COMMA.fullmatch(bare) or _POINT_GROUPED.fullmatch(bare)):
        bare = re.sub(r"[. ]", "", bare).replace(",", ".")
    elif _GROUPED.fullmatch(bare):
        bare = re.sub(r"[, '’]", "", bare)
    if not _PLAIN.fullmatch(bare):
        return None
    return value if math.isfinite(value := float(bare)) else None


def read_table(text: str, *, missing: frozenset[str] = MISSING) -> DataTable:
    """The table of a text that may hold only one."""
    first, *others = read_tables(text, missing=missing)
    if others:
        line = others[0].line
        raise DamagedFileError(
            f"line {line} looks like the header of a second table; keep one table in a file, "
            "or remove the line if it is a row",
            line,
        )
    return first


def read_tables(text: str, *, missing: frozenset[str] = MISSING) -> list[DataTable]:
    """Find the delimiter, each header (below any title) and the decimal mark, then type each cell."""
    text = bare_scalars(text)  # Before splitting, since they may hold commas and be unquoted.
    delimiter = _delimiter(text)
    rows = _rows(text, delimiter)
    if not rows:
        return [DataTable(1, (), (), ())]
    unended = 0 if text.endswith("\n") else rows[-1][0]
    return [_table(part, delimiter, missing, unended) for part in _parts(rows)]


def _parts(rows: _Rows) -> list[_Rows]:
    """The rows under each header. A header that comes back continues its table."""
    start = _header_position(rows)
    # What stands above the commonest width is a title or pairs of names and values, unless it is wider.
    start = next((n for n in range(start) if _width(rows[n][1]) > 2 and _heads(rows, n)), start)
    header, part, has_figures = rows[start][1], rows[: start + 1], False
    parts = {tuple(header): part}
    for position in range(start + 1, len(rows)):
        cells = rows[position][1]
        if any(map(_FIGURE.match, cells)):
            has_figures = True
        elif has_figures and (tuple(cells) in parts or _starts_a_table(rows, position, header)):
            while cells != header and _width(part[-1][1]) == 1 < _width(header):
                part.pop()  # The next table's title.
            header, part = cells, parts.setdefault(tuple(cells), [])
        part.append(rows[position])
    return list(parts.values())


def _width(cells: list[str]) -> int:
    return max(n for n, cell in enumerate(cells, 1) if cell)


def _heads(rows: _Rows, position: int) -> bool:
    """Whether the row is of different words only, above a row with figures that fits under it."""
    cells, below = rows[position][1], rows[min(position + 1, len(rows) - 1)][1]
    names = cells[not cells[0] : _width(cells)]
    return (
        any(map(_FIGURE.match, below))
        and 1 < _width(below) <= _width(cells)
        and len(set(names)) == len(names)
        and not any(n.lower() in MISSING or _FIGURE.match(n) or FAILED_NUMBER.fullmatch(n) for n in names)
    )


def _starts_a_table(rows: _Rows, position: int, header: list[str]) -> bool:
    """A failed run also leaves words where figures belong, so a header needs one more sign."""
    if not _heads(rows, position):
        return False
    (earlier, above), (line, cells), (later, below) = rows[position - 1 : position + 2]
    is_set_off = line - earlier - "".join(above).count("\n") > later - line
    has_own_width = _width(cells) == _width(below) not in (_width(header), _width(above))
    if has_own_width or any(cell in header for cell in cells if cell) or cells[0].lower() in _LABELS:
        return True
    nearby = [other for at, other in rows[max(0, position - 50) : position + 50] if at != line]
    if any(a == b != "" for other in nearby for a, b in zip(cells, other, strict=False)):
        return False  # One of its words is a value of that column.
    return is_set_off or sum(bool(_FIGURE.match(cell)) for cell in below) > 1


def _table(rows: _Rows, delimiter: str, missing: frozenset[str], unended: int) -> DataTable:
    start = _header_position(rows)
    header = rows[start][1]
    body = [(line, cells) for line, cells in rows[start + 1 :] if cells != header]
    if _is_data(header, [cells for _, cells in body[:200]], delimiter):
        header, body = [f"column {n + 1}" for n in range(len(header))], rows[start:]
    if body and all(len(cells) == len(header) + 1 and cells[-1] for _, cells in body):
        header = ["", *header]  # R writes row names without a heading.
    header, body = _with_lower_headers(*_below_groups(header, body))
    width = len(header)
    cut_short = len(body) > 1 and body[-1][0] == unended and len(body[-1][1]) < len(body[-2][1])
    ragged = [line for line, cells in body if any(cells[width:])]
    if cut_short:
        ragged.append(body[-1][0])
    decimal_comma = _uses_decimal_comma([cell for _, cells in body[:2000] for cell in cells], delimiter)
    left_out = set(ragged)
    # Labels repeat, and then share one string.
    value = lru_cache(maxsize=4096)(partial(_value, decimal_comma=decimal_comma, missing=missing))
    records = tuple(
        Record(line, tuple(map(value, (cells + [""] * width)[:width])))
        for line, cells in body
        if line not in left_out
    )
    return DataTable(rows[start][0], tuple(header), records, tuple(ragged))


def _is_data(first: list[str], below: list[list[str]], delimiter: str) -> bool:
    """Whether there is no header: the first row has numbers where the others do, and they are no scale."""
    decimal_comma = _uses_decimal_comma([cell for cells in (first, *below) for cell in cells], delimiter)
    top, *rows = ([_value(cell, decimal_comma, MISSING) for cell in cells] for cells in (first, *below))
    numbers, are_alike, is_label_repeated = [], True, False
    for value, *column in zip_longest(top, *rows):
        others = [other for other in column if isinstance(other, float)]
        if isinstance(value, float):
            numbers.append(value)
            are_alike &= not others or _is_among(value, others)
        elif (
            value
            and not FAILED_NUMBER.fullmatch(value)
            and 2 * len(others) > len(column) - column.count(None)
        ):
            return False
        is_label_repeated |= isinstance(value, str) and value in column
    if not numbers or not first[0] or (_HEADING.fullmatch(first[0]) and not is_label_repeated):
        return False
    return is_label_repeated or (are_alike and bool(rows)) or not _is_scale(numbers)


def _is_among(value: float, others: list[float]) -> bool:
    low, high = min(others), max(others)
    reach = max(high - low, abs(high) / 4)
    return low - reach <= value <= high + reach


def _is_scale(numbers: list[float]) -> bool:
    """Settings or years, as they head columns: round or evenly spaced, and in order."""
    steps = {round(after - before, 9) for before, after in pairwise(numbers)}
    if not steps:
        return numbers[0] in range(1900, 2100)
    is_ordered = min(steps) > 0 or max(steps) < 0
    return is_ordered and (all(map(_is_round, numbers)) or (len(steps) == 1 and len(numbers) > 2))


def _is_round(number: float) -> bool:
    digits = f"{abs(number):e}".partition("e")[0].replace(".", "").rstrip("0")
    is_power_of_two = math.frexp(number)[0] == 0.5
    return bool(re.fullmatch(r"\d?5?", digits)) or is_power_of_two or number in range(1900, 2100)


def _below_groups(header: list[str], body: _Rows) -> tuple[list[str], _Rows]:
    """A row with gaps, above a full row of words, only groups the columns. It tells namesakes apart."""
    if all(header[1:]) or len(body) < 2:
        return header, body
    names, last = body[0][1], body[-1][1]
    are_words = all(name.lower() not in MISSING and parse_number(name) is None for name in names)
    if len(names) < len(header) or not are_words or all(parse_number(cell) is None for cell in last):
        return header, body
    padded = header + [""] * len(names)
    groups: Iterator[str] = accumulate(padded, lambda left, group: group or left)
    pairs = zip(groups, names, strict=False)
    return [f"{group} {name}".strip() if names.count(name) > 1 else name for group, name in pairs], body[1:]


def _with_lower_headers(header: list[str], body: _Rows) -> tuple[list[str], _Rows]:
    """Join to the header a row of units, or the further rows that pandas writes for grouped columns."""
    if len(body) < 2 or not _is_lower_header(body[0][1], body[-1][1]):
        return header, body
    lower = ["" if cell.lower() in MISSING else cell for cell in body[0][1]]
    joined = [
        " ".join(filter(None, pair)) for pair in zip_longest(header, lower[: len(header)], fillvalue="")
    ]
    pairs = list(zip(joined, body[1][1], strict=False))
    names_the_index = not any(heading and cell for heading, cell in pairs)
    if names_the_index and len(pairs) == len(joined):
        return [heading or cell for heading, cell in pairs], body[2:]
    return joined, body[1:]


def _is_lower_header(cells: list[str], data: list[str]) -> bool:
    """No label at its left, and words only, each above a number."""
    below_words = [below for cell, below in zip(cells, data, strict=False) if cell]
    has_number = any(parse_number(cell.partition("±")[0]) is not None for cell in cells)
    return not cells[0] and not has_number and all(parse_number(below) is not None for below in below_words)


def _rows(text: str, delimiter: str) -> _Rows:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            stripped = [cell.strip() for cell in cells]
            is_comment = bool(stripped) and stripped[0].startswith(("#", "sep=")) and not any(stripped[1:])
            if any(stripped) and not is_comment:
                rows.append((line, stripped))
            line = reader.line_num + 1
    except csv.Error as error:
        raise DamagedFileError(str(error), line) from error
    return rows


def _delimiter(text: str) -> str:
    """The one that cuts most lines into the same number of fields; a comma may be a decimal mark."""
    sample = "\n".join(text.split("\n", 60)[:60])

    def regular_lines(delimiter: str) -> int:
        widths = Counter(len(cells) for _, cells in _rows(sample, delimiter) if len(cells) > 1)
        return max(widths.values(), default=0)

    best = max(_DELIMITERS, key=regular_lines)
    return best if regular_lines(best) else ","


def _header_position(rows: _Rows) -> int:
    """The first row about as full as the rows of data. Titles and notes above it are emptier."""
    filled = [sum(map(bool, cells)) for _, cells in rows[:40]]
    usual = max(Counter(filled).items(), key=lambda item: (item[1], item[0]))[0]
    least = min(usual, 2) if usual <= 3 else usual - 1
    for position, (_, cells) in enumerate(rows[:40]):
        index_columns = next(n for n, cell in enumerate(cells) if cell)  # pandas gives them no heading.
        if filled[position] >= least or (index_columns and filled[position] + index_columns == usual):
            # Namesakes need the row of groups above them.
            is_grouped = (
                position > 0 and filled[position - 1] > 1 and all(cells) and len(set(cells)) < len(cells)
            )
            return position - (is_grouped and all(parse_number(cell) is None for cell in cells))
    return 0


def _uses_decimal_comma(cells: list[str], delimiter: str) -> bool:
    bare = [cell.translate(_SPELLING).strip("$€£% ") for cell in cells]
    with_comma = [cell for cell in bare if _DECIMAL_COMMA.fullmatch(cell)]
    if any(not _GROUPED.fullmatch(cell) for cell in with_comma):
        return True
    has_point = any("." in cell and _PLAIN.fullmatch(cell) for cell in bare)
    return bool(with_comma) and delimiter == ";" and not has_point


def _value(cell: str, decimal_comma: bool, missing: frozenset[str]) -> Value:
    if cell.lower() in missing:
        # "None" often names a variant, as in "augmentation: none", so it stays a word.
        return cell if cell.lower() == "none" else None
    number = parse_number(cell, decimal_comma=decimal_comma)
    return cell if number is None else number
