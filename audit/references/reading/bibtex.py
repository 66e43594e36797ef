"""Read BibTeX. An entry that cannot be read is kept, with the reason."""

import logging
import re
from collections.abc import Iterator, Mapping

from bibtexparser import model
from bibtexparser.splitter import Splitter

from holdsup.audit.folder import Source
from holdsup.audit.references.fields import FIELDS_OF, work_from_fields
from holdsup.audit.references.model import Entry, Work
from holdsup.audit.report import Location

# Its complaints reach the report, so they need not reach the terminal too.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_COMMENT_LINE = re.compile(r"^[ \t]*%.*|(?<=[}\"],)[ \t]*%[^{}\n]*$", re.MULTILINE)
_OPENING = re.compile(r"@(?P<kind>\w+)\s*[{(]\s*(?P<key>[^\s,{}]*)")
_UNOPENED = re.compile(r"^[ \t]*(?P<key>@\w+\b.*)\n\s*\w+\s*=", re.MULTILINE)
_VALUE_MARK = re.compile(r'\\.|[{}"#]')


class _MissingCommaError(ValueError):
    """The parser has joined two fields into one value."""


def read_bibtex(source: Source, start: int = 0, end: int | None = None) -> Iterator[Entry]:
    """The entries between two offsets of a file."""
    text = _COMMENT_LINE.sub(lambda comment: " " * len(comment[0]), source.text[start:end])
    blocks = [_unwrapped(block) for block in Splitter(text).split().blocks]
    entries = {block.key: block for block in blocks if isinstance(block, model.Entry)}
    strings: dict[str, str] = {}
    position = 0
    for block in blocks:
        raw = block.raw or ""
        position = max(position, text.find(raw, position))
        if isinstance(block, model.String):
            strings[block.key.lower()] = block.value.strip('{}"')
        elif isinstance(block, model.Entry):
            yield _entry(block, entries, strings, source, start + position)
        elif isinstance(block, model.ParsingFailedBlock):
            reason = getattr(block.error, "abort_reason", "it is not valid BibTeX")
            yield _damaged(_OPENING.match(raw), reason.strip(" ."), source, start + position)
        elif isinstance(block, model.ImplicitComment):
            for opening in _UNOPENED.finditer(raw):
                yield _damaged(opening, "its opening brace is missing", source, start + position)
        position += len(raw)


def _unwrapped(block: model.Block) -> model.Block:
    """A repeated key or field spoils nothing that is needed here."""
    while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
        block = block.ignore_error_block
    return block


def _entry(
    block: model.Entry,
    entries: Mapping[str, model.Entry],
    strings: Mapping[str, str],
    source: Source,
    offset: int,
) -> Entry:
    raw = block.raw or ""
    try:
        fields = _fields(block, strings)
        if parent := entries.get(fields.get("crossref", "")):
            shared = _fields(parent, strings)
            inherited = {
                "booktitle": shared.get("booktitle", shared.get("title")),
                "year": shared.get("year"),
            }
            fields = {name: value for name, value in inherited.items() if value} | fields
    except _MissingCommaError as error:
        return _damaged(_OPENING.match(raw), str(error), source, offset)
    key_start = offset + raw.find(block.key, len(block.entry_type) + 1)
    location = source.locate(key_start, key_start + max(1, len(block.key)))
    places = _places(block, source, offset)
    return Entry(block.key, location, work_from_fields(fields), fields, block.entry_type.lower(), places)


def _fields(block: model.Entry, strings: Mapping[str, str]) -> dict[str, str]:
    # Reversed, because BibTeX keeps the first of two fields with one name.
    return {field.key.lower(): _value(field, strings) for field in reversed(block.fields)}


def _value(field: model.Field, strings: Mapping[str, str]) -> str:
    pieces = []
    for piece in _concatenated(field):
        is_enclosed = piece.startswith(("{", '"'))
        if not is_enclosed and "=" in piece:
            raise _MissingCommaError(f"a comma is missing after its {field.key}")
        # A venue's macro may be defined in a file that we were not given; its name is the best guess.
        pieces.append(piece[1:-1] if is_enclosed else strings.get(piece.lower(), piece))
    return " ".join("".join(pieces).split())


def _concatenated(field: model.Field) -> Iterator[str]:
    """The parts of a value that `#` joins."""
    value = str(field.value)
    depth, is_quoted, start = 0, False, 0
    for mark in _VALUE_MARK.finditer(value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        is_quoted ^= mark[0] == '"' and depth == 0
        if depth or is_quoted:
            continue
        if mark[0] == "#":
            yield value[start : mark.start()].strip()
            start = mark.end()
        elif re.compile(r"\s*[\w-]+\s*=").match(value, mark.end()):
            raise _MissingCommaError(f"a comma is missing after its {field.key}")
    yield value[start:].strip()


def _places(block: model.Entry, source: Source, offset: int) -> dict[str, Location]:
    raw, position = block.raw or "", 0
    spans: dict[str, tuple[int, int]] = {}
    for field in block.fields:
        value = str(field.value)
        start = raw.find(value, raw.find("=", position))
        position = start + len(value)
        inset = value.startswith(("{", '"')) and len(value) > 2
        spans.setdefault(field.key.lower(), (offset + start + inset, offset + position - inset))
    found = {part: next(filter(None, map(spans.get, names)), None) for part, names in FIELDS_OF.items()}
    return {part: source.locate(*span) for part, span in found.items() if span}


def _damaged(opening: re.Match[str] | None, reason: str, source: Source, offset: int) -> Entry:
    start, end = opening.span("key") if opening and opening["key"] else (0, 1)
    key = source.text[offset + start : offset + end]
    return Entry(key, source.locate(offset + start, offset + end), Work(), {}, damage=reason)
