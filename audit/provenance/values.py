"""The values of one result file, in a form that compares with another version of it."""

from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.results.collection import read_results
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import COSTS
from holdsup.audit.words import meaning_of

#: Words for what depends on the machine or the moment, and so differs between two honest runs.
_CIRCUMSTANCES = (COSTS - {"parameter", "size", "flop"}) | meaning_of(
    "timestamp date started finished pid ms us ns minutes hours wall cpu gpu rss mb gb speedup fps qps eta"
)


def results_of(root: Path, name: str) -> tuple[Result, ...]:
    """The file is read alone, so that its names do not depend on which other files are there."""
    folder = Folder(root)
    folder.files = [root / name] if folder.has_file(root / name) else []
    return read_results(folder).values


def identity(result: Result) -> tuple[object, ...]:
    """What stays the same when rows or keys change places."""
    return result.names, result.place.repeat, result.place.spread, result.summary


def is_circumstantial(result: Result) -> bool:
    return any(meaning_of(name) & _CIRCUMSTANCES for name in (result.measure, *result.names[-1:]))
