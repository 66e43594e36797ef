"""The public functions."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from holdsup.audit.engine import run_audit
from holdsup.audit.options import Options
from holdsup.audit.report import Report
from holdsup.checks import RULES

StrPath = str | PathLike[str]


def audit_package(
    path: StrPath, *, papers: StrPath | Sequence[StrPath] = (), results: StrPath | Sequence[StrPath] = ()
) -> Report:
    """Check the claims of a paper against the results logged beside it.

    `path` is the package's folder, or the paper itself. `papers` are files or globs; without them the paper
    is looked for. `results` are further folders or files of results. Nothing is written, run or sent.

    Raises `HoldsupError` when the audit cannot run, for instance when there is no paper.
    """
    return run_audit(Path(path), RULES, Options(_paths(papers), _paths(results)))


def _paths(given: StrPath | Sequence[StrPath]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | PathLike) else tuple(map(Path, given))
