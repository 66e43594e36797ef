"""The papers as a reader sees them, with each claim marked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from holdsup.audit.paper.document import Paper, Passage, Table
from holdsup.audit.paper.text import BOLD, CITATION, REFERENCE, Text
from holdsup.audit.report import Block, Claim, Location, Piece


def blocks_of(papers: Sequence[Paper], claims: Sequence[Claim]) -> tuple[Block, ...]:
    marker = _Marker(claims, {place: name for paper in papers for place, name in _targets(paper)})
    return tuple(block for paper in papers for block in _blocks(paper, marker))


def _targets(paper: Paper) -> Iterator[tuple[Location, str]]:
    """What each cross-reference reads as: a table's number, or else its label."""
    numbers = {label: table.name.rpartition(" ")[2] for table in paper.tables for label in table.labels}
    for reference in paper.references:
        yield reference.location, numbers.get(reference.label, f"[{reference.label}]")


class _Marker:
    def __init__(self, claims: Sequence[Claim], targets: Mapping[Location, str]) -> None:
        self._targets = targets
        self._by_line: dict[tuple[str, int], list[Claim]] = defaultdict(list)
        for claim in sorted(claims, key=lambda claim: len(claim.text)):  # The narrowest claim shows.
            for line in range(claim.location.line, claim.location.end_line + 1):
                self._by_line[claim.location.file, line].append(claim)

    def pieces(self, text: Text) -> tuple[Piece, ...]:
        pieces = []
        marks = ((self._claim_at(text, n), text.is_styled(BOLD, n)) for n in range(len(text.string)))
        start = 0
        for (claim, is_bold), run in groupby(marks):
            end = start + len(list(run))
            pieces.append(Piece(self._shown(text.cut(start, end)), claim, is_bold))
            start = end
        return tuple(pieces)

    def _shown(self, text: Text) -> str:
        def target(match: re.Match[str]) -> str:
            return self._targets.get(text.cut(*match.span()).location, "[ref]")

        return re.sub(REFERENCE, target, text.string).replace(CITATION, "[citation]")

    def _claim_at(self, text: Text, position: int) -> str | None:
        at = text.locator(text.starts[position], text.ends[position])
        return next(
            (c.id for c in self._by_line.get((at.file, at.line), ()) if c.location.contains(at)), None
        )


def _blocks(paper: Paper, marker: _Marker) -> Iterator[Block]:
    yield Block("title", (Piece(paper.title or paper.file),))
    captions = {table.caption.starts[-1] for table in paper.tables if table.caption}
    parts: list[Passage | Table] = [p for p in paper.passages if p.text and p.text.starts[-1] not in captions]
    above: tuple[str, ...] = ()
    for part in sorted([*parts, *paper.tables], key=_start):
        for depth, heading in enumerate(part.headings, 1):
            if part.headings[:depth] != above[:depth] and heading != paper.title:
                yield Block("heading", (Piece(heading),), size=depth)
        above = part.headings
        if isinstance(part, Table):
            yield _table(part, marker)
        else:
            kind = "caption" if part.is_caption else "item" if part.is_item else "paragraph"
            yield Block(kind, marker.pieces(part.text))


def _start(part: Passage | Table) -> int:
    texts = [cell.text for row in part.rows for cell in row.cells] if isinstance(part, Table) else [part.text]
    return next((text.starts[0] for text in texts if text), 0)


def _table(table: Table, marker: _Marker) -> Block:
    rows = (
        Block("row", children=tuple(Block("cell", marker.pieces(c.text), size=c.columns) for c in row.cells))
        for row in table.rows
    )
    text = table.caption
    caption = marker.pieces(text.cut(len(text.string) - len(text.string.lstrip(":.—– ")))) if text else ()
    name = [Piece(table.name + ": " * bool(caption))] * table.name[-1].isdigit()
    return Block("table", (*name, *caption), tuple(rows))
