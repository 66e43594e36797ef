"""The cited work has been retracted or withdrawn.

Example: Crossref lists a retraction for the entry's DOI.

This is a warning, because a paper may cite a retracted work in order to discuss it. An entry that says
"retracted" itself gets a note. Retractions are known only online, or from an index that marks them.

Remedy: cite other evidence, or say that the work was retracted.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.review import Review
from holdsup.audit.report import Finding, Severity
from holdsup.checks.citations.findings import review_of

NAME = "retracted-reference"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    for judgement in review.judgements:
        if judgement.retracted_by:
            entry = judgement.entry
            is_disclosed = any("retracted" in value.lower() for value in entry.fields.values())
            message = f'{entry.key}: {judgement.retracted_by} lists "{entry.work.title}" as retracted'
            yield Finding(NAME, Severity.NOTE if is_disclosed else Severity.WARNING, message, entry.location)
