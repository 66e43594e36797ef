"""The public function that finds patterns in a table."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Literal

from holdsup.audit.discoveries.engine import audit_run
from holdsup.audit.options import no_progress
from holdsup.audit.report import Severity
from holdsup.checks import RUN_RULES
from holdsup.core.errors import HoldsupError
from holdsup.core.study.loading import Data
from holdsup.core.study.settings import Settings
from holdsup.discovery.tables.outcome import Exploration
from holdsup.discovery.tables.run import Conduct, run_discovery

_USUAL = Settings()


def discover(
    data: Data,
    out: str | PathLike[str],
    *,
    group: str | None = None,
    time: str | None = None,
    dates: Literal["dmy", "mdy"] | None = None,
    proposer: Literal["builtin", "claude"] = _USUAL.proposer,
    rule: Literal["sealed", "paper"] = _USUAL.rule,
    iterations: int = _USUAL.iterations,
    per_iteration: int = _USUAL.per_iteration,
    reflect: bool = True,
    seed: int = _USUAL.seed,
    prior: str = "",
    focus: str = "",
    model: str | None = None,
    sample_rows: int = _USUAL.sample_rows,
    images: str | None = None,
    image_model: str | None = None,
    graph: bool = False,
    blind: bool = False,
    max_cost: float = 10,
    resume: bool = False,
    replay: str | PathLike[str] | None = None,
    offline: bool = False,
    allow_unconfined: bool = False,
    progress: Callable[[str], None] = no_progress,
) -> Exploration:
    """Look for patterns in a DataFrame or a file, and confirm them on sealed rows.

    The claims, the reports and the journal go in the folder `out`. `group` names the column whose equal
    values mark rows that are not independent, and `time` the one that orders a series. `prior` has a known
    fact on each line, and `focus` says what to look at. The other arguments are the command's flags.

    Raises `HoldsupError` when the run cannot be made, for instance when the table is too small to split.
    """
    if not max_cost > 0:
        raise HoldsupError(f"the cost ceiling must be a positive number of dollars, not {max_cost}")
    settings = Settings(
        proposer=proposer,
        rule=rule,
        group=group,
        time=time,
        dates=dates,
        iterations=iterations,
        per_iteration=per_iteration,
        reflect=reflect,
        seed=seed,
        prior=prior,
        focus=focus,
        model=model,
        sample_rows=sample_rows,
        images=images,
        image_model=image_model,
        graph=graph,
        blind=blind,
    )
    conduct = Conduct(progress, resume, Path(replay) if replay else None, offline, max_cost, allow_unconfined)
    run = run_discovery(data, Path(out), settings, conduct)
    progress("Auditing the run")
    for finding in audit_run(run.folder, RUN_RULES).findings:
        if finding.severity is Severity.ERROR:
            raise HoldsupError(f"the run in {run.folder} fails its own audit: {finding.message}")
    return run
