"""Find the independent unit. It reads every row, for how alike rows are and never for what goes with what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from holdsup.core.errors import HoldsupError
from holdsup.core.study import pictures
from holdsup.core.study.scores import demeaned
from holdsup.core.study.structure import Dealing, Grouping, Series, Structure, groups, order, places
from holdsup.core.study.structure.columns import (
    FEWEST_GROUPS,
    Measures,
    is_a_few_blocks,
    is_clock,
    is_whole,
    why_bookkeeping,
    why_unusable,
)
from holdsup.core.study.structure.groups import FEWEST_UNITS, Found
from holdsup.core.study.structure.missing import find_codes, without_codes
from holdsup.core.study.table import Array, Column, Kind, Table

#: With fewer rows each, units are only groups.
SHORTEST_SERIES = 5


@dataclass(frozen=True, slots=True)
class Declared:
    """What the user says of the rows. It overrules what would be found."""

    group: str | None = None
    time: str | None = None
    place: Sequence[str] = ()
    #: Look for no dependence beyond what is declared.
    independent: bool = False
    #: Take -999 and its like for values.
    keep_codes: bool = False


def find_structure(whole: Table, declared: Declared) -> Structure:
    """Only the user's own columns decide how rows are dealt, so other measures draw no other seal."""
    _check(whole, declared)
    codes = () if declared.keep_codes else find_codes(pictures.as_given(whole))
    whole = without_codes(whole, codes)
    left_out = [c.name for c in whole if c.name == declared.group or why_no_variable(c)]
    left_out += pictures.bookkeeping_of(whole)
    table = pictures.as_given(whole)
    variables = table.select(name for name in table.names if name not in left_out)
    structure = Structure(left_out=tuple(dict.fromkeys(left_out)), missing_codes=codes)
    if not variables.columns and not declared.group:
        return structure
    every = Measures.of(whole.select(name for name in whole.names if name not in left_out))
    measures = every.without([c.name for c in whole if c.origin or is_clock(c)]).beyond_kinds(variables)

    found = _groups(table, variables, measures, declared)
    unit = _unit(found, table, declared)
    fixed = [
        each
        for each in found
        if each is not unit and not (unit and groups.is_nested(each.labels, unit.labels))
    ]
    labels = [name for each in found if not declared.group for name in _labels(each, variables)]
    measures, every = measures.without(labels), every.without(labels)
    structure = replace(
        structure,
        dealt_by="units" if unit else "rows",
        left_out=tuple(dict.fromkeys((*structure.left_out, *labels))),
        unit=_with_alike(unit, every) if unit else None,
        held_fixed=tuple(_with_alike(each, every) for each in fixed),
    )
    structure = _with_order(structure, table, measures, every, unit, fixed, declared)
    return _with_space(structure, table, measures, every, unit, declared)


def why_no_variable(column: Column) -> str | None:
    return why_unusable(column) or (None if column.origin else why_bookkeeping(column))


def _check(table: Table, declared: Declared) -> None:
    if (group := declared.group) is not None:
        if not table[group].present.any():
            raise HoldsupError(f"the group column {group!r} is empty")
        if (count := len(np.unique(table[group].values))) < FEWEST_GROUPS:
            raise HoldsupError(
                f"{group!r} has {count} groups, too few to split; at least {FEWEST_GROUPS} are needed"
            )
    if len(set(declared.place)) not in (0, 2):
        raise HoldsupError("a place is two columns, such as latitude and longitude")
    for role, name in (("time", declared.time), *(("place", name) for name in declared.place)):
        if name is not None and (table[name].kind is Kind.CATEGORY or not table[name].present.any()):
            raise HoldsupError(f"the {role} column {name!r} holds neither dates nor numbers")


def _groups(table: Table, variables: Table, measures: Measures, declared: Declared) -> list[Found]:
    known = []
    if declared.group:
        grouping = Grouping((declared.group,))
        known.append(Found(grouping, groups.labels_of(grouping, table)))
    if declared.independent:
        return known
    keys = table.select(name for name in table.names if name not in (declared.time, *declared.place))
    if not known and (copies := groups.find_copies(variables)):
        # Many copies would make a key of every column. A few must not hide the table's real groups.
        known += [copies] if copies.count < 0.75 * len(table) else []
        found = groups.find_groups(keys, measures, known)
        return found if _unit(found, table, declared) else [copies, *found]
    found = groups.find_groups(keys, measures, known)
    if not found and order.find_order(table, measures, None).remembering < 2:
        return list(filter(None, [groups.find_near_copies(variables)]))
    return found


def _unit(found: Sequence[Found], table: Table, declared: Declared) -> Found | None:
    """The strongest grouping with groups enough, or a coarser one that holds it."""
    if declared.group:
        return found[0]
    # In a panel, the years cannot stand in for too few firms: a firm's years follow one another.
    found = [each for each in found if not _is_moment(each, table)] or found
    many = [each for each in found if each.count >= FEWEST_UNITS or each.grouping.kind != "label"]
    holding = (each for each in many if groups.is_nested(many[0].labels, each.labels))
    return min(holding, key=lambda each: each.count, default=None)


