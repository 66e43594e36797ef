"""What a run returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from holdsup.core.study.claims import as_claim
from holdsup.core.study.hypothesis import Status, Trial
from holdsup.discovery.tables.roles import Guidance


@dataclass(frozen=True, slots=True)
class Exploration:
    folder: Path
    #: Every hypothesis that was tried, in order.
    trials: tuple[Trial, ...]
    guidance: tuple[Guidance, ...]
    warnings: tuple[str, ...]
    #: How often this table's seal had been opened, this run included. It is 0 under the published rule.
    openings: int

    @property
    def discoveries(self) -> tuple[Trial, ...]:
        """The supported trials: first those that no other column explains, and the strongest first."""
        supported = (trial for trial in self.trials if trial.status is Status.SUPPORTED)
        return tuple(sorted(supported, key=lambda trial: (bool(trial.confounded_by), -trial.strength)))

    @property
    def claims(self) -> list[dict[str, Any]]:
        """The trials as claims.json lists them."""
        return [as_claim(trial) for trial in self.trials]
