"""The cited work exists, but its title, authors, venue, year or identifier is given wrongly.

Example: a real title under another paper's authors, or a preprint cited as a conference paper.

Initials, accents, "and others", a dropped subtitle, an abbreviated venue and a preprint's year are accepted.
The finding gives the cited and the found value, and the record as a BibTeX entry. It is a warning where
the record could be the one at fault, as with one author more or fewer.

Remedy: check the offered entry against the publisher's page, and use it.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.judgement import Trouble
from holdsup.audit.references.review import Review
from holdsup.audit.report import Finding
from holdsup.checks.citations.findings import fault_findings, review_of

NAME = "miscited-reference"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    return fault_findings(NAME, review, Trouble.MISCITED)
