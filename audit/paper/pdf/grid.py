"""Rebuild a table's rows and columns from where its pieces of text stand."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from holdsup.audit.paper.pdf.lines import Line
from holdsup.audit.paper.pdf.pages import Rule
from holdsup.audit.paper.pdf.regions import SLACK, Region

MOST_COLUMNS = 60
_Extent = tuple[float, float]


@dataclass(slots=True, eq=False)
class Slot:
    pieces: list[Line]
    columns: int = 1


@dataclass(slots=True, eq=False)
class Band:
    """A row of the table."""

    y: float
    pieces: list[Line]
    ruled_above: bool = False
    #: By the first column that each covers.
    slots: dict[int, Slot] = field(default_factory=dict)

    def cells(self, width: int) -> list[Slot]:
        cells, column = [], 0
        while column < width:
            cells.append(self.slots.get(column) or Slot([]))
            column += cells[-1].columns
        return cells


def rebuild(region: Region) -> list[tuple[list[Slot], bool]]:
    """Each row's cells, and whether a rule is above it."""
    widest = max((rule.right - rule.left for rule in region.rules), default=0)
    partial = [rule for rule in region.rules if rule.right - rule.left < widest - 2 * SLACK]
    bands = _bands(region, [rule for rule in region.rules if rule not in partial])
    depth = next((n for n, band in enumerate(bands[:6]) if band.ruled_above), 1)
    header, body = bands[:depth], bands[depth:]
    columns = _columns([band for band in (*body, *header[-1:]) if len(band.pieces) > 1])[:MOST_COLUMNS]
    if not columns:
        return []
    for band in bands:
        for piece in band.pieces:
            is_group = band in header[:-1] and len(band.pieces) < len(columns) - 1
            first, last = _covered(piece, columns)
            if is_group:
                first, last = _underlined(piece, columns, partial) or _centred(piece, band, columns)
            taken = next((n for n, slot in band.slots.items() if n <= first < n + slot.columns), first)
            band.slots.setdefault(taken, Slot([], last - first + 1)).pieces.append(piece)
    for block in _blocks(body):
        _raise_centred_labels(block)
    rows = [band for band in (*header, *_with_wrapped_text(body)) if band.slots]
    return [(band.cells(len(columns)), band.ruled_above) for band in rows]


def _bands(region: Region, rules: list[Rule]) -> list[Band]:
    bands: list[Band] = []
    for line in sorted(region.lines, key=lambda line: -line.y):
        if not bands or bands[-1].y - line.y > 0.3 * line.size:
            is_ruled = bool(bands) and any(line.y < rule.y < bands[-1].y for rule in rules)
            bands.append(Band(line.y, [], is_ruled))
        bands[-1].pieces += line.pieces()
    for band in bands:
        band.pieces = _with_spreads(sorted(band.pieces, key=lambda piece: piece.left))
    return bands


def _with_spreads(pieces: list[Line]) -> list[Line]:
    """However wide the gap around a ±, it does not part two cells."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        if piece.text.startswith("±") or joined[-1].text.endswith("±"):
            joined[-1] = Line(joined[-1].glyphs + piece.glyphs)
        else:
            joined.append(piece)
    return joined


def _columns(bands: list[Band]) -> list[_Extent]:
    """The fullest rows lay the columns down. A piece that reaches into two of them spans them."""
    columns: list[_Extent] = []
    for band in sorted(bands, key=lambda band: -len(band.pieces)):
        for piece in band.pieces:
            met = _met(piece.left, piece.right, columns)
            if not met:
                columns.append((piece.left, piece.right))
            elif len(met) == 1:
                left, right = columns[met[0]]
                columns[met[0]] = min(left, piece.left), max(right, piece.right)
    return sorted(columns)


def _met(left: float, right: float, columns: list[_Extent]) -> list[int]:
    return [n for n, (start, end) in enumerate(columns) if start < right and left < end]


def _covered(piece: Line, columns: list[_Extent]) -> tuple[int, int]:
    nearest = min(range(len(columns)), key=lambda n: abs(sum(columns[n]) / 2 - piece.centre))
    met = _met(piece.left, piece.right, columns) or [nearest]
    return met[0], met[-1]


def _underlined(piece: Line, columns: list[_Extent], rules: list[Rule]) -> tuple[int, int] | None:
    for rule in rules:
        if 0 < piece.y - rule.y < piece.size and rule.left < piece.centre < rule.right:
            met = _met(rule.left + 1, rule.right - 1, columns)
            is_its_own = abs((rule.left + rule.right) / 2 - piece.centre) < 2 * piece.size
            return (met[0], met[-1]) if met and is_its_own else None
    return None


def _centred(piece: Line, band: Band, columns: list[_Extent]) -> tuple[int, int]:
    """The widest run of columns that a heading is in the middle of, and that are nearer to no other."""
    first, last = _covered(piece, columns)
    nearest = [min(band.pieces, key=lambda other: abs(other.centre - sum(c) / 2)) for c in columns]
    own = [n for n in range(1, len(columns)) if nearest[n] is piece]
    runs = [
        (start, end)
        for start in own
        for end in own
        if start <= first <= last <= end
        and abs((columns[start][0] + columns[end][1]) / 2 - piece.centre) < 0.8 * piece.size
    ]
    return max(runs, key=lambda run: run[1] - run[0], default=(first, last))


def _blocks(body: list[Band]) -> list[list[Band]]:
    rules = [sum(band.ruled_above for band in body[: n + 1]) for n in range(len(body))]
    return [[body[n] for n in group] for _, group in groupby(range(len(body)), rules.__getitem__)]


def _raise_centred_labels(block: list[Band]) -> None:
    """A label set in the middle of its rows goes to the first of them, from where it is read downwards."""
    labels = [(band, band.slots[0]) for band in block if 0 in band.slots]
    rows = [band for band in block if band.slots.keys() - {0}]
    if not labels or not rows or 0 in block[0].slots:
        return
    for band, slot in labels:
        if rows and rows[0].y >= band.y:
            del band.slots[0]
            rows[0].slots[0] = slot
            lowest = 2 * band.y - rows[0].y - slot.pieces[0].size / 2
            rows = [row for row in rows if row.y < lowest]


def _with_wrapped_text(body: list[Band]) -> list[Band]:
    """A line of words that goes on from the cells above it is no row of its own."""
    rows: list[Band] = []
    for band in body:
        texts = [piece.text for slot in band.slots.values() for piece in slot.pieces]
        is_sequel = all(re.match(r"[a-z(±]", text) for text in texts) and not band.ruled_above
        if rows and is_sequel and band.slots.keys() < rows[-1].slots.keys():
            for column, slot in band.slots.items():
                rows[-1].slots[column].pieces += slot.pieces
        else:
            rows.append(band)
    return rows
