"""No command's output may replace one of its inputs."""

import argparse
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from holdsup.core.errors import DamagedFileError, HoldsupError

#: The options that say what to write. Any other that names a file or a folder is taken for an input.
_WRITING = ("output", "out", "also", "format")


def refuse_overwriting(options: argparse.Namespace, also_read: Iterable[Path] = ()) -> None:
    """Among the inputs' folders, an output may replace only an earlier report; a named input, never."""
    given = vars(options)
    outputs = [Path(given[name]) for name in ("output", "out") if given.get(name)]
    outputs += [file for _, file in given.get("also", ())]
    files = [file for file in outputs if os.path.isfile(file) or not os.path.exists(file)]  # noqa: PTH110, PTH113
    inputs = [*_named(given), *also_read]
    # An input that is not there yet, such as a journal, is about to be written.
    places = [os.path.realpath(file) for file in (*files, *inputs)]
    for file in files:
        if os.path.lexists(file):
            _refuse_replacing(file, inputs)
        if places.count(os.path.realpath(file)) > 1:
            raise HoldsupError(f"two outputs would be written to {file}")


def _refuse_replacing(file: Path, inputs: list[Path]) -> None:
    from holdsup.audit.paper.search import SUFFIXES

    if any(_is_same(file, path) for path in inputs):
        raise HoldsupError(f"{file} is an input of this command; write the output elsewhere")
    # A paper is read with the files around it.
    folders = [path.parent if path.suffix.lower() in SUFFIXES and path.is_file() else path for path in inputs]
    above = {*Path(os.path.realpath(file)).parents, *(file.parent.resolve() / file.name).parents}
    if any(_is_same(folder, parent) for folder in folders for parent in above) and not _is_spare(file):
        raise HoldsupError(
            f"{file} lies among the inputs, and holdsup did not write it; remove it, or write elsewhere"
        )


def _named(given: dict[str, object]) -> Iterator[Path]:
    for name, value in given.items():
        values = value if isinstance(value, list) else [value]
        yield from (Path(v) for v in values if name not in _WRITING and isinstance(v, str | Path) and v)


def _is_same(one: Path, other: Path) -> bool:
    """By the file, not its spelling: links and a disk that ignores case give one file several names."""
    with suppress(OSError, ValueError):
        return one.samefile(other)
    return False


def _is_spare(file: Path) -> bool:
    from holdsup.audit.own_output import is_own_output
    from holdsup.core.files import read_text

    with suppress(DamagedFileError):
        return is_own_output(text) if (text := read_text(file)) else True
    return False
