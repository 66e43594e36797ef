"""Columns that came from pictures: how a run keeps track of them, and which of them say the same."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from holdsup.core.study.table import Array, Column, Origin, Table

#: The aspect of the column that numbers the scenes. It is no variable: it ties the rows of near-duplicates.
SCENE = "scene"
#: The aspect of a learnt feature, which may rest on anything in the picture.
ANY_ASPECT = "look"


def origins_of(table: Table) -> dict[str, dict[str, str]]:
    return {column.name: asdict(column.origin) for column in table if column.origin}


def with_origins(table: Table, data: Mapping[str, Any]) -> Table:
    """`data` is what a journal says of its table."""
    origins = {name: Origin(**origin) for name, origin in data.get("origins", {}).items()}
    return Table(tuple(replace(column, origin=origins.get(column.name)) for column in table))


def as_given(table: Table) -> Table:
    """The user's own columns. They alone deal the rows, so other measures draw no other seal."""
    return Table(tuple(column for column in table if not column.origin))


def scenes_in(table: Table) -> Column | None:
    return next((column for column in table if column.origin and column.origin.aspect == SCENE), None)


def bookkeeping_of(table: Table) -> tuple[str, ...]:
    """The columns of scenes and of paths, which are no variables."""
    scenes = scenes_in(table)
    return (scenes.name, scenes.origin.source) if scenes and scenes.origin else ()


def shared_aspect(a: Column, b: Column) -> str | None:
    """Two measures of one picture's colour go together because of how light works, whatever it shows."""
    if not (a.origin and b.origin):
        return None
    if ANY_ASPECT in (aspects := {a.origin.aspect, b.origin.aspect}):
        return ANY_ASPECT
    return a.origin.aspect if len(aspects) == 1 else None


def joined_units(units: Array | None, scenes: Array) -> Array | None:
    """Rows are one unit if a chain of shared groups and shared scenes links them."""
    if len(np.unique(scenes)) == len(scenes):
        return units
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    labels, count = np.unique(scenes, return_inverse=True)[1], len(scenes)
    if units is None:
        return labels
    links = coo_array((np.ones(count), (units, count + labels)), shape=(2 * count, 2 * count))
    return np.unique(connected_components(links, directed=False)[1][units], return_inverse=True)[1]


def placed_together(places: Array, units: Array) -> Array:
    """Each unit goes where one of its rows fell: the one that a scrambling of the places puts first."""
    order = np.lexsort((places, places * 1e6 * np.pi % 1, units))
    return np.asarray(places[order[np.searchsorted(units[order], units)]])
