"""The stronger protocol: a method predicts without the labels, then the evaluator scores without its code."""

import json
import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from holdsup.core.errors import HoldsupError
from holdsup.core.records.record import stored_run
from holdsup.discovery.improve.experiments.measurement import GROUPS, BaselineError, Measurement, Variant
from holdsup.discovery.improve.experiments.runner import CODE, Runner, keep_from_methods
from holdsup.discovery.improve.project.files import applied, read_files, under, write_files
from holdsup.discovery.improve.project.leaks import leaked_labels, read_tables
from holdsup.discovery.improve.project.reading import DATA, HIDDEN, METHOD, PREPARE, RUNNER, Project
from holdsup.discovery.improve.steps import Steps, digest

_PREDICTIONS = "predictions"
_SHARES = Path(__file__).with_name("example_shares.py")


class PredictAndEvaluate:
    def __init__(self, project: Project, runner: Runner, steps: Steps, outside: Sequence[Path]) -> None:
        """Prepares the data, and makes sure that the labels are hidden. `outside` can be read too."""
        self._project, self._runner, self._steps = project, runner, steps
        folders = {name: project.folder / name for name in (DATA, HIDDEN)}
        if project.prepare and not folders[DATA].exists():
            folders |= self._prepared(project.prepare)
        self.inputs = {
            name: path for name, path in {DATA: folders[DATA], **project.data}.items() if path.exists()
        }
        self._with_labels = {**self.inputs, HIDDEN: folders[HIDDEN]}
        keep_from_methods([folders[HIDDEN]], [folders[DATA]])
        beside = {name: project.folder / name for name in project.code}
        readable = read_tables({**self.inputs, **beside, **{str(path): path for path in outside}})
        if leak := next(leaked_labels(readable, read_tables({HIDDEN: folders[HIDDEN]})), None):
            raise HoldsupError(f"a method could read the held-out labels: {leak}; move it to {HIDDEN}/")

    def measure(
        self, variant: Variant, split: str, seeds: range, baseline: Measurement | None
    ) -> Measurement:
        results = f"results/{split}/{variant.name}"
        configuration = {f"{results}/config.json": json.dumps(variant.parameters) + "\n"}
        settings = {name: text.encode() for name, text in configuration.items()}
        command = ["python", RUNNER, f"../{results}", "--split", split, "--seeds", *map(str, seeds)]

        code = applied(self._project.code, variant.change)
        predict = [*command, *["--baseline"] * (METHOD not in code), "--save", f"../{_PREDICTIONS}"]
        given = under(CODE, code) | settings
        with self._runner.run(predict, given, self.inputs, commit=variant.commit) as method:
            seen: dict[str, Any] = {"modules": method.modules, "opened": method.opened}
            if tampered := method.changed(given):
                failure = f"it changed {', '.join(tampered)} as it ran"
                return Measurement(failure, method.output, tampered, **seen)
            if not method.finished.succeeded:
                return Measurement(method.finished.failure, method.output, **seen)
            predictions = method.written(_PREDICTIONS)

        score, given = [*command, "--load", f"../{_PREDICTIONS}"], under(CODE, self._project.code) | settings
        with self._runner.run(score, given | predictions, self._with_labels) as scorer:
            # The evaluator's output could show labels, so only the user sees all of it.
            output = method.output if variant.change else f"{method.output}\n{scorer.output}".strip()
            if not scorer.finished.succeeded:
                return Measurement(f"the evaluator failed: {scorer.finished.failure}", output, **seen)
            scores = {name: text.decode() for name, text in scorer.written(results).items()}
        metrics = _finite_metrics([json.loads(scores.get(f"{results}/seed_{n}.json", "{}")) for n in seeds])
        if self._project.metric not in metrics:
            found = ", ".join(metrics) or "no metric"
            failure = f"the evaluator gave no finite {self._project.metric} for every seed (it gave {found})"
            return Measurement(failure, output, **seen)
        write_files(predictions, self._kept(fingerprint := digest(predictions)))
        files = configuration | scores | dict(map(stored_run, (method.record, scorer.record)))
        seen["modules"] = sorted({*method.modules, *scorer.modules})
        return Measurement(metrics=metrics, files=files, fingerprint=fingerprint, **seen)

    def shares(self, ours: Measurement, theirs: Measurement, split: str, seeds: range) -> list[float]:
        files = under(CODE, self._project.code) | {_SHARES.name: _SHARES.read_bytes()}
        for name, measured in (("ours", ours), ("theirs", theirs)):
            files |= under(name, read_files(self._kept(measured.fingerprint) / _PREDICTIONS))
        command = [
            "python",
            f"../{_SHARES.name}",
            self._project.metric,
            split,
            str(GROUPS),
            *map(str, seeds),
        ]
        with self._runner.run(command, files, self._with_labels) as ran:
            found = ran.written("shares").values() if ran.finished.succeeded else ()
            return [float(share) for text in found for share in json.loads(text)]

    def _kept(self, fingerprint: str) -> Path:
        return self._steps.folder / _PREDICTIONS / fingerprint

    def _prepared(self, script: bytes) -> dict[str, Path]:
        prepared, code = self._steps.folder / "prepared", self._project.code

        def run() -> None:
            files = under(CODE, {**code, PREPARE: script})
            with self._runner.run(["python", PREPARE], files, self._project.data) as ran:
                if not ran.finished.succeeded:
                    raise BaselineError(f"{PREPARE} failed: {ran.finished.failure}", ran.output)
                shutil.rmtree(prepared, ignore_errors=True)
                for name in (DATA, HIDDEN):
                    if (ran.folder / CODE / name).is_dir():
                        shutil.copytree(ran.folder / CODE / name, prepared / name, symlinks=True)

        self._steps.once(f"prepared-{digest(script, code)}", run)
        return {name: prepared / name for name in (DATA, HIDDEN) if (prepared / name).exists()}


def _finite_metrics(by_seed: Sequence[Any]) -> dict[str, list[float]]:
    if not all(isinstance(scores, dict) for scores in by_seed):
        return {}
    columns = {name: [scores.get(name) for scores in by_seed] for name in by_seed[0]}
    return {
        name: values
        for name, values in columns.items()
        if all(type(value) in (int, float) and math.isfinite(value) for value in values)
    }