def _is_moment(found: Found, table: Table) -> bool:
    return found.grouping.kind == "label" and is_clock(table[found.grouping.columns[0]])


def _labels(found: Found, variables: Table) -> list[str]:
    """The columns that only name the groups. That one firm is larger than the rest is no finding."""
    if found.grouping.kind != "label" or found.count < (
        FEWEST_GROUPS if found.share >= 0.5 else FEWEST_UNITS
    ):
        return []

    def is_label(column: Column) -> bool:
        values, labels = np.unique(column.values, return_inverse=True)
        is_numbered = is_whole(values) and column.name in found.grouping.columns and not is_clock(column)
        is_same = len(values) == found.count and groups.is_nested(labels, found.labels)
        return is_same and (column.kind is Kind.CATEGORY or is_numbered)

    return [column.name for column in variables if is_label(column)]


def _with_alike(found: Found, every: Measures) -> Grouping:
    own = found.grouping.columns if found.grouping.kind == "label" else ()
    return replace(found.grouping, alike=groups.alike_in(found.labels, every.without(own)))


def _with_order(
    structure: Structure,
    table: Table,
    measures: Measures,
    every: Measures,
    unit: Found | None,
    fixed: Sequence[Found],
    declared: Declared,
) -> Structure:
    if declared.independent and not declared.time:
        return structure
    labelled = [each for each in (unit, *fixed) if each and each.grouping.kind == "label"]
    panel = next((each for each in labelled if not _is_moment(each, table)), None)
    if measures.is_number.sum() >= 2:
        measures = measures.only(measures.is_number)

    def along(series: Array | None, units: Array | None) -> order.Order:
        if declared.time:
            return order.order_along(table, measures, (declared.time,), series, units)
        return order.find_order(table, measures, series, units)

    series, units = panel.labels if panel else None, None
    best = along(series, None)
    if unit and not declared.group:
        # The units may follow one another in their turn, as days with several rows each do.
        between = along(None, unit.labels)
        if len(between.drifting) >= max(2, len(measures) / 2) or not panel:
            best, panel, series, units = between, None, None, unit.labels
    if panel and len(table) < SHORTEST_SERIES * panel.count and not declared.time:
        return structure
    # Kinds that were entered one after another leave a faint memory, which is no series.
    is_by_kind = not best.clock and any(map(is_a_few_blocks, table))
    has_memory = len(best.drifting) >= 2 if is_by_kind else best.remembering >= 2
    clock = best.clock if has_memory or best.drifting or declared.time else order.find_clock(table)
    is_regular = order.is_regular(table, clock, series)
    if not (has_memory or is_regular or declared.time):
        is_dated = bool(clock) and table[clock[0]].kind is Kind.DATE
        return replace(structure, clock=clock if is_dated else ())

    marked = order.order_along(table, every.without(clock), clock, series, units).drifting
    drifting = tuple(name for name in marked if name in best.drifting or name not in measures.names)
    drifting = tuple(name for name in drifting if name not in table or not is_clock(table[name]))
    steps = order.steps_of(table, clock, series, units)
    gliding = tuple(n for n in drifting if n in table and order.has_momentum(table[n], steps))
    compounding = tuple(
        n for n in drifting if n in table and n not in gliding and order.is_compounding(table[n], steps)
    )
    found = Series(panel.grouping.columns if panel else (), units is not None, drifting, compounding, gliding)
    dealt_by: Dealing = structure.dealt_by
    if not unit or (units is not None and has_memory):
        dealt_by = (
            "time"
            if len(best.drifting) >= max(2, len(measures) / 2) or declared.time or unit
            else "stretches"
        )
    rest = measures.with_values(demeaned(measures.values, [each.labels for each in fixed])[0])
    cycle = None if declared.independent else groups.find_cycle(steps, rest, every.without(clock))
    held_fixed = (*structure.held_fixed, cycle) if cycle else structure.held_fixed
    return replace(structure, dealt_by=dealt_by, clock=clock, series=found, held_fixed=held_fixed)


def _with_space(
    structure: Structure,
    table: Table,
    measures: Measures,
    every: Measures,
    unit: Found | None,
    declared: Declared,
) -> Structure:
    # Any two series trace a path, along which the others change smoothly.
    still = table.select(name for name in table.names if name not in structure.drifting)
    coordinates = declared.place or (
        () if declared.independent else places.find_space(still, measures, unit.labels if unit else None)
    )
    if not coordinates:
        return structure
    # When a row was recorded is one more coordinate, and no field over the map.
    space = places.space_along(table, every.without([c.name for c in table if is_clock(c)]), coordinates)
    numbers = measures.only(measures.is_number).without(coordinates)
    smooth = places.space_along(table, numbers if len(numbers) >= 2 else measures, coordinates).smooth
    stays_put = not unit or demeaned(places.places_of(table, coordinates), [unit.labels])[0].var() < 0.05
    is_map = (declared.place or len(smooth) >= 2) and stays_put and not (declared.group or declared.time)
    return replace(structure, space=space, dealt_by="place" if is_map else structure.dealt_by)
