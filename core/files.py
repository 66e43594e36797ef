"""Reading text however it was saved, and writing it without risk to what was there."""

import gzip
import os
import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

import chardet

from holdsup.core.errors import DamagedFileError, HoldsupError

_BAD_GZIP = (OSError, EOFError, zlib.error)
_FENCE = re.compile(r"```(?:markdown|md|jsonl?|[ct]sv|ya?ml|toml)?\s*")
#: Left to choose among all encodings, a detector reads a lone "±" as Chinese.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def unpacked_size(path: Path, limit: int) -> int:
    """Counted only until it is past the limit. What a gzip file says of its own size can be false."""
    if not is_packed(path):
        return path.stat().st_size
    size = 0
    with suppress(*_BAD_GZIP), gzip.open(path) as file:  # Reading it will say what is wrong.
        while size <= limit and (block := file.read1(2**20)):
            size += len(block)
    return size


def read_text(path: Path, *, unpack: bool = False) -> str:
    """The file's text, with every line ending as a line feed. Lines and columns keep their numbers."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise DamagedFileError(f"it cannot be opened ({error.strerror})") from error
    try:
        data = gzip.decompress(data) if unpack and is_packed(path) else data
    except _BAD_GZIP as error:
        raise DamagedFileError("it is cut short, or is not packed with gzip") from error
    text = data.decode(encoding_of(data), "replace").rstrip("\0")
    # Fixed-width exports and interrupted writes leave a few runs of NULs; binary files are full of them.
    is_binary = len(re.findall("\0+", text)) > 1 + len(text) // 200
    # A short one can pass for UTF-16, and then spells no letter, digit or space of ASCII.
    if is_binary or (text and b"\0" in data and not re.search(r"[\s!-~]", text)):
        raise DamagedFileError("it is not a text file")
    # Beside line feeds, a lone carriage return is a progress bar's, and starts no line in an editor.
    lone_return = " " if "\n" in text else "\n"
    return text.replace("\0", " ").replace("\r\n", "\n").replace("\r", lone_return)


def without_fence(text: str) -> str:
    """Blank the code fence that a chat model puts around a whole file. Every position stays as it was."""
    lines = text.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if len(filled) < 2 or not _FENCE.fullmatch(lines[filled[0]]) or lines[filled[-1]].strip() != "```":
        return text
    for number in (filled[0], filled[-1]):
        lines[number] = " " * len(lines[number])
    return "\n".join(lines)


def encoding_of(data: bytes) -> str:
    """A log with control characters looks binary to the detector, and is UTF-8."""
    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or "utf-8"


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "replace"))


def refuse_read_only(path: Path) -> None:
    """Replacing a file needs leave only from its folder, and root needs none, so the mode is asked too."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise HoldsupError(f"cannot write {path}: it is read-only")


def write_bytes(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the earlier file whole."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            path.write_bytes(data)
            return
        refuse_read_only(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HoldsupError(f"cannot write {path}: {error.strerror}") from error
