"""What the loop asks of a proposer and a reflector."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from holdsup.core.study.hypothesis import Hypothesis, Trial


@dataclass(frozen=True, slots=True)
class Advice:
    #: "gap": untried columns. "drop": a gap's opposite, dead ones. "compound": build on accepted claims.
    #: "confound": a column to stratify by.
    kind: Literal["gap", "drop", "compound", "confound"]
    text: str
    #: For a confound, the column to stratify by comes last.
    columns: tuple[str, ...]
    #: The ids of the trials that it builds on.
    trials: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Guidance:
    id: str
    iteration: int
    advice: Advice


class Proposer(Protocol):
    def propose(
        self, trials: Sequence[Trial], guidance: Sequence[Guidance], count: int
    ) -> Sequence[Hypothesis]:
        """Up to `count` new hypotheses, given all trials and guidance so far."""

    def repair(self, hypothesis: Hypothesis, error: str) -> Hypothesis | None:
        """Another try at a hypothesis that could not be run."""


class Reflector(Protocol):
    def reflect(self, trials: Sequence[Trial], guidance: Sequence[Guidance]) -> Sequence[Advice]:
        """New advice, from the accepted and the rejected trials."""
