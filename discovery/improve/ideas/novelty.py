"""Ideas, how new they look, and which of them get a node."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from heapq import nlargest
from pathlib import Path

from holdsup.audit.references.model import Work
from holdsup.audit.words import meaning_of
from holdsup.core.errors import HoldsupError
from holdsup.core.stored import rebuild
from holdsup.discovery.improve.settings import Settings
from holdsup.discovery.improve.steps import Steps, digest

KNOWN, NO_CLOSE_WORK, UNKNOWN = "close to published work", "no close work found", "unknown"
#: The share of an idea's title words that a work's title must have.
CLOSE = 0.8
NEAREST = 3

#: Works that may be related, or None if the search is unavailable.
Search = Callable[[str], list[Work] | None]


@dataclass(frozen=True, slots=True)
class Idea:
    name: str
    title: str
    description: str
    novelty: str = UNKNOWN
    nearest: tuple[str, ...] = ()
    #: What its author says that it builds on, and the nearest works. None is cited until it is verified.
    references: tuple[Work, ...] = ()


def with_novelty(ideas: Sequence[Idea], settings: Settings, steps: Steps) -> list[Idea]:
    """The answers are kept, outages too, since they decide which ideas a resumed run takes up."""
    titles = [idea.title for idea in ideas]

    def search() -> list[list[dict[str, object]] | None]:
        return [
            None if works is None else list(map(asdict, works)) for works in map(_search(settings), titles)
        ]

    found = steps.once(f"related-{digest(titles, settings.index and settings.index.name)}", search)
    return [
        _judged(idea, works)
        for idea, works in zip(ideas, rebuild(list[list[Work] | None], found), strict=True)
    ]


def chosen(ideas: Sequence[Idea], settings: Settings) -> list[Idea]:
    """Those that the user named or wrote; or else the first that do not look published, one to a node."""
    by_name = {idea.name: idea for idea in ideas}
    if unknown := [name for name in settings.choose if name not in by_name]:
        raise HoldsupError(f"there is no idea named {unknown[0]}; the ideas are {', '.join(by_name)}")
    if settings.choose or settings.ideas:
        return [by_name[name] for name in dict.fromkeys(settings.choose or by_name)]
    return sorted(ideas, key=lambda idea: idea.novelty == KNOWN)[: settings.nodes]


def _judged(idea: Idea, works: list[Work] | None) -> Idea:
    if works is None:
        return idea
    close = [work for work in works if _overlap(meaning_of(idea.title), work) >= CLOSE]
    nearest, references = tuple(work.title for work in works), (*idea.references, *close)
    return replace(idea, novelty=KNOWN if close else NO_CLOSE_WORK, nearest=nearest, references=references)


def _overlap(words: frozenset[str], work: Work) -> float:
    return len(words & meaning_of(work.title)) / max(1, len(words))


def _nearest(query: str, works: Iterable[Work]) -> list[Work]:
    overlap = partial(_overlap, meaning_of(query))
    return list(filter(overlap, nlargest(NEAREST, works, key=overlap)))


def _search(settings: Settings) -> Search:
    if settings.index:
        return _in_index(settings.index)
    return _in_semantic_scholar() if settings.online else lambda query: None


def _in_semantic_scholar() -> Search:
    from holdsup.audit.references.services.connection import Connection
    from holdsup.audit.references.services.semantic_scholar import SemanticScholar

    service = SemanticScholar()
    connection = Connection(service)

    def search(query: str) -> list[Work] | None:
        works = None if service.address == "off" else connection.ask(lambda: service.search(query))
        return None if works is None else _nearest(query, works)

    return search


def _in_index(path: Path) -> Search:
    from holdsup.audit.references.index.records import read_records
    from holdsup.audit.references.index.store import open_index

    with path.open("rb") as file:
        is_built = file.read(6) == b"SQLite"
    if not is_built:
        return partial(_among, list(read_records(path)))

    def by_title(query: str) -> list[Work] | None:
        """A built index finds only near-identical titles, so a miss there says nothing."""
        with closing(open_index(path, lambda message: None)) as index:
            return _nearest(query, index.near(Work(query))) or None

    return by_title


def _among(works: Sequence[Work], query: str) -> list[Work]:
    """Stemming every title is slow, so those that lack half of the query's word stems are dropped first."""
    stems = [word[:4] for word in meaning_of(query)]
    return _nearest(
        query, (w for w in works if 2 * sum(map(w.title.lower().__contains__, stems)) >= len(stems))
    )
