"""Run a command, and work out its record."""

import os
import platform
import stat
import tempfile
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from holdsup.core.errors import HoldsupError
from holdsup.core.paths import relative
from holdsup.core.records.contents import LARGEST_TEXT, content_of, files_under, is_source
from holdsup.core.records.disclosure import public_command, public_environment, seed_of
from holdsup.core.records.process import Relay
from holdsup.core.records.record import RECORDS, Content, Run
from holdsup.core.records.repository import GitError, open_repository
from holdsup.core.records.watching import plant_witness, read_witness

Listing = Mapping[str, os.stat_result]


def recording_root(named: Path | None) -> Path:
    """The named folder, or the nearest that has records, or the current one, ready for a record."""
    here = Path.cwd()
    nearest = next((folder for folder in (here, *here.parents) if (folder / RECORDS).is_dir()), here)
    root = named.resolve() if named else nearest
    if not here.is_relative_to(root):
        raise HoldsupError(f"the current folder is not inside {named}")
    try:
        (root / RECORDS).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HoldsupError(f"cannot keep records in {root / RECORDS}: {error.strerror}") from error
    return root


def record_run(command: Sequence[str], root: Path, variables: Collection[str], relay: Relay) -> Run:
    inherited, directory = dict(os.environ), Path.cwd().relative_to(root).as_posix()
    environment = public_environment(inherited, variables, root)
    commit, dirty = _revision(root)
    before = _listing(root)
    sources = _contents(root, _sources(before, command, root))
    with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as post:
        started, clock = datetime.now(UTC), time.monotonic()
        status = relay.run(command, plant_witness(Path(post), root, inherited))
        seconds = time.monotonic() - clock
        execution, sources = read_witness(Path(post), root, sources)
    after = _listing(root)
    written = [name for name in after if name not in before or _stamp(before[name]) != _stamp(after[name])]
    shown = public_command(command, inherited, root)
    return Run(
        command=shown,
        directory=directory,
        started=started.isoformat(timespec="microseconds"),
        seconds=round(seconds, 3),
        status=status,
        seed=seed_of(shown, environment),
        platform=f"{platform.system()} {platform.machine()}",
        environment=environment,
        commit=commit,
        dirty=dirty,
        sources=sources,
        outputs=_contents(root, written),
        stdout=next((name for name in written if _is_standard_output(after[name])), None),
        execution=execution,
    )


def _revision(root: Path) -> tuple[str | None, tuple[str, ...]]:
    with suppress(GitError), open_repository(root) as repository:
        if repository:
            return repository.head, tuple(n for n in repository.dirty() if ".holdsup" not in Path(n).parts)
    return None, ()


def _listing(root: Path) -> Listing:
    found = {}
    for path in files_under(root):
        with suppress(OSError):  # A broken link, or a file that another process has just removed.
            if stat.S_ISREG((status := path.stat()).st_mode):
                found[path.relative_to(root).as_posix()] = status
    return found


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_size, status.st_ino


def _sources(listing: Listing, command: Sequence[str], root: Path) -> list[str]:
    """Code, configuration, and any small file that the command names."""
    words = (word.rpartition("=")[2] for word in command)
    named = {relative(word, root) for word in words if word}
    return [n for n in listing if (is_source(n) or n in named) and listing[n].st_size <= LARGEST_TEXT]


def _contents(root: Path, names: Iterable[str]) -> dict[str, Content]:
    contents = {}
    for name in sorted(names):
        with suppress(OSError):
            contents[name] = content_of(root / name)
    return contents


def _is_standard_output(status: os.stat_result) -> bool:
    try:
        return os.path.samestat(status, os.fstat(1))
    except OSError:
        return False
