"""A notebook's cells were run in another order than they stand in.

Example: the cell that scores the model is "In [4]", and the cell above it that trains the model is "In [9]".
The score on the page is that of a model which the notebook no longer makes.

Only the paper, and notebooks whose outputs are evidence for a claim, are looked at. Gaps in the count are no
fault. If no cell that ran too early shows a number, the finding is a note.

Remedy: restart the kernel, run all cells, and save.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.folder import Source
from holdsup.audit.notebooks import NotebookCell, read_cells
from holdsup.audit.report import Finding, Location, Related, Severity

NAME = "cells-out-of-order"
MODE = "tampering"


def check(case: Case) -> Iterator[Finding]:
    relied_on = {evidence.file for claim in case.claims.values() for evidence in claim.evidence}
    for file in sorted({case.paper.file, *relied_on}):
        if file.lower().endswith(".ipynb"):
            yield from _findings(case.folder.read(case.folder.root / file))


def _findings(saved: Source) -> Iterator[Finding]:
    stale = sorted(_run_too_early(read_cells(saved.text)), key=lambda pair: not _shows_a_number(pair[0]))
    if stale:
        cell, above = stale[0]
        others = f"; {len(stale)} cells in all are out of order" * (len(stale) > 1)
        yield Finding(
            NAME,
            Severity.WARNING if _shows_a_number(cell) else Severity.NOTE,
            f"this cell ran as In [{cell.count}], before In [{above.count}] above it{others}",
            _place(saved, cell),
            (Related(_place(saved, above), f"this cell ran as In [{above.count}]"),),
        )


def _run_too_early(cells: list[NotebookCell]) -> Iterator[tuple[NotebookCell, NotebookCell]]:
    """Each with the cell above it that ran last."""
    latest = None
    for cell in cells:
        if cell.count is None:
            continue
        if latest and cell.count < (latest.count or 0):
            yield cell, latest
        else:
            latest = cell


def _shows_a_number(cell: NotebookCell) -> bool:
    return any(re.search(r"\d\.\d", text) for text in cell.printed())


def _place(saved: Source, cell: NotebookCell) -> Location:
    first = next(filter(None, cell.source), cell.kind)
    return saved.locate(first.start, first.end)
