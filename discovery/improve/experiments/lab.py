"""Measure each variant once, under the project's protocol, and compare it with the baseline."""

from dataclasses import asdict, replace

from holdsup.core.records.contents import content_of
from holdsup.discovery.improve.experiments.measurement import (
    BASELINE,
    CONFIRMATION,
    SELECTION,
    TEST,
    VALIDATION,
    BaselineError,
    Measurement,
    Variant,
)
from holdsup.discovery.improve.experiments.paired import Interval, paired_interval
from holdsup.discovery.improve.experiments.predict_and_evaluate import PredictAndEvaluate
from holdsup.discovery.improve.experiments.run_command import RunCommand
from holdsup.discovery.improve.experiments.runner import Runner
from holdsup.discovery.improve.project.files import walk
from holdsup.discovery.improve.project.reading import DATA, HIDDEN, Project
from holdsup.discovery.improve.settings import Settings
from holdsup.discovery.improve.steps import Steps, digest


class Lab:
    def __init__(self, project: Project, runner: Runner, steps: Steps, settings: Settings) -> None:
        self.project, self.runner, self.steps, self.seeds = project, runner, steps, settings.seeds
        #: Every choice is made on the first, and the chosen method alone is run on the second.
        self.choosing, self.confirming = (
            (VALIDATION, TEST) if project.holds_out else (SELECTION, CONFIRMATION)
        )
        self.protocol = (
            RunCommand(project, runner)
            if project.command
            else PredictAndEvaluate(project, runner, steps, settings.machine.data)
        )
        self._baseline_key = digest(project.code, project.command, project.metric, self.seeds)

    def baseline(self, split: str) -> Measurement:
        return self.measure(Variant(BASELINE), split)

    def data_read(self, measured: Measurement) -> list[str]:
        """The project's data files that it opened, without those that a run writes."""
        read = {*measured.opened} - {*self.baseline(self.choosing).written}
        return sorted(n for n in read if any(f"{n}/".startswith(f"{top}/") for top in self.protocol.inputs))

    def data_digest(self) -> str:
        """Empty where the code makes its own data. What the user's own runs left there does not count."""
        project = self.project
        if project.command:
            paths = [project.folder / name for name in self.data_read(self.baseline(self.choosing))]
        else:
            folders = (project.folder / name for name in (DATA, HIDDEN))
            paths = [path for folder in folders if folder.is_dir() for path in walk(folder)]
        contents = [content_of(path) for path in paths if path.is_file()]
        return digest([(each.size, each.sha256) for each in contents]) if contents else ""

    def measure(self, variant: Variant, split: str) -> Measurement:
        step = f"{split}-{variant.name}-{digest(self._baseline_key, variant.change, variant.parameters)}"

        def once(name: str) -> Measurement:
            return Measurement(**self.steps.once(name, lambda: asdict(self._measure(variant, split))))

        # A failure gets another chance when the user resumes with more time, say, or another interpreter.
        if (first := once(step)).failure and first.machine != self.runner.machine:
            return once(f"{step}-{self.runner.machine}")
        return first

    def shares(self, ours: Measurement, split: str) -> list[float]:
        """What each group of examples adds to the difference, beyond its due. Empty if that is unknown."""
        theirs = self.baseline(split)
        if ours.fingerprint == theirs.fingerprint:
            return []
        step = f"shares-{split}-{digest(self._baseline_key, ours.fingerprint, theirs.fingerprint)}"
        return list(
            self.steps.once(step, lambda: self.protocol.shares(ours, theirs, split, self._seeds(split)))
        )

    def compare(self, ours: Measurement, split: str) -> Interval:
        values = (each.metrics[self.project.metric] for each in (ours, self.baseline(split)))
        return paired_interval(next(values), next(values), self.shares(ours, split))

    def is_gain(self, interval: Interval) -> bool:
        if interval.lower is None or interval.upper is None:
            return False
        return interval.lower > 0 if self.project.higher_is_better else interval.upper < 0

    def _seeds(self, split: str) -> range:
        """A seed that was lucky when the method was chosen could be lucky again, so new ones confirm it."""
        return range(self.seeds) if split == self.choosing else range(self.seeds, 2 * self.seeds)

    def _measure(self, variant: Variant, split: str) -> Measurement:
        is_baseline = variant.name == BASELINE
        reference = None if is_baseline else self.baseline(split)
        measured = self.protocol.measure(variant, split, self._seeds(split), reference)
        if measured.failure and is_baseline:
            # Raised before it is remembered: the cause may be a missing package, which the user will add.
            where = f" on the {split} set" if self.project.holds_out else ""
            raise BaselineError(f"the baseline failed{where}: {measured.failure}", measured.output)
        return replace(measured, machine=self.runner.machine)
