"""The results go the other way from what the text says.

Examples: "outperforms the baseline on all data sets", where it loses on one. "A 3% improvement, from 0.090
to 0.093", where lower is better. "The fastest", where another row is faster. "Second", where it is third.
"Negative in all specifications", where one is positive.

The two sides are found among the tables' labels, and their logged values are compared. Arrows in a header
say which way is better; without them the measure's name does. The finding is an error when the sentence
names both sides and the measure, and otherwise a warning. Hedged claims ("mostly", "comparable or better")
are never contradicted.

Remedy: say where the method wins and where it does not.
"""

from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.case import Case
from holdsup.audit.checked import Checked
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.proposers.comparisons.tests import by_its_numbers, by_its_sides, by_the_tables
from holdsup.audit.proposers.prose.extents import propose_sign
from holdsup.audit.report import Claim, Finding
from holdsup.checks.grouping import finding_on

NAME = "false-comparison"
MODE = "invalid gains"


def check(case: Case) -> Iterator[Claim | Finding]:
    numbers: dict[Sentence, list[Checked]] = defaultdict(list)
    for item in case.prose:
        if item.mention and item.kind == "number":
            numbers[item.mention.sentence].append(item)
    wrong: dict[str, list[Claim]] = defaultdict(list)
    for comparison, contests in case.comparisons.items():
        stated = comparison, numbers[comparison.sentence], case.options.config.directions
        test = by_its_numbers(*stated) or by_its_sides(*stated) or (contests and by_the_tables(contests))
        if test:
            summary = test.summary and f'the text says "{comparison.cue}"; {test.summary}'
            yield (claim := case.tested("comparison", comparison.cue, test.proposal, summary))
            wrong[test.summary] += [claim] * claim.is_faulted
    for sentence in case.sentences:
        if stated_sign := propose_sign(sentence, case.checked.workspace):
            yield (claim := case.tested("comparison", *stated_sign))
            wrong[claim.reason] += [claim] * claim.is_faulted
    yield from (finding_on(NAME, claims) for claims in wrong.values() if claims)
