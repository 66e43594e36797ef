"""A result is called significant, and no test was made.

Example: "a statistically significant improvement", where neither the paper nor the logs have a test, a
p-value or an interval.

It is a warning where the word is meant statistically. In its everyday sense it is a note.

Remedy: give the test, or use another word.
"""

import re
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Claim, Finding, Related, Severity
from holdsup.checks.wording import asserted, names_of_evidence, unsupported

NAME = "untested-significance"
MODE = "unsound statistics"
_TESTS = (
    r"\bp[ _-]?val|\bp ?[<=≤>]|\b[tzF][ _-]?tests?\b|ttest|wilcoxon|whitney|anova|bootstrap|permutation test"
    r"|chi[ _-]?squ|χ|mcnemar|friedman|kruskal|confidence interval|(?<![a-z])ci(?![a-z])|\bsign test"
)


def check(case: Case) -> Iterator[Claim | Finding]:
    if case.says(_TESTS) or re.search(rf"{_TESTS}|\bp\b", names_of_evidence(case), re.IGNORECASE):
        return
    reason = "neither the paper nor the logs have a test, a p-value or an interval"
    if meant := asserted(case, r"statistically significant(?:ly)?"):
        yield from unsupported(NAME, meant, reason)
    elif loose := asserted(
        case, r"significant(?:ly)? (?:better|higher|lower|outperform|improve|reduc|gain)\w*"
    ):
        related = tuple(Related(text.location, "it is said here too") for text in loose[1:])
        yield Finding(
            NAME, Severity.NOTE, f'the text says "{loose[0]}"; {reason}', loose[0].location, related
        )
