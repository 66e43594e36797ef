"""Stage 4 and the test set: the experiments on the chosen attempt, all that the paper may report."""

import sys
from collections.abc import Sequence
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.records.record import stored_run
from holdsup.discovery.improve import paired
from holdsup.discovery.improve.attempts import Attempt, Status
from holdsup.discovery.improve.baseline import PREPARE
from holdsup.discovery.improve.bench import in_code
from holdsup.discovery.improve.driver import Request
from holdsup.discovery.improve.lab import BASELINE, PROPOSED, TEST, VALIDATION, Lab, Measurement, Variant
from holdsup.discovery.improve.method import Parameters, label_of
from holdsup.discovery.improve.notebook import digest
from holdsup.discovery.improve.search import side_by_side
from holdsup.discovery.improve.summary import Experiment, Result, Summary

SEAL = "test-set-opened"
_COMPARISON = "paired.py"


class Study:
    def __init__(self, lab: Lab, best: Attempt | None, nodes: int) -> None:
        self._lab, self._best, self._nodes = lab, best, nodes
        self._done: dict[tuple[str, str], tuple[Experiment, Measurement]] = {}
        self._not_run: list[str] = []
        self._run([(Variant(BASELINE), {}), *([(best.variant(), {})] if best else [])], VALIDATION)

    def ablate(self) -> None:
        """Switch each component off, and try each other value of each range."""
        if self._best and self._best.method:
            method, parameters = self._best.method, self._best.parameters
            self._vary([*method.removals(parameters), *method.alternatives(parameters)])

    def score_test_set(self) -> None:
        """For one method, ever: a second try would turn the test set into another validation set."""
        assert self._best and self._best.status is Status.GAIN
        ours = {"attempt": self._best.name, "digest": digest(self._best.code, self._best.parameters)}
        first = self._lab.notebook.once(SEAL, lambda: ours)
        if first["digest"] != ours["digest"]:
            raise HoldsupError(
                f"this run has scored the test set for {first['attempt']}, and will not for another method; "
                "resume it with the ideas and options that it had"
            )
        self._run([(Variant(BASELINE), {}), (self._best.variant(), {})], TEST)

    def answer(self, requests: Sequence[Request]) -> None:
        """Run what a change of parameters can answer. The rest become limitations."""
        known = self._best.parameters if self._best else {}
        runnable = [each for each in requests if each.change and each.change.keys() <= known.keys()]
        self._not_run += [each.topic for each in requests if each not in runnable]
        self._vary([each.change for each in runnable if {**known, **each.change} != known])

    @property
    def summary(self) -> Summary:
        lab, best = self._lab, self._best
        differences = {
            split: lab.compare(self._done[split, PROPOSED][1], self._done[split, BASELINE][1])
            for split in self._compared
        }
        result = Result.NO_GAIN
        if best and best.status is Status.GAIN:
            holds = TEST in differences and lab.is_gain(differences[TEST])
            result = Result.IMPROVED if holds else Result.NOT_CONFIRMED
        return Summary(
            result,
            lab.baseline.metric,
            lab.baseline.higher_is_better,
            len(lab.seeds),
            best.method if best else None,
            best.parameters if best else {},
            [experiment for experiment, _ in self._done.values()],
            differences,
            list(dict.fromkeys(self._not_run)),
        )

    @property
    def files(self) -> dict[str, bytes]:
        """The code, the results and their records."""
        baseline = self._lab.baseline
        code = {**(self._best.code if self._best else {}), **baseline.code}
        code[_COMPARISON] = Path(paired.__file__).read_bytes()
        files = in_code(code | ({PREPARE: baseline.prepare} if baseline.prepare else {}))
        for _, measured in self._done.values():
            files |= {name: text.encode() for name, text in measured.files.items()}
        if self._compared:
            step = f"differences-{digest(self.summary.differences, code)}"
            written = self._lab.notebook.once(step, lambda: self._record_differences(files))
            files |= {name: text.encode() for name, text in written.items()}
        return files

    @property
    def _compared(self) -> list[str]:
        return [split for split in (VALIDATION, TEST) if (split, PROPOSED) in self._done]

    def _record_differences(self, files: dict[str, bytes]) -> dict[str, str]:
        """The intervals are results like any other, so a recorded run writes them."""
        script = f"code/{_COMPARISON}"
        given = {name: data for name, data in files.items() if name == script or name.startswith("results/")}
        command = [
            _COMPARISON,
            self._lab.baseline.metric,
            *(f"../results/{split}" for split in self._compared),
        ]
        with self._lab.bench.run(command, given, python=Path(sys.executable)) as ran:
            if not ran.finished.succeeded:
                raise HoldsupError(f"the paired intervals could not be recorded: {ran.finished.failure}")
            written = {name: data.decode() for name, data in ran.written("results").items()}
        return written | dict([stored_run(ran.record)])

    def _vary(self, changes: Sequence[Parameters]) -> None:
        if self._best:
            self._run([(self._best.variant(change), change) for change in changes], VALIDATION)

    def _run(self, variants: Sequence[tuple[Variant, Parameters]], split: str) -> None:
        found = side_by_side(lambda each: self._lab.measure(each[0], split), variants, self._lab, self._nodes)
        for (variant, change), measured in zip(variants, found, strict=True):
            label = label_of(change) or variant.name.capitalize()
            if measured.failure:
                self._not_run.append(f"{label} on the {split} set, which failed")
            else:
                experiment = Experiment(variant.name, label, split, change, measured.metrics)
                self._done[split, variant.name] = experiment, measured
