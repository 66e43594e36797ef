"""The public functions for writing sources: see what there is, try one, and pin those that are sure."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from holdsup.api import StrPath, as_paths
from holdsup.audit.checking import check_paper
from holdsup.audit.declared.entries import FILE_NAME, VERSION, expanded, load_sources, parse_sources
from holdsup.audit.declared.pinning import Left, pin_paper
from holdsup.audit.engine import open_package, results_paths
from holdsup.audit.folder import Folder, Source
from holdsup.audit.gate.config import load_config
from holdsup.audit.gate.fixing import appended
from holdsup.audit.options import Options
from holdsup.audit.results.collection import read_results
from holdsup.audit.sources.listing import Listing, list_citable
from holdsup.audit.sources.querying import Answer, answer
from holdsup.audit.sources.selection import Selector
from holdsup.checks import MANUAL
from holdsup.core.errors import HoldsupError
from holdsup.core.files import write_bytes
from holdsup.core.memory import collector_paused

Paths = StrPath | Sequence[StrPath]


@dataclass(frozen=True, slots=True)
class Pinned:
    file: str
    #: How many numbers were given a source this time.
    count: int
    left: tuple[Left, ...]


def list_results(path: StrPath, words: Sequence[str] = (), *, results: Paths = ()) -> Listing:
    """The files, fields and filters that a source can read; only those that have all the `words`."""
    return list_citable(_selector(Path(path), results), [words] if isinstance(words, str) else words)


def query_source(path: StrPath, source: str, *, results: Paths = ()) -> Answer:
    """Evaluate one source, which may use the package's [names]. Raises `HoldsupError` if it has no value."""
    selector = _selector(Path(path), results)
    declared = load_sources(selector.results.store.folder, None) if "$" in source else None
    return answer(selector, expanded(source, declared.names if declared else {}))


@collector_paused()
def pin_sources(
    path: StrPath, *, papers: Paths = (), results: Paths = (), sources: StrPath | None = None
) -> Pinned:
    """Add the sources that holdsup is sure of to holdsup.sources.toml, or to the file `sources`.

    What the file already says is never changed.
    """
    root, options = _opened(Path(path), papers, results)
    file = Path(sources) if sources else root / FILE_NAME
    if not sources and not Folder(root).holds(file):
        raise HoldsupError(f"{file} is a link out of the package; name it with --sources to write there")
    folder, documents, evidence = open_package(Path(path), options)
    declared = load_sources(folder, file) if os.path.lexists(file) else None
    added, count, left = "" if declared else f"version = {VERSION}\n", 0, list[Left]()
    declared = declared or parse_sources(Source(file.name, ""))
    for paper in documents:
        text, own_count, own_left = pin_paper(check_paper(paper, evidence), declared)
        added, count, left = added + text, count + own_count, [*left, *own_left]
    if added:
        parse_sources(replace(declared.text, text=f"{declared.text.text}\n{added}"))  # Or nothing is written.
        write_bytes(file, appended(file, added))
    return Pinned(file.as_posix(), count, tuple(left))


def _opened(path: Path, papers: Paths, results: Paths) -> tuple[Path, Options]:
    from holdsup.audit.archives import is_archive

    if not path.exists() or is_archive(path):
        raise HoldsupError(
            f"{path} is an archive; unpack it first" if path.exists() else f"no such folder: {path}"
        )
    root = path.parent if path.is_file() else path
    return root, Options(as_paths(papers), as_paths(results), config=load_config(root, None, MANUAL))


@collector_paused()
def _selector(path: Path, results: Paths) -> Selector:
    root, options = _opened(path, (), results)
    elsewhere = results_paths(root, options)
    return Selector(read_results(Folder(root, elsewhere), elsewhere))
