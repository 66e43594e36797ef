"""What the user asked of an audit."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Options:
    #: Files or globs. Without any, the paper is looked for.
    papers: tuple[Path, ...] = ()
    #: Results kept outside the package.
    results: tuple[Path, ...] = ()
