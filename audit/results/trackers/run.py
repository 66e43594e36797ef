"""A tracked run, whichever tool kept it."""

from collections import defaultdict
from dataclasses import dataclass, field

from holdsup.audit.results.documents import Document, Row, Run, as_number

WANDB_FOLDERS = ("wandb", "offline-run-", "run-")


@dataclass(slots=True)
class TrackedRun:
    name: str = ""
    settings: Row = field(default_factory=dict)
    #: For each measure, its steps and values in the order of logging.
    series: dict[str, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))
    #: How it failed, if it did.
    failure: str = ""

    def log(self, name: str, step: float, value: object) -> None:
        if isinstance(value, dict):
            if "_type" not in value:  # An image, a table or a histogram.
                for key, inner in value.items():
                    self.log(f"{name}/{key}", step, inner)
        elif (number := as_number(value)) is not None:
            self.series[name].append((step, number))

    def add_to(
        self,
        into: Document,
        folders: tuple[str, ...],
        experiment: str = "",
        key: str = "",
        counter: str = "step",
    ) -> None:
        # Measures are logged at different steps, so each is a table of its own.
        data = {
            name: [{counter: step, "value": value} for step, value in points]
            if len(points) > 1
            else points[0][1]
            for name, points in self.series.items()
        }
        settings = {"run_name": self.name, **self.settings} if key and self.name else self.settings
        into.runs.append(Run(data, key, settings, (experiment, self.name), folders, self.failure))
