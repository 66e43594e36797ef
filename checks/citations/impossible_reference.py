"""A reference cannot be right as it stands, whatever any source says.

Example: arXiv:2407.01234, which dates from July 2024, cited as a preprint of 2021.

Also a placeholder for an author ("First Author"), a year after the next, and a DOI or an arXiv id that is
malformed. Such entries are usually written from memory, so the rest of the entry deserves a look too.

Remedy: copy the entry from the work's own page.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.judgement import Trouble
from holdsup.audit.references.review import Review
from holdsup.audit.report import Finding
from holdsup.checks.citations.findings import fault_findings, review_of

NAME = "impossible-reference"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    return fault_findings(NAME, review, Trouble.IMPOSSIBLE)
