"""Where holdsup keeps things between runs, and the lock that keeps two runs out of one folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs.unix import Unix

from holdsup.core.errors import HoldsupError

#: The XDG layout on every system, since that is where users' ledgers and indexes are.
_FOLDERS = Unix("holdsup")
LOCK_FILE = ".lock"


def cache_folder() -> Path:
    """For what can be made again: indexes, services' answers, unfinished batches."""
    return _FOLDERS.user_cache_path


def state_folder() -> Path:
    """For what cannot, such as the count of a seal's openings."""
    return _FOLDERS.user_state_path


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it. The lock ends with the process, however that ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK_FILE, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise HoldsupError(f"another run is using {folder}") from None
    except OSError as error:
        raise HoldsupError(f"cannot use the folder {folder}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()
