"""One try at an idea: the change that was made, and what it turned out to be worth."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from holdsup.discovery.improve.experiments.measurement import PROPOSED, Measurement, Variant
from holdsup.discovery.improve.experiments.paired import Interval
from holdsup.discovery.improve.ideas.method import Method, Parameters, folder_of
from holdsup.discovery.improve.ideas.novelty import Idea
from holdsup.discovery.improve.project.files import Change
from holdsup.discovery.improve.risks import Objection


class Status(StrEnum):
    FAILED = "failed"
    REJECTED = "rejected"
    NO_EFFECT = "no effect"
    NO_GAIN = "no gain"
    GAIN = "gain"


@dataclass(frozen=True, slots=True, eq=False)
class Work:
    change: Change = field(default_factory=dict)
    #: Its author's account: a title, and the method in a few sentences.
    account: str = ""
    #: Parameters that differ from those in its code.
    overrides: Parameters = field(default_factory=dict)
    #: Why there is no change to try.
    failure: str = ""
    #: The calls of its author that were turned down.
    refused: Sequence[Objection] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    name: str
    parent: str | None
    idea: Idea
    commit: str
    work: Work
    status: Status = Status.FAILED
    reason: str = ""
    method: Method | None = None
    measured: Measurement = field(default_factory=Measurement)
    interval: Interval | None = None
    objections: Sequence[Objection] = ()
    is_reviewed: bool = False

    @property
    def is_sound(self) -> bool:
        return self.status not in (Status.FAILED, Status.REJECTED)

    @property
    def parameters(self) -> Parameters:
        return {**(self.method.parameters if self.method else {}), **self.work.overrides}

    def variant(self, other: Parameters | None = None) -> Variant:
        name = folder_of(other) if other else PROPOSED
        return Variant(name, self.work.change, {**self.parameters, **(other or {})}, self.commit)
