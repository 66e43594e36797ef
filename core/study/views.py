"""The rows as a test must see them: by their changes in a series, against their surroundings on a map."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from holdsup.core.study.hypothesis import Hypothesis, Term, UntestableError, View
from holdsup.core.study.scores import demeaned
from holdsup.core.study.structure.places import neighbours_of
from holdsup.core.study.table import Array, Column, Kind, Sample, Table

LONGEST_LAG = 24


def resolved(h: Hypothesis, sample: Sample) -> Hypothesis:
    """The hypothesis as it has to be tested on such rows, whatever its proposer asked for."""
    structure = sample.structure
    terms = [term for term in h.terms if term is not h.within]
    numbers = [t.column for t in terms if not t.sources and _is_number(t.column, sample.table)]
    drifting = sum(name in structure.drifting for name in numbers)
    smooth = sum(name in structure.smooth for name in numbers)
    view: View = ""
    if drifting >= (1 if h.view == "changes" else 2):
        view = "changes"
    elif smooth >= (1 if h.view == "nearby" else 2):
        view = "nearby"
    elif h.view == "within" and structure.unit:
        view = "within"
    fixed = [
        grouping.name
        for grouping in structure.held_fixed
        if count_in(grouping.alike, terms) >= 2 and not _singles_out(h, grouping.columns)
    ]
    if view == "within" and structure.unit:
        fixed.insert(0, structure.unit.name)
    return replace(h, view=view, within_each=tuple(fixed))


def count_in(names: Iterable[str], terms: Iterable[Term]) -> int:
    """How many of the terms are, or were made from, one of the columns."""
    return sum(not set(names).isdisjoint(term.inputs) for term in terms)


def natural_view(sample: Sample) -> View:
    structure = sample.structure
    smooth = [name for name in structure.smooth if _is_number(name, sample.table)]
    return "changes" if len(structure.drifting) >= 2 else "nearby" if len(smooth) >= 2 else ""


def viewed(sample: Sample, view: View) -> Sample:
    """Only the columns that need it are changed: one that does not drift is taken as it is."""
    if view not in ("changes", "nearby"):
        return sample
    marked = sample.structure.drifting if view == "changes" else sample.structure.smooth
    change = _changes if view == "changes" else _against_surroundings
    columns = (
        replace(column, values=change(column, sample))
        if column.name in marked and column.kind is Kind.NUMBER
        else column
        for column in sample.table
    )
    return replace(sample, table=Table(tuple(columns)))


def in_natural_view(sample: Sample, also_fixed: Iterable[str] = ()) -> Sample:
    """The rows with their dependence taken out of the numbers, for looks at many columns at once."""
    sample = viewed(sample, natural_view(sample))
    names = (*(grouping.name for grouping in sample.structure.held_fixed), *also_fixed)
    return centred(sample, names)


def centred(sample: Sample, groupings: Iterable[str]) -> Sample:
    """Each number that is alike within groups, less its groups' means."""
    chosen = [each for each in sample.structure.groupings if each.name in set(groupings)]

    def apart(column: Column) -> Column:
        rows = column.present
        labels = [sample.groups[each.name][rows] for each in chosen if column.name in each.alike]
        if column.kind is not Kind.NUMBER or not labels or not rows.any():
            return column
        values = column.values.copy()
        values[rows] = demeaned(values[rows], labels)[0]
        is_left = values[rows].std() > 1e-6 * column.values[rows].std()
        return replace(column, values=values if is_left else 0 * values)

    return replace(sample, table=Table(tuple(map(apart, sample.table))))


def earlier(values: Array, sample: Sample, lag: int) -> Array:
    """For each row, the value that many steps before it in its series, where these rows have one."""
    if sample.steps is None:
        raise UntestableError("a lag needs a series, and these rows are not one")
    steps, positions = np.unique(sample.steps, return_inverse=True)
    before = np.searchsorted(steps, steps - lag)
    return np.asarray(
        np.where(steps[before] == steps - lag, _means(positions, values)[before], np.nan)[positions]
    )


def worded(h: Hypothesis, sample: Sample) -> Hypothesis:
    """The same, with terms that print as what is tested."""

    def term(plain: Term, lag: int = 0) -> Term:
        is_change = h.view == "changes" and plain.column in sample.structure.drifting
        series = sample.structure.series
        change = "acceleration of" if series and plain.column in series.gliding else "change in"
        words = f"the {change} {plain}" if is_change else str(plain)
        words += f" {lag} step{'s' * (lag > 1)} earlier" if lag else ""
        return _Worded(plain.column, plain.level, plain.sources, words) if words != str(plain) else plain

    return replace(h, x=tuple(term(each, h.lag) for each in h.x), y=term(h.y), by=h.by and term(h.by))


@dataclass(frozen=True, slots=True)
class _Worded(Term):
    words: str = ""

    def __str__(self) -> str:
        return self.words


def _is_number(name: str, table: Table) -> bool:
    return name in table and table[name].kind is Kind.NUMBER


def _singles_out(h: Hypothesis, columns: tuple[str, ...]) -> bool:
    """A claim about the groups themselves, or within one of them, needs them not held fixed."""
    return any(term.column in columns and (term.level is not None or term is h.by) for term in h.terms)


def _changes(column: Column, sample: Sample) -> Array:
    series = sample.structure.series
    is_compounding = series and column.name in series.compounding and np.nanmin(column.values, initial=1) > 0
    values = 100 * np.log(column.values) if is_compounding else column.values
    if series and column.name in series.gliding:
        values = values - earlier(values, sample, 1)
    # Rounded, so that equal changes tie.
    return np.asarray(values - earlier(values, sample, 1)).astype(np.float32).astype(float)


def _against_surroundings(column: Column, sample: Sample) -> Array:
    assert sample.places is not None
    positions, nearest = _neighbours(sample.places.tobytes())
    around = _means(positions, column.values)[nearest]
    counts = (~np.isnan(around)).sum(axis=1)
    return np.asarray(
        column.values - (np.nansum(around, axis=1) / np.where(counts, counts, np.nan))[positions]
    )


@lru_cache(maxsize=4)
def _neighbours(places: bytes) -> tuple[Array, Array]:
    return neighbours_of(np.frombuffer(places).reshape(-1, 2))


def _means(labels: Array, values: Array) -> Array:
    counts = np.bincount(labels, ~np.isnan(values))
    return np.asarray(np.bincount(labels, np.nan_to_num(values)) / np.where(counts, counts, np.nan))
