"""Two entries of the bibliography have one key.

Example: two different papers, both under the key smith2020.

BibTeX keeps the first, so a sentence written about the second cites the wrong work: a warning. An entry
that is merely repeated does no harm, and all of those make one note.

Remedy: give each work a key of its own.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.reading.gathering import is_same_work
from holdsup.audit.references.review import Review
from holdsup.audit.report import Finding, Related, Severity
from holdsup.checks.citations.findings import one_finding, review_of

NAME = "duplicate-key"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    clashes, copies = [], []
    for entry, first in review.bibliography.repeats:
        if is_same_work(entry, first) or entry.damage or first.damage:
            where = f"{first.location.file}:{first.location.line}"
            copies.append(Related(entry.location, f"{entry.key} repeats the entry at {where}"))
        else:
            message = (
                f'{entry.key} is the key of "{entry.work.title}" and, before it, of "{first.work.title}"'
            )
            clashes.append(Related(entry.location, message))
    yield from one_finding(NAME, Severity.WARNING, clashes)
    yield from one_finding(NAME, Severity.NOTE, copies)
