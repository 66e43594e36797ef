"""Look results up by value, by name and by analogy, and take means over a dimension when asked."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from holdsup.audit.results.naming import name_key
from holdsup.audit.results.repeats import mean_of
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.words import meaning_of

#: Among more results than these, means over one dimension, or over two, would mostly match by luck.
MOST_POOLED, MOST_POOLED_TWICE, LARGEST_POOL = 20_000, 3_000, 60

Positions = NDArray[np.intp]
Scores = NDArray[np.float32]


class Groups:
    """The results, grouped by something that each has one of."""

    def __init__(self, labels: Iterable[Hashable]) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.of = np.array([self.numbers.setdefault(label, len(self.numbers)) for label in labels], np.intp)
        self._order = np.argsort(self.of, kind="stable")
        self._starts = self.of[self._order].searchsorted(np.arange(len(self.numbers) + 1))

    def members(self, group: int) -> Positions:
        return self._order[self._starts[group] : self._starts[group + 1]]

    def __getitem__(self, label: Hashable) -> Positions:
        return self.members(self.numbers[label]) if label in self.numbers else self._order[:0]


class ResultIndex:
    def __init__(self, stored: Sequence[Result]) -> None:
        runs = [r for r in stored if not (r.place.repeat or r.place.spread) and r.summary in ("", "mean")]
        runs = sorted(runs, key=lambda result: result.place.rarity)[:MOST_POOLED]
        known = {(result.place.quantity, round(result.value, 9)) for result in runs}
        pooled = list(_pooled(runs, known))
        self.results = [*stored, *pooled, *(_pooled(pooled, known) if len(runs) <= MOST_POOLED_TWICE else ())]
        self.values = np.array([result.value for result in self.results], dtype=float)
        self._order = np.argsort(self.values, kind="stable")
        self._sorted = self.values[self._order]

    def __len__(self) -> int:
        return len(self.results)

    def between(self, low: float, high: float) -> Positions:
        return self._order[self._sorted.searchsorted(low) : self._sorted.searchsorted(high, "right")]

    @cached_property
    def position(self) -> dict[Result, int]:
        return {result: n for n, result in enumerate(self.results)}

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """The results that have a name as a level, a hint, or a qualifier such as "seed 3" or "std"."""
        holders: dict[str, list[int]] = defaultdict(list)
        for n, result in enumerate(self.results):
            for name in (*result.place.names, *result.place.hints, *result.qualifiers):
                holders[name].append(n)
        return dict(holders)

    @cached_property
    def groups(self) -> dict[str, Groups]:
        """By file, by measure, and by all the names but the measure."""
        measures = [result.measure for result in self.results]
        runs = (
            r.place.quantity - name_key(measure) for r, measure in zip(self.results, measures, strict=True)
        )
        files = (result.place.file for result in self.results)
        return {"file": Groups(files), "measure": Groups(measures), "run": Groups(runs)}

    @cached_property
    def is_a_mean(self) -> Scores:
        return np.array([result.summary == "mean" for result in self.results], dtype=np.float32)

    @cached_property
    def _by_quantity(self) -> dict[int, list[Result]]:
        alike: dict[int, list[Result]] = defaultdict(list)
        for result in self.results:
            alike[result.place.quantity].append(result)
        return alike

    @cached_property
    def _by_key(self) -> dict[int, list[Result]]:
        alike: dict[int, list[Result]] = defaultdict(list)
        for result in self.results:
            alike[result.key].append(result)
        return alike

    def with_key(self, key: int) -> Sequence[Result]:
        return self._by_key.get(key, ())

    def companions(self, result: Result) -> Sequence[Result]:
        """Its spreads, its repeats and their mean."""
        return self._by_quantity.get(result.place.quantity, ())

    def copies(self, result: Result) -> list[Result]:
        """The same result in other files, such as a run's summary."""
        margin, words = 1e-9 * abs(result.value), meaning_of(result.measure) - {"mean"}
        equal = (
            self.between(result.value - margin, result.value + margin)[:10]
            if len(f"{result.value:g}") > 5
            else ()
        )
        others = (self.results[n] for n in equal)
        return [r for r in others if r is not result and meaning_of(r.measure) - {"mean"} == words]

    def repeated(self, result: Result) -> Result | None:
        """The mean over the repeats behind a result, which may itself be a stored mean or one of them."""
        if result.over is Over.REPEATS or (result.over is Over.ROWS and not result.place.repeat):
            return result
        if result.place.repeat:
            return next((other for other in self.companions(result) if result in other.parts), None)
        margin = 1e-6 * abs(result.value) + (5e-5 if round(result.value, 4) == result.value else 0)
        twins = (self.results[n] for n in self.between(result.value - margin, result.value + margin)[:50])
        means = (twin for twin in twins if twin.summary == "mean" and len(twin.samples) > 1)
        return next((m for m in means if m.measure == result.measure or len(f"{m.value:.7g}") > 7), None)

    def siblings(self, result: Result) -> Iterator[tuple[str, str, Result]]:
        """The results that differ from it in one level, with its own level and theirs."""
        rarest = sorted(result.names, key=lambda name: len(self.by_name[name]))[:2]
        for n in (
            dict.fromkeys(n for name in rarest for n in self.by_name[name][:3000])
            if rarest[1:]
            else range(min(len(self), 3000))
        ):
            other = self.results[n]
            if len(other.names) == len(result.names) and other.qualifiers == result.qualifiers:
                apart = [pair for pair in zip(result.names, other.names, strict=True) if pair[0] != pair[1]]
                if len(apart) == 1:
                    yield *apart[0], other


def _pooled(results: Sequence[Result], known: set[tuple[int, float]]) -> Iterator[Result]:
    """Results that differ in one dimension, such as the data set, are averaged over it."""
    groups: dict[tuple[int, int, str], dict[str, Result]] = defaultdict(dict)
    for result in results:
        place, measure = result.place, result.measure
        for position, name in enumerate(place.names):
            if name != measure and name[0] != "#":
                groups[place.quantity - name_key(name), position, place.dimensions[position]].setdefault(
                    name, result
                )
    for (quantity, position, _), members in groups.items():
        if 1 < len(members) <= LARGEST_POOL:
            mean = mean_of(list(members.values()), Over.LEVELS)
            if math.isfinite(mean.value) and (quantity, round(mean.value, 9)) not in known:
                known.add((quantity, round(mean.value, 9)))
                mean.place = mean.place.without(position)
                yield mean
