"""A JSON file that lists claims, and the places in it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from holdsup.audit.folder import Source
from holdsup.audit.report import Evidence, Location
from holdsup.core.errors import DamagedFileError

_SEPARATORS = re.compile(r"[\s,:]*")
Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Listing:
    source: Source

    @cached_property
    def document(self) -> Any:
        try:
            return json.loads(self.source.text)
        except (ValueError, RecursionError) as error:
            raise DamagedFileError(f"{self.source.name} is not JSON ({error})") from error

    def place(self, *path: str | int) -> Location:
        """The value at the path, or the nearest one around it that is there."""
        span = len(self.source.text) - len(self.source.text.lstrip()), len(self.source.text)
        for step in path:
            if step not in (members := self._members(span[0])):
                break
            span = members[step]
        start, end = span
        line_end = self.source.text.find("\n", start, end)
        return self.source.locate(start, end if line_end < 0 else line_end)

    @cached_property
    def _known(self) -> dict[int, dict[str | int, Span]]:
        return {}

    def _members(self, start: int) -> dict[str | int, Span]:
        if start not in self._known:
            text = self.source.text
            spans = list(self._values(start + 1)) if text[start : start + 1] in ("[", "{") else []
            if text.startswith("{", start):
                names = (json.loads(text[first:last]) for first, last in spans[::2])
                self._known[start] = dict(zip(names, spans[1::2], strict=True))
            else:
                self._known[start] = dict(enumerate(spans))
        return self._known[start]

    def _values(self, position: int) -> Iterator[Span]:
        text, decoder = self.source.text, json.JSONDecoder()
        while (gap := _SEPARATORS.match(text, position)) and text[gap.end()] not in "]}":
            position = decoder.raw_decode(text, gap.end())[1]
            yield gap.end(), position


def effect_in(file: str, claim: str, effect: float) -> tuple[Evidence, ...]:
    """An effect that was computed from a data file, where it has no place of its own."""
    return (Evidence(file, f"/{claim}/effect", effect),)
