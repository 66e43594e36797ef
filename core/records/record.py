"""A run's record, and its stored form. Every release must open the records of every earlier one."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from holdsup.core.errors import DamagedFileError
from holdsup.core.files import write_text

T = TypeVar("T")

FORMAT_VERSION = 1
#: Hidden, so that nothing takes a record for a result.
RECORDS = Path(".holdsup", "runs")
#: Stands for the recorded folder's own path, which differs from machine to machine.
ROOT = "{root}"
REDACTED = "{redacted}"


@dataclass(frozen=True, slots=True)
class Content:
    size: int
    #: Empty for a file too large to hash.
    sha256: str
    #: A hash that reformatting leaves alone; empty if there is none.
    essence: str = ""


@dataclass(frozen=True, slots=True)
class Execution:
    """What the Python processes of a run did."""

    python: str
    packages: Mapping[str, str]
    #: For each file that was loaded, the qualified names of the functions that were entered.
    functions: Mapping[str, tuple[str, ...]]
    #: False if a process could not be watched to its end, so that more may have executed.
    is_complete: bool


@dataclass(frozen=True, slots=True)
class Run:
    """Paths are relative to the folder that holds `.holdsup`. Times are ISO 8601, in UTC."""

    command: tuple[str, ...]
    directory: str
    started: str
    seconds: float
    #: Negative after a signal.
    status: int
    seed: str | None
    platform: str
    environment: Mapping[str, str]
    commit: str | None
    dirty: tuple[str, ...]
    sources: Mapping[str, Content]
    outputs: Mapping[str, Content]
    #: The output that standard output was redirected to.
    stdout: str | None
    execution: Execution | None


def save_run(run: Run, root: Path) -> Path:
    name, text = stored_run(run)
    write_text(root / name, text)
    return root / name


def stored_run(run: Run) -> tuple[str, str]:
    """A path for the record within the recorded folder, and its text."""
    moment = "".join(filter(str.isalnum, run.started[:19]))
    text = json.dumps({"format_version": FORMAT_VERSION, **asdict(run)}, indent=1) + "\n"
    return f"{RECORDS.as_posix()}/{moment}-{os.urandom(4).hex()}.json", text


def parse_run(text: str) -> Run:
    """Unknown fields are ignored, so a later release can add some without a new version."""
    try:
        data = json.loads(text)
        if (version := _typed(data["format_version"], int)) != FORMAT_VERSION:
            raise DamagedFileError(f"it has format version {version}, which needs a newer holdsup")
        return _run(data)
    except KeyError as error:
        raise DamagedFileError(f"it is not a run record (it lacks {error})") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise DamagedFileError(f"it is not a run record ({error})") from error


def _run(data: Any) -> Run:
    if not data["command"]:
        raise ValueError("its command is empty")
    return Run(
        command=_texts(data["command"]),
        directory=_inside(data["directory"]),
        started=_text(data["started"]),
        seconds=float(data["seconds"]),
        status=_typed(data["status"], int),
        seed=None if data["seed"] is None else _text(data["seed"]),
        platform=_text(data["platform"]),
        environment=_table(data["environment"]),
        commit=None if data["commit"] is None else _text(data["commit"]),
        dirty=_texts(data["dirty"]),
        sources=_contents(data["sources"]),
        outputs=_contents(data["outputs"]),
        stdout=None if data["stdout"] is None else _inside(data["stdout"]),
        execution=None if data["execution"] is None else _execution(data["execution"]),
    )


def _execution(data: Any) -> Execution:
    functions = {_inside(name): _texts(names) for name, names in _typed(data["functions"], dict).items()}
    return Execution(
        _text(data["python"]), _table(data["packages"]), functions, _typed(data["is_complete"], bool)
    )


def _contents(data: Any) -> dict[str, Content]:
    return {
        _inside(name): Content(_typed(item["size"], int), _text(item["sha256"]), _text(item["essence"]))
        for name, item in _typed(data, dict).items()
    }


def _table(data: Any) -> dict[str, str]:
    return {_text(name): _text(value) for name, value in _typed(data, dict).items()}


def _texts(data: Any) -> tuple[str, ...]:
    return tuple(map(_text, _typed(data, list)))


def _text(value: Any) -> str:
    if "\0" in (text := _typed(value, str)):
        raise ValueError("a text holds a null character")
    return text


def _inside(value: Any) -> str:
    path = PurePosixPath(_text(value))
    if path.is_absolute() or ".." in path.parts:
        raise ValueError(f"{path} lies outside the recorded folder")
    return path.as_posix()


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}")
    return value
