"""What is drawn on each page: characters with their boxes, and horizontal rules."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from holdsup.audit.folder import LARGEST_FILE
from holdsup.core.errors import DamagedFileError

MOST_PAGES = 500
MOST_CHARACTERS = 1_500_000
#: In points.
SMALLEST_LEGIBLE, THICKEST_RULE = 3, 3
_BOLD_FONT = re.compile(rb"bold|black|demi|-medi(?!um)|bx|cmb\d|cmmib|cmbsy", re.IGNORECASE)
#: PDFium's mark for a hyphen that ends a line, and the codes of TeX's bitmap fonts, which name no characters.
_CODES = {0xFFFE: "-", 2: "-", 0x10: '"', 0x11: '"', 0x15: "–", 0x16: "—", 0x88: "•", 0xF0B7: "•"}
_CODES |= dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B)) | {0x223C: "~", 0x2217: "*", 0x2206: "Δ"}


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    #: Of its baseline, from the foot of the page.
    y: float
    size: float
    is_bold: bool
    follows_space: bool


class Rule(NamedTuple):
    y: float
    left: float
    right: float


@dataclass(slots=True)
class Page:
    glyphs: list[Glyph] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    #: Text in figures, and slanted text such as a watermark.
    aside: list[str] = field(default_factory=list)
    #: White, tiny, transparent or off the page.
    hidden: list[str] = field(default_factory=list)


class _Style(NamedTuple):
    y: float
    size: float
    is_bold: bool
    is_hidden: bool
    is_aside: bool


def read_pages(path: Path) -> list[Page]:
    if path.stat().st_size > LARGEST_FILE:
        raise DamagedFileError(f"it is larger than {LARGEST_FILE >> 20} MiB")
    try:
        with closing(pypdfium2.PdfDocument(path.read_bytes())) as document:
            if len(document) > MOST_PAGES:
                raise DamagedFileError(f"it has more than {MOST_PAGES} pages")
            return list(_pages(document))
    except (pypdfium2.PdfiumError, OSError) as error:
        cause = "it needs a password" if "password" in str(error) else "it is not a PDF, or it is damaged"
        raise DamagedFileError(cause) from error


def _pages(document: Any) -> Iterator[Page]:
    characters = 0
    for drawn in document:
        with closing(drawn), closing(drawn.get_textpage()) as text:
            characters += text.count_chars()
            if characters > MOST_CHARACTERS:
                raise DamagedFileError(f"it has more than {MOST_CHARACTERS:,} characters")
            yield _PageReader(drawn, text.raw).read()


class _PageReader:
    def __init__(self, drawn: Any, text: Any) -> None:
        self._text, self._box = text, drawn.get_bbox()
        self._page = Page()
        self._own_texts: set[int] = set()
        self._grounds: list[tuple[float, float, float, float]] = []
        for item in drawn.get_objects(max_depth=1):
            self._note(item)

    def _note(self, item: Any) -> None:
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            self._own_texts.add(_address(item.raw))
        elif item.type in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            left, bottom, right, top = item.get_bounds()
            if top - bottom < THICKEST_RULE < right - left:
                self._page.rules.append(Rule((top + bottom) / 2, left, right))
            elif item.type == raw.FPDF_PAGEOBJ_IMAGE or (_is_filled(item.raw) and not _is_white(item.raw)):
                self._grounds.append((left, bottom, right, top))

    def read(self) -> Page:
        page, box, styles, is_spaced = self._page, raw.FS_RECTF(), dict[int, _Style](), False
        for index in range(raw.FPDFText_CountChars(self._text)):
            character = _character(raw.FPDFText_GetUnicode(self._text, index))
            item = raw.FPDFText_GetTextObject(self._text, index)
            if not character.strip() or not item:
                # PDFium also breaks lines around superscripts, so only its spaces are believed.
                is_spaced |= character == " "
                continue
            raw.FPDFText_GetLooseCharBox(self._text, index, box)
            if is_new := (address := _address(item)) not in styles:
                styles[address] = self._style(index, item, box)
            style = styles[address]
            if style.is_hidden or style.is_aside:
                is_apart = is_spaced or (is_new and not character.islower())
                (page.hidden if style.is_hidden else page.aside).append(" " * is_apart + character)
            else:
                page.glyphs.append(Glyph(character, box.left, box.right, *style[:3], is_spaced))
            is_spaced = False
        return page

    def _style(self, index: int, item: Any, box: Any) -> _Style:
        matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        raw.FPDFText_GetMatrix(self._text, index, matrix)
        raw.FPDFText_GetFontInfo(self._text, index, font, len(font), ctypes.c_int())
        size = abs(raw.FPDFText_GetFontSize(self._text, index)) * math.hypot(matrix.c, matrix.d)
        if not font.value and size < 1:  # A bitmap font may keep its scale to itself.
            size = box.top - box.bottom
        is_in_figure = bool(self._own_texts) and _address(item) not in self._own_texts
        is_hidden = (
            size < SMALLEST_LEGIBLE
            or not _contains(self._box, box)
            or raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            or (_is_white(item) and not any(_contains(ground, box) for ground in self._grounds))
        )
        is_slanted = abs(matrix.b) > 0.1 * abs(matrix.a)
        is_bold = bool(_BOLD_FONT.search(font.value.rpartition(b"+")[2]))
        return _Style(matrix.f, size, is_bold, is_hidden, is_in_figure or is_slanted)


def _character(code: int) -> str:
    if code in _CODES:
        return _CODES[code]
    if code < 32 or 0xD800 <= code < 0xE002 or code > 0x10FFFF:
        return ""
    is_styled = 0xFB00 <= code <= 0xFB06 or 0x1D400 <= code <= 0x1D7FF  # Ligatures, and maths alphabets.
    return unicodedata.normalize("NFKC", chr(code)) if is_styled else chr(code).replace("\u00a0", " ")


def _address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents)


def _is_filled(path: Any) -> bool:
    mode = ctypes.c_int()
    return bool(raw.FPDFPath_GetDrawMode(path, mode, ctypes.c_int()) and mode.value)


def _is_white(item: Any) -> bool:
    *colour, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    is_known = raw.FPDFPageObj_GetFillColor(item, *channels)
    return bool(is_known) and (min(channel.value for channel in colour) > 240 or alpha.value < 15)


def _contains(area: tuple[float, float, float, float], box: Any) -> bool:
    left, bottom, right, top = area
    return bool(left <= (box.left + box.right) / 2 <= right and bottom <= (box.top + box.bottom) / 2 <= top)
