"""What is published beside the paper: the code that ran, its results, and the records that tie them."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.records.record import RECORDS, ROOT, Run, parse_run, stored_run
from holdsup.discovery.improve.experiments import paired
from holdsup.discovery.improve.experiments.runner import CODE
from holdsup.discovery.improve.ideas.repository import Repository
from holdsup.discovery.improve.project.files import Change, Files, under
from holdsup.discovery.improve.project.reading import METHOD, PREPARE
from holdsup.discovery.improve.selection.examiner import code_that_ran
from holdsup.discovery.improve.selection.study import Done, Study
from holdsup.discovery.improve.steps import digest

PATCH = "change.patch"
#: The code of the baseline and the variants, where an audit does not take it for the proposed method's.
OTHER_CODE = ".holdsup/code"
_COMPARISON = "statistics/paired.py"


def evidence_of(study: Study, repository: Repository) -> dict[str, bytes]:
    project, best = study.lab.project, study.best
    files: dict[str, bytes] = {}
    chosen = best.work.change if best else {}
    for done in study.done:
        folder = CODE if done.variant.change == chosen else f"{OTHER_CODE}/{done.experiment.name}"
        files |= under(folder, code_that_ran(project, done.variant.change, done.measured))
        files |= _results(done, folder)
    if best:  # The evaluator's own files, which the method may never load.
        files = under(CODE, code_that_ran(project, chosen, study.lab.baseline(study.lab.choosing))) | files
    licences = {
        name: text for name, text in project.code.items() if name.upper().startswith(("LICEN", "COPYING"))
    }
    files |= under(CODE, licences | ({PREPARE: project.prepare} if project.prepare else {}))
    if best:
        files[PATCH] = repository.patch(
            _with_parameters(chosen, dict(best.parameters) if best.work.overrides else {})
        )
        files |= _differences(study, files)
    return files


def _with_parameters(change: Change, parameters: dict[str, object]) -> Change:
    ending = f"\n\nPARAMETERS = {parameters!r}  # The best of RANGES.\n".encode()
    return {**change, METHOD: (change[METHOD] or b"").rstrip() + b"\n" + ending} if parameters else change


def _results(done: Done, code: str) -> dict[str, bytes]:
    """Every attempt ran as the proposed method in `code/`. Here its files get their own place."""
    old, new = (f"/{done.experiment.split}/{name}" for name in (done.variant.name, done.experiment.name))
    files = {}
    for name, text in done.measured.files.items():
        if name.startswith(RECORDS.as_posix()):
            run = parse_run(text)
            # The evaluator always runs on the baseline's code.
            is_evaluator = "--load" in run.command and bool(done.variant.change)
            text = stored_run(_moved(run, f"{OTHER_CODE}/baseline" if is_evaluator else code, old, new))[1]
        files[name.replace(old, new, 1)] = text.encode()
    return files


def _moved(run: Run, code: str, old: str, new: str) -> Run:
    def path(name: str) -> str:
        return f"{code}{name.removeprefix(CODE)}" if name.split("/")[0] == CODE else name.replace(old, new, 1)

    def word(text: str) -> str:
        return f"{ROOT}/{path(text[3:])}" if text.startswith("../") else text

    execution = run.execution and replace(
        run.execution, functions={path(name): names for name, names in run.execution.functions.items()}
    )
    return replace(
        run,
        command=tuple(map(word, run.command)),
        directory=code,
        environment={
            key: value.replace(f"{ROOT}/{CODE}", f"{ROOT}/{code}") for key, value in run.environment.items()
        },
        sources={path(name): content for name, content in run.sources.items()},
        outputs={path(name): content for name, content in run.outputs.items()},
        execution=execution,
    )


def _differences(study: Study, published: Files) -> dict[str, bytes]:
    """The intervals are results like any other, so a recorded run writes them."""
    lab = study.lab
    given = {_COMPARISON: Path(paired.__file__).read_bytes()}
    for split, measured in study.compared.items():
        given[f"results/{split}/example_shares.json"] = (
            json.dumps(lab.shares(measured, split)).encode() + b"\n"
        )
    compared = tuple(
        f"results/{split}/{name}/" for split in study.compared for name in ("baseline", "proposed")
    )
    results = {name: content for name, content in published.items() if name.startswith(compared)}

    def record() -> dict[str, str]:
        folders = (f"../results/{split}" for split in study.compared)
        command = ["python", f"../{_COMPARISON}", lab.project.metric, *folders]
        with lab.runner.run(
            command, {**given, **results, f"{CODE}/.keep": b""}, python=Path(sys.executable)
        ) as ran:
            if not ran.finished.succeeded:
                raise HoldsupError(f"the paired intervals could not be recorded: {ran.finished.failure}")
            return {name: data.decode() for name, data in ran.written("results").items()} | dict(
                [stored_run(ran.record)]
            )

    written = lab.steps.once(f"differences-{digest(given, results)}", record)
    return given | {name: text.encode() for name, text in written.items()}
