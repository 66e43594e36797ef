"""Find a way to confine a process on this machine, and start jobs with it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import IO

from holdsup.core.errors import HoldsupError
from holdsup.core.sandbox.child import Child, Finished
from holdsup.core.sandbox.job import Job

_LAUNCHER = Path(__file__).with_name("launcher.py")


class Mechanism(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    LANDLOCK = "Landlock"
    #: A clean environment and the limits, but the user's own files and network.
    UNCONFINED = "no sandbox"


class NoSandboxError(HoldsupError):
    """No mechanism works on this machine."""


@dataclass(frozen=True, slots=True)
class Sandbox:
    mechanism: Mechanism

    def run(self, job: Job) -> Finished:
        """Run the job to its end or its time limit, with nothing on its standard input."""
        with tempfile.TemporaryFile() as output, self._started(job, subprocess.DEVNULL, output) as child:
            return child.wait(output)

    @contextmanager
    def start(self, job: Job) -> Iterator[Child]:
        """Start a job to talk to. It ends with the block, which must stay in the thread that opened it."""
        with self._started(job, subprocess.PIPE, subprocess.PIPE) as child:
            yield child

    @contextmanager
    def _started(self, job: Job, stdin: int, stdout: int | IO[bytes]) -> Iterator[Child]:
        if os.name != "posix":
            raise NoSandboxError("running code under limits needs Linux or macOS")
        with (
            tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as scratch,
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                self._command(job, Path(scratch)),
                stdin=stdin,
                stdout=stdout,
                stderr=errors,
                cwd=job.folder / job.start_in,
                env={},
                start_new_session=True,
            ) as process,
        ):
            child = Child(process, errors, job)
            try:
                yield child
            finally:
                child.stop()

    def _command(self, job: Job, scratch: Path) -> list[str]:
        # The job's variables reach only the confined command: LD_PRELOAD must not act on what confines it.
        orders: dict[str, object] = {"memory": job.memory, "environment": job.variables(scratch)}
        command = list(job.command)
        if self.mechanism is Mechanism.BUBBLEWRAP:
            orders["environment"], command = {}, [*_bubblewrap(job, scratch), "--", *command]
        elif self.mechanism is Mechanism.LANDLOCK:
            orders["readable"] = list(map(str, job.visible))
            orders["writable"] = [str(job.folder.resolve()), str(scratch), *map(str, job.writable)]
            orders["devices"] = list(map(str, job.devices))
            orders["shares_memory"] = job.shares_memory
        return [sys.executable, "-I", str(_LAUNCHER), json.dumps(orders), *command]


def _bubblewrap(job: Job, scratch: Path) -> Iterator[str]:
    folder = job.folder.resolve()
    yield shutil.which("bwrap") or "bwrap"
    yield from ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
    yield from ("--proc", "/proc", "--dev", "/dev", "--bind", str(scratch), "/tmp")
    for device in map(str, job.devices):
        yield from ("--dev-bind", device, device)
    bound: list[Path] = []
    for path in job.visible:
        # A link inside a folder that is already there needs its target, and nothing else.
        place = path.resolve() if any(map(path.is_relative_to, bound)) else path
        if not any(map(place.is_relative_to, bound)):
            bound.append(place)
            yield from ("--ro-bind", str(path), str(place))
    for further in map(str, job.writable):
        yield from ("--bind", further, further)
    yield from ("--bind", str(folder), str(folder), "--chdir", str(folder / job.start_in))
    if not any(map(job.folder.absolute().is_relative_to, (*bound, folder))):
        yield from ("--symlink", str(folder), str(job.folder.absolute()))
    yield from ("--remount-ro", "/")
    for name, value in job.variables(Path("/tmp")).items():
        yield from ("--setenv", name, value)


def find_sandbox(*, allow_unconfined: bool = False) -> Sandbox:
    """The strongest sandbox that works here. Raises `NoSandboxError` unless doing without is allowed."""
    obstacles = []
    for mechanism in (Mechanism.BUBBLEWRAP, Mechanism.LANDLOCK):
        if not (reason := obstacle(mechanism)):
            return Sandbox(mechanism)
        obstacles.append(f"{mechanism}: {reason}")
    if allow_unconfined:
        return Sandbox(Mechanism.UNCONFINED)
    raise NoSandboxError(f"no sandbox works on this machine ({'; '.join(obstacles)})")


@cache
def obstacle(mechanism: Mechanism) -> str | None:
    """Why the mechanism cannot be used. Only a trial tells: a host may have it and forbid what it needs."""
    if sys.platform != "linux":
        return "it needs Linux"
    if mechanism is Mechanism.BUBBLEWRAP and not shutil.which("bwrap"):
        return "bwrap is not installed"
    with tempfile.TemporaryDirectory(prefix="holdsup-") as folder:
        trial = Sandbox(mechanism).run(Job((sys.executable, "-I", "-S", "-c", ""), Path(folder), seconds=30))
    return None if trial.succeeded else trial.failure
