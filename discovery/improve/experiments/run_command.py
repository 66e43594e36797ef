"""The protocol for a project as it is: its own command is run for each seed, and reports the metric."""

import json
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

from holdsup.core.records.contents import content_of, is_source
from holdsup.core.records.record import stored_run
from holdsup.discovery.improve.experiments.measurement import VALIDATION, Measurement, Variant
from holdsup.discovery.improve.experiments.metric import (
    MetricError,
    gives_test_score,
    read_metric,
    without_each_group,
)
from holdsup.discovery.improve.experiments.runner import CODE, Ran, Runner
from holdsup.discovery.improve.project.files import applied, under, write_files
from holdsup.discovery.improve.project.reading import Project
from holdsup.discovery.improve.steps import digest

#: What each run printed is kept here, where an audit does not take its every line for a result.
PRINTED = ".holdsup/printed"
LARGEST_READ, MOST_READ = 16 * 2**20, 200


class RunCommand:
    def __init__(self, project: Project, runner: Runner) -> None:
        assert project.command
        self._project, self._runner, self._command = project, runner, project.command
        self.inputs = project.data

    def measure(
        self, variant: Variant, split: str, seeds: range, baseline: Measurement | None
    ) -> Measurement:
        def run(seed: int) -> Measurement:
            return self._run(variant, split, seed, self._runner.seconds / len(seeds), baseline)

        # One seed goes first, so that a broken variant fails once.
        runs = [run(seeds[0])]
        runs += [] if runs[0].failure else self._runner.side_by_side(run, seeds[1:])
        if failed := next((each for each in runs if each.failure), None):
            return failed
        if others := [each.reported for each in runs if each.reported != runs[0].reported]:
            return Measurement(
                f"its seeds report the metric in different places: {runs[0].reported}, {others[0]}"
            )
        values = [value for each in runs for value in each.metrics[self._project.metric]]
        groups = zip(*(each.without_groups for each in runs), strict=False)
        return Measurement(
            metrics={self._project.metric: values},
            files={name: text for each in runs for name, text in each.files.items()},
            fingerprint=digest(values),
            modules=sorted({name for each in runs for name in each.modules}),
            opened=sorted({name for each in runs for name in each.opened}),
            written=sorted({name for each in runs for name in each.written}),
            reported=runs[0].reported,
            times_reported=max(each.times_reported for each in runs),
            shows_test=runs[0].shows_test,
            without_groups=list(map(statistics.fmean, groups)),
        )

    def shares(self, ours: Measurement, theirs: Measurement, split: str, seeds: range) -> list[float]:
        """By the jackknife."""
        rest = [one - other for one, other in zip(ours.without_groups, theirs.without_groups, strict=False)]
        return [(statistics.fmean(rest) - each) * (len(rest) - 1) / len(rest) for each in rest]

    def _run(
        self, variant: Variant, split: str, seed: int, seconds: float, baseline: Measurement | None
    ) -> Measurement:
        project = self._project
        code = applied(project.code, variant.change)
        command = self._runner.shell(self._command.replace("{seed}", str(seed)).replace("{split}", split))
        given = (under(CODE, code), project.linked, project.copied)
        with self._runner.run(command, *given, commit=variant.commit, seconds=seconds) as ran:
            written = [name.removeprefix(f"{CODE}/") for name in ran.record.outputs]
            seen = Measurement(output=ran.output, modules=ran.modules, opened=ran.opened, written=written)
            kept = [name for name in written if name in project.copied or (name in code and is_source(name))]
            # What the baseline overwrites too is an output of an earlier run.
            if baseline and (
                tampered := [
                    name for name in kept if name not in baseline.written and _is_input(name, baseline)
                ]
            ):
                return replace(seen, failure=f"it changed {', '.join(tampered)} as it ran", tampered=tampered)
            if not ran.finished.succeeded:
                return replace(seen, failure=ran.finished.failure)
            with tempfile.TemporaryDirectory(prefix="holdsup-") as made:
                write_files(_reports(ran), folder := Path(made).resolve())
                try:
                    reading = read_metric(
                        folder, project.metric, split, baseline.reported if baseline else ()
                    )
                except MetricError as error:
                    return replace(seen, failure=str(error))
                shows_test = split == VALIDATION and not baseline and gives_test_score(folder, project.metric)
                groups = without_each_group(folder, reading.value)
                printed = (folder / reading.file).read_bytes().decode("utf-8", "replace")
                name = f"{split}/{variant.name}/seed_{seed}"
                result = json.dumps({project.metric: reading.value}) + "\n"
                (folder / "result.json").write_text(result)
                # The result is what this run reported, so its record vouches for it.
                record = replace(
                    ran.record, outputs={f"results/{name}.json": content_of(folder / "result.json")}
                )
        files = {f"results/{name}.json": result, f"{PRINTED}/{name}/{Path(reading.file).name}": printed}
        return replace(
            seen,
            metrics={project.metric: [reading.value]},
            files=files | dict([stored_run(record)]),
            reported=[*reading.place],
            times_reported=reading.count,
            shows_test=shows_test,
            without_groups=groups,
        )


def _is_input(name: str, baseline: Measurement) -> bool:
    return name in baseline.opened or name in baseline.modules


def _reports(ran: Ran) -> dict[str, bytes]:
    outputs = ran.record.outputs.items()
    small = [
        name for name, content in outputs if content.size <= LARGEST_READ and name.startswith(f"{CODE}/")
    ]
    files = {name.removeprefix(f"{CODE}/"): (ran.folder / name).read_bytes() for name in small[:MOST_READ]}
    return files | {"stdout.log": ran.finished.output.encode(), "stderr.log": ran.finished.errors.encode()}
