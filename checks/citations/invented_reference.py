"""The cited work is not where it would have to be.

Example: a paper "in ICML 2022" that is not in an index which holds all of ICML 2022.

Absence counts only where the index declares that it holds that venue and year whole, or where several
services answered, among them Semantic Scholar or OpenAlex. Software, web pages, books and reports are never
called invented, because the services do not list them all. If a service was down, or the reference had to
be taken apart by its punctuation, the finding is a warning.

Remedy: find the work and cite it as it was published, or remove it and what the text says of it.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.judgement import Trouble
from holdsup.audit.references.review import Review
from holdsup.audit.report import Finding
from holdsup.checks.citations.findings import fault_findings, review_of

NAME = "invented-reference"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    return fault_findings(NAME, review, Trouble.NOT_FOUND)
