"""Find a reviewer's quotes in their files: when they are given, and again at every audit."""

import re
from collections.abc import Iterator

from holdsup.audit.folder import Source
from holdsup.audit.report import Location
from holdsup.audit.review.files import Files, without_secrets
from holdsup.audit.review.record import Quote
from holdsup.core.model import ToolError

#: Evidence must be long enough to mean something, and the paper's words narrow enough to point.
SHORTEST_EVIDENCE, LONGEST_QUOTE = 5, 300
_CONTEXT = 24
_GIVEN = re.compile(r"(?P<file>[^:\n]+):(?P<line>\d{1,9})(?::(?P<column>\d{1,9}))?: ?(?P<text>.*)", re.DOTALL)
_FORM = "FILE:LINE: the exact words"


def spelt(place: Location) -> str:
    return f"{place.file}:{place.line}:{place.column}"


def evidence_quote(files: Files, given: str) -> Quote:
    """From `FILE:LINE: words`, or the name of an image, which for a PDF may end in ", page 5"."""
    image, _, page = given.strip().partition(", page ")
    if files.is_image(image):
        return Quote(image, int(page) if re.fullmatch(r"[1-9]\d{0,3}", page) else 1)
    parts = _parts(given)
    source, text = files.source(parts["file"]), parts["text"]
    if len(text.strip()) < SHORTEST_EVIDENCE:
        raise ToolError(f'"{given}" is too short to be evidence; quote more of the line')
    if without_secrets(text) != text:
        raise ToolError(f"the quote of {source.name}:{parts['line']} looks like a secret; quote another part")
    places = [source.locate(*span) for span in _spans(source, text)]
    if not places:
        raise _not_found(files, source, parts)
    nearest = min(places, key=lambda place: abs(place.line - int(parts["line"])))
    return Quote(source.name, nearest.line, " ".join(text.split()))


def paper_quote(files: Files, given: str, within: Location | None = None) -> Quote:
    """From `FILE:LINE: words`. Where they are twice on the line, `FILE:LINE:COLUMN: words` tells which."""
    parts = _parts(given)
    if not (source := files.paper.get(parts["file"])):
        raise ToolError(f"{parts['file']} is not the paper, which is {', '.join(files.paper)}")
    found = {source.locate(*span): span for span in _spans(source, parts["text"], as_words=True)}
    if not found:
        raise _not_found(files, source, parts)
    inside = [place for place in found if not within or within.contains(place)]
    on_the_line = [place for place in inside if place.line <= int(parts["line"]) <= place.end_line]
    at_the_column = [place for place in on_the_line if str(place.column) == parts["column"]]
    if len(meant := at_the_column or on_the_line or inside) != 1:
        places = ", ".join(map(spelt, (meant or list(found))[:8]))
        advice = "give one of those places before the words" if meant else "that is outside this task"
        raise ToolError(f'"{parts["text"]}" is at {places}; {advice}')
    start, end = found[meant[0]]
    return Quote(source.name, meant[0].line, " ".join(parts["text"].split()), *_context(source, start, end))


def locate(files: Files, quote: Quote) -> Location | None:
    """Where a stored quote is now, if it is still there."""
    if not quote.text.strip():
        return Location(quote.file, 1, 1, 1, 1) if files.is_image(quote.file) else None
    try:
        source = files.source(quote.file)
    except ToolError:
        return None
    spans = list(_spans(source, quote.text, as_words=bool(quote.before or quote.after)))
    if quote.before or quote.after:
        spans = [span for span in spans if _context(source, *span) == (quote.before, quote.after)]
    places = (source.locate(*span) for span in spans)
    return min(places, key=lambda place: abs(place.line - quote.line), default=None)


def _parts(given: str) -> re.Match[str]:
    if not (parts := _GIVEN.fullmatch(given)) or not parts["text"].strip():
        raise ToolError(f'"{given[:80]}" is not in the form "{_FORM}", nor the name of an image')
    if len(parts["text"]) > LONGEST_QUOTE:
        raise ToolError(
            f'"{given[:80]}..." is over {LONGEST_QUOTE} characters; quote only the words that matter'
        )
    return parts


def _spans(source: Source, text: str, *, as_words: bool = False) -> Iterator[tuple[int, int]]:
    """As words, "Adam" is not in "AdamW", nor "5" in "0.5"."""
    pattern = r"\s+".join(map(re.escape, text.split()))
    if as_words:
        first, last = text.strip()[0], text.strip()[-1]
        opening = r"(?<!\d)(?<!\d[.,])" if first.isdigit() else r"(?<![^\W\d_])" * first.isalpha()
        closing = r"(?![.,]?\d)" if last.isdigit() else r"(?![^\W\d_])" * last.isalpha()
        pattern = opening + pattern + closing
    return (found.span() for found in re.finditer(pattern, source.text))


def _context(source: Source, start: int, end: int) -> tuple[str, str]:
    """Letters alone, so that a change of layout or of a number nearby leaves it as it is."""
    sides = source.text[max(0, start - 40 * _CONTEXT) : start], source.text[end : end + 40 * _CONTEXT]
    before, after = (re.sub(r"[\W\d_]", "", side) for side in sides)
    return before[-_CONTEXT:], after[:_CONTEXT]


def _not_found(files: Files, source: Source, parts: re.Match[str]) -> ToolError:
    from rapidfuzz.fuzz import partial_ratio_alignment

    number, lines = int(parts["line"]), files.lines(source.name)
    near = " ".join(lines[max(0, number - 3) : number + 2])[:20_000]
    best = partial_ratio_alignment(parts["text"], near)
    hint = (
        f'; near that line it has "{near[max(0, best.dest_start - 10) : best.dest_end + 10]}"' if best else ""
    )
    return ToolError(
        f'"{parts["text"]}" is not in {source.name}, letter for letter and with its markup{hint}'
    )
