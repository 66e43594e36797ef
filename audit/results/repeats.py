"""The mean of each run over its seeds, which is what a paper means by the run's result."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from holdsup.audit.results.tables import Over, Result


def with_run_means(results: Sequence[Result]) -> list[Result]:
    return list(_over_repeats(_with_lone_spreads_as_values(results)))


def _with_lone_spreads_as_values(results: Sequence[Result]) -> Sequence[Result]:
    """`explained_variance` is a result, not the spread of some `explained`."""
    centres = {result.place.quantity for result in results if not result.place.spread}
    for result in results:
        place = result.place
        if place.spread and place.names and place.quantity not in centres:
            name = f"{place.names[-1]} {result.qualifiers[bool(place.repeat)]} value"
            result.place = place.without(len(place.names) - 1).inside(name)._replace(spread="")
    return results


def _over_repeats(results: Sequence[Result]) -> Iterator[Result]:
    groups: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for result in results:
        place = result.place
        if place.repeat and not place.repeat.startswith("#"):
            groups[place.quantity, place.family, place.spread, result.summary].append(result)
        else:
            yield result
    for members in groups.values():
        first = members[0]
        if len(members) == 1:  # A lone seed is the run's result.
            first.place = first.place._replace(repeat="", hints=(*first.place.hints, first.place.repeat))
            first.samples = first.samples or (first.value,)
        elif not first.place.spread:
            yield mean_of(members, Over.REPEATS)
        yield from members


def mean_of(parts: Sequence[Result], over: Over) -> Result:
    first, samples = parts[0], [part.value for part in parts]
    shared = tuple(hint for hint in first.place.hints if all(hint in part.place.hints for part in parts))
    place = first.place._replace(repeat="", hints=shared, rarity=first.place.rarity - math.log(len(parts)))
    # The mean of each seed's last value is the run's last value.
    summary = first.summary if first.over is Over.STEPS and over is Over.REPEATS else "mean"
    return Result(math.fsum(samples) / len(samples), place, summary, over, samples, tuple(parts))
