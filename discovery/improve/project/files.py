"""A project's files in memory, and a change to them."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath

from holdsup.core.errors import HoldsupError
from holdsup.core.records.contents import is_source, is_tooling
from holdsup.discovery.improve.settings import WORKINGS

#: Contents by their path within the project.
Files = Mapping[str, bytes]
#: The new contents of the files that differ. None removes a file.
Change = Mapping[str, bytes | None]

LARGEST_SETTINGS = 2**16
_SETTINGS = frozenset({".json", ".jsonnet", ".txt", ".conf", ".md", ".rst", ".tex", ".bib", ".lock", ""})
_DATA_FOLDERS = frozenset({"data", "dataset", "datasets", "input", "inputs", "splits", "hidden"})
_DATA_WORDS = ("train", "test", "valid", "label", "data")


def applied(code: Files, change: Change) -> dict[str, bytes]:
    return {name: content for name, content in {**code, **change}.items() if content is not None}


def difference(before: Files, after: Files) -> dict[str, bytes | None]:
    return {
        name: after.get(name) for name in sorted({*before, *after}) if before.get(name) != after.get(name)
    }


def is_data(name: str, size: int) -> bool:
    """Whatever is not code, a document, or a small file that could hold settings."""
    path = PurePosixPath(name.lower())
    if is_source(name) or path.suffix in (".md", ".tex", ".bib", ".sty", ".cls", ".bst", ".lock"):
        return False
    if size > LARGEST_SETTINGS or path.suffix not in _SETTINGS:
        return True
    is_named_as_data = any(word in path.stem for word in _DATA_WORDS) and "conf" not in str(path)
    return is_named_as_data or not _DATA_FOLDERS.isdisjoint(path.parts[:-1])


def entries(folder: Path, apart: Collection[Path]) -> list[Path]:
    """Without hidden files, installed software and the folders of earlier runs."""
    try:
        found = [path for path in sorted(folder.iterdir()) if path.name[0] != "." and path.name.isprintable()]
    except OSError as error:
        raise HoldsupError(f"cannot read {folder}: {error.strerror}") from error
    return [
        path
        for path in found
        if path not in apart and not (path.is_dir() and (is_tooling(path) or os.path.isdir(path / WORKINGS)))  # noqa: PTH112
    ]


def walk(folder: Path, apart: Collection[Path] = ()) -> Iterator[Path]:
    """Links are passed over, since one could lead to the labels."""
    for path in entries(folder, apart):
        if path.is_dir() and not path.is_symlink():
            yield from walk(path, apart)
        elif path.is_file() and not path.is_symlink():
            yield path


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise HoldsupError(f"cannot read {path}: {error.strerror}") from error


def read_files(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): read_bytes(path) for path in walk(folder)}


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def under(folder: str, files: Files) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def as_text(content: bytes | None) -> str:
    return (content or b"").decode("utf-8-sig", "replace")
