"""A paper, whatever format it came in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from holdsup.audit.folder import Damage, Source
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Location, NotChecked


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A paragraph, a list item or a caption."""

    text: Text
    headings: tuple[str, ...]
    #: For a list item, the paragraph that introduces the list.
    lead_in: str = ""
    is_item: bool = False
    is_caption: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Cell:
    text: Text
    columns: int = 1
    #: Negative when the cell reaches upwards, as `\multirow{-3}` does.
    rows: int = 1
    #: The markup that sets the cell in bold.
    bold: Location | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    cells: tuple[Cell, ...]
    ruled_above: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    #: As a reader would call it: "Table 2".
    name: str
    rows: tuple[Row, ...]
    caption: Text | None
    headings: tuple[str, ...]
    labels: tuple[str, ...] = ()
    #: The paragraph before the table, which often stands in for a caption.
    lead_in: str = ""


@dataclass(frozen=True, slots=True)
class CrossReference:
    label: str
    location: Location


@dataclass(frozen=True, slots=True)
class Pointer:
    """A citation or a cross-reference in LaTeX, whose text has only a stand-in for it."""

    command: str
    keys: tuple[str, ...]
    is_citation: bool


@dataclass(frozen=True, slots=True)
class Numbered:
    """A heading, caption, equation or theorem, with the number that LaTeX gives it."""

    kind: str
    number: str
    #: An offset, as in `Text.starts`.
    start: int
    #: A heading's depth.
    depth: int = 0
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Figure:
    path: str
    location: Location
    exists: bool


@dataclass(frozen=True, slots=True, eq=False)
class Paper:
    file: str
    title: str
    passages: tuple[Passage, ...]
    tables: tuple[Table, ...]
    figures: tuple[Figure, ...]
    references: tuple[CrossReference, ...]
    #: What a cross-reference can point at; None if the source makes labels in ways that were not followed.
    labels: frozenset[str] | None
    damage: tuple[Damage, ...] = ()
    #: Percent signs that start a comment in the middle of a sentence, with the text that each hides.
    swallowed: tuple[Damage, ...] = ()
    not_checked: tuple[NotChecked, ...] = ()
    #: The files that it is read from.
    sources: tuple[Source, ...] = ()
    #: Code that the paper prints.
    listings: tuple[Text, ...] = ()
    #: By the offset of each stand-in.
    pointers: Mapping[int, Pointer] = field(default_factory=dict)
    numbered: tuple[Numbered, ...] = ()


class Outline:
    """The headings above the current place."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, heading: str) -> None:
        self._open = [*(entry for entry in self._open if entry[0] < level), (level, heading)]

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(heading for _, heading in self._open)
