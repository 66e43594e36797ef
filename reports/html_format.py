"""The report as one page that works offline: the paper, with each claim's verdict and evidence."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.resources import files

from holdsup.audit.report import Block, Finding, Location, Piece, Report, Verdict
from holdsup.reports import wording
from holdsup.reports.headline import headline_of
from holdsup.reports.markup import templates
from holdsup.reports.view import PLAIN, View

QUOTE_WIDTH = 160
#: Each verdict's sign, since none is shown by colour alone, and its meaning.
VERDICTS = {
    Verdict.CONTRADICTED: ("✗", "The evidence that the claim is about disagrees with it."),
    Verdict.UNSUPPORTED: ("!", "Evidence of this kind is there, and none of it could be the source."),
    Verdict.UNCHECKED: ("?", "The audit could not tell. That is neither a pass nor an accusation."),
    Verdict.SUPPORTED: ("✓", "The evidence that the claim is about agrees with it."),
}

#: What stands before, in and after a span.
Quote = tuple[str, str, str]


def render(report: Report, view: View = PLAIN) -> str:
    script = files("holdsup.reports").joinpath("templates/audit.js").read_text(encoding="utf-8")
    page = templates().get_template("audit.html")
    return page.render(
        report=report,
        view=view,
        wording=wording,
        headline=headline_of(report, view.fail_on),
        verdicts=VERDICTS,
        index=_Index(report),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


class _Index:
    """What links to what. A claim's anchor is its id, a finding's is f1, and any other place's is p1."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self.claims = {claim.id: claim for claim in report.claims}
        self.waivers = {finding: waiver for waiver in report.waivers for finding in waiver.findings}
        self.findings = {f: f"f{n}" for n, f in enumerate((*report.findings, *self.waivers), 1)}
        self.sentences = dict(_sentences(report.blocks))
        places = dict.fromkeys(place for piece in _pieces(report.blocks) for place in piece.places)
        self.anchors = {place: f"p{n}" for n, place in enumerate(places, 1)}
        self.anchors |= {claim.location: claim.id for claim in report.claims}
        #: A finding about code names the claims that it undermines among its related places.
        self.findings_at: dict[Location, list[Finding]] = defaultdict(list)
        for finding in self.findings:
            for place in dict.fromkeys(finding.places):
                self.findings_at[place].append(finding)
        self._placed: set[str] = set()

    def is_first(self, anchor: str) -> bool:
        """A claim or a place may be set in several pieces, and only the first takes the anchor."""
        is_first = anchor not in self._placed
        self._placed.add(anchor)
        return is_first

    def quote(self, location: Location) -> Quote | None:
        """As a reader sees it where it is a claim, and otherwise as the file has it."""
        if sentence := self.sentences.get(self.anchors.get(location, "")):
            return sentence
        source = self._report.source_of(location)
        return wording.excerpt(source, location, QUOTE_WIDTH) if source.strip() else None


def _pieces(blocks: Iterable[Block]) -> Iterator[Piece]:
    for block in blocks:
        yield from block.pieces
        yield from _pieces(block.children)


def _sentences(blocks: Iterable[Block]) -> Iterator[tuple[str, Quote]]:
    """The words around each claim. Those of a cell are its table's name and its row's."""
    for block in blocks:
        yield from _around(block)
        name = _text(block.pieces[:1]).strip(": ")[:40] or "Table"
        for row in block.children:
            labels = [name]
            for column, cell in enumerate(row.children):
                yield from _around(cell, f"{', '.join(labels[:3])}: ")
                if cell.pieces and not (column and any(piece.claim for piece in cell.pieces)):
                    labels.append(_text(cell.pieces))


def _around(block: Block, lead: str = "") -> Iterator[tuple[str, Quote]]:
    text, reach = _text(block.pieces), QUOTE_WIDTH // 2
    spans: dict[str, tuple[int, int]] = {}
    end = 0
    for piece in block.pieces:
        start, end = end, end + len(piece.text)
        if piece.claim:
            spans[piece.claim] = spans.get(piece.claim, (start, end))[0], end
    for claim, (start, end) in spans.items():
        before, after = text[max(0, start - reach) : start], text[end : end + reach]
        before = "…" + before.partition(" ")[2] if start > reach else before
        after = after.rpartition(" ")[0].rstrip(".,") + "…" if end + reach < len(text) else after
        yield claim, (lead + before, text[start:end], after)


def _text(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)
