"""The errors that holdsup raises on purpose."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

NEEDS_PARQUET = "Parquet needs holdsup installed with its extra, [parquet]"


class HoldsupError(Exception):
    """The command could not run. The message is one line that names the cause."""


class DamagedFileError(HoldsupError):
    """A file's content cannot be read as what its name says it is."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class UnreadFileError(HoldsupError):
    """A file may well be sound, but is left unread. It `is_remark` if it is unlikely to have mattered."""

    def __init__(self, message: str, *, is_remark: bool = False) -> None:
        super().__init__(message)
        self.is_remark = is_remark


def wants_traceback() -> bool:
    """Whether an internal error should stop everything and show where it happened."""
    return bool(os.environ.get("HOLDSUP_TRACEBACK"))


@contextmanager
def surviving(on_error: Callable[[str], None]) -> Iterator[None]:
    """Hand an internal error to the caller in words, so that it costs only the work inside the block."""
    try:
        yield
    except HoldsupError:
        raise
    except Exception as error:
        if wants_traceback():
            raise
        on_error(f"an internal error: {error!r}")
