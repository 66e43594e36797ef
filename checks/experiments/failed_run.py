"""A table gives results for a run that crashed or wrote nothing.

Example: the row "Large batch" has numbers, and runs/large_batch/train.log ends in a traceback.

A run counts as failed if its log ends in a traceback, its record has an error or a failed status, or its
result file is empty. The row is only reported when no other file has results under its name, so a run that
failed and was repeated is no finding.

Remedy: run it again, or report that it failed.
"""

from collections.abc import Iterator
from dataclasses import replace

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Finding, Location, Related, Severity, Verdict
from holdsup.checks.experiments.failed_rows import failed_rows

NAME = "failed-run"
MODE = "experiments never run"


def check(case: Case) -> Iterator[Claim | Finding]:
    for table in case.tables:
        for row, failure in failed_rows(case, table).items():
            cells = [
                cell for entry, cell in table.values.items() if entry.row is row and not entry.is_setting
            ]
            reason = (
                f'{table.grid.table.name} gives results for "{row.name}", but in {failure.file} {failure.how}'
            )
            yield from (replace(cell.claim, verdict=Verdict.UNSUPPORTED, reason=reason) for cell in cells)
            related = Related(Location(failure.file, 1, 1, 1, 1), failure.how)
            yield Finding(
                NAME, Severity.ERROR, reason, (row.label_text or cells[0].number.text).location, (related,)
            )
