"""The code that made a reported result has changed since.

Example: results.json was written by `python train.py`, and the loss in train.py was rewritten afterwards.

Only files that the run loaded or that its command names count; for a run without Python, every source file.
In Python, comments, docstrings, layout and functions that the run never entered may change freely.

Remedy: run it again, or publish the code that ran. The record names its commit.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.folder import Folder
from holdsup.audit.provenance.ledger import Recorded, read_ledger, start_of
from holdsup.audit.report import Finding, Related, Severity
from holdsup.checks.provenance.reliance import affected, listed, resting_on
from holdsup.core.records.contents import LARGEST_TEXT, content_of, is_same
from holdsup.core.records.functions import executed_essence
from holdsup.core.records.record import ROOT, Content

NAME = "code-changed"
MODE = "tampering"


def check(case: Case) -> Iterator[Finding]:
    ledger = case.folder.parsed(read_ledger)
    resting = resting_on(case) if ledger.runs else {}
    makers = {file: origin.run for file in resting if (origin := ledger.origin(file))}
    changes = {run: list(_changed(case.folder, run)) for run in dict.fromkeys(makers.values())}
    if not (stale := [file for file, run in makers.items() if changes[run]]):
        return
    run = makers[stale[0]]
    sources = list(dict.fromkeys(source for changed in changes.values() for source in changed))
    how = "changed" if case.folder.has_file(case.folder.root / sources[0]) else "was removed"
    commit = f", at commit {run.run.commit[:8]}," if run.run.commit else ""
    related = (
        Related(start_of(run.file), "the record of that run"),
        *(Related(start_of(source), "this file is not as it was either") for source in sources[1:]),
        *affected(number for file in stale for number in resting[file]),
    )
    message = f"{listed(sources)} {how} after {run}{commit} wrote {listed(stale)}"
    yield Finding(NAME, Severity.WARNING, message, start_of(sources[0]), related)


def _changed(folder: Folder, recorded: Recorded) -> Iterator[str]:
    run = recorded.run
    executed = run.execution.functions if run.execution else {}
    words = [word.rpartition("=")[2] for word in " ".join(run.command).split()]
    named = {
        recorded.name_of(word.replace(ROOT, ".") if ROOT in word else f"{run.directory}/{word}")
        for word in words
    }
    for source, content in run.sources.items():
        name = recorded.name_of(source)
        was_used = source in executed or name in named or not run.execution
        if not was_used or source in run.outputs:
            continue
        if not _is_unchanged(folder, name, content, executed.get(source)):
            yield name


def _is_unchanged(folder: Folder, name: str, recorded: Content, executed: tuple[str, ...] | None) -> bool:
    path = folder.root / name
    if not folder.has_file(path) or path.stat().st_size > LARGEST_TEXT:
        return False
    if is_same(recorded, content_of(path)):
        return True
    return executed is not None and "" != recorded.essence == executed_essence(path.read_bytes(), executed)
