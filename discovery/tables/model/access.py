"""Which model or agent a run asks, and on what terms."""

from dataclasses import dataclass
from pathlib import Path

from holdsup.core.model import Model


@dataclass(frozen=True, slots=True)
class Access:
    model: str | None
    #: No journal keeps it, so that a run's folder cannot make a resumed run start a command.
    agent: str | None
    effort: str | None
    max_cost: float
    offline: bool

    @property
    def name(self) -> str:
        return "the agent" if self.agent else self.model or "Claude"

    def open(self, journal: Path, max_cost: float) -> Model:
        return Model(
            journal,
            max_cost=max_cost,
            model=self.model,
            agent=self.agent,
            effort=self.effort,
            offline=self.offline,
        )
