"""Read a Markdown paper."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from holdsup.audit.folder import Damage, Folder, Source
from holdsup.audit.paper.document import Cell, CrossReference, Outline, Paper, Passage, Row, Table
from holdsup.audit.paper.figures import find_figure
from holdsup.audit.paper.markdown.inline import IMAGE, render_inline
from holdsup.audit.paper.text import Text, verbatim
from holdsup.audit.report import NotChecked
from holdsup.core.errors import DamagedFileError
from holdsup.core.files import without_fence

LONGEST_TEXT = 2**20
#: Embedded images, and the blanks that stand for a notebook's code and outputs.
_NOT_TEXT = re.compile(r";base64,[\w+/=]+|\s\s+")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n)*?(?:---|\.\.\.)[ \t]*\n")
_ABSTRACT_FIELD = re.compile(r"^abstract:[ \t]*(?:[|>][+-]?)?(.*(?:\n[ \t].*|\n(?=\n))*)", re.MULTILINE)
_LINE_MARKER = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]|#+)[ \t]+)*")
_NUMBERED = r"(?P<kind>Table|Figure|Fig\.) (?P<number>[A-Z]?\d+(?:\.\d+)?)"
_CAPTION = re.compile(rf"{_NUMBERED}[a-z]?(?:\s*[:.—–(-]|$| (?=[A-Z]))|(?:Table)?: ")
_CELL = re.compile(r"(?:\\.|[^|\\])*\\?")
_COMMENT_AFTER_ROW = re.compile(r"\|[ \t]*<!--(?:(?!-->).)*-->\s*$")
_HTML_ROW = re.compile(r"<tr\b.*?</tr>", re.DOTALL | re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b([^<>]*)>(.*?)</t[dh]>", re.DOTALL | re.IGNORECASE)


def read_markdown(folder: Folder, path: Path) -> Paper:
    return read_markdown_text(folder, folder.read(path))


def read_markdown_text(folder: Folder, saved: Source) -> Paper:
    if len(saved.text) - sum(m.end() - m.start() for m in _NOT_TEXT.finditer(saved.text)) > LONGEST_TEXT:
        raise DamagedFileError(
            f"its text is over {LONGEST_TEXT >> 20} MiB; move data and transcripts out of it"
        )
    # Word processors leave no-break spaces after "#" and "-", where the parser would not take them.
    source = replace(saved, text=without_fence(saved.text).replace("\u00a0", " "))
    blocks = _Blocks(source)
    blocks.read()
    labels = blocks.labels()
    figures = []
    for match in IMAGE.finditer(source.text):
        name = unquote(match["spaced"] or match["path"])
        location = source.locate(*match.span())
        if ":" not in name and not blocks.is_in_code(match.start()):
            figures.append(find_figure(folder, source.name, name, location))
    return Paper(
        file=source.name,
        title=blocks.title,
        passages=tuple(blocks.passages),
        tables=tuple(blocks.tables),
        figures=tuple(figures),
        references=numbered_references(blocks.passages),
        labels=labels,
        damage=tuple(blocks.damage),
        not_checked=tuple(blocks.not_checked),
        sources=(saved,),
        listings=tuple(blocks.listings),
    )


class _Blocks:
    def __init__(self, source: Source) -> None:
        self.title = ""
        self.passages: list[Passage] = []
        self.tables: list[Table] = []
        self.damage: list[Damage] = []
        self.not_checked: list[NotChecked] = []
        self.listings: list[Text] = []
        self._code_lines: set[int] = set()
        self._source = source
        self._starts = [0, *(match.end() for match in re.finditer("\n", source.text)), len(source.text) + 1]
        self._table_starts: list[int] = []
        self._outline = Outline()
        self._lead_in = ""
        #: The block just read, if it is a caption that no table has taken, or a table that has none.
        self._loose: Text | Table | None = None

    def read(self) -> None:
        front_matter = _FRONT_MATTER.match(self._source.text)
        if front_matter and (abstract := _ABSTRACT_FIELD.search(front_matter[0])):
            self.passages.append(Passage(render_inline(self._source, *abstract.span(1)), ("Abstract",)))
        text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), self._source.text)
        tokens = MarkdownIt("commonmark").enable("table").parse(text)
        open_items = 0
        for token in tokens:
            open_items += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
            first, last = token.map or (0, 0)
            if token.type == "heading_open":
                self._heading(int(token.tag[1]), self._lines(first, first + 1))
            elif token.type == "paragraph_open":
                self._paragraph(first, last, is_item=open_items > 0)
            elif token.type == "table_open":
                self._table(first, [self._row(n, first) for n in range(first, last) if n != first + 1])
            elif token.type == "html_block":
                self._html(first, last)
            elif token.type in ("fence", "code_block"):
                self.listings.append(verbatim(self._source, self._starts[first], self._starts[last] - 1))
                self._code(token, first, last)

    def _lines(self, first: int, last: int) -> Text:
        marker = _LINE_MARKER.match(self._source.text, self._starts[first])
        return render_inline(
            self._source, marker.end() if marker else self._starts[first], self._starts[last] - 1
        )

    def _heading(self, level: int, text: Text) -> None:
        self._outline.enter(level, str(text))
        self.title = self.title or str(text)
        self._lead_in = ""
        self._loose = text if _CAPTION.match(text.string) else None

    def _paragraph(self, first: int, last: int, *, is_item: bool) -> None:
        # A caption often follows its introduction or its image with no blank line between.
        for line in range(first + 1, last):
            if _CAPTION.match(self._lines(line, line + 1).string):
                self._passage(self._lines(first, line), is_item)
                first = line
        self._passage(self._lines(first, last), is_item)

    def _passage(self, text: Text, is_item: bool) -> None:
        if not text:
            return
        caption = _CAPTION.match(text.string)
        lead_in = self._lead_in if is_item else ""
        self.passages.append(Passage(text, self._outline.headings, lead_in, is_item, bool(caption)))
        loose, self._loose = self._loose, None
        if caption and caption["kind"] in ("Table", None):
            if isinstance(loose, Table):
                self.tables[-1] = _captioned(loose, text)
            else:
                self._loose = text
        elif not caption and not is_item:
            self._lead_in = text.string

    def _table(self, line: int, rows: list[Row]) -> None:
        self._table_starts.append(self._starts[line])
        table = Table("the table", tuple(rows), None, self._outline.headings, lead_in=self._lead_in)
        self.tables.append(_captioned(table, self._loose) if isinstance(self._loose, Text) else table)
        self._loose = None if self.tables[-1].caption else table

    def _row(self, line: int, header_line: int) -> Row:
        spans = self._cell_spans(line)
        if len(spans) > len(self._cell_spans(header_line)):
            extra = self._source.locate(*spans[-1])
            self.damage.append(Damage(extra, "this row has more cells than the table's header"))
        return Row(tuple(self._cell(*span) for span in spans), ruled_above=line == header_line + 2)

    def _cell_spans(self, line: int) -> list[tuple[int, int]]:
        text, end = self._source.text, self._starts[line + 1] - 1
        if remark := _COMMENT_AFTER_ROW.search(text, self._starts[line], end):
            end = remark.start() + 1
        position, spans = self._starts[line], []
        while position <= end and (match := _CELL.match(text, position, end)):
            spans.append(match.span())
            position = match.end() + 1
        # The bars at either end of a row are optional, and open no cell.
        if not text[slice(*spans[-1])].strip():
            spans.pop()
        if spans and not text[slice(*spans[0])].strip(" \t>"):
            spans.pop(0)
        return spans

    def _cell(self, start: int, end: int, columns: int = 1, rows: int = 1) -> Cell:
        bold = re.compile(r"\*\*(?=\S)(?=.+\*\*)|<b>|<strong>").search(self._source.text, start, end)
        text = render_inline(self._source, start, end)
        return Cell(text, columns, rows, self._source.locate(*bold.span()) if bold else None)

    def _html(self, first: int, last: int) -> None:
        def reach(attribute: str, attributes: str) -> int:
            found = re.search(rf"{attribute}\s*=\s*[\"']?([1-9]\d?)", attributes)
            return int(found[1]) if found else 1

        text = self._source.text
        rows = [
            Row(
                tuple(
                    self._cell(*cell.span(2), reach("colspan", cell[1]), reach("rowspan", cell[1]))
                    for cell in _HTML_CELL.finditer(text, *row.span())
                )
            )
            for row in _HTML_ROW.finditer(text, self._starts[first], self._starts[last])
        ]
        if rows:
            self._table(first, rows)
        elif not text.startswith(("<script", "<style"), self._starts[first]):
            self._passage(self._lines(first, last), is_item=False)

    def _code(self, token: Token, first: int, last: int) -> None:
        self._code_lines.update(range(first + 1, last + 1))
        if token.info.strip() in ("", "text") and len(re.findall(r"\d\.\d\d", token.content)) >= 3:
            line = self._source.locate(self._starts[first], self._starts[first] + 1).line
            self.not_checked.append(NotChecked(f"{self._source.name}:{line}", "numbers in a code block"))

    def is_in_code(self, position: int) -> bool:
        return bisect_right(self._starts, position) in self._code_lines

    def labels(self) -> frozenset[str]:
        """Numbered captions and headings, and the numbers that uncaptioned tables and images go by."""
        text = self._source.text
        named = re.finditer(rf"(?:^[ \t#*_>(\[-]*|!\[|<\w+>|\]\([^)\n]*\)\W*){_NUMBERED}", text, re.MULTILINE)
        labels = {_label(match) for match in named if _CAPTION.match(re.sub(r"[*_]", "", _rest(match)))}
        images = [match.start() for match in re.finditer(r"!\[|<img|```mermaid", text)]
        for kind, starts in (("Table", self._table_starts), ("Figure", images)):
            if sum(label.startswith(kind) for label in labels) < len(starts):
                labels |= {f"{kind} {number}" for number in range(1, len(starts) + 1)}
                labels |= set(_introduced(text, kind, starts))
        return frozenset(labels)


def _introduced(text: str, kind: str, starts: list[int]) -> Iterator[str]:
    """An uncaptioned table or image is the one that its section mentioned last before it."""
    for previous, start in pairwise([0, *starts]):
        section = text[previous:start].rpartition("\n#")[2]
        mentioned = [_label(match) for match in re.finditer(_NUMBERED, section)]
        yield from [label for label in mentioned if label.startswith(kind)][-1:]


def _rest(match: re.Match[str]) -> str:
    return match.string[match.start("kind") : match.end() + 8].split("\n")[0].split("]")[0].rstrip()


def _label(match: re.Match[str]) -> str:
    return f"{'Table' if match['kind'] == 'Table' else 'Figure'} {match['number']}"


def _captioned(table: Table, caption: Text) -> Table:
    numbered = re.match(_NUMBERED, caption.string)
    if not numbered:
        return replace(table, caption=caption)
    return replace(
        table, name=_label(numbered), caption=caption.cut(numbered.end()), labels=(_label(numbered),)
    )


def numbered_references(passages: list[Passage]) -> tuple[CrossReference, ...]:
    """Mentions such as "Table 2", but for those of another work's: "Table 2 of [3]"."""
    return tuple(
        CrossReference(_label(match), passage.text.cut(*match.span()).location)
        for passage in passages
        for match in re.finditer(rf"(?<!their )\b{_NUMBERED}\b(?![.\d]*\d| (?:of|in) )", passage.text.string)
        if not (passage.is_caption and match.start() == 0)
    )
