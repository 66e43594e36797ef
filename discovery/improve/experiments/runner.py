"""Where code runs: a throwaway copy in the sandbox, with the user's interpreter, data and GPU."""

import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from holdsup.core.errors import HoldsupError
from holdsup.core.records.confined import is_plain_file, record_job
from holdsup.core.records.record import Run
from holdsup.core.sandbox import Finished, Job, Mechanism, find_sandbox, python_folders
from holdsup.discovery.improve.project.files import Files, as_text, write_files
from holdsup.discovery.improve.project.reading import Project
from holdsup.discovery.improve.settings import Machine
from holdsup.discovery.improve.steps import digest

T = TypeVar("T")
R = TypeVar("R")

CODE = "code"
_GPU_DEVICES = ("nvidia*", "nvidia-caps/*", "dri/*", "kfd", "dxg")
_GPU_FILES = ("/sys", "/opt/rocm", "/opt/cuda")
_GPU_VARIABLES = ("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "LD_LIBRARY_PATH")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_LEADING_PYTHON = re.compile(r"\S*/python[\d.]*(?= )")
KEPT_OUTPUT = 6000


class CancelledError(Exception):
    """The run is stopping, so this step must not be remembered as a failure."""


@dataclass(frozen=True, slots=True, eq=False)
class Ran:
    finished: Finished
    record: Run
    #: The copy, until the block ends.
    folder: Path
    #: The paths that its Python tried to open, from `code/`.
    opened: Sequence[str]

    @property
    def output(self) -> str:
        streams = {"stdout": self.finished.output, "stderr": self.finished.errors}
        return "\n".join(f"{name}:\n{text[-KEPT_OUTPUT:]}" for name, text in streams.items() if text.strip())

    @property
    def modules(self) -> list[str]:
        """The project's Python files that it loaded."""
        loaded = self.record.execution.functions if self.record.execution else ()
        return [name.removeprefix(f"{CODE}/") for name in loaded]

    def written(self, under: str) -> dict[str, bytes]:
        names = [name for name in self.record.outputs if name.startswith(f"{under}/")]
        return {name: (self.folder / name).read_bytes() for name in names}

    def changed(self, given: Files) -> list[str]:
        paths = {name: self.folder / name for name in given}
        return [n for n, path in paths.items() if not is_plain_file(path) or path.read_bytes() != given[n]]


class Runner:
    """At most `nodes` jobs run at a time. No job may see the `secrets`."""

    def __init__(
        self, machine: Machine, project: Project, nodes: int, secrets: Sequence[Path], workings: Path
    ) -> None:
        self._project, self._slots, self.nodes = project, threading.Semaphore(nodes), nodes
        self.machine, self.seconds = digest(repr(machine)), machine.seconds
        self.cancelled = threading.Event()
        self.sandbox = find_sandbox(allow_unconfined=machine.allow_unconfined)
        self.python = _interpreter(machine.python, project)
        # The sandbox cannot write beside a library, and uv installs none compiled: without this folder,
        # every process would compile scikit-learn again, which takes longer than a small experiment.
        self.bytecode = workings / "bytecode" if _lacks_bytecode(self.python, project.code) else None
        environment = _environment(machine, nodes)
        self._job = Job(
            (),
            project.folder,
            readable=(*(path.absolute() for path in machine.data), *map(Path, _GPU_FILES * machine.gpu)),
            environment=environment,
            seconds=machine.seconds,
            memory=int(machine.gibibytes * 2**30),
            python=self.python,
            start_in=CODE,
            devices=_gpu_devices() if machine.gpu else (),
            shares_memory=True,
            cancelled=self.cancelled,
        )
        lent = [Path("/dev/shm")] * (self.sandbox.mechanism is Mechanism.LANDLOCK)
        keep_from_methods(secrets, [*self._job.visible, *lent])

    def stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError

    def side_by_side(self, do: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """The results in order. An error or Ctrl-C ends the experiments that are still running."""
        with ThreadPoolExecutor(self.nodes) as pool:
            futures = [pool.submit(do, item) for item in items]
            try:
                # Ctrl-C may be delivered to another thread, and is then seen only when this one wakes.
                while (state := wait(futures, 0.2, FIRST_EXCEPTION)).not_done:
                    if any(future.exception() for future in state.done):
                        self.cancelled.set()
                        break
            except BaseException:
                self.cancelled.set()
                raise
        errors = [error for future in futures if (error := future.exception())]
        if errors:
            raise next((error for error in errors if not isinstance(error, CancelledError)), errors[0])
        return [future.result() for future in futures]

    def shell(self, command: str) -> list[str]:
        """The user's command, made to run in the copy."""
        command = re.sub(rf"{re.escape(str(self._project.folder))}(?![\w.-])", ".", command)
        if (named := _LEADING_PYTHON.match(command)) and self.python.name == Path(named[0]).name:
            command = self.python.name + command[named.end() :]
        return ["sh", "-c", command]

    @contextmanager
    def run(
        self,
        command: Sequence[str],
        files: Files,
        linked: Mapping[str, Path] | None = None,
        copied: Mapping[str, Path] | None = None,
        *,
        python: Path | None = None,
        commit: str | None = None,
        seconds: float | None = None,
    ) -> Iterator[Ran]:
        """Run it in `code/` of a copy of the files. What is `linked` or `copied` appears there by name.

        Only an idea's code has a `commit`. It may read the shared bytecode, but not write it.
        """
        with self._slots, tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as made:
            self.stop_if_cancelled()
            copy = Path(made).resolve()
            readable = self._furnish(copy, files, linked or {}, copied or {})
            cache = (self.bytecode,) if self.bytecode and not python else ()
            # An editable install of the project would lead to the original, which cannot be read.
            roots = [str(copy / CODE), str(copy / CODE / "src")] if self._project.command else []
            search_path = os.pathsep.join(filter(None, [*roots, self._job.environment.get("PYTHONPATH")]))
            environment = {"PYTHONPATH": search_path, "PYTHONPYCACHEPREFIX": str(cache[0]) if cache else ""}
            job = replace(
                self._job,
                command=(str(python or self.python), *command[1:]) if command[0] == "python" else (*command,),
                folder=copy,
                python=python or self.python,
                readable=(*self._job.readable, *readable, *cache),
                writable=() if commit else cache,
                environment={**self._job.environment, **{k: v for k, v in environment.items() if v}},
                seconds=seconds or self.seconds,
            )
            finished, record, opened = record_job(self.sandbox, job, commit)
            self.stop_if_cancelled()
            output, errors = (self._portable(text, copy) for text in (finished.output, finished.errors))
            near = (self._portable(path, copy) for path in opened)
            names = sorted({path.removeprefix("{project}/") for path in near if not path.startswith("/")})
            yield Ran(replace(finished, output=output, errors=errors), record, copy, names)

    def _furnish(
        self, copy: Path, files: Files, linked: Mapping[str, Path], copied: Mapping[str, Path]
    ) -> list[Path]:
        """Returns what the links need to be read. A link of the user's opens nothing outside the project."""
        write_files(files, copy)
        for name in self._project.executables:
            if f"{CODE}/{name}" in files:
                (copy / CODE / name).chmod(0o755)
        for name, path in {**linked, **copied}.items():
            (place := copy / CODE / name).parent.mkdir(parents=True, exist_ok=True)
            if name in copied:
                shutil.copyfile(path, place)
            elif path.exists() and not place.exists():
                place.symlink_to(path.resolve())
        if self.bytecode:
            # A file where Python wants a folder, so that no module of the hidden labels is left compiled.
            (mirror := self.bytecode / copy.relative_to(copy.anchor)).parent.mkdir(
                parents=True, exist_ok=True
            )
            mirror.touch()
        targets = [path.resolve() for path in linked.values()]
        return [t for t in targets if not self._project.command or t.is_relative_to(self._project.folder)]

    def _portable(self, text: str, copy: Path) -> str:
        """Without this machine's paths, so that a run can be moved, and a resumed one asks the same."""
        places = {
            f"{copy / CODE}/": "",
            f"{copy}/": "../",
            **{f"{folder}/": "{python}/" for folder in python_folders(self.python)},
            f"{self._project.folder}/": "{project}/",
        }
        for place, name in places.items():
            text = text.replace(place, name)
        return re.sub(rf"{re.escape(tempfile.gettempdir())}/holdsup-\w+", "{temporary}", text)


def keep_from_methods(secrets: Sequence[Path], visible: Sequence[Path]) -> None:
    for secret in (path.resolve() for path in secrets if path.exists()):
        for folder in (path.resolve() for path in visible):
            if secret.is_relative_to(folder) or folder.is_relative_to(secret):
                raise HoldsupError(f"a method could read the labels: {folder} overlaps with {secret}")


def _interpreter(named: Path | None, project: Project) -> Path:
    if named:
        if not (found := shutil.which(named)):
            raise HoldsupError(f"no such interpreter: {named}")
        return Path(found).absolute()
    homes = [".venv"]
    if project.command:  # The one that the command would get from the user's shell.
        if leading := _LEADING_PYTHON.match(project.command):
            return _interpreter(project.folder / Path(leading[0]).expanduser(), project)
        homes += ["venv", *filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))]
    pythons = (project.folder / home / "bin/python" for home in homes)
    return next(filter(Path.exists, pythons), Path(sys.executable))


def _lacks_bytecode(python: Path, code: Files) -> bool:
    imported = {
        n for text in code.values() for n in re.findall(r"(?m)^\s*(?:import|from) (\w+)", as_text(text))
    }
    homes = [home for prefix in python_folders(python)[:1] for home in prefix.glob("lib/*/site-packages")]
    packages = [home / name for home in homes for name in imported if (home / name).is_dir()]
    return any(not (package / "__pycache__").exists() for package in packages)


def _environment(machine: Machine, nodes: int) -> dict[str, str]:
    share = str(max(1, (os.cpu_count() or 1) // nodes))
    passed = [name for name in (*_GPU_VARIABLES * machine.gpu, *machine.variables) if name in os.environ]
    fixed = {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", **dict.fromkeys(_THREADS, share)}
    return fixed | {name: os.environ[name] for name in passed}


def _gpu_devices() -> tuple[Path, ...]:
    found = [path for pattern in _GPU_DEVICES for path in Path("/dev").glob(pattern) if path.is_char_device()]
    if not found:
        raise HoldsupError("a GPU was asked for, and /dev has none")
    return tuple(found)
