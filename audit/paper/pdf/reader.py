"""Read a PDF paper."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.paper.document import Cell, Outline, Paper, Passage, Row, Table
from holdsup.audit.paper.markdown.reader import numbered_references
from holdsup.audit.paper.pdf.grid import Slot, rebuild
from holdsup.audit.paper.pdf.lines import CAPTION, Line, lines_of, without_furniture
from holdsup.audit.paper.pdf.pages import Page, read_pages
from holdsup.audit.paper.pdf.prose import ITEM, Block, Body, blocks_of, measure_body, with_interrupted_joined
from holdsup.audit.paper.pdf.regions import Region, find_regions
from holdsup.audit.paper.pdf.transcript import Transcript
from holdsup.audit.paper.text import BOLD
from holdsup.audit.report import NotChecked
from holdsup.core.errors import DamagedFileError

#: In points, from a table to its caption.
FARTHEST_CAPTION = 60


@dataclass(frozen=True, slots=True, eq=False)
class _Grid:
    rows: list[tuple[list[Slot], bool]]
    caption: Block | None
    #: The block that is drawn before it, whose headings it is under.
    after: Block | None


@dataclass(frozen=True, slots=True, eq=False)
class Typeset:
    paper: Paper
    #: Every line outside the tables, in reading order.
    lines: list[Line]
    transcript: Transcript


@dataclass(frozen=True, slots=True)
class _Reader:
    """Equal for one file, so that finding the paper and auditing it share one reading."""

    path: Path

    def __call__(self, folder: Folder) -> Typeset:
        return _read(folder, self.path)


def read_pdf(folder: Folder, path: Path) -> Paper:
    return read_typeset(folder, path).paper


def read_typeset(folder: Folder, path: Path) -> Typeset:
    return folder.parsed(_Reader(path))


def _read(folder: Folder, path: Path) -> Typeset:
    name, pages = folder.name_of(path), read_pages(path)
    lined = without_furniture([list(lines_of(page.glyphs)) for page in pages])
    every = [line for lines in lined for line in lines]
    if not every:
        raise DamagedFileError("it has no visible text; a scan is not read")
    hyphenated = (word for line in every for word in re.findall(r"\b[a-z]+-[a-z]+", line.text.lower()))
    transcript, body = Transcript(name, frozenset(hyphenated)), measure_body(every)
    blocks, grids, prose = list[Block](), list[_Grid](), list[Line]()
    for page, lines in zip(pages, lined, strict=True):
        prose += _read_page(page, lines, body, transcript, blocks, grids)
    source = folder.keep(transcript.close())
    passages, tables = _set(with_interrupted_joined(blocks), grids, transcript)
    skipped = [
        NotChecked(f"{name}, page {number}", "it has no text that could be read")
        for number, page in enumerate(pages, 1)
        if not page.glyphs
    ]
    captioned = {grid.caption for grid in grids}
    skipped += [
        NotChecked(f"{name}, {label}", "its rows and columns could not be made out")
        for block in blocks
        if (label := _table_name(block)) and block not in captioned
    ]
    title = max(blocks[:8], key=lambda block: block.lines[0].size, default=None)
    paper = Paper(
        file=name,
        title=str(transcript.text_of(title.lines)) if title else "",
        passages=tuple(passages),
        tables=tuple(tables),
        figures=(),
        references=numbered_references(passages),
        labels=None,
        not_checked=tuple(skipped),
        sources=(source,),
    )
    return Typeset(paper, prose, transcript)


def _read_page(
    page: Page, lines: list[Line], body: Body, transcript: Transcript, blocks: list[Block], grids: list[_Grid]
) -> list[Line]:
    """Add its blocks and grids, and return its lines outside the grids."""
    regions = {region: rows for region in find_regions(lines, page.rules) if (rows := rebuild(region))}
    tabular = {line for region in regions for line in region.lines}
    prose = [line for line in lines if line not in tabular]
    own = list(blocks_of(prose, body))
    transcript.turn_page()
    for line in (line for block in own for line in block.lines):
        transcript.write_line([line])
    order = {line.glyphs[0]: position for position, line in enumerate(lines)}
    for region, caption in _with_captions(list(regions), [block for block in own if _table_name(block)]):
        before = [
            b for b in own if 0 <= order.get(b.lines[0].glyphs[0], -1) < order[region.lines[0].glyphs[0]]
        ]
        grids.append(_Grid(regions[region], caption, next(reversed([*blocks[-1:], *before]), None)))
        for slots, _ in regions[region]:
            transcript.write_line([piece for slot in slots for piece in slot.pieces], " | ")
    blocks += own
    if page.aside:
        transcript.write("".join(page.aside) + "\n")
    if page.hidden:  # As a comment, it makes no claims but is still searched for instructions.
        transcript.write(f"<!-- {''.join(page.hidden).replace('-->', '')} -->\n")
    return prose


def _table_name(block: Block) -> str:
    match = CAPTION.match(block.lines[0].text) if block.kind == "caption" else None
    return f"Table {match['number']}" if match and match["kind"].lower() == "table" else ""


def _with_captions(regions: list[Region], captions: list[Block]) -> list[tuple[Region, Block | None]]:
    """The closest pairs first, so that a caption between two tables goes to its own."""
    distances = {
        (region, caption): min(map(region.distance_to, caption.lines))
        for region in regions
        for caption in captions
    }
    paired: dict[Region, Block] = {}
    for (region, caption), distance in sorted(distances.items(), key=lambda item: item[1]):
        if distance < FARTHEST_CAPTION and region not in paired and caption not in paired.values():
            paired[region] = caption
    return [(region, paired.get(region)) for region in sorted(regions, key=lambda region: -region.lines[0].y)]


def _set(
    blocks: list[Block], grids: list[_Grid], transcript: Transcript
) -> tuple[list[Passage], list[Table]]:
    outline, lead_in, passages = Outline(), "", []
    surroundings: dict[Line, tuple[tuple[str, ...], str]] = {}
    for block in blocks:
        text = transcript.text_of(block.lines)
        if block.kind == "heading":
            outline.enter(block.level, re.sub(r"^(?:[\d.]+|[A-Z](?:\.\d+)+) ", "", str(text)))
            lead_in = ""
        elif block.kind == "item":
            marker = ITEM.match(text.string)
            passages.append(Passage(text.cut(marker.end() if marker else 0), outline.headings, lead_in, True))
        else:
            passages.append(Passage(text, outline.headings, is_caption=block.kind == "caption"))
            lead_in = text.string if block.kind == "paragraph" else lead_in
        surroundings |= dict.fromkeys(block.lines, (outline.headings, lead_in))
    tables = [
        _table(grid, transcript, *(surroundings[grid.after.lines[0]] if grid.after else ((), "")))
        for grid in grids
    ]
    return [passage for passage in passages if passage.text], tables


def _table(grid: _Grid, transcript: Transcript, headings: tuple[str, ...], lead_in: str) -> Table:
    rows = tuple(Row(tuple(_cell(slot, transcript) for slot in slots), ruled) for slots, ruled in grid.rows)
    table = Table("the table", rows, None, headings, lead_in=lead_in)
    if not grid.caption:
        return table
    name, caption = _table_name(grid.caption), transcript.text_of(grid.caption.lines)
    label = CAPTION.match(grid.caption.lines[0].text)
    return replace(table, name=name, caption=caption.cut(label.end() if label else 0), labels=(name,))


def _cell(slot: Slot, transcript: Transcript) -> Cell:
    text = transcript.text_of(slot.pieces)
    is_bold = any(text.is_styled(BOLD, n) for n, character in enumerate(text.string) if character.isalnum())
    return Cell(text, slot.columns, bold=text.location if is_bold else None)
