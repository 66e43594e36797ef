"""Result tables: each value with the level of every dimension, its measure, and where it is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import islice

from holdsup.audit.report import Evidence
from holdsup.audit.results.naming import Place, is_configuration, measure_name, name_key, names_a_setting
from holdsup.audit.words import meaning_of

MOST_EVIDENCE = 10


class Over(StrEnum):
    """What a summary is taken over."""

    #: Seeds or folds of one run, or the items of a list.
    REPEATS = "repeats"
    #: Rows of observations.
    ROWS = "rows"
    #: The points of a curve.
    STEPS = "steps"
    #: The levels of a dimension, such as the data sets.
    LEVELS = "levels"


@dataclass(slots=True, eq=False)
class Result:
    """A stored value, or the summary that stands for several."""

    value: float
    place: Place
    #: A function of the source language, such as "mean" or "last"; empty for a stored value.
    summary: str = ""
    over: Over | None = None
    samples: Sequence[float] = ()
    #: The results that it sums up. Rows and points that are too many to list have none.
    parts: tuple["Result", ...] = ()

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def pointer(self) -> str:
        return self.place.pointer

    @property
    def names(self) -> tuple[str, ...]:
        """Its level in each dimension, outermost first."""
        return self.place.names

    @property
    def measure(self) -> str:
        return measure_name(self.place.names)

    @property
    def is_setting(self) -> bool:
        return names_a_setting(self.measure) or self.is_configured

    @property
    def is_configured(self) -> bool:
        """It was chosen before the run, whatever it is called."""
        return self.place.is_configured or is_configuration(self.file)

    @property
    def qualifiers(self) -> tuple[str, ...]:
        """What tells it from the results that have the same names."""
        place, end = self.place, "" if self.summary in ("", "mean") else self.summary
        if not (place.repeat or place.spread or end):
            return ()
        return tuple(
            filter(None, (place.repeat, {"sd": "std", "se": "stderr"}.get(place.spread, place.spread), end))
        )

    @property
    def key(self) -> int:
        """A sum over the words of its names, so that keys answer analogies across files and layouts.

        If a table's cells a, b and c are three corners of a rectangle, the fourth has the key b + c - a.
        """
        return self.place.quantity + sum(map(name_key, self.qualifiers))

    def origins(self) -> Iterator["Result"]:
        """The stored values that it is computed from, or itself."""
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.origins()

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(Evidence(r.file, r.pointer, r.value) for r in islice(self.origins(), MOST_EVIDENCE))

    def __str__(self) -> str:
        stored = f"{self.file} {self.pointer}"
        return f"the {self.summary} of {len(self.samples)} values from {stored}" if self.summary else stored

    def has_word(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(meaning_of(self.measure))


@dataclass(frozen=True, eq=False)
class ResultTable:
    """The results that files of one shape hold along the same dimensions."""

    dimensions: tuple[str, ...]
    results: tuple[Result, ...]

    @cached_property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(origin.file for result in self.results for origin in result.origins()))

    @cached_property
    def measures(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(result.measure for result in self.results))

    def levels(self, position: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(result.names[position] for result in self.results))


@dataclass(frozen=True, slots=True)
class Failure:
    """A run that crashed or wrote nothing."""

    names: tuple[str, ...]
    file: str
    how: str
