"""Text as a reader sees it, with the place in the source of each character."""

from collections.abc import Callable
from dataclasses import dataclass, field

from holdsup.audit.folder import Source
from holdsup.audit.report import Location

#: Stand-ins, from the private use area, for a citation and for a cross-reference.
CITATION = "\ue000"
REFERENCE = "\ue001"
THIN_SPACE = "\u2009"

BOLD = 1
MATHS = 2

Locator = Callable[[int, int], Location]


@dataclass(frozen=True, slots=True, eq=False)
class Text:
    string: str
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    styles: bytes
    locator: Locator

    def __str__(self) -> str:
        return self.string.replace(CITATION, "[citation]").replace(REFERENCE, "[ref]")

    def __bool__(self) -> bool:
        return bool(self.string)

    def cut(self, start: int, end: int | None = None) -> "Text":
        part = slice(start, end)
        return Text(self.string[part], self.starts[part], self.ends[part], self.styles[part], self.locator)

    def strip(self) -> "Text":
        return self.cut(len(self.string) - len(self.string.lstrip()), len(self.string.rstrip()))

    @property
    def location(self) -> Location:
        return self.locator(min(self.starts), max(self.ends))

    def is_styled(self, style: int, position: int) -> bool:
        return bool(self.styles[position] & style)


@dataclass(eq=False)
class TextBuilder:
    """Collects characters, and folds each run of white space into one space."""

    locator: Locator
    _characters: list[str] = field(default_factory=list)
    _starts: list[int] = field(default_factory=list)
    _ends: list[int] = field(default_factory=list)
    _styles: bytearray = field(default_factory=bytearray)

    def copy(self, string: str, start: int, style: int = 0) -> None:
        """Add text that stands in the source, letter for letter, from `start`."""
        for offset, character in enumerate(string, start):
            self._add(character, offset, offset + 1, style)

    def insert(self, string: str, start: int, end: int, style: int = 0) -> None:
        """Add text that the source from `start` to `end` stands for."""
        for character in string:
            self._add(character, start, end, style)

    def _add(self, character: str, start: int, end: int, style: int) -> None:
        if character.isspace() and character != THIN_SPACE:
            if not self._characters or self._characters[-1] == " ":
                return
            character = " "
        self._characters.append(character)
        self._starts.append(start)
        self._ends.append(end)
        self._styles.append(style)

    def take(self) -> Text:
        """The text so far. The builder starts afresh."""
        string = "".join(self._characters)
        text = Text(string, tuple(self._starts), tuple(self._ends), bytes(self._styles), self.locator)
        self._characters, self._starts, self._ends, self._styles = [], [], [], bytearray()
        return text.strip()


def verbatim(source: Source, start: int, end: int) -> Text:
    builder = TextBuilder(source.locate)
    builder.copy(source.text[start:end], start)
    return builder.take()
