"""Read one metric from what a command printed and wrote, with the audit's own readers."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.provenance.columns import SUFFIXES, Column, read_sheets
from holdsup.audit.provenance.metrics import recompute
from holdsup.audit.results.collection import read_results
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.vocabulary import REPLICATES
from holdsup.audit.words import meaning_of
from holdsup.core.errors import DamagedFileError
from holdsup.core.records.functions import PARSING
from holdsup.discovery.improve.experiments.measurement import GROUPS

MOST_COLUMNS = 6
_SPLITS = meaning_of("train validation test")
_POINT_OF_A_CURVE = re.compile(r"(?:#|(?:epoch|step|iter\w*|round|seed|fold) ?)?\d+", re.IGNORECASE)


class MetricError(Exception):
    """The message says what was found instead."""


@dataclass(frozen=True, slots=True)
class Reading:
    file: str
    #: With the names around it, such as "test accuracy".
    name: str
    #: The innermost of those.
    label: str
    value: float
    #: How many values it is the last or the mean of.
    count: int

    @property
    def place(self) -> list[str]:
        """The same for every seed, though a file's name may hold the seed or the time."""
        return [re.sub(r"\d+", "N", self.file), self.name]


def read_metric(folder: Path, metric: str, split: str, place: Sequence[str] = ()) -> Reading:
    """With the `place` where the baseline gave it, no other value will do."""
    reading = _chosen(list(_readings(folder)), metric, split, place)
    # The readers pass over what is not a number, which would leave the last value before a run diverged.
    if reading.file.endswith(".log"):
        text = (folder / reading.file).read_text("utf-8", "replace")
        last = re.findall(rf"{re.escape(reading.label)}\W{{1,3}}(\w+)", text)[-1:]
        if last and last[0].lower() in ("nan", "inf"):
            raise MetricError(f"its last {reading.label} is not a finite number")
    return reading


def gives_test_score(folder: Path, metric: str) -> bool:
    wanted = meaning_of(metric) - _SPLITS | {"test"}
    return any(wanted <= meaning_of(each.name) for each in _readings(folder))


def _chosen(readings: list[Reading], metric: str, split: str, place: Sequence[str]) -> Reading:
    if place:
        if same := [each for each in readings if each.place == list(place)]:
            return same[-1]
        raise MetricError(f'it did not report "{place[1]}" in {place[0]}, as the baseline does')
    wanted = meaning_of(metric)
    found = [each for each in readings if wanted <= meaning_of(each.name) and meaning_of(each.label) & wanted]
    # Where the caller names no split, one that is for training or for the other stage is not what was meant.
    stage = meaning_of(split) & _SPLITS
    unwanted = (_SPLITS - stage if stage else {"train"}) - wanted
    found = [each for each in found if not meaning_of(each.name) & unwanted]
    found = [each for each in found if meaning_of(each.name) & stage] or found
    found = [each for each in found if meaning_of(each.label) <= wanted | _SPLITS] or found
    found = [each for each in found if each.count == 1] or found
    if not found:
        seen = ", ".join(list(dict.fromkeys(f'"{each.name}"' for each in readings))[:12]) or "no value"
        raise MetricError(f'it reported no {metric} (it gave {seen}); print "{metric}: VALUE", or write JSON')
    if not all(_is_rounding_of(each.value, found[0].value) for each in found):
        names = ", ".join(f'"{each.name}" in {each.file}' for each in found[:6])
        raise MetricError(f"{metric} could be any of {names}; give --metric in full")
    return max(found, key=lambda each: (not each.file.endswith(".log"), len(repr(each.value))))


def without_each_group(folder: Path, value: float) -> list[float]:
    """If saved labels and predictions give this value, the value without each group of examples."""
    for labels, predictions in _pairs_of_columns(folder):
        for name, scores in recompute(labels, predictions).items():
            for way, score in enumerate(scores):
                for unit in (unit for unit in (1, 100) if score and _is_rounding_of(unit * score, value)):
                    order = random.Random(0).sample(range(len(labels)), len(labels))
                    kept = [[row for n, row in enumerate(order) if n % GROUPS != g] for g in range(GROUPS)]
                    rest = [
                        recompute(*(tuple(c[r] for r in rows) for c in (labels, predictions)))
                        for rows in kept
                    ]
                    if all(len(each.get(name, ())) == len(scores) for each in rest):
                        return [unit * each[name][way] for each in rest]
    return []


def _readings(folder: Path) -> Iterator[Reading]:
    with PARSING:  # A printed dictionary is read as Python.
        results = read_results(Folder(folder)).values
    alike: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for result in results:
        worded = [name for name in result.names if not _POINT_OF_A_CURVE.fullmatch(name)]
        names = [n for n in worded if n == result.measure or not meaning_of(n) <= meaning_of(result.file)]
        if _rank(result) and not result.place.spread and math.isfinite(result.value):
            alike[result.file, " ".join(names), result.measure].append(result)
    for key, same in alike.items():
        counted = max(reversed(same), key=_rank)
        yield Reading(*key, counted.value, len(counted.samples) or len(same))


def _rank(result: Result) -> int:
    """Of a curve the last point counts, and of folds the mean."""
    if result.summary == "mean" and result.over is Over.REPEATS:
        return 4 if meaning_of(" ".join(result.names)) & REPLICATES else 2
    return {"last": 3, "": 1}.get(result.summary, 0)


def _is_rounding_of(one: float, other: float) -> bool:
    """They may be one value printed to different precision, or as a percentage."""
    decimals = min(len(f"{value:.12f}".rstrip("0").partition(".")[2]) for value in (one, other))
    is_rounded = abs(one - other) <= 0.51 * 10 ** -max(decimals, 2)
    return is_rounded or math.isclose(100 * min(one, other), max(one, other), rel_tol=1e-3)


def _pairs_of_columns(folder: Path) -> Iterator[tuple[Column, Column]]:
    columns: list[Column] = []
    for path in sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES and path.is_file()):
        with suppress(DamagedFileError):
            sheets = [
                sheet for sheet in read_sheets(Folder(folder), path) if len(sheet.columns) <= MOST_COLUMNS
            ]
            columns += [
                column for sheet in sheets for column in sheet.columns.values() if len(column) >= GROUPS
            ]
    return permutations(columns[: 2 * MOST_COLUMNS], 2)
