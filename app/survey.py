"""Audit many packages, each in a process of its own, and let an interrupted batch resume."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from holdsup.audit.options import Progress
from holdsup.core.batch import on_cluster, on_this_machine
from holdsup.core.errors import HoldsupError
from holdsup.core.storage import cache_folder
from holdsup.core.stored import rebuild
from holdsup.reports import json_format
from holdsup.reports.risk.summary import Summary, summarise

JOURNAL_VERSION = 1


@dataclass(frozen=True, slots=True)
class Job:
    given: str
    path: Path
    #: For `holdsup audit`.
    flags: tuple[str, ...]
    seconds: float
    review: Path | None = None

    @property
    def state(self) -> str:
        """It changes when the review or any file of the package does."""
        files = [
            self.path,
            *filter(None, [self.review]),
            *(Path(parent, name) for parent, _, names in os.walk(self.path) for name in names),
        ]
        digest = sha256()
        for file in sorted(files):
            with suppress(OSError):
                status = file.stat()
                digest.update(ascii((file, status.st_size, status.st_mtime_ns)).encode())
        return digest.hexdigest()


def reviews_in(folder: Path, paths: Sequence[str]) -> dict[str, Path]:
    """A review is named by its package's path below the shared folder, since last names often repeat."""
    places = {path: Path(os.path.normpath(Path(path).absolute())) for path in paths}
    shared = os.path.commonpath([place.parent for place in places.values()])
    wanted = {path: folder.absolute() / f"{place.relative_to(shared)}.json" for path, place in places.items()}
    if not (found := {path: file for path, file in wanted.items() if file.is_file()}):
        raise HoldsupError(f"{folder} has no review of these packages, such as {wanted[paths[0]]}")
    return found


def examine(job: Job) -> Summary:
    """A crash, a hang or exhausted memory ends only this package's process."""
    try:
        if job.path.suffix.lower() == ".json" and job.path.is_file():
            return summarise(job.given, json_format.load(job.path))
        # -P keeps the current folder, which may be under audit, off the import path.
        command = [sys.executable, "-P", "-m", "holdsup", "audit", str(job.path), "--format=json", *job.flags]
        command += [f"--review={job.review}"] if job.review else []
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=job.seconds
        )
        if done.returncode in (0, 1) and done.stdout:
            return summarise(job.given, json_format.parse(done.stdout))
    except subprocess.TimeoutExpired:
        return Summary(job.given, f"its audit took more than {job.seconds:g} s")
    except HoldsupError as error:
        return Summary(job.given, str(error))
    cause = done.stderr.strip().rpartition("\n")[2].removeprefix("holdsup: ")
    return Summary(job.given, cause or f"its audit ended with status {done.returncode}")


class Batch:
    """The same jobs share a journal. A package that failed is tried again, and so is one that has changed."""

    def __init__(self, jobs: Sequence[Job], settings: object) -> None:
        self._jobs = jobs
        identity = ascii(
            (JOURNAL_VERSION, version("holdsup"), settings, [(j.given, j.path, j.flags) for j in jobs])
        )
        self._journal = cache_folder() / "batches" / f"{sha256(identity.encode()).hexdigest()[:24]}.jsonl"

    def run(self, workers: int, scheduler: str | None, progress: Progress) -> list[Summary]:
        states = {job.given: job.state for job in self._jobs}
        done = {
            summary.path: summary for state, summary in self._recall() if states.get(summary.path) == state
        }
        if done:
            progress(f"resuming after {len(done)} of {len(self._jobs)} packages")
        waiting = [job for job in self._jobs if job.given not in done]
        results = (
            on_cluster(examine, waiting, scheduler, lambda job, cause: Summary(job.given, cause))
            if scheduler
            else on_this_machine(examine, waiting, workers)
        )
        for job, summary in results:
            done[job.given] = summary
            if not summary.failure:
                self._remember(states[job.given], summary)
            progress(f"auditing: {len(done)} of {len(self._jobs)}")
        return [done[job.given] for job in self._jobs]

    def forget(self) -> None:
        with suppress(OSError):
            self._journal.unlink()

    def _remember(self, state: str, summary: Summary) -> None:
        with suppress(OSError):  # Without a place for the journal, the batch just cannot resume.
            self._journal.parent.mkdir(parents=True, exist_ok=True)
            with self._journal.open("a", encoding="utf-8") as journal:
                # The line break comes first, to end any line that a kill cut short.
                journal.write("\n" + json.dumps({"state": state, "summary": asdict(summary)}))

    def _recall(self) -> list[tuple[str, Summary]]:
        entries = []
        with suppress(OSError), self._journal.open(encoding="utf-8", errors="replace") as journal:
            for line in journal:
                with suppress(ValueError, TypeError, KeyError):
                    entry = json.loads(line)
                    entries.append((entry["state"], rebuild(Summary, entry["summary"])))
        return entries
