"""The paper rests on a result file that no recorded run wrote, although other runs were recorded.

Example: the records account for results/baseline.json, and the ablation's numbers come from
results/no_gate.json, which no record mentions.

A package without records is not reported.

Remedy: make the file under `holdsup run`.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.provenance.ledger import read_ledger, start_of
from holdsup.audit.report import Finding, NotChecked, Related, Severity
from holdsup.checks.provenance.reliance import affected, listed, resting_on

NAME = "unrecorded-result"
MODE = "tampering"


def check(case: Case) -> Iterator[Finding | NotChecked]:
    ledger = case.folder.parsed(read_ledger)
    if not ledger.runs:
        return
    resting = resting_on(case)
    unwritten = [file for file in resting if file not in ledger.writers]
    files = [file for file in unwritten if ledger.covers(file) and not ledger.not_checked]
    if unknown := [file for file in unwritten if file not in files]:
        yield NotChecked(listed(unknown), "the records that were read cannot tell which run wrote it")
    if files:
        related = (
            *(Related(start_of(file), "nor this file") for file in files[1:]),
            *affected(number for file in files for number in resting[file]),
        )
        message = f"the paper rests on {listed(files)}, which no recorded run wrote"
        yield Finding(NAME, Severity.WARNING, message, start_of(files[0]), related)
