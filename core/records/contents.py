"""Hashes of files. How they are computed is part of the stored format."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path, PurePath

from holdsup.core.records.record import Content

LARGEST_HASHED = 256 * 2**20
LARGEST_TEXT = 16 * 2**20
_CODE = frozenset(
    {".py", ".pyx", ".ipynb", ".r", ".jl", ".m", ".sh", ".c", ".cc", ".cpp", ".h", ".cu", ".rs"}
)
_CONFIGURATION = frozenset({".yaml", ".yml", ".toml", ".cfg", ".ini", ".gin"})
_INSTALLED = frozenset({"__pycache__", "node_modules", "site-packages"})


def is_source(name: str) -> bool:
    path = PurePath(name)
    return path.suffix.lower() in _CODE | _CONFIGURATION or path.name in ("Makefile", "Snakefile")


def is_tooling(folder: Path) -> bool:
    """A hidden folder or installed software, as opposed to the research itself."""
    hidden = folder.name.startswith(".") and folder.name != ".hydra"
    marked = any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    return hidden or marked or folder.name in _INSTALLED


def files_under(root: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not is_tooling(Path(parent, name))]
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def content_of(path: Path) -> Content:
    size = path.stat().st_size
    if size > LARGEST_HASHED:
        return Content(size, "")
    if size > LARGEST_TEXT:
        with path.open("rb") as file:
            return Content(size, hashlib.file_digest(file, "sha256").hexdigest())
    data = path.read_bytes()
    return Content(len(data), sha256(data), "" if b"\0" in data else sha256(_essence(data, path.suffix)))


def is_same(recorded: Content, current: Content) -> bool:
    if recorded.essence and recorded.essence == current.essence:
        return True
    return (recorded.size, recorded.sha256) == (current.size, current.sha256)


def has_only_grown(recorded: Content, path: Path) -> bool:
    with path.open("rb") as file:
        return 0 <= recorded.size <= LARGEST_HASHED and sha256(file.read(recorded.size)) == recorded.sha256


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _essence(data: bytes, suffix: str) -> bytes:
    """Without what editors, formatters and git's line endings change."""
    if suffix == ".json":
        try:
            return json.dumps(json.loads(data), sort_keys=True).encode()
        except (ValueError, RecursionError):
            pass
    lines = data.removeprefix(b"\xef\xbb\xbf").splitlines()
    return b"\n".join(filter(None, map(bytes.rstrip, lines)))
