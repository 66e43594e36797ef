"""A tracked run, whichever tool kept it."""

from collections import defaultdict
from dataclasses import dataclass, field

from holdsup.audit.results.facts import Failure
from holdsup.audit.results.flattening import Flattener, as_number, escape, hints_in
from holdsup.audit.results.naming import Naming


@dataclass(slots=True)
class Run:
    name: str = ""
    settings: dict[object, object] = field(default_factory=dict)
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

    def add_to(self, into: Flattener, naming: Naming, pointer: str = "", counter: str = "step") -> None:
        naming = naming.inside(self.name)
        if "seed" not in naming.replicate and (seed := as_number(self.settings.get("seed"))) is not None:
            naming = naming.repeat(f"seed {seed:.0f}")
        hints = tuple(hints_in(self.settings))
        for name, points in self.series.items():
            place = f"{pointer}/{escape(name)}"
            if len(points) == 1:
                into.walk(points[0][1], place, naming.inside(name), hints)
                continue
            # Measures are logged at different steps, so each is a table of its own.
            rows = [(f"{place}/{n}", {counter: step, name: value}) for n, (step, value) in enumerate(points)]
            into.records(rows, naming, hints)
        if self.failure:
            into.failures.append(Failure((*naming.names, *hints), into.file, self.failure))


def without_folders(naming: Naming, *prefixes: str) -> Naming:
    """The naming above a tracker's own folders, whose names are dates and random identifiers."""
    own = (n for n, name in enumerate(naming.names) if name.lower().startswith(prefixes))
    return Naming(naming.names[: next(own, None)], naming.replicate, naming.spread)
