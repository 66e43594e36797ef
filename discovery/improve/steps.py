"""The run's memory. A resumed run starts from the top, and finds here every step that had finished."""

import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from holdsup.core.errors import HoldsupError
from holdsup.core.files import write_text
from holdsup.core.storage import exclusively
from holdsup.discovery.improve.settings import WORKINGS

VERSION = 1


def digest(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Steps:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def once(self, step: str, do: Callable[[], Any]) -> Any:
        """What the step gave when it was first done, as JSON has it."""
        path = self._path(step)
        with self._locks[step]:
            if not path.exists():
                write_text(path, json.dumps({"schema_version": VERSION, "value": do()}, indent=1) + "\n")
        try:
            stored = json.loads(path.read_bytes())
            if stored["schema_version"] > VERSION:
                raise HoldsupError(f"{path} was written by a newer holdsup")
            return stored["value"]
        except (ValueError, KeyError, TypeError) as error:
            raise HoldsupError(f"{path} is damaged; delete it to repeat that step") from error

    def has(self, step: str) -> bool:
        return self._path(step).exists()

    def forget(self, *patterns: str) -> None:
        for path in [path for each in patterns for path in self.folder.glob(f"steps/{each}.json")]:
            path.unlink()

    def _path(self, step: str) -> Path:
        return self.folder / "steps" / f"{step}.json"


@contextmanager
def open_steps(out: Path) -> Iterator[Steps]:
    """Claim the folder, which must be new, empty or an earlier run's."""
    folder = out / WORKINGS
    if out.exists() and not folder.is_dir() and (not out.is_dir() or any(out.iterdir())):
        raise HoldsupError(f"{out} holds other files; name a new folder, or that of a run to resume")
    try:
        with exclusively(folder):
            yield Steps(folder.resolve())
    except OSError as error:
        raise HoldsupError(f"cannot use {error.filename or out}: {error.strerror}") from error
