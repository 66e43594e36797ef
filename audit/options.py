"""What the user asked of an audit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from holdsup.audit.report import Report, Severity, Waiver
from holdsup.core.errors import HoldsupError

if TYPE_CHECKING:
    from holdsup.core.model import Model

Progress = Callable[[str], None]


def no_progress(message: str) -> None:
    """For callers that want none shown."""


@dataclass(frozen=True, slots=True)
class Lookup:
    """Where references are looked up."""

    online: bool = False
    index: Path | None = None
    #: To renew a lock is to verify everything again, and to believe it only where no source answers.
    lock: Literal["use", "renew", "ignore"] = "use"
    progress: Progress = no_progress
    #: Whether a lock spares its entries their lookup, and satisfies a strict audit.
    trusts_lock: bool = False


@dataclass(frozen=True, slots=True)
class Rerun:
    """How to replay the recorded runs."""

    #: The share of a value by which its replay may differ.
    tolerance: float = 0.01
    #: Limits for each run.
    seconds: float = 600
    gibibytes: float = 8
    #: The interpreter that has the package's dependencies. By default, its `.venv`, or else holdsup's own.
    python: Path | None = None
    #: Data outside the package that the runs may read.
    readable: tuple[Path, ...] = ()
    #: Whether to go ahead on a machine where no sandbox works.
    allow_unconfined: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < 1:
            raise HoldsupError(f"the tolerance is a share from 0 up to 1, such as 0.01, not {self.tolerance}")
        if not (self.seconds > 0 and 0 < self.gibibytes < 2**30):
            raise HoldsupError("the limits on time and memory must be positive numbers")


@dataclass(frozen=True, slots=True)
class Judge:
    """Who reviews a package. Its files are sent to that model."""

    #: In US dollars, for the package.
    max_cost: float = 5.0
    #: As `--model` takes it, or a client whose journal and ceiling are to be shared.
    model: "str | Model | None" = None
    #: Where requests and replies are kept, so that none is paid for twice. By default, in the user's cache.
    journal: Path | None = None
    #: Use only the journal's replies. No key is needed, and nothing is sent.
    replay: bool = False
    #: A shell command that starts a coding agent, in the model's place.
    agent: str | None = None
    effort: str | None = None
    #: Ask only the journal, an agent, or a model on loopback.
    offline: bool = False
    #: Where to keep the review. If there is one already, only what is open in it is done.
    out: Path | None = None

    def __post_init__(self) -> None:
        if not self.max_cost >= 0:
            raise HoldsupError(f"the cost ceiling is an amount in US dollars, not {self.max_cost}")


@dataclass(frozen=True, slots=True)
class Exemption:
    """A waiver, and which findings of its rule it is for. What is empty does not narrow it."""

    waiver: Waiver
    file: str = ""
    lines: tuple[int, ...] = ()
    #: What the findings point at, as printed.
    texts: tuple[str, ...] = ()
    fingerprint: str = ""


@dataclass(frozen=True, slots=True)
class Config:
    """What a holdsup.toml says."""

    #: As the report names it; empty where there is none.
    file: str = ""
    #: It was given by whoever gates, so the package has no say in its own audit.
    is_imposed: bool = False
    papers: tuple[Path, ...] = ()
    results: tuple[Path, ...] = ()
    #: Each label of the paper's, with its name in the logs.
    names: Mapping[str, str] = field(default_factory=dict)
    #: For a measure, 1 if higher is better and -1 if lower is.
    directions: Mapping[str, int] = field(default_factory=dict)
    #: For a rule, the severity of all its findings; None if it is switched off.
    severities: Mapping[str, Severity | None] = field(default_factory=dict)
    min_checked: float = 0
    exemptions: tuple[Exemption, ...] = ()


@dataclass(frozen=True, slots=True)
class Options:
    #: Files or globs. Without any, the paper is looked for.
    papers: tuple[Path, ...] = ()
    #: Results kept outside the package.
    results: tuple[Path, ...] = ()
    lookup: Lookup = Lookup()
    #: Without it, nothing of the package is run.
    rerun: Rerun | None = None
    #: A git revision. What was already wrong there does not close the gate.
    since: str | None = None
    config: Config = field(default_factory=Config)
    #: An earlier report. What it already had does not close the gate.
    baseline: Report | None = None
    #: Whether a check that could not run closes the gate.
    is_strict: bool = False
    with_text: bool = False
    #: A sentence model for comparing citations with their sentences: a name on the hub, or a folder.
    relevance_model: str | None = None
    #: A review that the caller vouches for.
    review: Path | None = None
    #: Whether the package's waivers, configuration, sources and lock may open the gate.
    trust_author: bool = False
    #: A file in place of the package's holdsup.sources.toml.
    sources: Path | None = None
    requires_sources: bool = False

    @property
    def trusts_config(self) -> bool:
        return self.trust_author or self.config.is_imposed
