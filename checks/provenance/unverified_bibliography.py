"""A bibliography was changed in a later commit than the one that verified it.

Example: holdsup.lock was committed on Monday, and on Tuesday a commit added two entries to references.bib.

Only new words count, so reformatting, reordering and removing entries are not reported.

Remedy: run `holdsup cite --lock` again, and commit the lock.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from holdsup.audit.case import Case
from holdsup.audit.provenance.history import SUBJECT, History, read_history, short
from holdsup.audit.provenance.ledger import start_of
from holdsup.audit.report import Finding, NotChecked, Related
from holdsup.core.records.repository import GitError

NAME = "unverified-bibliography"
MODE = "tampering"
LOCK = "holdsup.lock"
_COMMENT = re.compile(r"^\s*%.*$", re.MULTILINE)


def check(case: Case) -> Iterator[Finding | NotChecked]:
    history = case.folder.parsed(read_history)
    names = (
        [PurePosixPath(case.folder.name_of(path)) for path in case.folder.files] if history.commits else []
    )
    try:
        for bibliography in names:
            if bibliography.suffix == ".bib" and (lock := bibliography.with_name(LOCK)) in names:
                yield from _judge(case, history, str(bibliography), str(lock))
    except GitError as error:
        yield NotChecked(SUBJECT, str(error))


def _judge(case: Case, history: History, bibliography: str, lock: str) -> Iterator[Finding]:
    if not (locked := history.changing(lock)):
        return
    later = [
        history.commits[position] for position in history.changing(bibliography) if position > locked[-1]
    ]
    verified = history.commits[locked[-1]]
    # A lock that differs from the committed one has been renewed since.
    if (
        not later
        or history.text(verified.changes[lock].after) != case.folder.read(case.folder.root / lock).text
    ):
        return
    known = _words(history.text(later[0].changes[bibliography].before))
    if not (added := _words(history.text(later[-1].changes[bibliography].after)) - known):
        return
    for commit in reversed(later):
        change = commit.changes[bibliography]
        if added & (_words(history.text(change.after)) - _words(history.text(change.before))):
            message = f"{short(commit)} changed {bibliography} after {short(verified)} verified it"
            related = (Related(start_of(lock), "the verification"),)
            severity = history.severity(commit, case.options.since)
            yield Finding(NAME, severity, message, start_of(bibliography), related)
            return


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", re.sub(r"[{}]", "", _COMMENT.sub("", text)).casefold()))
