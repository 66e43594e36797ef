"""The values of one result file, in a form that compares with another version of it."""

from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.results.collection import read_results
from holdsup.audit.results.facts import Fact
from holdsup.audit.vocabulary import COSTS
from holdsup.audit.words import meaning_of

#: Words for what depends on the machine or the moment, and so differs between two honest runs.
_CIRCUMSTANCES = (COSTS - {"parameter", "size", "flop"}) | meaning_of(
    "timestamp date started finished pid ms us ns minutes hours wall cpu gpu rss mb gb speedup fps qps eta"
)


def facts_of(root: Path, name: str) -> tuple[Fact, ...]:
    """The file is read alone, so that its names do not depend on which other files are there."""
    folder = Folder(root)
    folder.files = [root / name] if folder.has_file(root / name) else []
    return read_results(folder).facts


def identity(fact: Fact) -> tuple[object, ...]:
    """What stays the same when rows or keys change places."""
    return fact.names, fact.replicate, fact.spread, fact.derivation


def is_circumstantial(fact: Fact) -> bool:
    return any(meaning_of(name) & _CIRCUMSTANCES for name in (fact.metric, *fact.names[-1:]))
