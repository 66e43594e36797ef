"""Reading text however it was saved, and writing it without risk to what was there."""

import codecs
import os
import re
import shutil
from pathlib import Path

from holdsup.core.errors import DamagedFileError, HoldsupError

_FENCE = re.compile(r"```(?:markdown|md|jsonl?|[ct]sv|ya?ml)?\s*")
_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_text(path: Path) -> str:
    """The file's text, with every line ending as a line feed. Lines and columns keep their numbers."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise DamagedFileError(f"it cannot be opened ({error.strerror})") from error
    text = _decode(data).rstrip("\0")
    # Fixed-width exports and interrupted writes leave a few runs of NULs; binary files are full of them.
    if len(re.findall("\0+", text)) > 1 + len(text) // 200:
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


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKED_ENCODINGS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:400]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if len(head) >= 4 and head.count(0) < 0.6 * len(head) and high_bytes.count(0) > 0.4 * len(head):
            return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        lenient = data.decode("utf-8", "replace")
    # A few broken bytes among good multi-byte characters are damage, not another encoding.
    broken = lenient.count("\ufffd")
    beyond_ascii = sum(character > "\x7f" for character in lenient)
    return lenient if beyond_ascii > 2 * broken else data.decode("cp1252", "replace")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "replace"))


def write_bytes(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the earlier file whole."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            path.write_bytes(data)
            return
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
