"""The places of a paper that an entry can name: numbers in its text, and the cells of its tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from holdsup.audit.claims.cells import column_labels, header_depth, is_value, spread_out
from holdsup.audit.claims.grid import Grid, Line
from holdsup.audit.claims.inventory import Inventory, NumberClaim
from holdsup.audit.claims.numbers import Number, find_numbers
from holdsup.audit.declared.anchors import Token, Wording, tokens_in, written_tokens
from holdsup.audit.paper.document import Cell
from holdsup.audit.paper.text import CITATION, Text
from holdsup.audit.results.naming import names_a_setting

_CITES = re.compile(rf"{CITATION}|et al|arXiv|\b(?:19|20)\d\d[a-z]?\)|\[\d+[\],]")
_ORDINAL = re.compile(r"(.*?) ?#([1-9]\d{0,3})", re.DOTALL)


@dataclass(frozen=True, slots=True, eq=False)
class ValueCell:
    row: Line
    column: Line
    #: In the order in which they are printed.
    numbers: list[NumberClaim]


class Places:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.wording = Wording(self._texts())
        self._claims = {
            _identity(token): claim for claim in inventory.numbers for token in tokens_in(claim.number.text)
        }

    def _texts(self) -> Iterator[Text | str]:
        headings: tuple[str, ...] = ()
        for sentence in self.inventory.sentences:
            if sentence.passage.headings != headings:
                headings = sentence.passage.headings
                yield from headings[-1:]
            yield sentence.text
        for table in self.inventory.paper.tables:
            yield from (cell.text for row in table.rows for cell in row.cells)

    def claim_at(self, position: int) -> NumberClaim | None:
        token = self.wording.tokens[position]
        return self._claims.get(_identity(token)) if token.is_number else None

    def number_at(self, position: int, *, even_in_a_name: bool = False) -> NumberClaim | None:
        """An entry can make a claim of a number that was taken for a label, a year or a part of a name."""
        token = self.wording.tokens[position]
        if token.text and not self.claim_at(position):
            numbers = (n for n in find_numbers(token.text) if n.start <= token.start < n.stop)
            if number := next(numbers, None) or (even_in_a_name and _as_spelt(token, token.text)):
                self._claims[_identity(token)] = NumberClaim(number)
        return self.claim_at(position)

    @cached_property
    def results(self) -> list[NumberClaim]:
        """The numbers that need a source. A decimal is one even where its words would not make it a claim."""
        found = [
            claim for claim in self.inventory.numbers if not claim.why_no_result or _may_be_measured(claim)
        ]
        cells = {cell.text for grid in self.inventory.grids for cell in _beside_the_labels(grid)}
        for position, token in enumerate(self.wording.tokens):
            if token.text in cells and "." in token.spelling and not self.claim_at(position):
                found += [claim for claim in [self.number_at(position)] if claim and claim.number.digits > 1]
        return found

    def grids_at(self, words: str) -> list[Grid]:
        """By the caption; failing that, by a label, a heading, the lead-in or the first row."""
        for wordings in self._around_grids:
            if fitting := {grid: fits[0].changed for grid, w in wordings.items() if (fits := w.fits(words))}:
                return [grid for grid, changed in fitting.items() if changed == min(fitting.values())]
        return []

    @cached_property
    def _around_grids(self) -> tuple[dict[Grid, Wording], ...]:
        def around(grid: Grid) -> Wording:
            table = grid.table
            return Wording((*table.labels, *table.headings, table.lead_in, first_row(grid)))

        grids = self.inventory.grids
        return {grid: Wording([grid.caption]) for grid in grids}, {grid: around(grid) for grid in grids}

    @cached_property
    def cells(self) -> dict[Grid, list[ValueCell]]:
        found: dict[Grid, dict[tuple[Line, Cell], ValueCell]] = {grid: {} for grid in self.inventory.grids}
        for claim in self.inventory.numbers:
            if claim.grid and (entry := claim.entry):
                cell = ValueCell(entry.row, entry.column, [])
                found[claim.grid].setdefault((entry.row, entry.cell), cell).numbers.append(claim)
        return {grid: list(cells.values()) for grid, cells in found.items()}

    def axes(self, grid: Grid) -> tuple[list[Line], list[Line]]:
        """Its rows, and the columns of its cells' first values."""
        return list(grid.rows), list(dict.fromkeys(cell.column for cell in self.cells[grid]))


def _as_spelt(token: Token, text: Text) -> Number | None:
    if not (plain := re.fullmatch(r"\d{1,18}(?:\.(\d{1,18}))?", token.spelling)):
        return None
    step = 10.0 ** -len(plain[1] or "")
    return Number(text.cut(token.start, token.end), token.start, token.end, float(plain[0]), step)


def _may_be_measured(claim: NumberClaim) -> bool:
    mention, number = claim.mention, (claim.owner or claim).number
    if not mention or mention.sentence.describes_the_setup:
        return False
    sentence = mention.sentence
    if not number.is_decimal:
        return bool(number.unit) and claim.kind != "setting" and not mention.why_not_own
    is_quoted = sentence.credits_others_at(number.start) and _CITES.search(sentence.text.string)
    if is_quoted or sentence.is_in_the_reference_list:
        return False
    if claim.kind == "setting" or mention.why_not_own:
        return printed_digits(number) > 1 and not names_a_setting(mention.name)
    return True


def printed_digits(number: Number) -> int:
    """With the zeros of 0.500, which were written on purpose."""
    return len(f"{(abs(number.value) or 1) / number.step:.0f}")


def _beside_the_labels(grid: Grid) -> Iterator[Cell]:
    """The cells of its body, but for the first column and values that are headed by a setting."""
    matrix = spread_out(grid.table)
    top = header_depth(matrix, grid.table)
    for cells in matrix[top:]:
        for column, cell in enumerate(cells):
            names = (
                *column_labels(matrix[:top], column),
                cells[0].text.string if cells[0] and len(cells) == 2 else "",
            )
            if cell and cell is not cells[0] and not (is_value(cell) and any(map(names_a_setting, names))):
                yield cell


def _identity(token: Token) -> tuple[int, str]:
    """All that one macro prints has one offset."""
    return token.text.starts[token.start] if token.text else -1, token.spelling


def first_row(grid: Grid) -> str:
    return " ".join(cell.text.string for row in grid.table.rows[:1] for cell in row.cells)


def lines_named(key: str, lines: Sequence[Line]) -> list[Line]:
    """By the whole name or any one label, as spelt or else by its words. "Ours #2" is the second of them."""
    for form in (str.split, _words):
        wanted = form(key)
        if named := [line for line in lines if wanted in map(form, (line.name, *line.labels))]:
            return named
    if ordinal := _ORDINAL.fullmatch(key):
        return lines_named(ordinal[1], lines)[int(ordinal[2]) - 1 :][:1]
    return []


def name_of(line: Line, lines: Sequence[Line]) -> str:
    """The key that names this line alone."""
    name = " ".join(line.name.split())
    alike = lines_named(name, lines)
    return name if alike == [line] else f"{name} #{alike.index(line) + 1}".strip()


def _words(label: str) -> list[str]:
    return [word.casefold() for word in written_tokens(label)]
