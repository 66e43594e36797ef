"""Run a job in the sandbox, and work out its record."""

import platform
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from holdsup.core.records.contents import content_of, files_under, is_source
from holdsup.core.records.disclosure import public_command, public_environment, seed_of
from holdsup.core.records.record import Content, Run
from holdsup.core.records.watching import plant_witness, read_witness
from holdsup.core.sandbox import Finished, Job, Sandbox


def record_job(sandbox: Sandbox, job: Job, commit: str | None = None) -> tuple[Finished, Run]:
    """The job's folder is the recorded one. The record calls the job's interpreter `python`."""
    root = job.folder.resolve()
    post = root / ".witness"
    post.mkdir()
    before = _contents(root)
    watched = replace(job, environment=plant_witness(post, root, job.environment))
    started, clock = datetime.now(UTC), time.monotonic()
    finished = sandbox.run(watched)
    seconds = time.monotonic() - clock
    after = _contents(root)
    sources = {name: content for name, content in before.items() if is_source(name)}
    execution = None
    # The job could have left a link or a pipe in place of any file that the witness's reader opens.
    if is_plain_file(post / "events") and sources.keys() <= after.keys():
        execution, sources = read_witness(post, root, sources)
    words = ["python" if word == str(job.python) else word for word in job.command]
    command = public_command(words, job.environment, root)
    environment = public_environment(job.environment, (), root)
    return finished, Run(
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
        outputs={name: content for name, content in after.items() if content != before.get(name)},
        stdout=None,
        execution=execution,
    )


def is_plain_file(path: Path) -> bool:
    """A regular file, with no link on the way to it. Confined code can link to what it may not read."""
    try:
        return path.resolve() == path and path.is_file()
    except (OSError, RuntimeError):
        return False


def _contents(root: Path) -> dict[str, Content]:
    files = sorted(filter(is_plain_file, files_under(root)))
    return {path.relative_to(root).as_posix(): content_of(path) for path in files}
