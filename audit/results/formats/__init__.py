"""The formats of result files. A reader anywhere in this folder is found by its decorator.

A reader adds what the file holds to a `Document`, and raises `DamagedFileError` or `UnreadFileError` for the
rest. Its pattern matches the end of a file's path, and the longest match wins.
"""

import pkgutil
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from holdsup.audit.folder import Folder
from holdsup.audit.results.documents import Document

TextReader = TypeVar("TextReader", bound=Callable[[str, Document], None])
FileReader = TypeVar("FileReader", bound=Callable[[Folder, Path, Document], None])


@dataclass(frozen=True, slots=True)
class TextFormat:
    """Its reader is given the file's text, decoded and, from a `.gz`, unpacked."""

    pattern: str
    #: How many times each byte counts towards the limit on what is searched.
    cost: int = 1
    #: Whether plans and reviews are saved in it too, so that a wordy file is no evidence.
    may_be_prose: bool = False

    def __call__(self, read: TextReader) -> TextReader:
        _READERS[self] = read
        return read

    def read(self, text: str, into: Document) -> None:
        _READERS[self](text, into)


@dataclass(frozen=True, slots=True)
class FileFormat:
    """Its reader opens the file itself, as it is not text or needs the files around it."""

    pattern: str
    #: 0 for a reader that takes only a small part, from a file of any size.
    cost: int = 1
    may_be_prose: bool = False

    def __call__(self, read: FileReader) -> FileReader:
        _READERS[self] = read
        return read

    def read(self, folder: Folder, path: Path, into: Document) -> None:
        _READERS[self](folder, path, into)


Format = TextFormat | FileFormat
_READERS: dict[Format, Callable[..., None]] = {}


def format_of(path: str) -> Format | None:
    matches = {kind: match for kind, pattern in _patterns().items() if (match := pattern.search(path))}
    return min(matches, key=lambda kind: matches[kind].start(), default=None)


@cache
def _patterns() -> dict[Format, re.Pattern[str]]:
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
    packed = {TextFormat: r"(?:\.gz)?", FileFormat: ""}
    return {kind: re.compile(f"(?:{kind.pattern}){packed[type(kind)]}$", re.IGNORECASE) for kind in _READERS}
