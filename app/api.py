"""The public functions."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from holdsup.audit.engine import run_audit
from holdsup.audit.options import Lookup, Options, Progress, Rerun, no_progress
from holdsup.audit.references.citing import run_cite
from holdsup.audit.report import Report
from holdsup.checks import RULES
from holdsup.checks.citations import INSPECTIONS

StrPath = str | PathLike[str]


def audit_package(
    path: StrPath,
    *,
    papers: StrPath | Sequence[StrPath] = (),
    results: StrPath | Sequence[StrPath] = (),
    online: bool = False,
    index: StrPath | None = None,
    ignore_lock: bool = False,
    since: str | None = None,
    rerun: bool = False,
    rerun_tolerance: float = Rerun().tolerance,
    rerun_seconds: float = Rerun().seconds,
    rerun_gibibytes: float = Rerun().gibibytes,
    rerun_python: StrPath | None = None,
    rerun_data: StrPath | Sequence[StrPath] = (),
    allow_unconfined: bool = False,
    progress: Progress = no_progress,
) -> Report:
    """Check the claims of a paper against the results logged beside it.

    `path` is the package's folder, or the paper itself. `papers` are files or globs; without them the paper
    is looked for. `results` are further folders or files of results. The package is never changed, nothing
    is run unless `rerun`, and nothing is sent unless `online`. Lookups are as for `check_citations`.

    Findings that the git revision `since` already had become notes. `rerun` replays the recorded runs in a
    sandboxed copy, each within the given time and memory, with the interpreter `rerun_python` and read access
    to `rerun_data`. Values must agree within the share `rerun_tolerance`. Where no sandbox works, it refuses
    unless `allow_unconfined`.

    Raises `HoldsupError` when the audit cannot run, for instance when there is no paper.
    """
    lookup = Lookup(online, Path(index) if index else None, "ignore" if ignore_lock else "use", progress)
    python = Path(rerun_python) if rerun_python else None
    replay = Rerun(
        rerun_tolerance, rerun_seconds, rerun_gibibytes, python, _paths(rerun_data), allow_unconfined
    )
    options = Options(_paths(papers), _paths(results), lookup, rerun=replay if rerun else None, since=since)
    return run_audit(Path(path), RULES, options)


def check_citations(
    file: StrPath,
    *,
    online: bool = True,
    index: StrPath | None = None,
    lock: bool = False,
    ignore_lock: bool = False,
    progress: Progress = no_progress,
) -> Report:
    """Check that the works cited in a .bib, .bbl, .tex or .md file exist and are cited rightly.

    Each entry is a claim of the kind "reference". If `online`, titles and identifiers are sent to the
    services. `index` is a local index, or records to make one from. `lock` writes holdsup.lock beside the
    bibliography, and `ignore_lock` disbelieves any that is there. `progress` is called with short messages.

    Raises `HoldsupError` when the file cannot be read or has no references.
    """
    lookup = Lookup(
        online,
        Path(index) if index else None,
        "ignore" if ignore_lock else "renew" if lock else "use",
        progress,
    )
    return run_cite(Path(file), INSPECTIONS, lookup, write_lock=lock)


def _paths(given: StrPath | Sequence[StrPath]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | PathLike) else tuple(map(Path, given))
