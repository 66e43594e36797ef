"""A run's append-only record: one JSON object a line, each with its `event`.

A run `started`, from version 2 with the `structure` that its split and tests go by; then come `trial`,
`guidance`, `prepared` and `warning` events, and `stopped` if the search ended early; a `graph` may be frozen;
its seal is `opened`; it is `finished`.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from holdsup.core.errors import DamagedFileError, HoldsupError
from holdsup.core.stored import rebuild
from holdsup.core.study.hypothesis import Trial

FORMAT, VERSION = "holdsup discovery journal", 2
JOURNAL, DATA, CLAIMS = "journal.jsonl", "data.csv", "claims.json"
REPORTS = ("report.md", "report.html")

Event = Mapping[str, Any]


@dataclass(eq=False)
class Journal:
    path: Path
    events: list[Event]

    @classmethod
    def begin(cls, folder: Path, version: int = VERSION, **fields: object) -> "Journal":
        """It writes over a first line that was cut off."""
        journal = cls(folder / JOURNAL, [])
        if journal.path.exists():
            journal.mend()
        journal.add("started", format=FORMAT, version=version, **fields)
        return journal

    @staticmethod
    def has_begun(folder: Path) -> bool:
        """Not if a kill or a full disk left a part of the first line. Anything else is someone's file."""
        if not (path := folder / JOURNAL).is_file():
            return os.path.lexists(path)
        with path.open("rb") as file:
            line = file.readline()
        start = json.dumps({"event": "started", "format": FORMAT}).encode()[:-1]
        return line.endswith(b"\n") or not start.startswith(line[: len(start)])

    @classmethod
    def read(cls, folder: Path) -> "Journal":
        """A last line without its end was cut off by a kill, and does not count."""
        events = []
        for number, line in enumerate((folder / JOURNAL).read_bytes().split(b"\n")[:-1], 1):
            try:
                events.append({**(event := json.loads(line)), "event": event["event"]})
            except (ValueError, TypeError, KeyError, RecursionError) as error:
                raise DamagedFileError(f"line {number} of {JOURNAL} is damaged", number) from error
        if not events or events[0].get("format") != FORMAT:
            raise DamagedFileError(f"{JOURNAL} is not the journal of a discovery run")
        if events[0].get("version") not in range(1, VERSION + 1):
            raise HoldsupError(
                f"{JOURNAL} has version {events[0].get('version')}; this release reads up to {VERSION}"
            )
        return cls(folder / JOURNAL, list(events))

    def of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["event"] == kind]

    @property
    def version(self) -> int:
        return int(self.events[0]["version"])

    @property
    def opening(self) -> int:
        """Which opening of the data's seal this run's was, or 0."""
        return next((int(event["opening"]) for event in self.of("opened")), 0)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(event["text"] for event in self.of("warning"))

    def trials(self) -> list[Trial]:
        """As they stood before merging and the seal."""
        return [rebuild(Trial, event) for event in self.of("trial")]

    def mend(self) -> None:
        """Drop a line that was cut off, so that the next starts on its own."""
        os.truncate(self.path, self.path.read_bytes().rfind(b"\n") + 1)

    def add(self, kind: str, **fields: object) -> None:
        line = json.dumps({"event": kind, **fields}, allow_nan=False)
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(line + "\n")
        except OSError as error:
            raise HoldsupError(f"cannot write {self.path}: {error.strerror}") from error
        self.events.append(json.loads(line))
