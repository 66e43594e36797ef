"""The reference list of a Markdown paper, and its Pandoc citations."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from holdsup.audit.folder import Folder, Source
from holdsup.audit.references.model import Citation, Entry
from holdsup.audit.references.reading.gathering import Gathered
from holdsup.audit.references.reading.printed import HEADINGS, printed_entry

_HEADING = re.compile(
    rf"^(?:#+ +|\*\*|(?=.*\n[=-]{{3}}))[\d. *]*(?:{HEADINGS})"
    r"[ *:#]*(?:\{.*\})?$(?:\n[=-]{3,})?",
    re.IGNORECASE | re.MULTILINE,
)
_SECTION_END = re.compile(r"^#+ |^[-*_]{3,} *$|\Z", re.MULTILINE)
_MARKER = r"(?:[-*+] +)?\\?\[\^?(?P<label>[^\[\]\\\n]{1,40})\\?\](?!\():?|\d{1,3}[.)] |[-*+] "
_ITEM_START = re.compile(rf"^ {{0,3}}(?:{_MARKER})|(?<=\n\n)(?=\S)", re.MULTILINE)
_NOT_PROSE = re.compile(r"^(```|~~~)(?s:.*?)^\1|`[^`\n]+`|<!--(?s:.*?)-->", re.MULTILINE)
_FENCED_BIBTEX = re.compile(r"^```\w*\s*\n(\s*@(?s:.*?))^```", re.MULTILINE)
_PANDOC_KEY = re.compile(r"(?<![^\s\[;(-])@(?:\{(?P<braced>[^{}]+)\}|(?P<key>\w+(?:[:.#$%&+?<>~/-]\w+)*))")
_CROSS_REFERENCE = re.compile(r"(?:fig|tbl|eq|sec|lst|thm)[:-]", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


def gather_markdown(folder: Folder, path: Path, source: Source) -> Gathered:
    prose = _NOT_PROSE.sub(lambda match: re.sub(".", " ", match[0]), source.text)
    prose = re.sub(r"[^\S\n ]", " ", prose)  # Tabs and no-break spaces.
    files = _declared_files(source.text)
    gathered = Gathered(folder, path, list(_citations(source, prose, is_pandoc=bool(files))))
    if gathered.citations and not files:
        # Pandoc is often given its bibliography on the command line.
        files = sorted(file.name for file in path.parent.glob("*.bib"))
    for file in files:
        gathered.add_file(file)
    numbers = count(1)  # Markdown numbers a list itself, whatever digits were typed.
    for heading in _HEADING.finditer(prose):
        end = next(_SECTION_END.finditer(prose, heading.end())).start()
        gathered.printed += _items(source, prose, heading.end(), end, numbers)
        for fence in _FENCED_BIBTEX.finditer(source.text, heading.end(), end):
            gathered.add_bibtex(source, *fence.span(1))
    return gathered


def _declared_files(text: str) -> list[str]:
    front_matter = _FRONT_MATTER.match(text)
    if not front_matter or "bibliography" not in front_matter[1]:
        return []
    import yaml

    try:
        declared = yaml.safe_load(front_matter[1])["bibliography"]
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        return []
    return [
        name for name in (declared if isinstance(declared, list) else [declared]) if isinstance(name, str)
    ]


def _citations(source: Source, prose: str, *, is_pandoc: bool) -> Iterator[Citation]:
    """Outside square brackets, @name is a citation only in a paper that declares a bibliography."""
    brackets = re.finditer(r"\[[^\[\]]*\](?!\()", prose)
    for start, end in [(0, len(prose))] if is_pandoc else (match.span() for match in brackets):
        for match in _PANDOC_KEY.finditer(prose, start, end):
            key = match["braced"] or match["key"]
            if not _CROSS_REFERENCE.match(key) and not key.isdigit():
                yield Citation(key, source.locate(*match.span()))
    if everything := re.search(r"^nocite:\W*(@\*)", prose, re.MULTILINE):
        yield Citation("*", source.locate(*everything.span(1)))


def _items(source: Source, prose: str, start: int, end: int, numbers: Iterator[int]) -> Iterator[Entry]:
    markers = list(_ITEM_START.finditer(prose, start, end))
    ends = [*(marker.start() for marker in markers[1:]), end]
    for marker, stop in zip(markers, ends, strict=False):
        text = prose[marker.end() : stop].strip()
        is_marked = bool(marker[0])
        if text and (is_marked or re.search(r"\d{4}", text)):
            first = prose.index(text, marker.end())
            key = (marker["label"] or str(next(numbers))).lstrip("@")
            yield printed_entry(key, source.locate(first, first + len(text)), _without_markup(text))


def _without_markup(text: str) -> str:
    linked = re.findall(r"\]\((https?://\S+)\)", text)
    text = re.sub(r"\[([^\[\]]*)\]\(\S+\)", r"\1", text)
    return " ".join([re.sub(r"\*+|(?<!\w)_|_(?!\w)", "", text), *linked])
