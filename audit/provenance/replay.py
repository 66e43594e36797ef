"""Run the recorded commands again, in a sandboxed copy of the package."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.options import Rerun
from holdsup.audit.provenance.ledger import Recorded, read_ledger
from holdsup.audit.provenance.values import results_of
from holdsup.audit.report import NotChecked
from holdsup.audit.results.tables import Result
from holdsup.core.errors import HoldsupError
from holdsup.core.records.record import REDACTED, ROOT
from holdsup.core.sandbox import Job, NoSandboxError, Sandbox, find_sandbox, python_folders

_PYTHON = re.compile(r"python[\d.]*(?:\.exe)?")
_ENVIRONMENT_MANAGERS = ("uv", "poetry", "pdm", "pipenv", "hatch", "pixi")


@dataclass(frozen=True, slots=True, eq=False)
class Replayed:
    mechanism: str
    runs: tuple[Recorded, ...]
    #: The values of each result file that was written anew.
    results: dict[str, tuple[Result, ...]]
    not_checked: tuple[NotChecked, ...]


@dataclass(frozen=True, slots=True)
class Replay:
    """A reader for `Folder.parsed`. Equal ones run once; `attempt` tells a second replay from the first."""

    settings: Rerun
    result_files: tuple[str, ...]
    attempt: int = 1

    def __call__(self, folder: Folder) -> Replayed:
        sandbox, python = _sandbox(self.settings), _python(folder, self.settings)
        if missing := [path for path in self.settings.readable if not path.exists()]:
            raise HoldsupError(f"no such file or folder: {missing[0]}")
        runs = _worth_replaying(folder.parsed(read_ledger).runs, self.result_files)
        with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as scratch:
            copy = Path(scratch).resolve() / "package"
            if runs:
                _copy(folder.root, copy)
            stage = _Stage(copy, sandbox, python, self.settings, frozenset(self.result_files), set())
            failures = {run: reason for run in runs if (reason := stage.perform(run))}
            spoilt = {name for run in failures for name in _results_of(run, self.result_files)}
            results = {name: results_of(copy, name) for name in sorted(stage.cleared - spoilt)}
        return Replayed(
            sandbox.mechanism,
            tuple(run for run in runs if run not in failures),
            results,
            tuple(
                NotChecked(run.file, f"{run} could not be replayed: {why}") for run, why in failures.items()
            ),
        )


@dataclass(frozen=True, slots=True)
class _Stage:
    copy: Path
    sandbox: Sandbox
    python: Path
    settings: Rerun
    result_files: frozenset[str]
    cleared: set[str]

    def perform(self, recorded: Recorded) -> str | None:
        """Replay one run, or say why that failed."""
        if any(REDACTED in word for word in recorded.run.command):
            return "its command held a secret, which was not recorded"
        written, start = _results_of(recorded, self.result_files), recorded.name_of(recorded.run.directory)
        # The code may have left links behind, and this process is not confined.
        places = (self.copy / start, *((self.copy / name).parent for name in written))
        if not all(Path(os.path.realpath(place)).is_relative_to(self.copy) for place in places):
            return "a link leads out of the package"
        try:
            (self.copy / start).mkdir(parents=True, exist_ok=True)
            for name in written - self.cleared:  # Or a script that skips finished work would pass.
                (self.copy / name).unlink(missing_ok=True)
            self.cleared.update(written)
            finished = self.sandbox.run(self._job(recorded, start))
        except OSError as error:
            return f"it could not be set up ({error.strerror})"
        return None if finished.succeeded else finished.failure.replace(f"{self.copy}/", "")

    def _job(self, recorded: Recorded, start: str) -> Job:
        run, root = recorded.run, str(self.copy / recorded.base)
        command = _with_python([word.replace(ROOT, root) for word in run.command], self.python)
        if run.stdout:
            command = ["sh", "-c", 'exec "$@" >>"$0"', f"{root}/{run.stdout}", *command]
        return Job(
            tuple(command),
            self.copy,
            readable=self.settings.readable,
            environment={name: value.replace(ROOT, root) for name, value in run.environment.items()},
            seconds=self.settings.seconds,
            memory=int(self.settings.gibibytes * 2**30),
            python=self.python,
            start_in=start,
        )


def _sandbox(settings: Rerun) -> Sandbox:
    try:
        return find_sandbox(allow_unconfined=settings.allow_unconfined)
    except NoSandboxError as error:
        raise HoldsupError(f"{error}; install bubblewrap, or pass --allow-unconfined") from error


def _python(folder: Folder, settings: Rerun) -> Path:
    """The record does not choose: the interpreter's folders are opened to the replay."""
    if settings.python:
        named = Path(shutil.which(settings.python) or settings.python).absolute()
        if not (named.is_file() and python_folders(named)):
            raise HoldsupError(f"{settings.python} is not the interpreter of a Python installation")
        return named
    own = folder.root.absolute() / ".venv/bin/python"
    return own if own.is_file() and folder.has_file(own.parents[1] / "pyvenv.cfg") else Path(sys.executable)


def _with_python(command: list[str], python: Path) -> list[str]:
    """An environment manager would want the network, and the recorded interpreter may be elsewhere."""
    if len(command) > 2 and command[0] in _ENVIRONMENT_MANAGERS and command[1] == "run":
        command = ["python", *command[2:]] if command[2].endswith(".py") else command[2:]
    return [str(python), *command[1:]] if _PYTHON.fullmatch(Path(command[0]).name) else command


def _results_of(recorded: Recorded, result_files: Collection[str]) -> set[str]:
    return set(map(recorded.name_of, recorded.run.outputs)).intersection(result_files)


def _worth_replaying(runs: Sequence[Recorded], result_files: Collection[str]) -> list[Recorded]:
    """The successful runs that wrote results, in order. Of repeats of one command, the last."""
    latest: dict[object, Recorded] = {}
    for recorded in runs:
        run = recorded.run
        if run.status == 0 and (written := frozenset(_results_of(recorded, result_files))):
            key = (recorded.base, run.directory, run.command, tuple(run.environment.items()), written)
            latest.pop(key, None)
            latest[key] = recorded
    return list(latest.values())


def _copy(root: Path, copy: Path) -> None:
    def left_out(parent: str, names: list[str]) -> Iterator[str]:
        for name in names:
            path = Path(parent, name)
            is_special = not (path.is_symlink() or path.is_file() or path.is_dir())
            if is_special or name in (".git", "__pycache__") or os.path.lexists(path / "pyvenv.cfg"):
                yield name

    try:
        shutil.copytree(root, copy, symlinks=True, ignore=lambda *place: list(left_out(*place)))
        for path in (copy, *copy.rglob("*")):  # The package itself may be read-only.
            if not path.is_symlink():
                path.chmod(path.stat().st_mode | 0o200)
    except OSError as error:
        raise HoldsupError(f"cannot copy the package for the replay: {error!s:.200}") from error
