"""Set a stream of tokens into passages and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from holdsup.audit.paper.document import Cell, Outline, Passage, Row, Table
from holdsup.audit.paper.latex.commands import FLOATS, HEADINGS, LISTS, TABULARS
from holdsup.audit.paper.latex.tokens import Span, Token
from holdsup.audit.paper.text import BOLD, MATHS, Locator, Text, TextBuilder

WIDEST_SPAN = 200


@dataclass
class _Float:
    """A caption may come before or after its table, so tables wait for the end of their float."""

    is_table: bool
    captions: list[Text] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    grids: list[tuple[Row, ...]] = field(default_factory=list)


class _Line:
    """The text being set, and whether it is inside maths."""

    def __init__(self, locator: Locator) -> None:
        self._builder = TextBuilder(locator)
        self._maths = False

    def add(self, token: Token) -> None:
        style = BOLD * bool(token.bold) | MATHS * self._maths
        if token.kind == "maths":
            self._maths = not self._maths
        elif token.kind in ("row", "cell", "break"):
            self._builder.insert(" ", *token.span)
        elif token.kind == "text" and len(token.value) == token.span[1] - token.span[0]:
            self._builder.copy(token.value, token.span[0], style)
        elif token.kind == "text":
            self._builder.insert(token.value, *token.span, style)

    def take(self) -> Text:
        self._maths = False
        return self._builder.take()


class Layout:
    def __init__(self, locator: Locator) -> None:
        self.passages: list[Passage] = []
        self.tables: list[Table] = []
        self._locator = locator
        self._line = _Line(locator)
        self._outline = Outline()
        self._floats: list[_Float] = []
        self._lead_ins: list[str] = []
        self._last_paragraph = ""
        self._numbered_tables = 0

    def set(self, tokens: Iterator[Token]) -> None:
        for token in tokens:
            if token.kind == "begin":
                self._begin(token.value, tokens)
            elif token.kind == "end":
                self._end(token.value)
            elif token.kind in ("break", "item"):
                self._end_passage()
            elif token.kind == "label" and self._floats:
                self._floats[-1].labels.append(token.value)
            else:
                self._line.add(token)
        self._end_passage()

    def _begin(self, name: str, tokens: Iterator[Token]) -> None:
        if name == "footnote":
            self._add_passage(self._text(_until_end(name, tokens)))
            return
        self._end_passage()
        if name in HEADINGS:
            self._outline.enter(HEADINGS[name], str(self._text(_until_end(name, tokens))))
            self._last_paragraph = ""
        elif name == "abstract":
            self._outline.enter(1, "Abstract")
        elif name == "caption":
            self._caption(_until_end(name, tokens))
        elif name in TABULARS:
            self._floats.append(_Float(is_table=name == "longtable"))
            self._floats[-1].grids.append(self._grid(_until_end(name, tokens)))
            self._end_float()
        elif name in FLOATS:
            self._floats.append(_Float(is_table="table" in name))
        elif name in LISTS:
            self._lead_ins.append(self._last_paragraph)

    def _end(self, name: str) -> None:
        self._end_passage()
        if name in FLOATS and self._floats:
            self._end_float()
        elif name in LISTS and self._lead_ins:
            self._lead_ins.pop()
        elif name == "abstract":
            self._outline.enter(1, "")

    def _end_passage(self) -> None:
        text = self._line.take()
        self._add_passage(text, is_caption=bool(self._floats))
        if text and not self._floats and not self._lead_ins:
            self._last_paragraph = text.string

    def _add_passage(self, text: Text, *, is_caption: bool = False) -> None:
        if text:
            lead_in = self._lead_ins[-1] if self._lead_ins else ""
            self.passages.append(
                Passage(text, self._outline.headings, lead_in, bool(self._lead_ins), is_caption)
            )

    def _caption(self, tokens: list[Token]) -> None:
        caption = self._text(tokens)
        self._add_passage(caption, is_caption=True)
        if self._floats and caption:
            self._floats[-1].captions.append(caption)
            self._floats[-1].labels += [token.value for token in tokens if token.kind == "label"]

    def _end_float(self) -> None:
        closed = self._floats.pop()
        if self._floats and not closed.captions:
            self._floats[-1].grids += closed.grids
            return
        is_numbered = closed.is_table and bool(closed.captions)
        paired = len(closed.captions) == len(closed.grids)
        for position, rows in enumerate(closed.grids):
            self._numbered_tables += is_numbered and (paired or not position)
            name = f"Table {self._numbered_tables}" if is_numbered else "the table"
            caption = closed.captions[position if paired else 0] if closed.captions else None
            headings = self._outline.headings
            self.tables.append(
                Table(name, rows, caption, headings, tuple(closed.labels), self._last_paragraph)
            )

    def _text(self, tokens: list[Token]) -> Text:
        line = _Line(self._locator)
        for token in tokens:
            line.add(token)
        return line.take()

    def _grid(self, tokens: list[Token]) -> tuple[Row, ...]:
        rows: list[Row] = []
        cells: list[Cell] = []
        content: list[Token] = []
        ruled = False
        stream = iter([*tokens, Token("row", "", (0, 0))])
        for token in stream:
            if token.kind == "begin":  # A table inside a cell only breaks its lines.
                inner = _until_end(token.value, stream)
                if token.value == "caption":
                    self._caption(inner)
                else:
                    content += inner
            elif token.kind == "rule":
                ruled = True
            elif token.kind in ("cell", "row"):
                cells.append(self._cell(content))
                content = []
            else:
                content.append(token)
            if token.kind == "row":
                if any(cell.text for cell in cells):
                    rows.append(Row(tuple(cells), ruled))
                    ruled = False
                cells = []
        return tuple(rows)

    def _cell(self, tokens: list[Token]) -> Cell:
        def reach(kind: str) -> int:
            value = next((token.value for token in tokens if token.kind == kind), "")
            is_count = value.removeprefix("-").isdecimal() and len(value) < 5
            return max(-WIDEST_SPAN, min(int(value), WIDEST_SPAN)) if is_count else 1

        bold: Span | None = next((t.bold for t in tokens if t.bold and t.value.strip()), None)
        columns = max(1, reach("multicolumn"))
        return Cell(self._text(tokens), columns, reach("multirow"), self._locator(*bold) if bold else None)


def _until_end(name: str, tokens: Iterator[Token]) -> list[Token]:
    inside, depth = [], 1
    for token in tokens:
        if token.value == name:
            depth += {"begin": 1, "end": -1}.get(token.kind, 0)
        if not depth:
            break
        inside.append(token)
    return inside
