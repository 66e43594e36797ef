"""What the user asked of a run, and what the application hands it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.options import Progress
from holdsup.audit.report import Report
from holdsup.core.errors import HoldsupError

FEWEST_SEEDS = 3
#: Hidden, so that an audit takes no plan, failed attempt or refused draft for a result.
WORKINGS = Path(".holdsup", "improve")


@dataclass(frozen=True, slots=True)
class Machine:
    """What the experiments may use."""

    #: By default the baseline's `.venv`, or else holdsup's own interpreter.
    python: Path | None = None
    data: tuple[Path, ...] = ()
    #: The names of environment variables to pass in.
    variables: tuple[str, ...] = ()
    gpu: bool = False
    #: For one variant, over all of its seeds.
    seconds: float = 3600
    gibibytes: float = 16
    allow_unconfined: bool = False

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and 0 < self.gibibytes < 2**30):
            raise HoldsupError("an experiment's time and memory must be positive numbers")
        for folder in self.data:
            if not folder.exists():
                raise HoldsupError(f"no such data: {folder}")


@dataclass(frozen=True, slots=True)
class Settings:
    #: The user's own candidates. Without them, Claude is the driver.
    ideas: Path | None = None
    choose: tuple[str, ...] = ()
    only_ideas: bool = False
    seeds: int = 5
    nodes: int = 4
    #: Of improvement, after the first implementations.
    rounds: int = 3
    revisions: int = 2
    online: bool = True
    index: Path | None = None
    model: str | None = None
    max_cost: float = 20.0
    machine: Machine = Machine()

    def __post_init__(self) -> None:
        if self.seeds < FEWEST_SEEDS:
            raise HoldsupError(f"a paired interval needs at least {FEWEST_SEEDS} seeds, not {self.seeds}")
        if self.nodes < 1 or not min(self.max_cost, self.rounds, self.revisions) >= 0:
            raise HoldsupError("there must be a node, and rounds, revisions and cost cannot be negative")


@dataclass(frozen=True, slots=True)
class Gate:
    """The audit, which knows rules that this package may not import."""

    #: Audits a folder's `paper/paper.tex`.
    audit: Callable[[Path], Report]
    #: The same, but a comment in the agent's code cannot excuse a finding.
    audit_without_waivers: Callable[[Path], Report]
    #: Verifies a .bib file, and locks it.
    verify: Callable[[Path], Report]
    #: The failure mode that a rule belongs to.
    mode_of: Callable[[str], str]
    progress: Progress
