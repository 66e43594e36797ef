"""Entries that give one identifier to different works. No source is needed to see that one is wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from holdsup.audit.references.judgement import Judgement
from holdsup.audit.references.model import Entry
from holdsup.audit.references.spelling import are_alike

#: Chapters may all carry their book's DOI.
_CHAPTERS = ("incollection", "inbook")


@dataclass(frozen=True, slots=True)
class Clash:
    identifier: str
    first: Entry
    others: tuple[Entry, ...]


def clashes(judgements: Sequence[Judgement]) -> Iterator[Clash]:
    """An entry that is already found at fault is the likely cause, and is left out."""
    holders: dict[str, list[Entry]] = defaultdict(list)
    for judgement in judgements:
        entry = judgement.entry
        if entry.work.title and not judgement.faults and entry.kind not in _CHAPTERS:
            for identifier in entry.work.identifiers:
                holders[identifier].append(entry)
    for identifier, (first, *others) in holders.items():
        if unlike := tuple(other for other in others if not are_alike(first.work.title, other.work.title)):
            yield Clash(identifier, first, unlike)
