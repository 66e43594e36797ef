"""Read a Word document, as it stands with its tracked changes accepted, by way of Markdown."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from holdsup.audit.folder import LARGEST_FILE, Folder, Source
from holdsup.audit.paper.document import Paper
from holdsup.audit.paper.markdown.reader import read_markdown_text
from holdsup.core.errors import DamagedFileError

WIDEST_SPAN = 63
#: In half points.
SMALLEST_LEGIBLE = 6
_MARKUP = re.compile(r"[\\*`|$]|<(?=[a-zA-Z/!])|(?<!\w)_|_(?!\w)|^[#>]|~(?=~)")
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
#: What Word's "Insert symbol" writes for the Symbol font.
_SYMBOL_FONT = {"F0B1": "±", "F0B4": "×", "F02D": "−", "F0A3": "≤", "F0B3": "≥", "F0BB": "≈", "F025": "%"}
_NOT_SHOWN = frozenset({"del", "moveFrom", "Fallback", "pPr", "oMathPara"})
_HEADING = re.compile(r"heading (\d)|title")


@dataclass(frozen=True, slots=True)
class _Run:
    text: str
    is_bold: bool
    is_hidden: bool


def read_docx(folder: Folder, path: Path) -> Paper:
    # Word may number captions by a list style, which leaves no number in the text.
    return replace(read_markdown_text(folder, docx_text(folder, path)), labels=None)


def docx_text(folder: Folder, path: Path) -> Source:
    """One line for each paragraph and each row of a table."""
    try:
        with zipfile.ZipFile(path) as archive:
            document, notes, styles = (_part(archive, name) for name in ("document", "footnotes", "styles"))
        writer = _Writer({s.get("styleId", ""): _value(s, "name").lower() for s in styles.iter("style")})
        for part in (document, notes):
            writer.blocks(part)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ParseError,
        OSError,
        EOFError,
        RuntimeError,
        ValueError,
        LookupError,
    ) as error:
        raise DamagedFileError("it is not a Word document, or it is damaged or encrypted") from error
    shown = "\n\n".join(writer.shown) + "\n\n"
    # As a comment, hidden text makes no claims but is still searched for instructions.
    hidden = "".join(f"<!-- {text.replace('-->', '')} -->\n" for text in writer.hidden)
    return folder.keep(Source(folder.name_of(path), shown + hidden))


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    """Without namespaces, which differ between the strict and the transitional format."""
    member = f"word/{name}.xml"
    if member not in archive.namelist():
        return Element(name)
    if archive.getinfo(member).file_size > LARGEST_FILE // 2:
        raise DamagedFileError(f"its text unpacks to more than {LARGEST_FILE >> 21} MiB")
    root = fromstring(archive.read(member))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


def _value(element: Element, path: str) -> str:
    """A property's value: "on" for a bare switch, and empty where it is absent or off."""
    found = element.find(path)
    value = "" if found is None else found.get("val", "on")
    return "" if value in ("0", "false", "off") else value


class _Writer:
    def __init__(self, style_names: dict[str, str]) -> None:
        self.shown: list[str] = []
        self.hidden: list[str] = []
        self._style_names = style_names

    def blocks(self, parent: Element) -> None:
        for element in parent:
            if element.tag == "p":
                self._paragraph(element)
            elif element.tag == "tbl":
                self._table(element)
            elif element.tag not in _NOT_SHOWN:
                self.blocks(element)

    def _paragraph(self, paragraph: Element) -> None:
        style = self._style_names.get(_value(paragraph, "pPr/pStyle"), "")
        if text := self._inline(paragraph):
            if heading := _HEADING.fullmatch(style):
                text = f"{'#' * min(int(heading[1] or 0) + 1, 6)} {text}"
            elif paragraph.find("pPr/numPr") is not None or style.startswith(("list bullet", "list number")):
                text = f"- {text}"
            self.shown.append(text)
        for box in _text_boxes(paragraph):
            self.blocks(box)

    def _table(self, table: Element) -> None:
        rows: list[list[str]] = []
        for row in table.findall("tr"):
            if row.find("trPr/del") is None:
                rows.append(self._row(row, rows[-1] if rows else []))
        if width := max(map(len, rows), default=0):
            lines = ["| " + " | ".join(cells + [""] * (width - len(cells))) + " |" for cells in rows]
            self.shown.append("\n".join([lines[0], "|---" * width + "|", *lines[1:]]))

    def _row(self, row: Element, above: list[str]) -> list[str]:
        """A merged label is repeated in each place that it covers. A value is stated once."""
        cells, own = [""] * _count(row, "trPr/gridBefore"), row.findall("tc") or row.findall(".//tc")
        for cell in own:
            text = " ".join(filter(None, map(self._inline, cell.iter("p"))))
            if _value(cell, "tcPr/vMerge") in ("on", "continue") and len(cells) < len(above):
                text = _if_label(above[len(cells)])
            cells += [text, *[_if_label(text) * (len(own) > 1)] * (_count(cell, "tcPr/gridSpan") - 1)]
        return cells

    def _inline(self, paragraph: Element) -> str:
        runs, pieces = list(_runs(paragraph)), []
        if hidden := "".join(run.text for run in runs if run.is_hidden).strip():
            self.hidden.append(hidden)
        for is_bold, group in groupby((run for run in runs if not run.is_hidden), lambda run: run.is_bold):
            text = _MARKUP.sub(r"\\\g<0>", "".join(run.text for run in group))
            pieces.append(
                text.replace(text.strip(), f"**{text.strip()}**") if is_bold and text.strip() else text
            )
        return " ".join("".join(pieces).split())


def _count(element: Element, path: str) -> int:
    return min(int(_value(element, path) or 0), WIDEST_SPAN)


def _if_label(text: str) -> str:
    return text if re.search(r"[^\W\d]", text) else ""


def _text_boxes(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == "txbxContent":
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _text_boxes(child)


def _runs(element: Element) -> Iterator[_Run]:
    for child in element:
        if child.tag == "r":
            yield _run(child)
        elif child.tag not in _NOT_SHOWN:
            if child.tag in ("sup", "sub", "den"):  # Parts of an equation.
                yield _Run({"sup": "^", "sub": "_", "den": "/"}[child.tag], False, False)
            yield from _runs(child)


def _run(run: Element) -> _Run:
    def character(part: Element) -> str:
        if part.tag == "sym":
            return _SYMBOL_FONT.get(part.get("char", "").upper(), " ")
        return part.text or "" if part.tag == "t" else _CHARACTERS.get(part.tag, "")

    text, size = "".join(map(character, run)), _value(run, "rPr/sz")
    script = {"superscript": "^", "subscript": "_"}.get(_value(run, "rPr/vertAlign"), "")
    is_tiny = size.isdecimal() and int(size) < SMALLEST_LEGIBLE
    # White text in a table is mostly a header on a dark ground, and a header is a few words.
    is_white = _value(run, "rPr/color").upper() == "FFFFFF" and len(text.split()) > 4
    is_hidden = is_tiny or is_white or bool(_value(run, "rPr/vanish"))
    return _Run(script * bool(text) + text, bool(_value(run, "rPr/b")), is_hidden)
