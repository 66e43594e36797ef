"""What a run returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from holdsup.core.study.claims import as_claim
from holdsup.core.study.hypothesis import Trial
from holdsup.core.study.themes import Theme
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
    #: The discoveries, gathered by what they are about, the most telling first.
    themes: tuple[Theme, ...]
    #: How the rows depend on one another, and what was done about it, a sentence each.
    treatment: tuple[str, ...]

    @property
    def discoveries(self) -> tuple[Trial, ...]:
        """The supported trials: each theme's lead in order, and then the others."""
        others = (trial for theme in self.themes for trial in theme.others)
        return (*(theme.lead for theme in self.themes), *others)

    @property
    def claims(self) -> list[dict[str, Any]]:
        """The trials as claims.json lists them."""
        return [as_claim(trial) for trial in self.trials]
