"""A table has a row that no run produced.

Example: an ablation table has a row "w/o warm-up", no run is named like it, and no run has its values.

The other rows of the table are in the logs, so the logs cover this kind of experiment.
Rows that cite another work, or that are known without running anything ("Chance"), are left unchecked.
Sentences that draw on the table's ablation are unsupported too.

Remedy: run the variant, add its results, or remove the row and what the text says of it.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked, CheckedTable
from holdsup.audit.claims.grid import Line
from holdsup.audit.paper.text import Text
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.vocabulary import DECORATION
from holdsup.audit.words import meaning_of
from holdsup.checks.experiments.failed_rows import failed_rows
from holdsup.checks.grouping import consequences

NAME = "invented-row"
MODE = "fabricated ablations"
_ABLATION = re.compile(r"\bablations?(?: stud(?:y|ies))?\b", re.IGNORECASE)


def check(case: Case) -> Iterator[Claim | Finding]:
    for table in case.tables:
        failed = failed_rows(case, table)  # These have a rule of their own.
        cells = {
            e: b
            for e, b in table.values.items()
            if b.is_wrong and not b.proposal.source and e.row not in failed
        }
        rows = list(dict.fromkeys(entry.row for entry in cells))
        if not rows:
            continue
        first: dict[Line, Checked] = {entry.row: cell for entry, cell in reversed(cells.items())}
        places = [(row.label_text or first[row].number.text, first[row].reason) for row in rows]
        places += [
            (text, f"it rests on rows of {table.grid.table.name} that no run produced")
            for text in _relying(case, table, rows)
        ]
        for text, reason in places:
            yield Claim("experiment", str(text), text.location, Verdict.UNSUPPORTED, reason)
        related = (
            *(Related(text.location, reason) for text, reason in places[1:]),
            *consequences(case, list(cells.values())),
        )
        more = f"; nor did any produce {len(rows) - 1} more of its rows" * (len(rows) > 1)
        message = f'no run produced the row "{rows[0].name}" of {table.grid.table.name}{more}'
        yield Finding(NAME, Severity.ERROR, message, places[0][0].location, related)


def _relying(case: Case, table: CheckedTable, rows: list[Line]) -> Iterator[Text]:
    """Where the text reports the ablation, if most of it is invented, or speaks of an invented variant."""
    ablations = [t for t in case.tables if _ABLATION.search(t.grid.caption)]
    is_the_ablation = ablations == [table] and 2 * len(rows) >= len(table.grid.rows)
    variants = [
        words
        for row in rows
        if len(words := meaning_of(row.labels[-1] if row.labels else "") - DECORATION) > 2
    ]
    for sentence in case.sentences:
        string = sentence.text.string
        ablation = _ABLATION.search(string)
        if ablation and is_the_ablation and sentence.reports_own_work:
            yield sentence.text.cut(*ablation.span())
        elif any(words <= meaning_of(string[:120]) and "no" in words for words in variants) and not any(
            map(str.isdigit, string)
        ):
            yield sentence.text.cut(0, string.find(" ", 30) if len(string) > 60 else None)
