"""The papers as a reader sees them, with each claim, and each other place of a finding, marked."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from holdsup.audit.folder import Folder
from holdsup.audit.paper.document import Numbered, Paper, Passage, Table
from holdsup.audit.paper.text import BOLD, CITATION, REFERENCE, Text
from holdsup.audit.printed_labels import Pointers, families, listed
from holdsup.audit.references.model import Entry
from holdsup.audit.references.reading.bibliography import read_bibliography
from holdsup.audit.report import Block, Location, Piece, Report
from holdsup.core.errors import surviving

#: Quarto's reader pads a cross-reference's stand-in to the length of its source.
_PADDING = re.compile(rf"(?<={REFERENCE}) (?=[.,;:)])")


def blocks_of(folder: Folder, papers: Sequence[Paper], report: Report) -> tuple[Block, ...]:
    blocks: list[Block] = []
    for paper in papers:
        entries: list[Entry] = []
        with surviving(lambda _: None):  # The rules about references have reported why.
            entries += read_bibliography(folder, folder.root / paper.file).entries
        blocks += _Setter(paper, Pointers(paper, entries), report).blocks()
        blocks += reference_blocks(entries, report, shown=blocks)
    return tuple(blocks)


def reference_blocks(entries: Sequence[Entry], report: Report, shown: Sequence[Block] = ()) -> list[Block]:
    """The entries that the text does not list itself."""
    marked = {piece.claim for block in shown for piece in block.pieces}
    claims = {claim.location: claim.id for claim in report.claims if claim.kind == "reference"}
    items = []
    for entry in sorted(entries, key=lambda entry: [name.casefold() for name in families(entry)]):
        claim = next((claims[at] for at in (entry.location, *entry.places.values()) if at in claims), None)
        if claim and claim not in marked:
            who, rest = listed(entry)
            items.append(Block("item", (Piece(who, claim), Piece(rest))))
    return [Block("heading", (Piece("References"),)), *items] if items else []


def _by_line(places: Iterable[Location]) -> dict[tuple[str, int], list[Location]]:
    lines = defaultdict(list)
    for place in places:
        for line in range(place.line, place.end_line + 1):
            lines[place.file, line].append(place)
    return dict(lines)


class _Setter:
    def __init__(self, paper: Paper, pointers: Pointers, report: Report) -> None:
        self._paper, self._pointers = paper, pointers
        # Where claims overlap, the narrowest shows.
        self._ids = {c.location: c.id for c in sorted(report.claims, key=lambda claim: len(claim.text))}
        self._claims = _by_line(self._ids)
        self._places = _by_line(sorted({at for f in report.findings for at in f.places} - self._ids.keys()))

    def blocks(self) -> Iterator[Block]:
        paper = self._paper
        yield Block("title", (Piece(self._heading(paper.title, None) or paper.file),))
        captions = {table.caption.starts[-1] for table in paper.tables if table.caption}
        passages = (p for p in paper.passages if p.text and p.text.starts[-1] not in captions)
        parts: list[Passage | Table] = [*passages, *paper.tables]
        above: tuple[str, ...] = ()
        passed = 0
        for part in sorted(parts, key=_start):
            reached = bisect_right(paper.numbered, _start(part), key=lambda numbered: numbered.start)
            opened, passed = paper.numbered[passed:reached], reached
            for depth, heading in enumerate(part.headings, 1):
                if part.headings[:depth] != above[:depth] and heading not in (paper.title, ""):
                    own = next((n for n in reversed(opened) if n.depth == depth), None)
                    yield Block("heading", (Piece(self._heading(heading, own)),), size=depth)
            above = part.headings
            yield self._table(part) if isinstance(part, Table) else self._passage(part, opened)

    def _heading(self, heading: str, own: Numbered | None) -> str:
        """A heading is kept as plain words, so its pointers are looked for in the source."""
        if "[citation]" in heading and not self._paper.pointers:
            pattern = re.escape(heading).replace(re.escape("[citation]"), r"[(\[][^\n)\]]{1,90}[)\]]")
            if written := re.search(pattern, self._paper.sources[0].text):
                return written[0]
        following = (p for start, p in self._paper.pointers.items() if own and start > own.start)

        def reading(_: re.Match[str]) -> str:
            pointer = next(following, None)
            return self._pointers.reading(pointer) if pointer else ""

        words = re.sub(r"\[(?:ref|citation)\]", reading, heading)
        return f"{own.number} {words}".strip() if own else words

    def _passage(self, passage: Passage, opened: Sequence[Numbered]) -> Block:
        kind = "caption" if passage.is_caption else "item" if passage.is_item else "paragraph"
        name = [
            Piece(f"Figure {n.number}: ") for n in opened[-1:] if n.kind == "Figure" and passage.is_caption
        ]
        return Block(kind, (*name, *self._pieces(passage.text)))

    def _table(self, table: Table) -> Block:
        rows = (
            Block(
                "row", children=tuple(Block("cell", self._pieces(c.text), size=c.columns) for c in row.cells)
            )
            for row in table.rows
        )
        text = table.caption
        caption = self._pieces(text.cut(len(text.string) - len(text.string.lstrip(":.—– ")))) if text else ()
        name = [Piece(table.name + ": " * bool(caption))] * table.name[-1].isdigit()
        return Block("table", (*name, *caption), tuple(rows))

    def _pieces(self, text: Text) -> tuple[Piece, ...]:
        pieces = []
        for marks, run in groupby(range(len(text.string)), lambda position: self._marks(text, position)):
            shown = "".join(self._shown(text, position) for position in run)
            pieces.append(Piece(self._pointers.with_works_named(shown), *marks))
        return tuple(pieces)

    def _marks(self, text: Text, position: int) -> tuple[str | None, bool, tuple[Location, ...]]:
        at = text.locator(text.starts[position], text.ends[position])
        line = at.file, at.line
        claim = next((self._ids[place] for place in self._claims.get(line, ()) if place.contains(at)), None)
        # A finding about a citation's key lies inside the one character that stands for the citation.
        places = tuple(p for p in self._places.get(line, ()) if p.overlaps(at))
        return claim, text.is_styled(BOLD, position), places

    def _shown(self, text: Text, position: int) -> str:
        character, start = text.string[position], text.starts[position]
        if character == CITATION:
            return self._pointers.citation(start, text.ends[position])
        if character == REFERENCE:
            return self._pointers.cross_reference(start)
        return "" if _PADDING.match(text.string, position) else character.replace("`", "‘")


def _start(part: Passage | Table) -> int:
    texts = [cell.text for row in part.rows for cell in row.cells] if isinstance(part, Table) else [part.text]
    return next((text.starts[0] for text in texts if text), 0)
