"""A result file is not what its recorded run wrote.

Example: `holdsup run` saw results.json written with an accuracy of 0.874, and it now holds 0.912.

It is an error if the paper's numbers rest on the file, and a warning if they do not or if rows were only
added. Line endings, and the layout and key order of JSON, may change. A log that only grew is listed as not
checked, since a pipe may write its last lines after the run has ended.

Remedy: restore the file, or make it again under `holdsup run`.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.provenance.ledger import Origin, Standing, read_ledger, start_of
from holdsup.audit.report import Claim, Finding, NotChecked, Related, Severity, Verdict
from holdsup.checks.provenance import not_reproduced
from holdsup.checks.provenance.reliance import affected, listed, overruled, resting_on

NAME = "result-edited"
MODE = "tampering"
_LOGS = (".log", ".out", ".txt", "")


def check(case: Case) -> Iterator[Claim | Finding | NotChecked]:
    ledger = case.folder.parsed(read_ledger)
    yield from ledger.not_checked
    altered: dict[Origin, list[str]] = defaultdict(list)
    for file in case.results.files:
        if not (origin := ledger.origin(file)) or origin.standing is Standing.INTACT:
            continue
        if origin.standing is Standing.UNKNOWN:
            yield NotChecked(file, "it could not be compared with its run record")
        elif ledger.not_checked:
            yield NotChecked(
                file, "it differs from its record, but a record that was not read may explain it"
            )
        elif origin.standing is Standing.GROWN and PurePosixPath(file).suffix in _LOGS:
            yield NotChecked(file, f"its last lines were written after {origin.run} ended")
        else:
            altered[origin].append(file)
    # A replay that exposes the edit says more: it knows the true value.
    replayed = (item for item in not_reproduced.check(case) if isinstance(item, Finding)) if altered else ()
    exposed = {finding.location.file for finding in replayed if finding.severity is Severity.ERROR}
    for origin, files in altered.items():
        if exposed.isdisjoint(files):
            yield from _report(case, origin, files)


def _report(case: Case, origin: Origin, files: list[str]) -> Iterator[Claim | Finding]:
    resting, is_edited = resting_on(case), origin.standing is Standing.EDITED
    files = sorted(files, key=lambda file: file not in resting)
    numbers = [number for file in files for number in resting.get(file, ())]
    reason = f"{listed(files)} was {'changed' if is_edited else 'added to'} after {origin.run} wrote it"
    yield from overruled(numbers if is_edited else (), Verdict.UNCHECKED, reason)
    related = (
        Related(start_of(origin.run.file), "the record of that run"),
        *(Related(start_of(file), "so was this file") for file in files[1:]),
        *affected(numbers),
    )
    severity = Severity.ERROR if numbers and is_edited else Severity.WARNING
    yield Finding(NAME, severity, reason, start_of(files[0]), related)
