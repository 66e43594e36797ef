"""Ideas, how new they look, and which of them get a node."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from heapq import nlargest
from pathlib import Path

from holdsup.audit.references.model import Work
from holdsup.audit.words import meaning_of
from holdsup.core.errors import HoldsupError
from holdsup.discovery.improve.notebook import Notebook, digest
from holdsup.discovery.improve.settings import Settings

KNOWN, NO_CLOSE_WORK, UNKNOWN = "close to published work", "no close work found", "unknown"
#: The share of an idea's title words that a work's title must have.
CLOSE = 0.8
NEAREST = 3

#: Titles of works that may be related, or None if the search is unavailable.
Search = Callable[[str], list[str] | None]


@dataclass(frozen=True, slots=True)
class Idea:
    name: str
    title: str
    description: str
    novelty: str = UNKNOWN
    nearest: tuple[str, ...] = ()


def with_novelty(ideas: Sequence[Idea], settings: Settings, notebook: Notebook) -> list[Idea]:
    """The answers are kept, outages too, since they decide which ideas a resumed run takes up."""
    titles = [idea.title for idea in ideas]
    step = f"novelty-{digest(titles, str(settings.index))}"
    found = notebook.once(step, lambda: list(map(_search(settings), titles)))
    return [_judged(idea, works) for idea, works in zip(ideas, found, strict=True)]


def chosen(ideas: Sequence[Idea], settings: Settings) -> list[Idea]:
    """Those that the user named or wrote; or else the first that do not look published, one to a node."""
    by_name = {idea.name: idea for idea in ideas}
    if unknown := [name for name in settings.choose if name not in by_name]:
        raise HoldsupError(f"there is no idea named {unknown[0]}; the ideas are {', '.join(by_name)}")
    if settings.choose or settings.ideas:
        return [by_name[name] for name in dict.fromkeys(settings.choose or by_name)]
    return sorted(ideas, key=lambda idea: idea.novelty == KNOWN)[: settings.nodes]


def _judged(idea: Idea, titles: list[str] | None) -> Idea:
    if titles is None:
        return idea
    is_known = any(_overlap(meaning_of(idea.title), title) >= CLOSE for title in titles)
    return replace(idea, novelty=KNOWN if is_known else NO_CLOSE_WORK, nearest=tuple(titles))


def _overlap(words: frozenset[str], title: str) -> float:
    return len(words & meaning_of(title)) / max(1, len(words))


def _nearest(query: str, titles: Iterable[str]) -> list[str]:
    overlap = partial(_overlap, meaning_of(query))
    return list(filter(overlap, nlargest(NEAREST, titles, key=overlap)))


def _search(settings: Settings) -> Search:
    if settings.index:
        return _in_index(settings.index)
    return _in_semantic_scholar() if settings.online else lambda query: None


def _in_semantic_scholar() -> Search:
    from holdsup.audit.references.services.connection import Connection
    from holdsup.audit.references.services.semantic_scholar import SemanticScholar

    service = SemanticScholar()
    connection = Connection(service)

    def search(query: str) -> list[str] | None:
        works = None if service.address == "off" else connection.ask(lambda: service.search(query))
        return None if works is None else _nearest(query, (work.title for work in works))

    return search


def _in_index(path: Path) -> Search:
    from holdsup.audit.references.index.records import read_records
    from holdsup.audit.references.index.store import open_index

    with path.open("rb") as file:
        is_built = file.read(6) == b"SQLite"
    if not is_built:
        return partial(_among, [work.title for work in read_records(path)])

    def by_title(query: str) -> list[str] | None:
        """A built index finds only near-identical titles, so a miss there says nothing."""
        with closing(open_index(path, lambda message: None)) as index:
            return _nearest(query, (work.title for work in index.near(Work(query)))) or None

    return by_title


def _among(titles: Sequence[str], query: str) -> list[str]:
    """Stemming every title is slow, so those that lack half of the query's word stems are dropped first."""
    stems = [word[:4] for word in meaning_of(query)]
    return _nearest(query, (t for t in titles if 2 * sum(map(t.lower().__contains__, stems)) >= len(stems)))
