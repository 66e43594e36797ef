"""Name each run by its path and settings. Runs that differ only by seed are repeats, whatever their names."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from holdsup.audit.results.documents import Row, Run, as_number
from holdsup.audit.results.naming import Place, names_a_repeat, names_a_setting
from holdsup.audit.vocabulary import CONFIGURATIONS, CONTAINERS, NAMING_KEYS, REPLICATES
from holdsup.audit.words import meaning_of, number_token

_LAST_NUMBER = re.compile(r"(.*?)[_-]s?(\d{1,9})")
_MOST_SETTINGS = 1_000
_USUAL_FIRST_SEEDS = frozenset({0, 42})
#: Fields that differ between repeats without making them different runs.
_OF_ONE_RUN = meaning_of("name id uuid dir path output date time timestamp host device gpu version")


@dataclass(frozen=True, slots=True, eq=False)
class RunSummary:
    """What is needed to name a run, so that its data need not stay in memory."""

    file: str
    path: tuple[str, ...]
    is_tracked: bool
    settings: tuple[tuple[str, str], ...]
    seed: str
    fields: frozenset[str]

    @classmethod
    def of(cls, file: str, run: Run) -> "RunSummary":
        own = run.data if type(run.data) is dict else {}
        stated = {**dict(settings_in(own)), **dict(settings_in(run.settings, every=True))}
        seeds = [str(value) for key, value in stated.items() if names_a_repeat(key)]
        settings = tuple(
            sorted((key, str(value)) for key, value in stated.items() if not names_a_repeat(key))
        )
        fields = frozenset(map(str, own)) if len(own) < 200 else frozenset()
        return cls(file, _path(file, run), bool(run.tracker_folders), settings, "".join(seeds[:1]), fields)


def settings_in(data: Mapping[str, object], *, every: bool = False) -> Iterator[tuple[str, str | float]]:
    """The fields that name a run or give its settings."""
    for key, value in islice(data.items(), _MOST_SETTINGS):
        meaning = meaning_of(str(key))
        if isinstance(value, Mapping):
            if meaning and meaning <= CONFIGURATIONS and not every:
                yield from settings_in(value, every=True)
        elif (number := as_number(value) if every or names_a_setting(str(key)) else None) is not None:
            if float(f"{number:.3g}") == number or number.is_integer():
                yield str(key), number_token(number)
        elif isinstance(value, str | bool) and 0 < len(str(value)) <= 60:
            is_a_name = isinstance(value, str) and meaning and meaning <= NAMING_KEYS
            if every or is_a_name:
                yield str(key), value


def as_name(key: str, value: object) -> str:
    """A word names a level by itself. A number or a flag needs its field's name."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return (
        f"{key} {text}"
        if as_number(text) is not None or text.lower() in ("true", "false") or len(text) < 2
        else text
    )


def hints_in(data: Row) -> tuple[str, ...]:
    return tuple(as_name(key, value) for key, value in settings_in(data) if _is_a_hint(key, value))


def _is_a_hint(key: str, value: object) -> bool:
    meaning = meaning_of(key)
    is_naming = bool(meaning) and meaning <= NAMING_KEYS
    return not names_a_repeat(key) and (is_naming or (names_a_setting(key) and as_number(value) is not None))


def _path(file: str, run: Run) -> tuple[str, ...]:
    path = PurePosixPath(file.removesuffix(".gz"))
    parts = [*path.parts[:-1], path.stem]
    own = (
        n
        for n, part in enumerate(parts)
        if run.tracker_folders and part.lower().startswith(run.tracker_folders)
    )
    return (*parts[: next(own, None)], *filter(None, run.names))


def place_runs(runs: Iterable[RunSummary]) -> dict[RunSummary, Place]:
    runs = list(runs)
    paths = _with_numbered_seeds({run: run.path for run in runs})
    levels: dict[RunSummary, list[tuple[str, str]]] = defaultdict(list)
    for family in _families(runs, paths):
        varying = _varying(family)
        for repeats in _same_but_for_the_seed(family, varying):
            shared = [
                name
                for names in zip(*(paths[run] for run in repeats), strict=True)
                for name in _common(names)
            ]
            for run in repeats:
                paths[run] = (*shared, f"seed {run.seed}")
        for run in family:
            if run.is_tracked or paths[run][-1:] == (f"seed {run.seed}",):
                levels[run] = [(key, value) for key, value in run.settings if key in varying]
    children: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for path in paths.values():
        for depth, name in enumerate(path):
            children[path[:depth]].add(name)
    return {run: _place(run, paths[run], levels[run], children) for run in runs}


