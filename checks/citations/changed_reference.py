"""An entry was added or changed after the bibliography was locked.

Example: `holdsup cite --lock` verified 30 entries, and a later edit added a 31st.

Writing agents edit their own bibliographies. The lock no longer speaks for such an entry, so it is checked
like any other. Spacing and the order of fields do not count as changes.

Remedy: run `holdsup cite FILE --lock` again.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.lock import lock_name
from holdsup.audit.references.review import Review
from holdsup.audit.report import Finding, Related, Severity
from holdsup.checks.citations.findings import one_finding, review_of

NAME = "changed-reference"
MODE = "tampering"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    places = [
        Related(entry.location, f"{entry.key} was {change} after {lock_name(entry)} was written")
        for entry, change in review.changes()
    ]
    return one_finding(NAME, Severity.WARNING, places)
