"""A package that comes as one zip or tar file, such as an arXiv source or an Overleaf download."""

import gzip
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, cast

from holdsup.audit.folder import LARGEST_FILE, MOST_FILES
from holdsup.audit.report import NotChecked
from holdsup.core.errors import DamagedFileError, HoldsupError

LARGEST_ARCHIVE = 4 * 2**30
#: Text packs some ten times smaller, and a repetitive log a hundred times. A small archive may pack tighter.
HIGHEST_RATIO, ANY_RATIO_BELOW = 200, 128 * 2**20
_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_BROKEN = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError)


@dataclass(frozen=True, slots=True)
class _Member:
    name: str
    size: int
    #: None for a link or a device.
    open: Callable[[], IO[bytes] | None] | None


def is_archive(path: Path) -> bool:
    """arXiv serves a source under its bare identifier, so a name may not tell."""
    if not path.is_file():
        return False
    if path.suffix[1:2].isalpha():
        return path.suffix.lower() in _SUFFIXES
    return _is_gzip(path) or zipfile.is_zipfile(path) or tarfile.is_tarfile(path)


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[Path, tuple[NotChecked, ...]]]:
    """The path itself, or a passing copy of what the archive holds; and the members that were left out."""
    if not is_archive(path):
        yield path, ()
        return
    with TemporaryDirectory(prefix="holdsup-") as scratch:
        try:
            left_out = tuple(_unpack(path, Path(scratch)))
        except DamagedFileError as error:
            raise HoldsupError(f"cannot unpack {path}: {error}") from error
        except (*_BROKEN, OSError, RuntimeError, MemoryError) as error:
            cause = getattr(error, "strerror", None) or f"it is damaged or encrypted ({error!s:.60})"
            raise HoldsupError(f"cannot unpack {path}: {cause}") from error
        root = _inside_wrapper(Path(scratch))
        try:
            yield root, left_out
        except HoldsupError as error:
            raise HoldsupError(str(error).replace(str(root), str(path))) from error


def _unpack(archive: Path, into: Path) -> Iterator[NotChecked]:
    allowed = max(ANY_RATIO_BELOW, HIGHEST_RATIO * archive.stat().st_size)
    total = 0
    for count, member in enumerate(_members(archive), 1):
        total += member.size
        if count > MOST_FILES:
            raise DamagedFileError(f"it holds more than {MOST_FILES:,} files")
        if total > LARGEST_ARCHIVE:
            raise DamagedFileError(f"it holds more than {LARGEST_ARCHIVE >> 30} GiB; unpack it yourself")
        if total > allowed:
            raise DamagedFileError(f"it unpacks to more than {HIGHEST_RATIO} times its size")
        name = PurePosixPath(member.name.replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or ":" in member.name[:2]:
            raise DamagedFileError(f"its member {member.name!r:.100} leads out of the package")
        if member.open is None:
            yield NotChecked(str(name), "links and devices in an archive are not unpacked")
        elif not member.name.endswith(("/", "\\")):
            _write(member, into / name)


def _write(member: _Member, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as file:
        if member.size > LARGEST_FILE:
            # No reader opens a file of this size, so its size is all that the audit needs of it.
            file.truncate(member.size)
        elif member.open and (content := member.open()):
            with content:
                file.write(content.read(member.size))


def _members(archive: Path) -> Iterator[_Member]:
    if archive.suffix.lower() != ".zip" and tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for entry in tar:
                opener = partial(tar.extractfile, entry) if entry.isfile() or entry.isdir() else None
                yield _Member(entry.name + "/" * entry.isdir(), entry.size, opener)
    elif _is_gzip(archive):  # arXiv packs a source of one file without tar.
        with gzip.open(archive) as packed:
            size = len(packed.read(LARGEST_FILE + 1))
        name = archive.stem if Path(archive.stem).suffix[1:2].isalpha() else "paper.tex"
        yield _Member(name, size, lambda: cast(IO[bytes], gzip.open(archive)))  # noqa: SIM115
    else:
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                yield _Member(_name(info), info.file_size, None if is_link else partial(zipped.open, info))


def _name(info: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write UTF-8 names without the flag that says so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def _inside_wrapper(top: Path) -> Path:
    """Most archives hold one folder, and that is the package."""
    entries = [path for path in top.iterdir() if path.name != "__MACOSX" and not path.name.startswith(".")]
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else top
