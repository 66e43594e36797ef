"""A reference could not be verified, or the sources disagree about it.

Example: an entry with an unclosed brace; a DOI under which one service has the cited title and another
service a different one.

These are notes, and accuse no one. This rule also lists every reference as a claim, and says what was not
looked up and which verdicts rest on a lock file.

Remedy: repair the entry. To look references up in an audit, give --online or --index.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from textwrap import shorten

from holdsup.audit.case import Case
from holdsup.audit.references.judgement import Judgement
from holdsup.audit.references.review import Review
from holdsup.audit.references.spelling import likeness, title_key
from holdsup.audit.report import Claim, Evidence, Finding, NotChecked, Related, Severity, Verdict
from holdsup.checks.citations.findings import one_finding, review_of

NAME = "unverified-reference"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Claim | Finding | NotChecked]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Claim | Finding | NotChecked]:
    yield from (_claim(judgement, review) for judgement in review.judgements)
    damaged = [entry for entry in review.bibliography.entries if entry.damage]
    places = [Related(entry.location, f"{entry.key} could not be read: {entry.damage}") for entry in damaged]
    yield from one_finding(NAME, Severity.NOTE, places)
    for judgement in review.judgements:
        if judgement.dissent and judgement.record and not judgement.faults:
            message = (
                f"{judgement.entry.key}: the sources disagree; {judgement.record.source} has the cited title "
                f'under its identifier, and {judgement.dissent.source} has "{judgement.dissent.title}"'
            )
            yield Finding(NAME, Severity.NOTE, message, judgement.location)
    yield from (*review.outages, *review.bibliography.missing, *review.locks.unread, *_gaps(review))


def _claim(judgement: Judgement, review: Review) -> Claim:
    entry, record = judgement.entry, judgement.record
    evidence = []
    if record:
        alike = likeness(title_key(entry.work.title), title_key(record.title))
        evidence.append(Evidence(judgement.lock or record.source, f"/{record.source_id}", round(alike, 3)))
    claim = Claim(
        "reference", entry.key, judgement.location, judgement.verdict, judgement.reason, tuple(evidence)
    )
    if judgement.verdict is not Verdict.UNCHECKED:
        return claim
    if entry.damage:
        code, step = "unreadable", "Repair the entry."
    elif record:
        code, step = "other-version", "Compare it with the publisher's page."
    elif review.lookup.online and not review.outages:
        code, step = "not-listed", "Look for the work by hand, and add its DOI or arXiv id."
    else:
        code, step = "not-looked-up", "Look it up with --online, or with an --index that holds its venue."
    return replace(claim, code=code, next_step=step)


def _gaps(review: Review) -> Iterator[NotChecked]:
    subject, total = f"the references of {review.file}", len(review.judgements)
    if unchecked := sum(judgement.verdict is Verdict.UNCHECKED for judgement in review.judgements):
        if review.lookup.online or review.lookup.index:
            yield NotChecked(subject, f"{unchecked} of {total} could not be verified; --claims says why")
        else:
            yield NotChecked(
                subject, f"{unchecked} of {total} were not looked up; that takes --online or --index"
            )
    trusted = review.lookup.trusts_lock
    for lock, count in Counter(judgement.lock for judgement in review.judgements if judgement.lock).items():
        yield NotChecked(
            subject,
            f"{count} of {total} rest on {lock}, which the paper's author could have written; "
            + ("--ignore-lock sets it aside" if trusted else "--trust-author accepts it"),
            is_remark=trusted,
        )
    if uncited := [entry.key for entry in review.bibliography.uncited]:
        yield NotChecked(
            subject,
            f"entries that the paper does not cite: {shorten(', '.join(uncited), 200)}",
            is_remark=True,
        )
