"""Measure a variant: its code predicts without the labels, then the evaluator scores without its code."""

import json
import math
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from holdsup.core.errors import HoldsupError
from holdsup.core.records.record import stored_run
from holdsup.discovery.improve.baseline import DATA, HIDDEN, PREPARE, RUNNER, Baseline, Files
from holdsup.discovery.improve.bench import CODE, Bench, in_code
from holdsup.discovery.improve.method import Parameters
from holdsup.discovery.improve.notebook import Notebook, digest
from holdsup.discovery.improve.paired import Interval, paired_interval

VALIDATION, TEST = "validation", "test"
BASELINE, PROPOSED = "baseline", "proposed"
_PREDICTIONS = "predictions"


class BaselineError(HoldsupError):
    """The user's own code failed. `output` is what it printed."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


@dataclass(frozen=True, slots=True, eq=False)
class Variant:
    name: str
    #: The files that are added to the baseline's. None at all for the baseline itself.
    code: Files = field(default_factory=dict)
    parameters: Parameters = field(default_factory=dict)
    commit: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Measurement:
    #: Why there are no metrics, in a line, and what the code printed.
    failure: str = ""
    output: str = ""
    #: Files that it was given, and changed in its throwaway copy.
    tampered: Sequence[str] = ()
    #: A value for each seed.
    metrics: Mapping[str, Sequence[float]] = field(default_factory=dict)
    #: What to publish: results and run records, by path.
    files: Mapping[str, str] = field(default_factory=dict)
    #: Equal for equal predictions.
    fingerprint: str = ""
    #: Stands for the interpreter, data and limits that it had.
    machine: str = ""


class Lab:
    def __init__(self, baseline: Baseline, bench: Bench, notebook: Notebook, seeds: int) -> None:
        self.baseline, self.bench, self.notebook = baseline, bench, notebook
        self.seeds = range(seeds)
        self._folders = {name: baseline.folder / name for name in (DATA, HIDDEN)}

    def start(self) -> Measurement:
        """Prepare the data, and measure the baseline. Nothing else is worth doing if either fails."""
        if self.baseline.prepare and not self._folders[DATA].exists():
            self._prepare(self.baseline.prepare)
        self.bench.keep_from_methods([self._folders[HIDDEN]], [self._folders[DATA]])
        return self.measure(Variant(BASELINE), VALIDATION)

    def measure(self, variant: Variant, split: str) -> Measurement:
        key = digest(self.baseline.code, variant.code, variant.parameters, len(self.seeds))
        step = f"{split}-{variant.name}-{key}"

        def once(name: str) -> Measurement:
            return Measurement(**self.notebook.once(name, lambda: asdict(self._measure(variant, split))))

        # A failure gets another chance when the user resumes with more time, say, or another interpreter.
        if (first := once(step)).failure and first.machine != self.bench.machine:
            return once(f"{step}-{self.bench.machine}")
        return first

    def compare(self, ours: Measurement, theirs: Measurement) -> Interval:
        return paired_interval(ours.metrics[self.baseline.metric], theirs.metrics[self.baseline.metric])

    def is_gain(self, interval: Interval) -> bool:
        return interval.lower > 0 if self.baseline.higher_is_better else interval.upper < 0

    def _prepare(self, script: bytes) -> None:
        prepared = self.notebook.folder / "prepared"

        def run() -> None:
            with self.bench.run([PREPARE], in_code({**self.baseline.code, PREPARE: script})) as ran:
                if not ran.finished.succeeded:
                    raise BaselineError(f"{PREPARE} failed: {ran.finished.failure}", ran.output)
                shutil.rmtree(prepared, ignore_errors=True)
                for name in (DATA, HIDDEN):
                    if (ran.folder / CODE / name).is_dir():
                        shutil.copytree(ran.folder / CODE / name, prepared / name, symlinks=True)

        self.notebook.once(f"prepared-{digest(script, self.baseline.code)}", run)
        self._folders |= {name: prepared / name for name in (DATA, HIDDEN) if (prepared / name).exists()}

    def _measure(self, variant: Variant, split: str) -> Measurement:
        measured = self._predict_and_score(variant, split)
        if measured.failure and not variant.code:
            # Raised before it is remembered: the cause may be a missing package, which the user will add.
            raise BaselineError(
                f"the baseline failed on the {split} set: {measured.failure}", measured.output
            )
        return replace(measured, machine=self.bench.machine)

    def _predict_and_score(self, variant: Variant, split: str) -> Measurement:
        results = f"results/{split}/{variant.name}"
        configuration = {f"{results}/config.json": json.dumps(variant.parameters) + "\n"}
        given = in_code(self.baseline.code) | {name: text.encode() for name, text in configuration.items()}
        command = [RUNNER, f"../{results}", "--split", split, "--seeds", *map(str, self.seeds)]

        predict = [*command, *["--baseline"] * (not variant.code), "--save", f"../{_PREDICTIONS}"]
        inputs = {DATA: self._folders[DATA]}
        with self.bench.run(predict, in_code(variant.code) | given, inputs, commit=variant.commit) as method:
            if tampered := method.changed(given):
                return Measurement(f"it changed {', '.join(tampered)} as it ran", method.output, tampered)
            if not method.finished.succeeded:
                return Measurement(method.finished.failure, method.output)
            predictions = method.written(_PREDICTIONS)

        with self.bench.run(
            [*command, "--load", f"../{_PREDICTIONS}"], given | predictions, self._folders
        ) as scorer:
            # The evaluator's output could show labels, so only the user sees all of it.
            output = method.output if variant.code else f"{method.output}\n{scorer.output}".strip()
            if not scorer.finished.succeeded:
                return Measurement(f"the evaluator failed: {scorer.finished.failure}", output)
            scores = {name: text.decode() for name, text in scorer.written(results).items()}
        metrics = _finite_metrics(
            [json.loads(scores.get(f"{results}/seed_{n}.json", "{}")) for n in self.seeds]
        )
        if self.baseline.metric not in metrics:
            found = ", ".join(metrics) or "no metric"
            failure = f"the evaluator gave no finite {self.baseline.metric} for every seed (it gave {found})"
            return Measurement(failure, output)
        files = configuration | scores | dict(map(stored_run, (method.record, scorer.record)))
        return Measurement(metrics=metrics, files=files, fingerprint=digest(predictions))


def _finite_metrics(by_seed: Sequence[Any]) -> dict[str, list[float]]:
    if not all(isinstance(scores, dict) for scores in by_seed):
        return {}
    columns = {name: [scores.get(name) for scores in by_seed] for name in by_seed[0]}
    return {
        name: values
        for name, values in columns.items()
        if all(type(value) in (int, float) and math.isfinite(value) for value in values)
    }
