"""Run a job in the sandbox, and work out its record."""

import platform
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from holdsup.core.records.contents import content_of, files_under, is_source
from holdsup.core.records.disclosure import public_command, public_environment, seed_of
from holdsup.core.records.record import Run
from holdsup.core.records.watching import opened_paths, plant_witness, read_witness
from holdsup.core.sandbox import Finished, Job, Sandbox


def record_job(sandbox: Sandbox, job: Job, commit: str | None = None) -> tuple[Finished, Run, list[str]]:
    """The job's folder is the recorded one. The record calls the job's interpreter `python`.

    Also gives the paths that its Python processes tried to open or list.
    """
    root = job.folder.resolve()
    post = root / ".witness"
    post.mkdir()
    (post / "opens").touch()
    before = _stamps(root)
    sources = {name: content_of(root / name) for name in before if is_source(name)}
    watched = replace(job, environment=plant_witness(post, root, job.environment))
    started, clock = datetime.now(UTC), time.monotonic()
    finished = sandbox.run(watched)
    seconds = time.monotonic() - clock
    after = _stamps(root)
    execution, opened = None, []
    # The job could have left a link or a pipe in place of any file that the witness's reader opens.
    if is_plain_file(post / "events"):
        opened = opened_paths(post)
        if sources.keys() <= after.keys():
            execution, sources = read_witness(post, root, sources)
    words = ["python" if word == str(job.python) else word for word in job.command]
    command = public_command(words, job.environment, root)
    environment = public_environment(job.environment, (), root)
    run = Run(
        command=command,
        directory=job.start_in,
        started=started.isoformat(timespec="microseconds"),
        seconds=round(seconds, 3),
        status=finished.status,
        seed=seed_of(command, environment),
        platform=f"{platform.system()} {platform.machine()}",
        environment=environment,
        commit=commit,
        dirty=(),
        sources=sources,
        outputs={name: content_of(root / name) for name, stamp in after.items() if stamp != before.get(name)},
        stdout=None,
        execution=execution,
    )
    return finished, run, opened


def is_plain_file(path: Path) -> bool:
    """A regular file, with no link on the way to it. Confined code can link to what it may not read."""
    try:
        return path.resolve() == path and path.is_file()
    except (OSError, RuntimeError):
        return False


def _stamps(root: Path) -> dict[str, int]:
    """When each file last changed. Unlike the time of modification, a program cannot set this."""
    files = sorted(filter(is_plain_file, files_under(root)))
    return {path.relative_to(root).as_posix(): path.stat().st_ctime_ns for path in files}
