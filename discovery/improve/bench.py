"""Where code runs: a throwaway copy in the sandbox, with the user's interpreter, data and GPU."""

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.records.confined import is_plain_file, record_job
from holdsup.core.records.record import Run
from holdsup.core.sandbox import Finished, Job, find_sandbox
from holdsup.discovery.improve.baseline import Files, write_files
from holdsup.discovery.improve.notebook import digest
from holdsup.discovery.improve.settings import Machine

CODE = "code"
_GPU_DEVICES = ("nvidia*", "nvidia-caps/*", "dri/*", "kfd", "dxg")
_GPU_FILES = ("/sys", "/proc/driver/nvidia", "/opt/rocm", "/opt/cuda")
_GPU_VARIABLES = ("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "LD_LIBRARY_PATH")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
KEPT_OUTPUT = 6000


class CancelledError(Exception):
    """The run is stopping, so this step must not be remembered as a failure."""


@dataclass(frozen=True, slots=True, eq=False)
class Ran:
    finished: Finished
    record: Run
    #: The copy, until the block ends.
    folder: Path

    @property
    def output(self) -> str:
        streams = {"stdout": self.finished.output, "stderr": self.finished.errors}
        return "\n".join(f"{name}:\n{text[-KEPT_OUTPUT:]}" for name, text in streams.items() if text.strip())

    def written(self, under: str) -> dict[str, bytes]:
        names = [name for name in self.record.outputs if name.startswith(f"{under}/")]
        return {name: (self.folder / name).read_bytes() for name in names}

    def changed(self, given: Files) -> list[str]:
        paths = {name: self.folder / name for name in given}
        return [
            name for name, path in paths.items() if not is_plain_file(path) or name in self.record.outputs
        ]


class Bench:
    def __init__(
        self, machine: Machine, baseline: Path, nodes: int, secrets: Sequence[Path], bytecode: Path
    ) -> None:
        # The sandbox cannot write beside a library, and uv installs none compiled: without this folder,
        # every process would compile scikit-learn again, which takes longer than a small experiment.
        self._bytecode = bytecode
        self.machine = digest(repr(machine))
        self.cancelled = threading.Event()
        self.sandbox = find_sandbox(allow_unconfined=machine.allow_unconfined)
        self.python = _interpreter(machine.python, baseline)
        self._job = Job(
            (),
            baseline,
            readable=(*(path.absolute() for path in machine.data), *map(Path, _GPU_FILES * machine.gpu)),
            environment={"PYTHONPYCACHEPREFIX": str(bytecode), **_environment(machine, nodes)},
            seconds=machine.seconds,
            memory=int(machine.gibibytes * 2**30),
            python=self.python,
            start_in=CODE,
            devices=_gpu_devices() if machine.gpu else (),
            cancelled=self.cancelled,
        )
        self.keep_from_methods(secrets, self._job.visible)

    @staticmethod
    def keep_from_methods(secrets: Sequence[Path], visible: Sequence[Path]) -> None:
        for secret in (path.resolve() for path in secrets if path.exists()):
            for folder in (path.resolve() for path in visible):
                if secret.is_relative_to(folder) or folder.is_relative_to(secret):
                    raise HoldsupError(f"a method could read the labels: {folder} overlaps with {secret}")

    def stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError

    @contextmanager
    def run(
        self,
        arguments: Sequence[str],
        files: Files,
        folders: Mapping[str, Path] | None = None,
        *,
        python: Path | None = None,
        commit: str | None = None,
    ) -> Iterator[Ran]:
        """Run Python in `code/` of a copy of the files. The `folders` appear there by name, read-only.

        Only a node's code has a `commit`. It may read the shared bytecode, but not write it.
        """
        self.stop_if_cancelled()
        linked = {name: path.resolve() for name, path in (folders or {}).items() if path.exists()}
        with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as temporary:
            copy, python = Path(temporary).resolve(), python or self.python
            write_files(files, copy)
            for name, path in linked.items():
                (copy / CODE / name).symlink_to(path)
            self._keep_uncached(copy)
            readable = (*self._job.readable, *linked.values(), self._bytecode)
            writable = () if commit else (self._bytecode,)
            job = replace(self._job, command=(str(python), *arguments), folder=copy, python=python)
            finished, record = record_job(
                self.sandbox, replace(job, readable=readable, writable=writable), commit
            )
            self.stop_if_cancelled()
            # The copy's name is random, and would make a resumed run's prompts differ.
            output, errors = (text.replace(f"{copy}/", "") for text in (finished.output, finished.errors))
            yield Ran(replace(finished, output=output, errors=errors), record, copy)

    def _keep_uncached(self, copy: Path) -> None:
        """A file where Python wants a folder, so that no module of the hidden labels is left compiled."""
        mirror = self._bytecode / copy.relative_to(copy.anchor)
        mirror.parent.mkdir(parents=True, exist_ok=True)
        mirror.touch()


def in_code(files: Files) -> dict[str, bytes]:
    return {f"{CODE}/{name}": content for name, content in files.items()}


def _interpreter(named: Path | None, baseline: Path) -> Path:
    if named is None:
        own = baseline / ".venv/bin/python"
        return own if own.exists() else Path(sys.executable)
    if not (found := shutil.which(named)):
        raise HoldsupError(f"no such interpreter: {named}")
    return Path(found).absolute()


def _environment(machine: Machine, nodes: int) -> dict[str, str]:
    if unset := [name for name in machine.variables if name not in os.environ]:
        raise HoldsupError(f"the variable {unset[0]} is not set")
    share = str(max(1, (os.cpu_count() or 1) // nodes))
    passed = [name for name in (*_GPU_VARIABLES * machine.gpu, *machine.variables) if name in os.environ]
    fixed = {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", **dict.fromkeys(_THREADS, share)}
    return fixed | {name: os.environ[name] for name in passed}


def _gpu_devices() -> tuple[Path, ...]:
    found = [path for pattern in _GPU_DEVICES for path in Path("/dev").glob(pattern) if path.is_char_device()]
    if not found:
        raise HoldsupError("a GPU was asked for, and /dev has none")
    return tuple(found)
