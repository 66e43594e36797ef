"""A declared source gives the printed value, but not the one that the words lead a reader to expect.

Example: "Brisk reaches 93.4%" has the source read("runs/*.json", "/accuracy", model="brisk", seed=2).

It warns when a source takes only some seeds or rows and the text does not say so, when it takes `max` or
`min` and the text has no word such as "best", and when the text names another run than the one that is read,
and when a measure is read from the code or from an agent's history.
A source that a review has confirmed is not doubted.

Remedy: say in the text what the number is, or report the one that the text speaks of.
"""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.declared.doubts import Doubts
from holdsup.audit.declared.proposals import proposal_of
from holdsup.audit.report import Finding, Related, Severity, Verdict

NAME = "doubtful-source"
MODE = "misreported numbers"


def check(case: Case) -> Iterator[Finding]:
    if not (declared := case.declared):
        return
    doubts = Doubts(case.checked.inventory, case.checked.workspace)
    by_entry: dict[object, list[tuple[str, Related]]] = defaultdict(list)
    for item in case.numbers:
        if item.agrees and item.proposal.basis == "declared" and (doubt := doubts.on(item)):
            related = Related(item.number.location, f"{item.stated}; its source {doubt}")
            by_entry[declared.numbers[item.stated].entry].append((doubt, related))
    for text, own in declared.statements:
        holds = case.tested("comparison", text, proposal_of(own)).verdict is Verdict.SUPPORTED
        if holds and own.entry not in by_entry and (doubt := doubts.on_test(text, own.source)):
            related = Related(text.location, f'the text says "{text}"; its source {doubt}')
            by_entry[own.entry].append((doubt, related))
    by_cause: dict[str, list[Related]] = defaultdict(list)
    for doubted in by_entry.values():
        by_cause[doubted[0][0]] += [related for _, related in doubted]
    for first, *others in by_cause.values():
        yield Finding(NAME, Severity.WARNING, first.message, first.location, tuple(others))
