"""What is measured, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from holdsup.core.errors import HoldsupError
from holdsup.discovery.improve.ideas.method import Parameters
from holdsup.discovery.improve.project.files import Change

VALIDATION, TEST = "validation", "test"
#: The two stages where no data is held out, and only the seeds are new.
SELECTION, CONFIRMATION = "selection", "confirmation"
BASELINE, PROPOSED = "baseline", "proposed"
#: The examples are dealt into this many groups, to see how much a difference depends on which were drawn.
GROUPS = 20


class BaselineError(HoldsupError):
    """The user's own code failed. `output` is what it printed."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


@dataclass(frozen=True, slots=True, eq=False)
class Variant:
    name: str
    #: Empty for the baseline.
    change: Change = field(default_factory=dict)
    parameters: Parameters = field(default_factory=dict)
    commit: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Measurement:
    #: Why there are no metrics, in a line, and what the code printed.
    failure: str = ""
    output: str = ""
    #: Files that it was given, and changed in its throwaway copy.
    tampered: Sequence[str] = ()
    #: A value for each seed.
    metrics: Mapping[str, Sequence[float]] = field(default_factory=dict)
    #: What to publish: results and run records, by path.
    files: Mapping[str, str] = field(default_factory=dict)
    #: Equal for equal predictions.
    fingerprint: str = ""
    #: Stands for the interpreter, data and limits that it had.
    machine: str = ""
    #: The project's files that it loaded as Python, tried to open, and wrote.
    modules: Sequence[str] = ()
    opened: Sequence[str] = ()
    written: Sequence[str] = ()
    #: Where a command gave the metric: the file, the name, and how many times in one run.
    reported: Sequence[str] = ()
    times_reported: int = 0
    #: Asked for the validation set, the baseline's command gave the test score too.
    shows_test: bool = False
    #: If a command saved its predictions, the metric without each group of examples, averaged over seeds.
    without_groups: Sequence[float] = ()
