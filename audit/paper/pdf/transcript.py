"""The text that stands for a PDF in locations and quotations: its lines, page by page."""

import re
from collections.abc import Sequence
from functools import cached_property

from holdsup.audit.folder import Source
from holdsup.audit.paper.pdf.lines import Line
from holdsup.audit.paper.text import BOLD, CITATION, Text, TextBuilder
from holdsup.audit.report import Location

_YEAR = r"(?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    r"(?<![\w∈] \[)(?<!\w)(?<!∈ )\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*\]"
    rf"|[(\[](?:e\.g\.,? |see )?[A-Z][^()\[\]=%]{{1,300}}?,? {_YEAR}[)\]]"
    rf"|\b[A-Z][\w-]+(?: et al\.| (?:&|and) [A-Z][\w-]+)? [(\[]{_YEAR}[)\]]"
)


class Transcript:
    def __init__(self, name: str, hyphenated: frozenset[str]) -> None:
        self._name, self._hyphenated = name, hyphenated
        self._parts: list[str] = []
        self._length = 0
        self._page_starts: list[int] = []
        self._starts: dict[Line, int] = {}
        self._source = Source(name, "")

    def turn_page(self) -> None:
        self._page_starts.append(self._length)

    def write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def write_line(self, pieces: Sequence[Line], between: str = " ") -> None:
        for position, piece in enumerate(pieces):
            self.write(between * bool(position))
            self._starts[piece] = self._length
            self.write(piece.text)
        self.write("\n")

    def close(self) -> Source:
        self._source = Source(self._name, "".join(self._parts), tuple(self._page_starts))
        return self._source

    def _locate(self, start: int, end: int) -> Location:
        return self._source.locate(start, end)

    @cached_property
    def _written(self) -> dict[int, Line]:
        """By the identity of a character, since two pages may have equal ones."""
        return {id(glyph): line for line in self._starts for glyph in line.glyphs}

    def place_of(self, parts: Sequence[Line]) -> Location | None:
        """Of the written lines that hold these parts. For a closed transcript."""
        lines = [line for part in parts if (line := self._written.get(id(part.glyphs[0])))]
        if not lines:
            return None
        return self._locate(self._starts[lines[0]], self._starts[lines[-1]] + len(lines[-1].text))

    def text_of(self, lines: Sequence[Line]) -> Text:
        """Written lines as one text, with broken words mended and citations marked."""
        letters: list[tuple[str, int, int]] = []
        for line, following in zip(lines, (*lines[1:], None), strict=False):
            placed = enumerate(line.characters, self._starts[line])
            letters += [(character, offset, BOLD * is_bold) for offset, (character, is_bold) in placed]
            if following and self.is_broken(line.text, following.text):
                letters.pop()
            elif not re.search(r"\S[-–—]$", line.text):
                letters.append((" ", letters[-1][1] + 1, 0))
        builder, position = TextBuilder(self._locate), 0
        for match in (*_CITATION.finditer("".join(letter[0] for letter in letters)), None):
            for letter in letters[position : match.start() if match else None]:
                builder.copy(*letter)
            if match:
                position = match.end()
                builder.insert(CITATION, letters[match.start()][1], letters[position - 1][1] + 1)
        return builder.take()

    def is_broken(self, line: str, following: str) -> bool:
        """A hyphen that ends a line is the word's own if the paper spells the word with it elsewhere."""
        head, tail = re.search(r"([^\W\d]+)-$", line[-40:]), re.match(r"[a-z]+", following)
        return bool(head and tail and f"{head[1]}-{tail[0]}".lower() not in self._hyphenated)
