"""The reference list of a PDF: where it is, where each entry starts, and what the typesetter broke."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_low

from holdsup.audit.folder import Folder
from holdsup.audit.paper.pdf.lines import CAPTION, Line
from holdsup.audit.paper.pdf.reader import read_typeset
from holdsup.audit.paper.pdf.transcript import Transcript
from holdsup.audit.references.reading.gathering import Gathered
from holdsup.audit.references.reading.printed import HEADINGS, printed_entry
from holdsup.audit.report import NotChecked

_HEADING = re.compile(rf"(?:[\dIVX]+\.? ?)?(?:{HEADINGS}):?(?: \d+)?", re.IGNORECASE)
_NEXT_SECTION = re.compile(r"(?:[A-Z] )?(?:appendi|supplementa|acknowledge?ment)", re.IGNORECASE)
#: A list is marked in one of these ways throughout, or not at all.
_MARKERS = tuple(map(re.compile, (r"\[([^\[\]]{1,40})\] ?", r"\(?(\d{1,3})[.)]? (?=\D)", r"[•◦▪∙] ?()")))
#: TeX's older fonts draw an accent as a character of its own.
_ACCENTS = dict(
    zip(
        "´`ˆ˜¨˚ˇ˘¯˙˝¸˛",
        "\u0301\u0300\u0302\u0303\u0308\u030a\u030c\u0306\u0304\u0307\u030b\u0327\u0328",
        strict=True,
    )
)
_ENDS_IN_LINK = re.compile(r"(?:https?:|www\.|\b10\.(?:\d{4}|$)|arXiv:|abs/)\S*$")
#: Older fonts draw an underscore as a rule, which leaves a gap: "10.1162/tacl a 00638".
_GAPPED_DOI = re.compile(r"\b10\.\d{4,9}/\S*[^\s.,;](?: [a-z]\\?)? (?!(?:19|20)\d\d\b)\d+\b")
#: In points: how far apart two sizes of type, or two margins, may be and still be the same.
SAME_SIZE, SAME_MARGIN = 0.6, 2.5


def gather_pdf(folder: Folder, path: Path) -> Gathered:
    typeset, gathered = read_typeset(folder, path), Gathered(folder, path)
    headings = [n for n, line in enumerate(typeset.lines) if _HEADING.fullmatch(line.text)]
    for start, end in pairwise([*headings, len(typeset.lines)]):
        for label, lines in _entries(_listed(typeset.lines[start + 1 : end])):
            text = _joined([_spelt(line) for line in lines], typeset.transcript).removeprefix(label)
            place = typeset.transcript.place_of(lines)
            if place and (label or re.search(r"\d{4}|http", text)):
                key = label.strip("[]().•◦▪∙ ") or str(len(gathered.printed) + 1)
                gathered.printed.append(printed_entry(key, place, text, is_typeset=True))
    if not gathered.printed:
        reason = "no list of references was found in it under a heading such as References"
        gathered.missing.append(NotChecked(folder.name_of(path), reason))
    return gathered


def _listed(following: Sequence[Line]) -> list[Line]:
    """The lines up to the next heading, without line numbers, footnotes and the captions of floats."""
    sizes = [line.size for line in following if not line.text.isdigit()][:9]
    size, listed, caption = median_low(sizes or [0]), list[Line](), None
    for line in following:
        if all(glyph.text in _ACCENTS for glyph in line.glyphs):  # Drawn after their line.
            listed[-1:] = [Line(last.glyphs + line.glyphs) for last in listed[-1:]]
            continue
        pieces = [p for p in line.pieces(0.8) if not (p.text.isdigit() and p.size < size - SAME_SIZE)]
        line = Line(tuple(glyph for piece in pieces for glyph in piece.glyphs))
        if not line.glyphs or line.size < size - SAME_SIZE:
            continue
        if CAPTION.match(line.text) or (caption and 0 < caption.y - line.y < 1.4 * caption.size):
            caption = line
            continue
        caption, letters = None, [glyph for glyph in line.glyphs if glyph.text.isalpha()]
        is_larger = line.size > size + SAME_SIZE
        if len(letters) > 3 and (is_larger or all(glyph.is_bold for glyph in letters)):
            break
        if _NEXT_SECTION.match(line.text) and len(line.text) < 50 and not line.text.endswith("."):
            break
        if not is_larger:
            listed.append(line)
    return listed


def _entries(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """Each entry's marker, if the list has them, and its lines."""
    if not lines:
        return
    starts = _marked_starts(lines) or dict.fromkeys(_outdented(lines) or _after_breaks(lines), "")
    for start, end in pairwise([*starts, len(lines)]):
        yield starts[start], lines[start:end]


