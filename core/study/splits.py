"""Split the rows once. The sealed part follows from the data alone, so that trying again draws no other."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from holdsup.core.errors import HoldsupError
from holdsup.core.study import dependence, pictures
from holdsup.core.study.hypothesis import Rule
from holdsup.core.study.table import Array, Column, Kind, Sample, Table

FEWEST_ROWS = 40
#: A quarter of the data must hold this many rows, and groups, to be a part of its own.
ROWS_IN_A_QUARTER, GROUPS_IN_A_QUARTER = 150, 10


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
    #: How the rows were dealt, in words.
    method: str
    warnings: tuple[str, ...]

    @property
    def detectable(self) -> float:
        """The correlation that one test on independent sealed rows finds four times in five."""
        return math.tanh(2.8 / math.sqrt(max(len(self.sealed) - 3, 1)))


def whole_sample(table: Table, group: str | None, time: str | None) -> tuple[Sample, list[str]]:
    """The columns that can be tested, with the rows' groups and times; and what the user should know."""
    units = None if group is None else _groups(table[group])
    if time is not None and (table[time].kind is Kind.CATEGORY or not table[time].present.any()):
        raise HoldsupError(f"the time column {time!r} holds neither dates nor numbers")
    scenes = pictures.scenes_in(table)
    apart = (group, scenes.name, scenes.origin.source) if scenes and scenes.origin else (group,)
    unusable = {c.name: why for c in table if c.name not in apart and (why := dependence.why_unusable(c))}
    variables = table.select(name for name in table.names if name not in unusable and name not in apart)
    given = pictures.as_given(variables)
    warnings = [f"{name} was left out: {reason}." for name, reason in unusable.items()]
    if len(variables.columns) < 2:
        raise HoldsupError(" ".join(("the table needs two columns that vary.", *warnings[:3])))
    if (repeated := dependence.repeats(given)) is not None:
        treatment = "Copies count as one, and stay on one side of the split." if units is None else ""
        warnings.append(f"Rows that repeat another: {len(table) - repeated.max() - 1}. {treatment}".strip())
        units = repeated if units is None else units
    if group is None:
        warnings += [
            f"Rows with the same {name} are alike. If it is a site, person or batch, give it as --group; "
            "otherwise chance differences between such groups will pass for findings."
            for name in dependence.possible_groups(table, variables)
        ]
    clock = time or dependence.find_clock(given)
    return Sample(variables, units, table[clock].values if clock else None), warnings


def split(table: Table, *, group: str | None, time: str | None, rule: Rule, seed: int) -> Splits:
    if len(table) < FEWEST_ROWS:
        raise HoldsupError(f"{len(table)} rows are too few to split; at least {FEWEST_ROWS} are needed")
    whole, warnings = whole_sample(table, group, time)
    given = pictures.as_given(whole.table)
    keys = _row_keys(given if given.columns else pictures.as_given(table))
    is_series = whole.times is not None and (time or dependence.drifting_share(given, whole.times) >= 0.5)
    if is_series and group is None and whole.times is not None:
        method, place = "in time order", _places(np.nan_to_num(whole.times, nan=-np.inf))
    else:
        method = f"by {group}" if group else "by a hash of each row"
        place = _places(_mixed(_cell_keys(table[group])) if group else _lots(keys, whole.units))
        warnings += _order_warnings(whole)
    if (scenes := pictures.scenes_in(table)) is not None:
        whole = replace(whole, units=pictures.joined_units(whole.units, scenes.values))
        place = place if whole.units is None else pictures.placed_together(place, whole.units)
    units = len(table) if whole.units is None else len(np.unique(whole.units))
    is_small = len(table) < 4 * ROWS_IN_A_QUARTER or units < 4 * GROUPS_IN_A_QUARTER
    is_sealed = place >= (0.5 if is_small else 0.75)
    if min(is_sealed.sum(), (~is_sealed).sum()) < FEWEST_ROWS / 4:
        raise HoldsupError(f"split {method}, one part of the table has under {FEWEST_ROWS // 4} rows")
    is_training = place < 0.5
    if rule == "paper":  # As published: rows at random, whatever their groups.
        is_training = ~is_sealed & (np.random.default_rng(seed).random(len(table)) < 2 / 3)
        whole = replace(whole, units=None, times=None)
    is_validation = ~is_sealed & ~is_training
    return Splits(
        whole.take(is_training),
        whole.take(is_validation) if is_validation.any() else None,
        whole.take(is_sealed),
        whole.take(~is_sealed),
        is_sealed,
        is_training,
        fingerprint_of(pictures.as_given(table)),
        method,
        tuple(warnings),
    )


def fingerprint_of(table: Table) -> str:
    """It names the data, in whatever order its rows and columns come."""
    return hashlib.sha256(np.sort(_row_keys(table)).astype("<u8").tobytes()).hexdigest()


def _order_warnings(whole: Sample) -> Iterator[str]:
    is_unexplained = whole.times is None and whole.units is None
    if is_unexplained and dependence.drifting_share(whole.table, np.arange(len(whole))) > 0.5:
        yield "Neighbouring rows are alike. That is harmless if the file is sorted; a series needs --time."


def _groups(column: Column) -> Array:
    """Rows without a group are taken as one, since they may well be."""
    if not column.present.any():
        raise HoldsupError(f"the group column {column.name!r} is empty")
    units = np.unique(column.values, return_inverse=True)[1]
    if units.max() + 1 < dependence.FEWEST_GROUPS:
        raise HoldsupError(
            f"{column.name!r} has {units.max() + 1} groups, too few to split; "
            f"at least {dependence.FEWEST_GROUPS} are needed"
        )
    return units


def _places(lots: Array) -> Array:
    """Each row's place from 0 to 1 among the distinct lots."""
    positions = np.unique(lots, return_inverse=True)[1]
    return np.asarray(positions / (positions.max() + 1))


def _lots(keys: Array, repeats: Array | None) -> Array:
    """Copies draw one lot. Rows that are equal only because the table has few values each draw their own."""
    if repeats is not None:
        return _mixed(keys)
    order = np.argsort(keys, kind="stable")
    occurrence = np.empty(len(keys), np.uint64)
    occurrence[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return _mixed(_mixed(keys) + occurrence)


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
