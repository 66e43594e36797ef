"""A table as values with the labels that name them."""

import re
from dataclasses import dataclass
from functools import cached_property

from holdsup.audit.claims.numbers import Number
from holdsup.audit.paper.document import Cell, Table
from holdsup.audit.paper.text import CITATION, REFERENCE, Text
from holdsup.audit.vocabulary import (
    BYTE_POWERS,
    CHANGES,
    DECORATION,
    GIVEN,
    GIVEN_QUALIFIERS,
    MULTIPLES,
    QUOTED,
    SECONDS,
)
from holdsup.audit.words import meaning_of

_POWER_OF_TEN = re.compile(r"(?:10\^\(?|1e)([−-]?\d{1,2})")
_RANGE = re.compile(r"[\d.,]+%?(?:\s?[–-]\s?| to )[\d.,]+\s?\S{0,2}")
_CITES = re.compile(f"{CITATION}|et al")
_HEADS_MEASURES = re.compile(
    r"(?:metric|measure(?:ment)?|statistic|quantity|property|indicator)s?", re.IGNORECASE
)
_UNIT = re.compile(r"[(\[,]\s*[$€£]?(\w+)\s*(?:[)\]]|(?: \w+)?/\w+\))")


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
    #: Words that follow a row's values, such as where they come from.
    notes: tuple[str, ...] = ()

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
        words = meaning_of(" ".join(self.labels[-1:]).partition("(")[0]) - DECORATION
        is_known = bool(words & GIVEN) and words <= GIVEN | GIVEN_QUALIFIERS
        return is_known or any(meaning_of(label) & QUOTED for label in self.labels)

    @property
    def is_a_role(self) -> bool:
        """Like "Full model", it stands for a run that has another name."""
        return bool(self.words & {"full", "default", "complete"}) and self.words <= DECORATION | {
            "full",
            "complete",
        }

    @property
    def cites(self) -> bool:
        return self.names_a_source or any(map(_CITES.search, self.labels))

    @property
    def names_a_source(self) -> bool:
        """A citation in a label may credit a method that was run again. A later one credits the values."""
        return any(map(_CITES.search, self.notes))


@dataclass(frozen=True, eq=False)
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
    def is_an_end(self) -> bool:
        """Of a range, such as "0.70 - 0.72", over runs that the labels only hint at."""
        return bool(_RANGE.fullmatch(self.cell.text.string))

    @property
    def is_in_brackets(self) -> bool:
        """As the ends of an interval are."""
        return "[" in self.cell.text.string[: self.number.start]

    @property
    def is_a_change(self) -> bool:
        return bool(meaning_of(self.labels) & CHANGES) or "vs" in self.labels or self.is_aside

    @cached_property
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
    #: What stands above the rows' labels, such as "Method".
    corner: str

    @property
    def lists_measures(self) -> bool:
        return bool(_HEADS_MEASURES.fullmatch(self.corner))

    @property
    def caption(self) -> str:
        """The caption; failing that, the heading and the sentence that lead to the table."""
        table = self.table
        if table.caption:
            return table.caption.string
        return " ".join((*table.headings[-1:], table.lead_in.rpartition(". ")[2]))

    def describe(self, entry: Entry) -> str:
        return f'{self.table.name} gives {entry.number} for "{entry.row.name}" under "{entry.column.name}"'
