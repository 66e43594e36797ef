"""What the user asked of an audit."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Progress = Callable[[str], None]


def no_progress(message: str) -> None:
    """For callers that want none shown."""


@dataclass(frozen=True, slots=True)
class Lookup:
    """Where references are looked up."""

    online: bool = False
    index: Path | None = None
    #: To renew a lock is to verify everything again, and to believe it only where no source answers.
    lock: Literal["use", "renew", "ignore"] = "use"
    progress: Progress = no_progress


@dataclass(frozen=True, slots=True)
class Options:
    #: Files or globs. Without any, the paper is looked for.
    papers: tuple[Path, ...] = ()
    #: Results kept outside the package.
    results: tuple[Path, ...] = ()
    lookup: Lookup = Lookup()
