"""The public functions."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from holdsup.audit.assembly import joined
from holdsup.audit.discoveries.engine import audit_run
from holdsup.audit.engine import run_audit
from holdsup.audit.folder import Folder
from holdsup.audit.gate.config import load_config
from holdsup.audit.gate.verdict import gated
from holdsup.audit.options import Judge, Lookup, Options, Progress, Rerun, no_progress
from holdsup.audit.own_output import is_discovery_run
from holdsup.audit.paper.search import find_papers
from holdsup.audit.references.citing import run_cite
from holdsup.audit.report import NotChecked, Report
from holdsup.checks import GATE_RULES, INSPECTIONS, RULES, RUN_RULES
from holdsup.reports import json_format

StrPath = str | PathLike[str]


def audit_package(
    path: StrPath,
    *,
    papers: StrPath | Sequence[StrPath] = (),
    results: StrPath | Sequence[StrPath] = (),
    config: StrPath | None = None,
    trust_author: bool = False,
    sources: StrPath | None = None,
    require_sources: bool = False,
    baseline: StrPath | Report | None = None,
    strict: bool = False,
    with_text: bool = False,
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
    relevance_model: str | None = None,
    review: StrPath | None = None,
    judge: Judge | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Check the claims of a paper against the results logged beside it.

    `path` is the package's folder, a zip or tar of it, or the paper itself. `papers` are files or globs;
    without them the paper is looked for. `results` are further folders or files of results. The package is
    never changed, nothing is run unless `rerun`, and nothing is sent unless `online` or `judge`. Lookups are
    as for `check_citations`.

    Given the folder of a discovery run, it derives each of the run's claims again from the data.

    The package's own holdsup.toml, waivers and lock may add to what is checked, but clear no finding unless
    `trust_author`. `config` replaces its holdsup.toml, and is obeyed in full.
    `sources` replaces its holdsup.sources.toml, and is trusted no more. `require_sources` insists on one.
    `strict` makes an error of any check that could not run. `with_text` fills the report's `blocks`.

    Findings that the report `baseline`, or the git revision `since`, already had become notes.

    `rerun` replays the recorded runs in a sandboxed copy, each within the given time and memory, with the
    interpreter `rerun_python` and read access to `rerun_data`. Values must agree within the share
    `rerun_tolerance`. Where no sandbox works, it refuses unless `allow_unconfined`.

    `relevance_model` names a local sentence model for comparing citations with their sentences.

    `review` is the file of a review, which is verified again. A `judge` reviews the package first, or does
    what is open in `review`, which stays as it is.

    Raises `HoldsupError` when the audit cannot run, for instance when there is no paper.
    """
    lock: Literal["ignore", "use"] = "ignore" if ignore_lock or (config and not trust_author) else "use"
    python = Path(rerun_python) if rerun_python else None
    replay = Rerun(
        rerun_tolerance, rerun_seconds, rerun_gibibytes, python, as_paths(rerun_data), allow_unconfined
    )
    options = Options(
        as_paths(papers),
        as_paths(results),
        Lookup(online, Path(index) if index else None, lock, progress, trusts_lock=trust_author),
        rerun=replay if rerun else None,
        since=since,
        baseline=baseline if baseline is None or isinstance(baseline, Report) else load_report(baseline),
        is_strict=strict,
        with_text=with_text,
        relevance_model=relevance_model,
        review=Path(review) if review else None,
        trust_author=trust_author,
        sources=Path(sources) if sources else None,
        requires_sources=require_sources,
    )
    with _opened(Path(path)) as (package, left_out), ExitStack() as cleanup:
        root, names = package.parent if package.is_file() else package, [rule.NAME for rule in RULES]
        options = replace(options, config=load_config(root, Path(config) if config else None, names))
        if judge:
            from holdsup.reviewing import reviewed

            file, stops = cleanup.enter_context(reviewed(package, options, judge))
            options, left_out = replace(options, review=file), (*left_out, *stops)
        is_run = not options.papers and is_discovery_run(package)
        report = _audit_discovery(package, options) if is_run else run_audit(package, RULES, options)
    return gated(replace(report, not_checked=(*report.not_checked, *left_out)), GATE_RULES, options)


def _audit_discovery(root: Path, options: Options) -> Report:
    """A run does not excuse a paper that lies beside it."""
    run = audit_run(root, RUN_RULES)
    search = find_papers(Folder(root))
    is_meant = bool(options.config.papers or search.finished)
    if is_meant or (search.stand_ins and not run.claims):
        papers = run_audit(root, RULES, options)
        return joined(papers, run) if is_meant or papers.claims else run
    return run


def load_report(file: StrPath) -> Report:
    """A report that was saved as JSON, by this or any earlier release."""
    return json_format.load(Path(file))


def check_citations(
    file: StrPath,
    *,
    online: bool = True,
    index: StrPath | None = None,
    lock: bool = False,
    ignore_lock: bool = False,
    trust_author: bool = False,
    with_text: bool = False,
    progress: Progress = no_progress,
) -> Report:
    """Check that the works cited in a paper, a .bib or a .bbl exist and are cited rightly.

    Each entry is a claim of the kind "reference". If `online`, titles and identifiers are sent to the
    services. `index` is a local index, or records to make one from. `lock` writes holdsup.lock beside the
    bibliography, and `ignore_lock` disbelieves any that is there. Locked entries are still looked up unless
    `trust_author`. `with_text` fills the report's `blocks`. `progress` is called with short messages.

    Raises `HoldsupError` when the file cannot be read or has no references.
    """
    lookup = Lookup(
        online,
        Path(index) if index else None,
        "ignore" if ignore_lock else "renew" if lock else "use",
        progress,
        trusts_lock=trust_author,
    )
    return run_cite(Path(file), INSPECTIONS, lookup, write_lock=lock, with_text=with_text)


def _opened(path: Path) -> AbstractContextManager[tuple[Path, tuple[NotChecked, ...]]]:
    """The package, and what was left out if it had to be unpacked."""
    if path.is_dir():
        return nullcontext((path, ()))
    from holdsup.audit.archives import unpacked

    return unpacked(path)


def as_paths(given: StrPath | Sequence[StrPath]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | PathLike) else tuple(map(Path, given))
