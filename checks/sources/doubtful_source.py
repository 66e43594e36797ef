"""A declared source gives the printed value, but not the one that the words lead a reader to expect.

Example: "Brisk reaches 93.4%" has the source read("runs/*.json", "/accuracy", model="brisk", seed=2).

It warns when a source takes only some seeds or rows and the text does not say so, when it takes `max` or
`min` and the text has no word such as "best", and when the text names another run than the one that is read,
and when a measure is read from the code. A source that a review has confirmed is not doubted.

Remedy: say in the text what the number is, or report the one that the text speaks of.
"""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.declared.doubts import Doubts
from holdsup.audit.report import Finding, Related, Severity

NAME = "doubtful-source"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    doubts = Doubts(case.checked.inventory, case.checked.workspace)
    by_entry: dict[object, list[Related]] = defaultdict(list)
    for item in case.numbers if case.declared else ():
        if case.declared and item.agrees and item.proposal.basis == "declared" and (doubt := doubts.on(item)):
            related = Related(item.number.location, f"{item.stated}; its source {doubt}")
            by_entry[case.declared.numbers[item.stated].entry].append(related)
    for first, *others in by_entry.values():
        yield Finding(NAME, Severity.WARNING, first.message, first.location, tuple(others))
