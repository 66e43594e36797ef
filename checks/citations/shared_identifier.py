"""One DOI or arXiv id is given for two different titles.

Example: two entries, on pruning and on calibration, both with arXiv:2301.01234.

At least one of them is wrong. Where a source has shown which, that entry is reported as miscited instead.
Chapters may share their book's DOI, and are left alone.

Remedy: look the identifier up, and correct the entry that it does not belong to.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.review import Review
from holdsup.audit.references.shared_identifiers import clashes
from holdsup.audit.report import Finding, Related, Severity
from holdsup.checks.citations.findings import one_finding, review_of

NAME = "shared-identifier"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    for clash in clashes(review.judgements):
        first = clash.first
        places = [
            Related(
                other.place_of(clash.identifier.partition(":")[0]),
                f'{clash.identifier} is given for "{other.work.title}" ({other.key}) '
                f'and for "{first.work.title}" ({first.key})',
            )
            for other in clash.others
        ]
        yield from one_finding(NAME, Severity.WARNING, places)
