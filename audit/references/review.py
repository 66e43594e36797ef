"""Read a file's references, look them up where the options allow, and judge each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from holdsup.audit.folder import Folder
from holdsup.audit.options import Lookup
from holdsup.audit.references.judgement import Answers, Judgement
from holdsup.audit.references.lock import Locks, lock_name
from holdsup.audit.references.model import Bibliography, Entry
from holdsup.audit.references.reading.bibliography import read_bibliography
from holdsup.audit.references.verdicts import judge
from holdsup.audit.report import Claim, Finding, NotChecked, Verdict


@dataclass(frozen=True, slots=True, eq=False)
class Review:
    file: str
    lookup: Lookup
    bibliography: Bibliography
    judgements: tuple[Judgement, ...]
    locks: Locks
    outages: tuple[NotChecked, ...]
    #: An index or a service said something, if only that it lacks a work.
    was_answered: bool

    def changes(self) -> Iterator[tuple[Entry, str]]:
        """The entries that were added or changed since they were locked."""
        if self.lookup.lock == "use":
            changes = ((entry, self.locks.change_of(entry)) for entry in self.bibliography.entries)
            yield from (change for change in changes if change[1])


#: A rule, as far as it needs no more than the references.
Inspection = Callable[[Review], Iterable[Claim | Finding | NotChecked]]


def review_references(folder: Folder, path: Path, lookup: Lookup) -> Review:
    today = date.today()
    bibliography = read_bibliography(folder, path)
    entries = bibliography.entries
    locks = Locks(folder, () if lookup.lock == "ignore" else (*entries, *bibliography.uncited))
    answers = _ask_index(entries, lookup, today)
    outages: tuple[NotChecked, ...] = ()
    if lookup.online:
        from holdsup.audit.references.services.inquiry import ask_services

        believes_lock = lookup.lock == "use" and lookup.trusts_lock
        open_entries = [e for e in entries if not (e.damage or (believes_lock and locks.record_of(e)))]
        learned, outages = ask_services({e: answers[e] for e in open_entries}, today, lookup.progress)
        answers |= learned
    judgements = tuple(_or_locked(judge(entry, answers[entry], today), locks) for entry in entries)
    was_answered = any(a.has_index or a.records or a.searched or a.unknown for a in answers.values())
    return Review(folder.name_of(path), lookup, bibliography, judgements, locks, outages, was_answered)


def _ask_index(entries: Sequence[Entry], lookup: Lookup, today: date) -> dict[Entry, Answers]:
    if lookup.index is None:
        return dict.fromkeys(entries, Answers())
    from holdsup.audit.references.index.store import open_index

    answers = {}
    with closing(open_index(lookup.index, lookup.progress)) as index:
        for entry in entries:
            found = Answers(tuple(index.exact(entry.work)), True, index.holds_whole(entry.work))
            if judge(entry, found, today).verdict is not Verdict.SUPPORTED:
                found = replace(
                    found, records=tuple(dict.fromkeys((*found.records, *index.near(entry.work))))
                )
            answers[entry] = found
    return answers


def _or_locked(judgement: Judgement, locks: Locks) -> Judgement:
    """Anyone can write a lock, so it never overrules a fault."""
    record = locks.record_of(judgement.entry)
    if record is None or judgement.verdict is not Verdict.UNCHECKED:
        return judgement
    name = lock_name(judgement.entry)
    reason = f"{name} says that it was verified against {record.source}, and it has not changed since"
    return replace(judgement, verdict=Verdict.SUPPORTED, reason=reason, record=record, lock=name)
