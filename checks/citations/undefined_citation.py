r"""The text cites a key that the bibliography does not have.

Example: \citep{quill1987}, and no entry with that key.

The paper prints a question mark there, and the sentence has no source. All such keys make one finding. If
a bibliography was left out of the package, they may be in it, and the finding is a note.

Remedy: add the entry, or remove the citation and what rests on it.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.references.review import Review
from holdsup.audit.report import Finding, Related, Severity
from holdsup.checks.citations.findings import one_finding, review_of

NAME = "undefined-citation"
MODE = "invented or miscited references"


def check(case: Case) -> Iterator[Finding]:
    return inspect(review_of(case))


def inspect(review: Review) -> Iterator[Finding]:
    bibliography = review.bibliography
    firsts = {citation.key: citation for citation in reversed(bibliography.undefined)}
    undefined = sorted(firsts.values(), key=lambda citation: citation.location)
    if undefined and (bibliography.missing or not (bibliography.entries or bibliography.uncited)):
        what = bibliography.missing[0].subject if bibliography.missing else "the bibliography"
        message = f"{what} is missing, so {len(undefined)} of the cited keys could not be checked"
        yield Finding(NAME, Severity.NOTE, message, undefined[0].location)
    else:
        places = [Related(c.location, f'"{c.key}" is cited, but no entry has that key') for c in undefined]
        yield from one_finding(NAME, Severity.WARNING, places)
