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
from holdsup.core.files import encoding_of, read_text

_MARK = "\ufeff"
#: Plain "utf-16" would write the machine's byte order, not the file's.
_KEEPING_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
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
        encoding, saved = _as_saved(root / file)
        mark, before = _MARK * saved.startswith(_MARK), saved.removeprefix(_MARK)
        after = _corrected(before, own)
        try:
            yield Edit(file, before, after, (mark + after).encode(encoding))
        except UnicodeEncodeError as error:
            raise HoldsupError(
                f"a correction to {file} does not fit its encoding; save it as UTF-8"
            ) from error


def appended(path: Path, text: str) -> bytes:
    """The file with more text at its end, in its own encoding and line endings."""
    encoding, saved = _as_saved(path) if path.exists() else ("utf-8", "")
    if encoding == "cp1252":  # It could not hold every word, and TOML is UTF-8 by definition.
        encoding = "utf-8"
    text = "\n" * bool(saved and not saved.endswith("\n")) + text
    return (saved + text.replace("\n", "\r\n" if "\r\n" in saved else "\n")).encode(encoding, "replace")


def _as_saved(path: Path) -> tuple[str, str]:
    """The encoding, and the text with its own line endings and any byte order mark."""
    data = path.read_bytes()
    encoding = _KEEPING_MARKS.get(data[:2]) or encoding_of(data).replace("ascii", "utf-8")
    text = data.decode(encoding, "replace")
    as_read = re.sub("\r\n?", "\n", text.removeprefix(_MARK))
    if text.encode(encoding, "replace") != data or as_read != read_text(path):
        raise HoldsupError(f"cannot rewrite {path} without risk to the rest of it; save it as UTF-8")
    return encoding, text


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
