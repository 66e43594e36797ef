"""Every number of a paper: each is a claim, or is skipped for a reason that the report can list."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property

from holdsup.audit.claims.grid import Entry, Grid
from holdsup.audit.claims.grid_reading import read_grid
from holdsup.audit.claims.mentions import Mention, Role, find_mentions
from holdsup.audit.claims.numbers import Number, find_numbers, why_no_quantity
from holdsup.audit.claims.sentences import Sentence, split_sentences
from holdsup.audit.claims.worded_cells import worded_cells
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Location, Skipped
from holdsup.audit.vocabulary import METRICS
from holdsup.audit.words import meaning_of

_MULTIPLE = re.compile(r"\bin (thousand|million|billion)s\b")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")

Guard = Callable[[str], AbstractContextManager[None]]


@dataclass(frozen=True, eq=False)
class NumberClaim:
    """A number in a table or a sentence, which may report a result."""

    number: Number
    entry: Entry | None = None
    grid: Grid | None = None
    mention: Mention | None = None
    #: For a ± value or an end of an interval, the value that it belongs to, and "spread", "low" or "high".
    owner: "NumberClaim | None" = None
    part: str = ""

    @cached_property
    def unit(self) -> str:
        own = self.number.unit or (self.owner.unit if self.owner else self.entry.unit if self.entry else "")
        in_caption = _MULTIPLE.search(self.grid.caption) if self.grid and not own else None
        return in_caption[1] if in_caption else own

    @cached_property
    def kind(self) -> str:
        if self.owner:
            return "spread"
        if self.mention:
            return {Role.LEVEL: "number", Role.CHANGE: "derived", Role.SETTING: "setting"}[self.mention.role]
        return "setting" if self.entry and self.entry.is_setting else "number"

    @cached_property
    def has_a_spread(self) -> bool:
        where = self.entry or self.mention
        return bool(not self.owner and where and where.spread and where.spread.value)

    @cached_property
    def is_size(self) -> bool:
        """It says how large a difference is, and leaves the direction to the words."""
        return not self.number.is_signed and (
            self.kind == "derived" or bool(self.entry and self.entry.is_a_change)
        )

    @cached_property
    def why_no_result(self) -> str:
        """Why it is skipped, unless the logs turn out to speak of it. Empty if it reports a result."""
        if self.owner or not self.mention:
            return self.owner.why_no_result if self.owner else "it is a setting" * (self.kind == "setting")
        mention, number = self.mention, self.number
        if reason := mention.why_not_own:
            return reason
        if mention.role is Role.SETTING or number.is_attribute:
            return "it is a setting or a size, not a result"
        if mention.ends_a_name:
            return "it is part of a name or a version"
        if mention.role is Role.CHANGE or mention.is_a_statistic or number.digits > 3 - number.is_decimal:
            return ""
        nearby = meaning_of(mention.sentence.text.string[max(0, number.start - 40) : number.stop + 30])
        if number.is_decimal or number.unit:
            is_telling = nearby & METRICS or (number.digits > 1 and not mention.sentence.describes_the_setup)
            return "" if is_telling else "it is a round figure that names no measure"
        return "it is a count that names no measure"

    def __str__(self) -> str:
        if self.owner:
            part = "a spread" if self.part == "spread" else "an interval to"
            return f"{self.owner}, with {part} {self.number}"
        return self.grid.describe(self.entry) if self.grid and self.entry else f"the text gives {self.number}"


@dataclass(frozen=True, eq=False)
class Inventory:
    paper: Paper
    sentences: tuple[Sentence, ...]
    grids: tuple[Grid, ...]
    #: In the order of the tables, and then of the sentences, among them those that stand in cells.
    numbers: tuple[NumberClaim, ...]

    @cached_property
    def by_sentence(self) -> dict[Sentence, list[NumberClaim]]:
        """Without the spreads and intervals."""
        grouped: dict[Sentence, list[NumberClaim]] = {}
        for claim in self.numbers:
            if claim.mention and not claim.owner:
                grouped.setdefault(claim.mention.sentence, []).append(claim)
        return grouped

    @cached_property
    def by_grid(self) -> dict[Grid, list[NumberClaim]]:
        grouped: dict[Grid, list[NumberClaim]] = {grid: [] for grid in self.grids}
        for claim in self.numbers:
            if claim.grid and not claim.owner:
                grouped[claim.grid].append(claim)
        return grouped

    def skipped(self, claimed: Sequence[Location]) -> Iterator[Skipped]:
        """All the digits that none of these claims covers."""
        listed = set(claimed)
        covered = {
            (p.file, p.line, column)
            for p in listed
            if p.line == p.end_line
            for column in range(p.column, p.end_column)
        }
        reasons = {claim.number.location: claim.why_no_result for claim in self.numbers}
        cells = (cell.text for table in self.paper.tables for row in table.rows for cell in row.cells)
        texts = [(s.text, "it is part of a formula") for s in self.sentences]
        for text, otherwise in (*texts, *((cell, "it labels a row or a column") for cell in cells)):
            for number, reason in _numbers_in(text) if _DIGITS.search(text.string) else ():
                place = number.location
                if place not in listed and (place.file, place.line, place.column) not in covered:
                    listed.add(place)
                    yield Skipped(number.string, place, reason or reasons.get(place) or otherwise)


def _numbers_in(text: Text) -> Iterator[tuple[Text, str]]:
    numbers = find_numbers(text)
    yield from ((number.text, "") for number in numbers)
    for match in _DIGITS.finditer(text.string):
        if not any(number.start <= match.start() < number.stop for number in numbers):
            yield text.cut(*match.span()), why_no_quantity(text, match.start())


def take_inventory(paper: Paper, guard: Guard) -> Inventory:
    sentences, grids, numbers, in_cells = split_sentences(paper.passages), [], [], []
    for table in paper.tables:
        with guard(f"reading {table.name}"):
            grids.append(grid := read_grid(table))
            in_cells += split_sentences(worded_cells(table))
            for entry in grid.entries:
                numbers += _with_parts(NumberClaim(entry.number, entry, grid), entry)
    for sentence in (*sentences, *in_cells):
        with guard(f"reading line {sentence.text.cut(0, 1).location.line}"):
            for mention in find_mentions(sentence):
                numbers += _with_parts(NumberClaim(mention.number, mention=mention), mention)
    return Inventory(paper, tuple(sentences), tuple(grids), tuple(numbers))


def _with_parts(claim: NumberClaim, where: Entry | Mention) -> list[NumberClaim]:
    parts = zip(("spread", "low", "high"), (where.spread, *(where.interval or ())), strict=False)
    return [
        claim,
        *(NumberClaim(n, claim.entry, claim.grid, claim.mention, claim, part) for part, n in parts if n),
    ]
