"""A discovery run's data or report is not what the run wrote, or the run is not whole.

Example: a value in data.csv, or a figure in report.md, was changed after `holdsup discover` ended.

The journal holds a digest of the data, the prepared columns, the reports and the plots. A run that never
finished, or whose journal cannot be read, fails too. Line endings may change.

Remedy: restore the file, or finish the run with --resume.
"""

from collections.abc import Iterator

from holdsup.audit.discoveries.rederiving import DiscoveryRun
from holdsup.audit.provenance.ledger import start_of
from holdsup.audit.report import Finding, Related, Severity
from holdsup.core.study.journal import JOURNAL

NAME = "run-altered"
MODE = "tampering"


def check(run: DiscoveryRun) -> Iterator[Finding]:
    if run.damage:
        yield Finding(NAME, Severity.ERROR, run.damage, start_of(JOURNAL))
    elif run.altered:
        first, *others = run.altered
        related = tuple(Related(start_of(name), "nor is this file") for name in others)
        yield Finding(NAME, Severity.ERROR, f"{first} is not as the run wrote it", start_of(first), related)
