"""Hand the scientist that improves a baseline the audit as its gate."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from holdsup.api import StrPath, audit_package, check_citations
from holdsup.audit.options import Progress, no_progress
from holdsup.audit.report import Report
from holdsup.core.errors import HoldsupError
from holdsup.discovery.improve.manuscript import MAIN
from holdsup.discovery.improve.outcome import Outcome
from holdsup.discovery.improve.scientist import improve
from holdsup.discovery.improve.settings import Gate, Machine, Settings
from holdsup.reports.risk.modes import mode_of

_USUAL = Settings()


def improve_baseline(
    baseline: StrPath,
    out: StrPath,
    *,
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

    The candidates are those in the folder `ideas`, or else Claude's, within `max_cost` US dollars. The
    experiments run in a sandbox with the interpreter `python`, read access to `data`, the environment's
    `variables`, and the `gpu`. Calling it again with the same `out` resumes the run. docs/improve.md
    describes the baseline's folder and the other arguments.

    Raises `HoldsupError` when it cannot run. If the baseline's own code failed, the error has its `output`.
    """
    records = Path(index) if index else None
    if records and not records.is_file():
        raise HoldsupError(f"no such index: {records}")
    interpreter, readable = Path(python) if python else None, tuple(map(Path, data))
    settings = Settings(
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
        max_cost=max_cost,
        machine=Machine(
            interpreter, readable, tuple(variables), gpu, float(seconds), float(gibibytes), allow_unconfined
        ),
    )
    gate = Gate(
        audit=partial(audit_package, papers=MAIN),
        audit_without_waivers=_audit_without_waivers,
        verify=partial(check_citations, online=online, index=records, lock=True),
        mode_of=lambda rule: mode_of(rule).name,
        progress=progress,
    )
    return improve(Path(baseline), Path(out), settings, gate)


def _audit_without_waivers(package: Path) -> Report:
    """Under a configuration from outside, even an empty one, a package has no say in its audit."""
    with tempfile.NamedTemporaryFile(suffix=".toml") as empty:
        return audit_package(package, papers=MAIN, config=empty.name)
