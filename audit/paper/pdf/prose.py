"""Group lines into headings, paragraphs, list items and captions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from holdsup.audit.paper.pdf.lines import CAPTION, Line

RUN_IN_LEVEL = 4
_NUMBERED = re.compile(r"((?:\d{1,2}|[A-Z]|[IVX]+)(?:\.\d{1,2}){0,3})\.? +(?=[A-Z])")
_UNNUMBERED = re.compile(r"abstract|references|bibliography|acknowledge?ments?|appendix", re.IGNORECASE)
ITEM = re.compile(r"[•◦▪∙*–] ?(?=\D)|• ?|\d{1,2}\. (?=\D)")


@dataclass(slots=True, eq=False)
class Block:
    kind: Literal["heading", "paragraph", "item", "caption"]
    lines: list[Line]
    #: Of a heading.
    level: int = 0


@dataclass(frozen=True, slots=True)
class Body:
    """The size of the paper's running text, and the distance between its lines."""

    size: float
    leading: float


def measure_body(lines: Sequence[Line]) -> Body:
    sizes = Counter[float]()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.glyphs)
    size = sizes.most_common(1)[0][0]
    steps = Counter(
        round(a.y - b.y)
        for a, b in pairwise(lines)
        if 0.9 * size < a.y - b.y < 2.6 * size and len(a.text) > 40
    )
    return Body(size, max(steps, key=steps.__getitem__, default=1.2 * size))


def blocks_of(lines: Sequence[Line], body: Body) -> Iterator[Block]:
    block: Block | None = None
    for line in lines:
        is_next = bool(block and _goes_on(block, line, body))
        if level := _heading_level(line, body, is_next):
            block = Block("heading", [line], level)
        elif CAPTION.match(line.text) and not is_next:
            block = Block("caption", [line])
        elif ITEM.match(line.text) and (
            not line.text[0].isdigit() or not is_next or (block and block.kind == "item")
        ):
            block = Block("item", [line])
        elif block and is_next:
            block.lines.append(line)
            continue
        elif _is_display(line):
            continue
        else:
            first, *rest = line.pieces(0.8)
            if (
                rest
                and all(glyph.is_bold for glyph in first.glyphs if glyph.text.isalpha())
                and first.text[0].isalpha()
            ):
                yield Block("heading", [first], RUN_IN_LEVEL)
                line = Line(line.glyphs[len(first.glyphs) :])
            block = Block("paragraph", [line])
        yield block


def _goes_on(block: Block, line: Line, body: Body) -> bool:
    last = block.lines[-1]
    drop = last.y - line.y
    if block.kind == "heading":
        return 0 < drop < 1.4 * last.size and abs(last.size - line.size) < 0.3 and last.size > 1.1 * body.size
    if abs(drop) < 0.8 * body.size:  # A fraction or a large symbol has cut the line.
        return line.left > last.left
    if not 0 < drop < body.leading * 1.22 or line.left > last.right:
        return False
    is_indented = block.kind == "paragraph" and line.left - last.left > 0.8 * body.size
    return not (is_indented and last.text.endswith((".", ":", "?")))


def _heading_level(line: Line, body: Body, is_next: bool) -> int:
    text = line.text
    if _UNNUMBERED.fullmatch(text):
        return 1
    if is_next or len(text) > 100 or not re.search(r"[^\W\d]{3}", text) or CAPTION.match(text):
        return 0
    letters = [glyph for glyph in line.glyphs if glyph.text.isalpha()]
    is_large, is_bold = line.size > 1.12 * body.size, sum(g.is_bold for g in letters) > 0.8 * len(letters)
    if numbered := _NUMBERED.match(text):
        is_set_off = len(line.pieces(0.8)) == 2 and line.pieces(0.8)[0].text == numbered[1]
        if is_large or is_set_off or ((is_bold or text.isupper()) and not ITEM.match(text)):
            return numbered[1].count(".") + 1
    return int(is_large)


def _is_display(line: Line) -> bool:
    """An equation, a piece of one, or a line number."""
    words = re.findall(r"(?<![\w^])[^\W\d_]{3,}(?![(_\w])", line.text)
    is_numbered = bool(re.fullmatch(r"\(\d+\)", line.pieces(1.5)[-1].text))
    return is_numbered or not words or (len(words) < 2 and "=" in line.text)


def with_interrupted_joined(blocks: Sequence[Block]) -> list[Block]:
    """A paragraph goes on after the end of a page or a column, and after the floats and notes there."""
    joined: list[Block] = []
    unfinished: Block | None = None
    for block in blocks:
        first, last = block.lines[0], unfinished.lines[-1] if unfinished else None
        is_alike = bool(last and abs(last.size - first.size) < 0.4)
        if (
            unfinished
            and last
            and is_alike
            and block.kind == "paragraph"
            and (first.y > last.y or first.text[0].islower())
        ):
            unfinished.lines += block.lines
            block = unfinished
        else:
            joined.append(block)
        if block.kind == "heading":
            unfinished = None
        elif block.kind != "caption" and (is_alike or not last or first.size > last.size):
            unfinished = None if block.lines[-1].text.endswith((".", ":", "?", "!")) else block
    return joined
