"""Which rows of a table name a run that failed."""

from holdsup.audit.case import Case
from holdsup.audit.checked import CheckedTable
from holdsup.audit.claims.grid import Line
from holdsup.audit.results.tables import Failure
from holdsup.audit.vocabulary import DECORATION, REPLICATES
from holdsup.audit.words import meaning_of


def failed_rows(case: Case, table: CheckedTable) -> dict[Line, Failure]:
    """Rows with numbers that no log holds, whose label is spelt out in the names of a failed run."""
    failed = {}
    # Where no row is logged, a failure among a file's entries may be that of another experiment.
    is_logged = any(cell.agrees for cell in table.values.values())
    failures = [f for f in case.results.failures if is_logged or f.file not in case.results.files]
    for row in table.grid.rows:
        cells = [cell for entry, cell in table.values.items() if entry.row is row and not entry.is_setting]
        words = meaning_of(" ".join(row.labels[-1:])) - DECORATION
        is_named = any(word[0].isalpha() for word in words - REPLICATES)
        if cells and is_named and not any(cell.results for cell in cells):
            named = (f for f in failures if words <= meaning_of(" ".join(f.names)))
            if (failure := next(named, None)) and not _has_results(case, words):
                failed[row] = failure
    return failed


def _has_results(case: Case, words: frozenset[str]) -> bool:
    """The method ran elsewhere, so the attempt that failed may be of another experiment."""
    failed = {failure.file for failure in case.results.failures}
    names = (name for name in case.glossary.names_with(words) if words <= meaning_of(name))
    results = (case.index.results[n] for name in names for n in case.index.by_name[name])
    return any(
        result.file not in failed and not result.is_setting and not result.value.is_integer()
        for result in results
    )
