"""Rows that no run produced."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from holdsup.audit.binding.outcome import Binding
from holdsup.audit.binding.table_anchors import Anchors
from holdsup.audit.binding.table_names import TableNames
from holdsup.audit.claims.grid import Entry, Grid, Line
from holdsup.audit.vocabulary import COMPUTED, NAMING_KEYS


def invented_entries(
    grid: Grid, values: Mapping[Entry, Binding], anchors: Anchors, names: TableNames
) -> list[Entry]:
    """The cells of rows whose name no run has, nor most of their values, though others are logged."""
    results = [entry for entry in anchors.entries if not entry.is_setting and not entry.is_aside]
    agreeing = Counter(entry.column for entry in results if values[entry].agrees)
    invented = []
    for row in grid.rows:
        # Only a column that is in the logs for another row can speak against this one.
        entries = [e for e in results if e.row is row and agreeing[e.column] > values[e].agrees]
        cells = [values[entry] for entry in entries]
        telling = [cell for cell in cells if cell.number.digits > 2 - cell.number.is_decimal]
        is_explained = 2 * sum(cell.agrees for cell in telling) > len(telling)
        positions = [
            anchors.catalogue.positions[cell.facts[0]]
            for cell in cells
            if cell.facts and cell.kind == "number"
        ]
        is_named = any(names.identifies(row, position) for position in positions)
        is_derived = row.words <= COMPUTED or 2 * sum(cell.kind == "derived" for cell in cells) > len(cells)
        if telling and not (is_explained or is_named or is_derived or row.cites or row.is_given):
            invented += entries if _has_a_logged_run(grid, values, anchors, results, but=row) else []
    return invented


def _has_a_logged_run(
    grid: Grid, values: Mapping[Entry, Binding], anchors: Anchors, results: list[Entry], but: Line
) -> bool:
    """Another row is mostly in the logs, and rows are runs. Where they are measures, one may go unlogged."""
    firm = [
        entry for entry in results if entry.row is not but and values[entry].agrees and anchors.is_firm(entry)
    ]
    sizes = Counter(entry.row for entry in results)
    is_logged = any(2 * count >= sizes[row] for row, count in Counter(entry.row for entry in firm).items())
    if not is_logged or (len(firm) == 1 and firm[0].number.digits < 3):
        return False
    columns = ([values[entry] for entry in firm if entry.column is column] for column in grid.columns)
    changes = [changed for column in columns for changed in _changes_of_measure(column, anchors)]
    names_runs = bool(grid.heading_words & NAMING_KEYS)
    return names_runs or (len(firm) > 1 and 2 * sum(changes) <= len(changes))


def _changes_of_measure(column: list[Binding], anchors: Anchors) -> Iterator[bool]:
    for a, b in pairwise(cell.facts[0].metric for cell in column):
        yield a != b and not anchors.catalogue.measure_alike(a, b)
