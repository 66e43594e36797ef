"""Split the rows once. The sealed part follows from the data alone, so that trying again draws no other."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

from holdsup.core.errors import HoldsupError
from holdsup.core.study import pictures
from holdsup.core.study.hypothesis import Rule
from holdsup.core.study.structure import Grouping, Structure
from holdsup.core.study.structure.describing import dealing, unusable
from holdsup.core.study.structure.groups import labels_of
from holdsup.core.study.structure.missing import without_codes
from holdsup.core.study.structure.order import from_the_start, steps_of
from holdsup.core.study.structure.places import places_of
from holdsup.core.study.table import Array, Column, Kind, Sample, Table

FEWEST_ROWS = 40
#: A quarter of the data must hold this many rows, and groups, to be a part of its own.
ROWS_IN_A_QUARTER, GROUPS_IN_A_QUARTER = 150, 10
STRETCHES, SHORTEST_STRETCH, LONGEST_STRETCH = 24, 4, 40


@dataclass(frozen=True, eq=False)
class Splits:
    train: Sample
    #: A small table has none under the sealed rule.
    validation: Sample | None
    sealed: Sample
    #: The training and validation rows together: all that a proposer may see.
    exploration: Sample
    #: For each row of the table.
    is_sealed: Array
    is_training: Array
    fingerprint: str

    @property
    def structure(self) -> Structure:
        return self.train.structure

    @property
    def detectable(self) -> float:
        """The correlation that one test on independent sealed rows finds four times in five."""
        return math.tanh(2.8 / math.sqrt(max(len(self.sealed) - 3, 1)))


def whole_sample(table: Table, structure: Structure) -> Sample:
    """The columns that can be tested, with each row's groups, time and place."""
    table = without_codes(table, structure.missing_codes)
    variables = table.select(name for name in table.names if name not in structure.left_out)
    if len(variables.columns) < 2:
        reasons = list(unusable(table, structure))[:3]
        raise HoldsupError(" ".join(("the table needs two columns that vary.", *reasons)))
    groups = {grouping.name: labels_of(grouping, table) for grouping in structure.groupings}
    units, steps = groups[structure.unit.name] if structure.unit else None, None
    if series := structure.series:
        apart = labels_of(Grouping(series.apart_by), table) if series.apart_by else None
        steps = steps_of(table, structure.clock, apart, units if series.is_of_units else None)
        groups |= {g.name: from_the_start(steps) % g.period for g in structure.held_fixed if g.period}
    if (scenes := pictures.scenes_in(table)) is not None:
        units = pictures.joined_units(units, scenes.values)
    times = table[structure.clock[0]].values if structure.clock else None
    places = places_of(table, structure.space.coordinates) if structure.space else None
    return Sample(variables, units, times, steps, places, groups, structure)


def split(table: Table, structure: Structure, *, rule: Rule = "sealed", seed: int = 0) -> Splits:
    if len(table) < FEWEST_ROWS:
        raise HoldsupError(f"{len(table)} rows are too few to split; at least {FEWEST_ROWS} are needed")
    whole = whole_sample(table, structure)
    position = _positions(_lots(table, whole))
    if whole.units is not None:
        position = pictures.placed_together(position, whole.units)
    units = len(table) if whole.units is None else len(np.unique(whole.units))
    is_small = len(table) < 4 * ROWS_IN_A_QUARTER or units < 4 * GROUPS_IN_A_QUARTER
    is_sealed = position >= (0.5 if is_small else 0.75)
    if min(is_sealed.sum(), (~is_sealed).sum()) < FEWEST_ROWS / 4:
        raise HoldsupError(
            f"split {dealing(structure)}, one part of the table has under {FEWEST_ROWS // 4} rows"
        )
    is_training = position < 0.5
    if rule == "paper":  # As published: rows at random, whatever their groups.
        is_training = ~is_sealed & (np.random.default_rng(seed).random(len(table)) < 2 / 3)
        whole = Sample(whole.table)
    return divided(whole, is_training, is_sealed, fingerprint_of(pictures.as_given(table)))


def divided(whole: Sample, is_training: Array, is_sealed: Array, fingerprint: str) -> Splits:
    is_validation = ~is_sealed & ~is_training
    return Splits(
        whole.take(is_training),
        whole.take(is_validation) if is_validation.any() else None,
        whole.take(is_sealed),
        whole.take(~is_sealed),
        is_sealed,
        is_training,
        fingerprint,
    )


def fingerprint_of(table: Table) -> str:
    """It names the data, in whatever order its rows and columns come."""
    return hashlib.sha256(np.sort(_row_keys(table)).astype("<u8").tobytes()).hexdigest()


def _lots(table: Table, whole: Sample) -> Array:
    """What each row draws. The lowest lots are for training, and the highest are sealed."""
    structure, given = whole.structure, pictures.as_given(whole.table)
    if structure.dealt_by == "place":
        assert whole.places is not None
        return whole.places[:, np.argmax(whole.places.std(axis=0).round(6))]
    if structure.dealt_by in ("time", "stretches"):
        moments = _moments(whole)
        if structure.dealt_by == "time":
            return moments
        length = np.clip((moments.max() + 1) // STRETCHES, SHORTEST_STRETCH, LONGEST_STRETCH)
        return _mixed((moments // length).astype(np.uint64))
    unit = structure.unit
    if unit and unit.kind == "label" and len(unit.columns) == 1:
        return _mixed(_cell_keys(table[unit.columns[0]]))
    keys = _row_keys(given if given.columns else pictures.as_given(table))
    if unit:
        labels = whole.groups[unit.name]
        least = np.full(labels.max() + 1, keys.max())
        np.minimum.at(least, labels, keys)
        return _mixed(least[labels])
    # Rows that are equal only because the table has few values each draw their own.
    order = np.argsort(keys, kind="stable")
    occurrence = np.empty(len(keys), np.uint64)
    occurrence[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return _mixed(_mixed(keys) + occurrence)


def _moments(whole: Sample) -> Array:
    """A number from 0 for each moment. The series of a panel go through them side by side."""
    series = whole.structure.series
    if whole.times is not None and (series is None or series.apart_by):
        return np.unique(np.nan_to_num(whole.times, nan=-np.inf), return_inverse=True)[1]
    assert whole.steps is not None
    return from_the_start(whole.steps)


def _positions(lots: Array) -> Array:
    """Each row's place from 0 to 1 among the distinct lots."""
    positions = np.unique(lots, return_inverse=True)[1]
    return np.asarray(positions / (positions.max() + 1))


def _row_keys(table: Table) -> Array:
    return np.asarray(np.sum([_mixed(_cell_keys(column)) for column in table], axis=0, dtype=np.uint64))


def _cell_keys(column: Column) -> Array:
    if column.kind is not Kind.CATEGORY:
        # Single precision, so that a parser's last digit does not move a row to another part.
        bounded = np.clip(np.nan_to_num(column.values, nan=np.inf), -1e38, 1e38) + 0.0
        return np.asarray(bounded.astype(np.float32).view(np.uint32), np.uint64)
    digests = (hashlib.sha256(level.encode(errors="replace")).digest() for level in (*column.levels, ""))
    keys = np.array([int.from_bytes(digest[:8]) for digest in digests], np.uint64)
    return np.asarray(keys[np.nan_to_num(column.values, nan=-1).astype(int)])


def _mixed(keys: Array) -> Array:
    """SplitMix64. A library's hash could change between releases, and with it the sealed rows."""
    keys = keys + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(keys ^ (keys >> np.uint64(31)))
