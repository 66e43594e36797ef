"""The public function that finds patterns in a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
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
from holdsup.discovery.tables.model.access import Access
from holdsup.discovery.tables.outcome import Exploration
from holdsup.discovery.tables.run import Conduct, run_discovery

_USUAL = Settings()


def discover(
    data: Data,
    out: str | PathLike[str],
    *,
    group: str | None = None,
    time: str | None = None,
    place: Sequence[str] = (),
    independent: bool = False,
    keep_codes: bool = False,
    outcome: str | None = None,
    dates: Literal["dmy", "mdy"] | None = None,
    proposer: Literal["builtin", "claude", "agent"] | None = None,
    rule: Literal["sealed", "paper"] = _USUAL.rule,
    iterations: int = _USUAL.iterations,
    per_iteration: int = _USUAL.per_iteration,
    reflect: bool = True,
    seed: int = _USUAL.seed,
    prior: str = "",
    focus: str = "",
    model: str | None = None,
    agent: str | None = None,
    effort: str | None = None,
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

    The claims, the reports and the journal go in the folder `out`. How the rows depend on one another is
    found; `group`, `time` and `place` overrule that, and `independent` turns it off. `prior` has a known fact
    on each line, and `focus` says what to look at. The other arguments are the command's flags.

    Raises `HoldsupError` when the run cannot be made, for instance when the table is too small to split.
    """
    if not max_cost > 0:
        raise HoldsupError(f"the cost ceiling must be a positive number of dollars, not {max_cost}")
    if agent and (model or proposer not in (None, "agent")):
        raise HoldsupError("an agent is the proposer, so it goes with no model and no other proposer")
    settings = Settings(
        proposer=proposer or ("agent" if agent else "claude" if model else "builtin"),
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
        place=tuple(place),
        independent=independent,
        keep_codes=keep_codes,
        outcome=outcome,
    )
    access = Access(model, agent, effort, max_cost, offline)
    conduct = Conduct(progress, resume, Path(replay) if replay else None, access, allow_unconfined)
    run = run_discovery(data, Path(out), settings, conduct)
    progress("Auditing the run")
    for finding in audit_run(run.folder, RUN_RULES).findings:
        if finding.severity is Severity.ERROR:
            raise HoldsupError(f"the run in {run.folder} fails its own audit: {finding.message}")
        if finding.rule == "not-replicated":  # An earlier release began the run, and its method was kept.
            progress(f"Warning. {finding.message}.")
            run = replace(run, warnings=(*run.warnings, f"{finding.message}."))
    return run
