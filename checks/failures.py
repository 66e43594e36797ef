"""Which rows of a table name a run that failed."""

from holdsup.audit.binding.outcome import BoundTable
from holdsup.audit.case import Case
from holdsup.audit.claims.grid import Line
from holdsup.audit.results.facts import Failure
from holdsup.audit.vocabulary import DECORATION
from holdsup.audit.words import meaning_of


def failed_rows(case: Case, table: BoundTable) -> dict[Line, Failure]:
    """Rows with numbers that no log holds, whose label is spelt out in the names of a failed run."""
    failed = {}
    for row in table.grid.rows:
        cells = [cell for entry, cell in table.values.items() if entry.row is row and not entry.is_setting]
        words = meaning_of(" ".join(row.labels[-1:])) - DECORATION
        if cells and words and not any(cell.facts for cell in cells):
            named = (f for f in case.results.failures if words <= meaning_of(" ".join(f.names)))
            if failure := next(named, None):
                failed[row] = failure
    return failed
