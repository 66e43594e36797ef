"""What the user asked of a run, and what the application hands it."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.options import Progress
from holdsup.audit.report import Report
from holdsup.core.errors import HoldsupError
from holdsup.core.model import Model

FEWEST_SEEDS = 3
#: Hidden, so that an audit takes no plan, failed attempt or refused draft for a result.
WORKINGS = Path(".holdsup", "improve")


@dataclass(frozen=True, slots=True)
class Machine:
    """What the experiments may use."""

    #: By default the project's own environment, or else holdsup's interpreter.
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


@dataclass(frozen=True, slots=True)
class Settings:
    #: The project's own command, with `{seed}` and perhaps `{split}`.
    run: str | None = None
    #: These two may come from the project's improve.toml instead.
    metric: str | None = None
    higher_is_better: bool | None = None
    protect: tuple[str, ...] = ()
    #: The user's own candidates. Without them, the model or the agent has the ideas.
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
    agent: str | None = None
    effort: str | None = None
    max_cost: float = 20.0
    machine: Machine = Machine()

    def __post_init__(self) -> None:
        if self.seeds < FEWEST_SEEDS:
            raise HoldsupError(f"a paired interval needs at least {FEWEST_SEEDS} seeds, not {self.seeds}")
        if self.nodes < 1 or not min(self.max_cost, self.rounds, self.revisions) >= 0:
            raise HoldsupError("there must be a node, and rounds, revisions and cost cannot be negative")

    def missing(self) -> Iterator[str]:
        machine = self.machine
        if self.ideas and not self.ideas.is_dir():
            yield f"a folder for --ideas (there is no {self.ideas})"
        if self.index and not self.index.is_file():
            yield f"a file for --index (there is no {self.index})"
        if machine.python and not shutil.which(machine.python):
            yield f"a program for --python (no such interpreter: {machine.python})"
        yield from (f"a folder for --data (there is no {path})" for path in machine.data if not path.exists())
        yield from (f"the variable {name} to be set" for name in machine.variables if name not in os.environ)
        if not shutil.which("git"):
            yield "git to be installed"


@dataclass(frozen=True, slots=True)
class Gate:
    """The audit, which knows rules that this package may not import."""

    #: Audits a folder's `paper/paper.tex`. A comment in an idea's code cannot excuse a finding.
    audit: Callable[[Path], Report]
    #: The same for the user's own code, whose waivers count.
    audit_with_waivers: Callable[[Path], Report]
    #: Has a model or an agent review a folder's `paper/paper.tex`, and gives the concerns that stand.
    review: Callable[[Path, Model], Report]
    #: Verifies a .bib file, and locks it.
    verify: Callable[[Path], Report]
    #: The failure mode that a rule belongs to.
    mode_of: Callable[[str], str]
    progress: Progress
