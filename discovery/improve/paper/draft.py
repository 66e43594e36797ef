"""A draft of the paper's prose, and a referee's answer to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from holdsup.discovery.improve.ideas.method import Parameters

#: LaTeX for each of `SECTIONS`. Tables, figures and the account of the protocol are not the writer's.
Draft = Mapping[str, str]
SECTIONS = (
    *("title", "abstract", "introduction", "related_work"),
    *("method", "discussion", "limitations", "conclusion"),
)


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
