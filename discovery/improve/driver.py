"""What the loop asks of whoever supplies the ideas, the code and the words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from holdsup.discovery.improve.attempts import Attempt
from holdsup.discovery.improve.ideas import Idea
from holdsup.discovery.improve.method import Parameters
from holdsup.discovery.improve.nodes import Node
from holdsup.discovery.improve.risks import Objection
from holdsup.discovery.improve.summary import Summary

#: LaTeX for each of `SECTIONS`. Tables, figures and the account of the protocol are not the writer's.
Draft = Mapping[str, str]
SECTIONS = ("title", "abstract", "introduction", "method", "discussion", "limitations", "conclusion")


@dataclass(frozen=True, slots=True, eq=False)
class Task:
    """Implement the idea; or, after an earlier attempt, repair that or improve on it."""

    name: str
    idea: Idea
    earlier: Attempt | None = None
    #: All that was tried before this round.
    history: Sequence[Attempt] = ()
    #: Tells apart the nodes that start from one attempt.
    slot: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Request:
    """An experiment that a reviewer wants. Without a `change` of parameters, it cannot be run."""

    topic: str
    change: Parameters = field(default_factory=dict)


@dataclass(frozen=True, slots=True, eq=False)
class Review:
    #: From 1 to 10, if the reviewer gives one.
    score: float | None = None
    comments: Sequence[str] = ()
    requests: Sequence[Request] = ()


class Driver(Protocol):
    name: str

    @property
    def cost(self) -> float:
        """In US dollars."""

    def propose(self) -> tuple[list[str], list[Idea]]:
        """The limitations of the baseline, and ideas."""

    def can_do(self, task: Task) -> bool: ...

    def work(self, task: Task, node: Node, refused: list[Objection]) -> Parameters:
        """Write in the node, and return the parameters that are to differ from those in its code."""

    def write(self, summary: Summary, earlier: Draft | None, feedback: Sequence[str]) -> Draft: ...

    def review(self, summary: Summary, package: Path, refused: list[Objection]) -> Review: ...
