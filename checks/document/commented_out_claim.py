r"""An unescaped percent sign hides the rest of its line.

Example: "a reduction of 12% on the test set", where LaTeX prints "a reduction of 12" and drops the rest.

Readers never see the hidden words, so they are not audited. The number before the sign is checked as a
percentage.

Remedy: write \%.
"""

from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.report import Finding, Related, Severity

NAME = "commented-out-claim"
MODE = "broken manuscript"
LONGEST_QUOTE = 60


def check(case: Case) -> Iterator[Finding]:
    places = [
        Related(
            item.location,
            "this % starts a comment, which hides "
            f'"{item.message[:LONGEST_QUOTE]}{"…" * (len(item.message) > LONGEST_QUOTE)}"',
        )
        for item in case.paper.swallowed
    ]
    if places:
        yield Finding(NAME, Severity.WARNING, places[0].message, places[0].location, tuple(places[1:]))
