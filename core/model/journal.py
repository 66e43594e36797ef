"""Every request and its reply, one JSON line each, so that none is paid for twice."""

import hashlib
import json
import os
import threading
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from holdsup.core.errors import HoldsupError
from holdsup.core.model.content import Json

VERSION = 1


class Journal:
    """The n-th time that a request is made, it gets the n-th reply recorded for it, in any thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.dollars = 0.0
        self._replies: defaultdict[str, list[Json]] = defaultdict(list)
        self._asked: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._cut_at: int | None = None
        if path.exists():
            self._load()

    def recall(self, request: Json) -> Json | None:
        key = _digest(request)
        with self._lock:
            if self._asked[key] == len(self._replies[key]):
                return None
            self._asked[key] += 1
            return self._replies[key][self._asked[key] - 1]

    def add(self, request: Json, reply: Json, dollars: float) -> None:
        # A later turn repeats all the earlier ones, which have their own lines.
        news = request if len(request["messages"]) == 1 else {"messages": request["messages"][-1:]}
        entry = {"request": without_pixels(news), "reply": reply, "dollars": dollars}
        line = json.dumps({"schema_version": VERSION, "key": _digest(request), **entry})
        try:
            with self._lock:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with self.path.open("ab") as file:
                    if self._cut_at is not None:
                        file.truncate(self._cut_at)
                        self._cut_at = None
                    file.write(line.encode() + b"\n")
                    file.flush()
                    os.fsync(file.fileno())
        except OSError as error:
            raise HoldsupError(f"cannot write {self.path}: {error.strerror}") from error

    def _load(self) -> None:
        try:
            data = self.path.read_bytes()
        except OSError as error:
            raise HoldsupError(f"cannot read {self.path}: {error.strerror}") from error
        *lines, unfinished = data.split(b"\n")
        opening = b'{"schema_version": '
        if not lines and not opening.startswith(unfinished[: len(opening)]):
            raise HoldsupError(f"{self.path} is not a journal, so it was left as it is")
        if unfinished:  # A kill in mid-write leaves part of a line.
            self._cut_at = len(data) - len(unfinished)
        for number, line in enumerate(lines, 1):
            try:
                entry = json.loads(line)
                if entry["schema_version"] > VERSION:
                    raise HoldsupError(f"{self.path} was written by a newer holdsup")
                self._replies[entry["key"]].append(entry["reply"])
                self.dollars += entry["dollars"]
            except (ValueError, KeyError, TypeError) as error:
                raise HoldsupError(f"line {number} of {self.path} is not a journal entry") from error


def without_pixels(value: Any) -> Any:
    """The request with each image replaced by its hash."""
    if isinstance(value, list):
        return [without_pixels(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "base64" and "data" in value:
        return {"sha256": _digest(value)}
    return {name: without_pixels(item) for name, item in value.items()}


def _digest(value: Json) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