def _marked_starts(lines: list[Line]) -> dict[int, str]:
    pattern = next((pattern for pattern in _MARKERS if pattern.match(lines[0].text)), None)
    starts, number = dict[int, str](), 0
    for position, line in enumerate(lines):
        if pattern and (marker := pattern.match(line.text)):
            # A line may begin with a volume or with "[Online]". A number or two may have been lost.
            is_next = marker[1].isdigit() and (not starts or 0 < int(marker[1]) - number <= 3)
            if is_next or not (number or marker[1].isdigit()):
                starts[position], number = marker[0], int(marker[1]) if is_next else 0
    return starts


def _outdented(lines: list[Line]) -> list[int]:
    """Where the list has hanging indents, the lines that are not indented."""
    steps = [(b.left - a.left, b.left) for a, b in pairwise(lines) if 0 < a.y - b.y < 2.5 * a.size]
    indents = {round(left) for step, left in steps if SAME_MARGIN < step < 5 * lines[0].size}
    starts = [n for n, line in enumerate(lines) if all(abs(line.left - x) > SAME_MARGIN for x in indents)]
    return starts if indents and starts[:1] == [0] else []


def _after_breaks(lines: list[Line]) -> list[int]:
    """Where it has none, the lines that open with names and a year, or follow a gap or a short line."""
    leading = min((a.y - b.y for a, b in pairwise(lines) if a.y - b.y > 0.8 * a.size), default=0)
    width = max(line.right - line.left for line in lines)

    def is_break(last: Line, line: Line) -> bool:
        word = line.pieces(0.15)[0]
        had_room = last.right - last.left + word.right - word.left + line.size < width
        is_dated = last.text.endswith(".") and re.match(r"[^\s,]+, \w\..*\(\d{4}\w?\)", line.text)
        return last.y - line.y > leading + 1 or bool(is_dated) or (had_room and not line.text[0].islower())

    return [0, *(n for n, pair in enumerate(pairwise(lines), 1) if is_break(*pair))]


def _spelt(line: Line) -> str:
    """The line's text, with each loose accent on the letter that it is drawn over."""
    glyphs = [glyph for glyph in line.glyphs if glyph.text not in _ACCENTS]
    for accent in (glyph for glyph in line.glyphs if glyph.text in _ACCENTS):
        for n, glyph in enumerate(glyphs):
            if glyph.left <= (accent.left + accent.right) / 2 <= glyph.right:
                letter = glyph.text.replace("ı", "i") + _ACCENTS[accent.text]
                glyphs[n] = glyph._replace(text=unicodedata.normalize("NFC", letter))
                break
    return Line(tuple(glyphs)).text if glyphs else ""


def _joined(lines: Sequence[str], transcript: Transcript) -> str:
    text = lines[0]
    for line in filter(None, lines[1:]):
        if _ENDS_IN_LINK.search(text[-300:]) and _goes_on_with_link(text, line.split()[0]):
            text += line
        elif transcript.is_broken(text, line):
            text = text[:-1] + line
        else:
            text += " " * (not re.search(r"\S[-–—]$", text[-2:])) + line
    return _GAPPED_DOI.sub(lambda doi: re.sub(r"\\? ", "_", doi[0]), text)


def _goes_on_with_link(text: str, word: str) -> bool:
    if text.endswith(("/", "-", "_", ":", "=")):
        return True
    is_other = re.fullmatch(r"http.*|(?i:doi|arxiv):.*|\(.*|[A-Z][A-Za-z]*[.,:]?|(?:19|20)\d\d[a-z]?\.", word)
    return not (is_other or text.endswith((",", ")", ").")))
