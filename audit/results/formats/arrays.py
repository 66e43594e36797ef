"""NumPy's .npy and .npz files. An array of objects is a pickle, and is never loaded."""

import math
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import IO

from holdsup.audit.folder import Folder
from holdsup.audit.results.documents import Document
from holdsup.audit.results.formats import FileFormat
from holdsup.core.errors import DamagedFileError, UnreadFileError

#: More values than this are weights, samples or embeddings. A long curve has one dimension.
LONGEST_CURVE, LARGEST_TABLE = 100_000, 2_000
MOST_ARRAYS = 200
PICKLED = "it is a pickle, which could run code when loaded; save the results as JSON"
_BROKEN = (
    ValueError,
    EOFError,
    SyntaxError,
    TypeError,
    RuntimeError,
    TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


@FileFormat(r"\.np[yz]")
def read_arrays(folder: Folder, path: Path, into: Document) -> None:
    try:
        if path.suffix.lower() == ".npy":
            with path.open("rb") as file:
                into.add(_load(file))
        else:
            _read_archive(path, into)
    except _BROKEN as error:
        with path.open("rb") as file:
            if file.read(1) == b"\x80":
                raise UnreadFileError(PICKLED) from error
        raise DamagedFileError("it is cut short, or is not an array that NumPy saved") from error


def _read_archive(path: Path, into: Document) -> None:
    unread, arrays = [], dict[str, object]()
    into.add(arrays)
    with zipfile.ZipFile(path) as archive:
        if len(members := archive.namelist()) > MOST_ARRAYS:
            raise UnreadFileError(f"it holds more than {MOST_ARRAYS} arrays", is_remark=True)
        for member in members:
            name = member.removesuffix(".npy")
            try:
                with archive.open(member) as file:
                    arrays[name] = _load(file)
            except UnreadFileError as error:
                unread.append(UnreadFileError(f'"{name}": {error}', is_remark=error.is_remark))
    if unread:
        raise min(unread, key=lambda error: error.is_remark)


def _load(file: IO[bytes]) -> object:
    """The header says what the array is, so a large one is passed over without being read."""
    from numpy.lib import format as npy

    is_first_version = npy.read_magic(file) == (1, 0)
    shape, _, kind = (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)
    if kind.hasobject:
        raise UnreadFileError(PICKLED)
    most = LONGEST_CURVE if len(shape) == 1 and not kind.names else LARGEST_TABLE
    if math.prod(max(1, length) for length in shape) > most or kind.itemsize > 1024:
        raise UnreadFileError(f"an array of shape {shape} is taken for data, not results", is_remark=True)
    file.seek(0)
    array = npy.read_array(file, allow_pickle=False)
    if kind.names:
        return [dict(zip(kind.names, row, strict=True)) for row in array.reshape(-1).tolist()]
    return array.astype(float).tolist() if kind.kind == "b" else array.tolist()
