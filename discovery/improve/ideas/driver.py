"""What the loop asks of whoever supplies the ideas and their code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.selection.attempt import Attempt, Work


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


class Driver(Protocol):
    name: str

    def propose(self) -> tuple[list[str], list[Idea]]:
        """The limitations of the baseline, and ideas."""

    def can_do(self, task: Task) -> bool: ...

    def work(self, task: Task) -> Work: ...
