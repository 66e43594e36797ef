"""Carry out corrections, leaving every other byte of a file as it was."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.report import Fix
from holdsup.core.errors import HoldsupError
from holdsup.core.files import read_text

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
#: A correction written into these as text would break them, or would not be what a reader sees.
_NOT_PLAIN_TEXT = (".pdf", ".docx", ".ipynb")


@dataclass(frozen=True, slots=True)
class Edit:
    file: str
    before: str
    after: str
    data: bytes


def edits(root: Path, fixes: Iterable[Fix]) -> Iterator[Edit]:
    by_file: dict[str, set[Fix]] = defaultdict(set)
    for fix in fixes:
        by_file[fix.location.file].add(fix)
    for file, own in sorted(by_file.items()):
        if file.lower().endswith(_NOT_PLAIN_TEXT) or not Folder(root).has_file(root / file):
            continue
        mark, encoding, before = _as_saved(root / file)
        after = _corrected(before, own)
        try:
            yield Edit(file, before, after, mark + after.encode(encoding))
        except UnicodeEncodeError as error:
            raise HoldsupError(
                f"a correction to {file} does not fit its encoding; save it as UTF-8"
            ) from error


def _as_saved(path: Path) -> tuple[bytes, str, str]:
    """The byte order mark, the encoding and the text with its own line endings."""
    data = path.read_bytes()
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    for encoding in [_MARKS[mark]] if mark else ["utf-8", "cp1252"]:
        text = data[len(mark) :].decode(encoding, "replace")
        if mark + text.encode(encoding, "replace") == data and re.sub("\r\n?", "\n", text) == read_text(path):
            return mark, encoding, text
    raise HoldsupError(f"cannot rewrite {path} without risk to the rest of it; save it as UTF-8")


def _corrected(text: str, fixes: Iterable[Fix]) -> str:
    starts = [0, *(match.end() for match in re.finditer("\r\n?|\n", text))]
    untouched = len(text)
    for fix in sorted(fixes, key=lambda fix: (fix.location, fix.replacement), reverse=True):
        place = fix.location
        start, end = (
            starts[place.line - 1] + place.column - 1,
            starts[place.end_line - 1] + place.end_column - 1,
        )
        if end <= untouched:
            text, untouched = text[:start] + fix.replacement + text[end:], start
    return text
