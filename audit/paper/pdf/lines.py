"""Join characters into lines, in the order in which they are drawn, which follows the columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from holdsup.audit.paper.pdf.pages import Glyph

#: As shares of the type's size: the least gap between words, and between a table's cells.
WORD_GAP, CELL_GAP = 0.19, 0.58
CAPTION = re.compile(
    r"(?P<kind>table|figure|fig\.) ?(?P<number>[A-Z]?\.?\d+(?:\.\d+)?|[IVX]+)(?:[:.|] | [|—–] |$)", re.I
)


@dataclass(frozen=True, eq=False)
class Line:
    glyphs: tuple[Glyph, ...]

    @cached_property
    def _main(self) -> Glyph:
        """The first character in the line's largest type, which is no superscript."""
        return max(self.glyphs, key=lambda glyph: round(glyph.size) * (1 if glyph.text.isalnum() else 0.5))

    @property
    def y(self) -> float:
        return self._main.y

    @property
    def size(self) -> float:
        return self._main.size

    @property
    def left(self) -> float:
        return self.glyphs[0].left

    @property
    def right(self) -> float:
        return self.glyphs[-1].right

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @cached_property
    def characters(self) -> list[tuple[str, bool]]:
        """Each with whether it is bold. Superscripts and subscripts are spelt with ^ and _."""
        spelt, script = list[tuple[str, bool]](), ""
        for previous, glyph in pairwise((self.glyphs[0], *self.glyphs)):
            gap = (glyph.left - previous.right) / (self.size or 1)
            gap += 0.2 * (glyph.follows_space and previous.text == "f")  # In italics it leans over the space.
            is_spaced = glyph is not previous and gap > (0.1 if glyph.follows_space else WORD_GAP)
            earlier, script = script, self._script(glyph)
            mark = " " if is_spaced else script * (script != earlier and glyph.text not in "±*†‡")
            spelt += [(character, glyph.is_bold) for character in mark + glyph.text]
        return spelt

    def _script(self, glyph: Glyph) -> str:
        rise = (glyph.y - self.y) / (self.size or 1) if glyph.size < 0.9 * self.size else 0
        return "^" if rise > 0.2 else "_" if rise < -0.08 else ""

    @cached_property
    def text(self) -> str:
        return "".join(character for character, _ in self.characters)

    def pieces(self, gap: float = CELL_GAP) -> list["Line"]:
        """The line cut at each gap of this width."""
        pairs = enumerate(pairwise(self.glyphs), 1)
        cuts = [n for n, (one, other) in pairs if other.left - one.right > gap * self.size]
        return [Line(self.glyphs[start:end]) for start, end in pairwise([0, *cuts, len(self.glyphs)])]


def lines_of(glyphs: Sequence[Glyph]) -> Iterator[Line]:
    line: list[Glyph] = []
    largest = None
    for glyph in glyphs:
        if largest and line:
            size = max(glyph.size, largest.size)
            is_script = min(glyph.size, largest.size) < 0.9 * size
            if (
                abs(glyph.y - largest.y) > (0.65 if is_script else 0.3) * size
                or glyph.left < line[-1].left - 2 * size
            ):
                yield Line(tuple(line))
                line = []
        largest = glyph if not line or not largest or glyph.size > largest.size else largest
        line.append(glyph)
    if line:
        yield Line(tuple(line))


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Running heads, feet and page numbers recur at one height."""

    def identity(line: Line) -> tuple[int, str]:
        return round(line.y), re.sub(r"\d+", "0", line.text)

    def outermost(lines: list[Line]) -> list[Line]:
        heights = [line.y for line in lines]
        low, high = min(heights, default=0), max(heights, default=0)
        return [line for line in lines if not low + 2 < line.y < high - 2]

    seen = Counter(key for lines in pages for key in {identity(line) for line in outermost(lines)})
    recurring = {
        key for key, count in seen.items() if count >= max(2, len(pages) / 3) and "0.0" not in key[1]
    }
    return [[line for line in lines if identity(line) not in recurring] for lines in pages]