def _place(
    run: RunSummary,
    path: tuple[str, ...],
    levels: list[tuple[str, str]],
    children: Mapping[tuple[str, ...], set[str]],
) -> Place:
    family = re.sub(r"\d+", "", "/".join(path)) + PurePosixPath(run.file).suffix
    place, is_shared = Place(run.file, family=family), True
    for depth, name in enumerate(path):
        # Folders above every file, such as the way to `--results`, tell no run from another.
        is_last = depth == len(path) - 1
        is_shared &= len(children[path[:depth]]) == 1 and not is_last
        if not is_shared:
            place = place.inside(
                name, "file" if is_last else "folder", rarity=math.log(len(children[path[:depth]]))
            )
    for key, value in levels:
        place = place if as_name(key, value) in place.names else place.inside(as_name(key, value), key)
    hints = tuple(as_name(key, value) for key, value in run.settings if _is_a_hint(key, value))
    return place._replace(hints=hints, settings=tuple(levels))


def _families(
    runs: list[RunSummary], paths: Mapping[RunSummary, tuple[str, ...]]
) -> Iterable[list[RunSummary]]:
    """Runs that are stored alike, and whose paths do not already say which repeat they are."""
    families: dict[object, list[RunSummary]] = defaultdict(list)
    for run in runs:
        if run.is_tracked or (
            run.seed and run.settings and not Place("").inside("_".join(paths[run])).repeat
        ):
            families[paths[run][:-2], len(paths[run]), run.fields, PurePosixPath(run.file).suffix].append(run)
    return families.values()


def _varying(family: list[RunSummary]) -> set[str]:
    values: dict[str, set[str]] = defaultdict(set)
    for run in family:
        for key, value in run.settings:
            values[key].add(value)
    is_of_one_run = {
        key for key in values if meaning_of(key) & _OF_ONE_RUN and len(values[key]) == len(family)
    }
    return {key for key in values if len(values[key]) > 1} - is_of_one_run


def _same_but_for_the_seed(family: list[RunSummary], varying: set[str]) -> Iterator[list[RunSummary]]:
    """Where a seed comes twice, something that was not recorded differs, and only the names can tell what."""
    alike: dict[object, list[RunSummary]] = defaultdict(list)
    for run in family:
        alike[tuple(item for item in run.settings if item[0] in varying)].append(run)
    for runs in alike.values():
        if len(runs) > 1 and all(run.seed for run in runs) and len({run.seed for run in runs}) == len(runs):
            yield runs


def _common(names: tuple[str, ...]) -> list[str]:
    """What the names of a run's repeats share: all of one name, or the part before a number."""
    stems = {re.sub(r"[_ -]*s?\d+$", "", name) for name in names}
    return [names[0]] if len(set(names)) == 1 else list(stems) if len(stems) == 1 else []


def _with_numbered_seeds(paths: dict[RunSummary, tuple[str, ...]]) -> dict[RunSummary, tuple[str, ...]]:
    """Names that differ only in a last number that is the run's seed or counts from 0 or 42, are repeats."""
    numbers: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for path in paths.values():
        for depth, part in enumerate(path):
            if numbered := _LAST_NUMBER.fullmatch(part):
                numbers[(*path[:depth], numbered[1])].add(int(numbered[2]))

    def spelt_out(run: RunSummary, depth: int, part: str) -> str:
        if not (numbered := _LAST_NUMBER.fullmatch(part)):
            return part
        stem, number = numbered.groups()
        is_seed = _are_seeds(stem, numbers[(*run.path[:depth], stem)], is_file=depth == len(run.path) - 1)
        return f"{stem}_seed{number}" if is_seed and not run.is_tracked else part

    return {run: tuple(spelt_out(run, *item) for item in enumerate(path)) for run, path in paths.items()}


def _are_seeds(stem: str, numbers: set[int], *, is_file: bool) -> bool:
    """`run_0, run_1` are more often variants than repeats, and so are folders numbered from 0."""
    if meaning_of(stem) & REPLICATES or 42 in numbers:
        return not meaning_of(stem) & REPLICATES and len(numbers) < 20
    counts_up = min(numbers) in _USUAL_FIRST_SEEDS and max(numbers) - min(numbers) == len(numbers) - 1
    return is_file and counts_up and not meaning_of(stem) <= CONTAINERS
