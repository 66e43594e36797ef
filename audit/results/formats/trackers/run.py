"""A tracked run, whichever tool kept it."""

from collections import defaultdict
from dataclasses import dataclass, field

from holdsup.audit.results.documents import Document, Row, Run, as_number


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
        data = {name: _curve(points, counter) for name, points in self.series.items()}
        settings = {"run_name": self.name, **self.settings} if key and self.name else self.settings
        into.runs.append(Run(data, key, settings, (experiment, self.name), folders, self.failure))


def _curve(points: list[tuple[float, float]], counter: str) -> object:
    """Logged with no step, every point has the same one, and their order stands for it."""
    steps, values = zip(*points, strict=True)
    counted = steps if len(set(steps)) > 1 else range(len(steps))
    rows = [{counter: step, "value": value} for step, value in zip(counted, values, strict=True)]
    return rows if len(rows) > 1 else values[0]
