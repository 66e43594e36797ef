"""A commit changed a reported value in a result file, with no sign of a new run.

Example: a commit raises "accuracy" in results.json from 0.874 to 0.912. The loss and the time beside it keep
every digit, and no code, log or figure changes.

A new run leaves traces: other values move, times change, or code, configuration, data or other outputs change
between the two versions. Any of these keeps the rule quiet, as do reformatting and rounding. A file with a
run record is judged by the record instead.

Remedy: restore the value, or run the experiment again under `holdsup run`.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.provenance.history import SUBJECT, History, read_history, short
from holdsup.audit.provenance.ledger import read_ledger, start_of
from holdsup.audit.provenance.values import identity, is_circumstantial, results_of
from holdsup.audit.report import Finding, NotChecked
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import METRICS
from holdsup.audit.words import meaning_of
from holdsup.checks.provenance.reliance import affected, quoting, resting_on
from holdsup.core.records.repository import Commit, GitError

NAME = "result-retouched"
MODE = "tampering"
MOST_VERSIONS = 10
_WRITING = frozenset({".tex", ".md", ".rst", ".bib", ".bbl", ".sty", ".cls", ".bst", ".lock", ".pdf", ".typ"})


def check(case: Case) -> Iterator[Finding | NotChecked]:
    history, ledger = case.folder.parsed(read_history), case.folder.parsed(read_ledger)
    yield from history.not_checked
    unrecorded = [file for file in resting_on(case) if file not in ledger.writers] if history.commits else []
    try:
        for file in unrecorded:
            for earlier, later in list(pairwise(history.changing(file)))[-MOST_VERSIONS:]:
                if not _shows_a_run(history.commits[earlier + 1 : later + 1], file):
                    yield from _judge(case, history, history.commits[later], file)
    except GitError as error:
        yield NotChecked(SUBJECT, str(error))


def _shows_a_run(commits: Sequence[Commit], file: str) -> bool:
    others = (PurePosixPath(name) for commit in commits for name in commit.changes if name != file)
    return any(path.suffix.lower() not in _WRITING and not path.name.startswith(".") for path in others)


def _judge(case: Case, history: History, commit: Commit, file: str) -> Iterator[Finding]:
    change = commit.changes[file]
    before, after = (
        _by_identity(history.results(change.before, file)),
        _by_identity(history.results(change.after, file)),
    )
    pairs = [(before[key], after[key]) for key in after if key in before]
    moved = {new: old for old, new in pairs if not _is_restated(old.value, new.value)}
    kept = [new for old, new in pairs if old.value == new.value and _is_measured(new)]
    if any(map(is_circumstantial, moved)) or not _looks_selective(list(moved), kept):
        return
    present = _by_identity(results_of(case.folder.root, file))
    for result, old in moved.items():
        current = present.get(identity(result))
        if current and current.value == result.value and (numbers := quoting(case, file, {current.pointer})):
            message = (
                f"{short(commit)} changed {current} from {old.value:.6g} to {result.value:.6g}; "
                "the values beside it, the code and all other outputs stayed as they were"
            )
            severity = history.severity(commit, case.options.since)
            yield Finding(NAME, severity, message, start_of(file), affected(numbers), current.evidence)
            return


def _by_identity(results: Sequence[Result]) -> dict[tuple[object, ...], Result]:
    return {identity(result): result for result in results if not result.summary}


def _is_measured(result: Result) -> bool:
    """An outcome, not a constant of the data, with too many digits to recur by chance."""
    is_outcome = any(meaning_of(name) & METRICS - {"rate", "ratio"} for name in result.names[-2:])
    has_digits = not result.value.is_integer() and float(f"{result.value:.1g}") != result.value
    return is_outcome and has_digits and not result.is_setting


def _is_restated(old: float, new: float) -> bool:
    """The same value, perhaps rounded or as a percentage."""
    scaled = (old, old * 100, old / 100)
    return any(abs(round(value, places) - new) < 1e-12 for value in scaled for places in range(1, 17))


def _looks_selective(moved: Sequence[Result], kept: Sequence[Result]) -> bool:
    """A lone value, or part of a record. Running one method again would move its whole record."""
    records = {(result.names[:-1], result.place.repeat) for result in moved}
    return any(len(moved) == 1 or (result.names[:-1], result.place.repeat) in records for result in kept)
