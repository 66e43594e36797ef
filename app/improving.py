"""Hand the scientist that improves a baseline the audit as its gate."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from holdsup.api import StrPath, audit_package, check_citations
from holdsup.audit.options import Judge, Progress, no_progress
from holdsup.audit.report import Report
from holdsup.core.errors import HoldsupError
from holdsup.discovery.improve.outcome import Outcome
from holdsup.discovery.improve.paper.manuscript import MAIN
from holdsup.discovery.improve.scientist import improve
from holdsup.discovery.improve.settings import Gate, Machine, Settings
from holdsup.reports.risk.modes import mode_of

_USUAL = Settings()


def improve_baseline(
    baseline: StrPath,
    out: StrPath,
    *,
    run: str | None = None,
    metric: str | None = None,
    higher_is_better: bool | None = None,
    protect: Sequence[str] = (),
    ideas: StrPath | None = None,
    only_ideas: bool = False,
    choose: Sequence[str] = (),
    seeds: int = _USUAL.seeds,
    nodes: int = _USUAL.nodes,
    rounds: int = _USUAL.rounds,
    revisions: int = _USUAL.revisions,
    online: bool = True,
    index: StrPath | None = None,
    model: str | None = None,
    agent: str | None = None,
    effort: str | None = None,
    max_cost: float = _USUAL.max_cost,
    python: StrPath | None = None,
    data: Sequence[StrPath] = (),
    variables: Sequence[str] = (),
    gpu: bool = False,
    seconds: float = _USUAL.machine.seconds,
    gibibytes: float = _USUAL.machine.gibibytes,
    allow_unconfined: bool = False,
    progress: Progress = no_progress,
) -> Outcome:
    """Try to beat a baseline, and write an audited paper on the result to the folder `out`.

    The project is scored by its own command `run`, or else by its `evaluate.py`. The candidates are those in
    the folder `ideas`, or else come from the shell command `agent`, or from `model` within `max_cost` US
    dollars. They run in a sandbox with the interpreter `python`, read access to `data`, the environment's
    `variables`, and the `gpu`. Calling it again with the same `out` resumes. docs/improve.md has the rest.

    Raises `HoldsupError` when it cannot run. If the baseline's own code failed, the error has its `output`.
    """
    records = Path(index) if index else None
    interpreter, readable = Path(python) if python else None, tuple(map(Path, data))
    settings = Settings(
        run=run,
        metric=metric,
        higher_is_better=higher_is_better,
        protect=(protect,) if isinstance(protect, str) else tuple(protect),
        ideas=Path(ideas) if ideas else None,
        choose=tuple(choose),
        only_ideas=only_ideas,
        seeds=seeds,
        nodes=nodes,
        rounds=rounds,
        revisions=revisions,
        online=online,
        index=records,
        model=model,
        agent=agent,
        effort=effort,
        max_cost=max_cost,
        machine=Machine(
            interpreter, readable, tuple(variables), gpu, float(seconds), float(gibibytes), allow_unconfined
        ),
    )
    gate = Gate(
        audit=partial(audit_package, papers=MAIN),
        audit_with_waivers=partial(audit_package, papers=MAIN, trust_author=True),
        review=lambda package, model: audit_package(package, papers=MAIN, judge=Judge(model=model)),
        verify=partial(_verify, online=online, index=records),
        mode_of=lambda rule: mode_of(rule).name,
        progress=progress,
    )
    return improve(Path(baseline), Path(out), settings, gate)


def _verify(bibliography: Path, *, online: bool, index: Path | None) -> Report:
    """An outage costs the paper its unlocked references, and not the run its paper."""
    try:
        return check_citations(bibliography, online=online, index=index, lock=True)
    except HoldsupError:
        return check_citations(bibliography, online=False, index=index, lock=True)
