"""The paper claims an improvement on a measure that the baseline has no value for.

Example: "significantly improves diversity", where the baseline's cells under "Diversity" are dashes.

With one side of the comparison missing, nothing shows an improvement.

Remedy: measure the baseline too, or report the value without calling it a gain.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.checked import CheckedTable
from holdsup.audit.claims.comparisons import Direction
from holdsup.audit.claims.grid import Line
from holdsup.audit.proposers.comparisons.duels import is_baseline
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.vocabulary import COMPUTED, METRICS
from holdsup.audit.words import meaning_of

NAME = "unmeasured-baseline"
MODE = "experiments never run"


def check(case: Case) -> Iterator[Claim | Finding]:
    for table in case.tables:
        for column in _without_a_baseline(table):
            name = column.labels[0]
            reason = (
                f'the baseline has no value for "{name}" in {table.grid.table.name}, '
                "so no improvement is shown"
            )
            cues = [
                comparison.cue
                for comparison, contests in case.comparisons.items()
                if comparison.direction is Direction.BETTER
                and not comparison.is_superlative
                and not any(c.names_the_measure for c in contests)
                and meaning_of(name) <= meaning_of(comparison.clause)
                and not meaning_of(comparison.complement) & METRICS - meaning_of(name)
            ]
            yield from (
                Claim("comparison", cue.string, cue.location, Verdict.UNSUPPORTED, reason) for cue in cues
            )
            if cues:
                related = tuple(Related(cue.location, reason) for cue in cues[1:])
                yield Finding(NAME, Severity.WARNING, reason, cues[0].location, related)


def _without_a_baseline(table: CheckedTable) -> Iterator[Line]:
    baseline = [entry for entry in table.values if any(map(is_baseline, entry.row.labels))]
    for column in table.grid.columns if baseline else ():
        cells = [cell for entry, cell in table.values.items() if entry.column is column]
        is_measured = any(cell.agrees and cell.kind == "number" for cell in cells)
        words = meaning_of(" ".join(column.labels[:1]))
        if (
            is_measured
            and words
            and not words & COMPUTED
            and not any(entry.column is column for entry in baseline)
        ):
            yield column
