"""One DOI or arXiv id is given for two different titles.

Example: two entries, on pruning and on calibration, both with arXiv:2301.01234.

At least one of them is wrong. Where a source has shown which, that entry is reported as miscited instead.
Chapters may share their book's DOI, and are left alone.

Remedy: look the identifier up, and correct the entry that it does not belong to.
"""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.comparison import NEAR_TITLE
from holdsup.audit.references.model import Entry
from holdsup.audit.references.review import Review
from holdsup.audit.references.spelling import likeness, main_title, title_key
from holdsup.audit.report import Finding, Related, Severity
from holdsup.checks.citations.reviewing import one_finding, review_of

NAME = "shared-identifier"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    holders: dict[str, list[Entry]] = defaultdict(list)
    for judgement in review.judgements:
        entry = judgement.entry
        if entry.work.title and not judgement.faults and entry.kind not in ("incollection", "inbook"):
            for identifier in entry.work.identifiers:
                holders[identifier].append(entry)
    for identifier, (first, *others) in holders.items():
        places = [
            Related(
                other.place_of(identifier.partition(":")[0]),
                f'{identifier} is given for "{other.work.title}" ({other.key}) '
                f'and for "{first.work.title}" ({first.key})',
            )
            for other in others
            if not _are_alike(first.work.title, other.work.title)
        ]
        yield from one_finding(NAME, Severity.WARNING, places)


def _are_alike(one: str, other: str) -> bool:
    is_same_but_for_subtitle = title_key(main_title(one)) == title_key(main_title(other))
    return is_same_but_for_subtitle or likeness(title_key(one), title_key(other)) >= NEAR_TITLE
