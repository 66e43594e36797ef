"""Numbers entered the paper in a commit that brought no new results, and no logged value bears them out.

Example: a commit adds the row "w/o gate" to the ablation table. No result file has changed since the paper's
previous revision, and none holds the row's values.

Writing up results in later commits is normal, so numbers that the logs support are never reported. A table
row is a warning if the same columns are logged for other rows and none of its values is logged anywhere. For
a number that another rule already reports, a note names the commit that brought it in.

Remedy: commit the results behind the numbers, or take the numbers out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.claims.numbers import Number
from holdsup.audit.provenance.history import SUBJECT, History, read_history, short
from holdsup.audit.report import Finding, NotChecked, Related, Severity, Verdict
from holdsup.audit.vocabulary import COMPUTED
from holdsup.core.records.repository import Commit, GitError

NAME = "late-numbers"
MODE = "tampering"
MOST_REVISIONS = 50
_NUMBER = re.compile(r"\d*\.\d+|\d+")


def check(case: Case) -> Iterator[Finding | NotChecked]:
    history = case.folder.parsed(read_history)
    if len(history.commits) < 2:
        return
    unexplained = list(_unlogged_rows(case))
    accused = [item for item in case.numbers if item.is_wrong and not item.cause]
    try:
        arrivals = _arrivals(case, history, [*unexplained, *accused])
    except GitError as error:
        yield NotChecked(SUBJECT, str(error))
        return
    for commit, (first, *others) in arrivals.items():
        subject = f'{first.number} for "{first.entry.row.name}"' if first.entry else str(first.number)
        more = f" and {len(others)} more number{'s' * (len(others) > 1)}" if others else ""
        message = (
            f"{short(commit)} added {subject}{more} to the paper, with no new results; no log bears this out"
        )
        related = tuple(Related(other.number.location, "added by the same commit") for other in others)
        severity = history.severity(commit, case.options.since) if first in unexplained else Severity.NOTE
        yield Finding(NAME, severity, message, first.number.location, related)


def _unlogged_rows(case: Case) -> Iterator[Checked]:
    """Cells that no other rule accuses, in columns that are logged for other rows."""
    if case.results.not_checked or case.results.damage:  # What was not read may hold them.
        return
    cells = [(entry, cell) for table in case.tables for entry, cell in table.values.items()]
    logged_columns = {entry.column.words for entry, cell in cells if cell.agrees and not entry.is_setting}
    rows = defaultdict(list)
    for entry, cell in cells:
        is_own = not (entry.row.is_given or entry.row.cites or entry.row.words & COMPUTED)
        if is_own and entry.column.words in logged_columns and entry.number.is_decimal:
            rows[entry.row].append(cell)
    values = [result.value for result in case.results.values]
    for row in rows.values():
        if all(cell.verdict is Verdict.UNCHECKED and not _is_among(cell.number, values) for cell in row):
            yield from row


def _arrivals(case: Case, history: History, suspects: Sequence[Checked]) -> dict[Commit, list[Checked]]:
    """The commit that brought in each number, among those after the last results were first written up."""
    suffix, results = PurePosixPath(case.paper.file).suffix, set(case.results.files)
    last_run = max(
        (n for n, c in enumerate(history.commits) if not results.isdisjoint(c.changes)), default=None
    )
    if not suspects or last_run is None or not all(map(history.changing, results)):
        return {}
    revisions = [c for c in history.commits[last_run:] if any(name.endswith(suffix) for name in c.changes)]
    arrivals: dict[Commit, list[Checked]] = {}
    placed: set[Checked] = set()
    for commit in revisions[1:][-MOST_REVISIONS:]:
        # All the files together, since a table may move from one to another.
        changes = {name: change for name, change in commit.changes.items() if name.endswith(suffix)}
        if not any(change.before for change in changes.values()):
            continue
        before = _numbers(" ".join(history.text(change.before) for change in changes.values()))
        after = {name: _numbers(history.text(change.after)) for name, change in changes.items()}
        for item in suspects:
            is_there = _is_among(item.number, after.get(item.number.location.file, ()))
            if is_there and item not in placed and not _is_among(item.number, before):
                arrivals.setdefault(commit, []).append(item)
            if is_there:
                placed.add(item)
    return arrivals


def _numbers(text: str) -> list[float]:
    return [float(spelling) for spelling in set(_NUMBER.findall(text))]


def _is_among(number: Number, values: Sequence[float]) -> bool:
    """As it is, rounded, or as a percentage."""
    unsigned = number.unsigned()
    return any(unsigned.rounds_from(abs(value) * scale) for value in values for scale in (1, 100, 0.01))
