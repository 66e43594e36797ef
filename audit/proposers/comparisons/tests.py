"""Write a comparison as a test in the source language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from holdsup.audit.checked import Checked
from holdsup.audit.claims.comparisons import Comparison
from holdsup.audit.claims.mentions import find_contrasts
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.arithmetic import printed
from holdsup.audit.proposers.comparisons.contests import Contest
from holdsup.audit.proposers.comparisons.duels import Duel, polarity_of_result, true_value
from holdsup.audit.results.declared import direction_advice
from holdsup.audit.verifier import Firmness

MOST_DUELS = 40


@dataclass(frozen=True, slots=True)
class Test:
    proposal: Proposal
    #: The deciding values, in the paper's own words.
    summary: str


def between(first: Checked, sign: int, second: Checked, *, or_equal: bool = False) -> str:
    """Between their results; or between the printed numbers, where the logs do not settle both."""
    cells = first, second
    is_logged = all(cell.proposal.source and (cell.agrees or cell.is_sure) for cell in cells)
    scales = {abs(cell.proposal.readings[0].scale) for cell in cells if cell.proposal.readings}
    sides = (f"({c.proposal.source})" if c.proposal.is_computed else c.proposal.source for c in cells)
    left, right = sides if is_logged and len(scales) < 2 else (printed(cell.number) for cell in cells)
    return f"{left} {'>' if sign > 0 else '<'}{'=' * or_equal} {right}"


def every(tests: Iterable[str]) -> str:
    listed = list(dict.fromkeys(tests))[:MOST_DUELS]
    return f"all({', '.join(listed)})" if listed[1:] else listed[0]


def of_duels(contest: Contest, duels: Iterable[Duel]) -> str:
    return every(between(d.own, contest.comparison.direction.sign(d.polarity), d.rival) for d in duels)


def by_the_tables(contests: list[Contest]) -> Test:
    """A table refutes the claim only if it does so for every variant that could be meant."""
    if contests[0].comparison.place > 1:
        return _of_a_place(contests)
    tables: dict[object, list[Contest]] = defaultdict(list)
    for contest in contests:
        tables[contest.table].append(contest)
    for readings in tables.values():
        duels = [contest.counterexample for contest in readings]
        if (
            duels[0]
            and all(duels)
            and (contests[0].comparison.is_universal or all(c.counterexample for c in contests))
        ):
            is_settled = all(side.is_sure or not side.is_wrong for side in (duels[0].own, duels[0].rival))
            firmness = (
                Firmness.FIRM
                if readings[0].is_explicit and len(contests) == 1 and is_settled
                else Firmness.LIKELY
            )
            return Test(
                Proposal(of_duels(readings[0], [duels[0]]), firmness),
                f"in {readings[0].table.grid.table.name}, {duels[0]}",
            )
    is_agreed = all(any(contest.holds for contest in readings) for readings in tables.values())
    holding = [contest for contest in contests if contest.holds and (is_agreed or contest.is_explicit)]
    if holding:
        best = min(holding, key=lambda contest: "printed(" in of_duels(contest, contest.duels))
        closest = min(best.duels, key=lambda duel: abs(duel.lead / (true_value(duel.rival) or 1)))
        return Test(
            Proposal(of_duels(best, best.duels), Firmness.LIKELY),
            f"in {best.table.grid.table.name}, {closest}",
        )
    duel = contests[0].duels[0]
    if contests[0].comparison.direction.is_about_merit and not duel.polarity and duel.own.results:
        return Test(Proposal(reason=direction_advice(duel.own.results[0].measure), code="no-direction"), "")
    return Test(
        Proposal(
            reason="the results are mixed, and the sentence does not say which it means", code="not-named"
        ),
        "",
    )


def _of_a_place(contests: list[Contest]) -> Test:
    """The second is the one that exactly one rival beats."""
    contest, duels = contests[0], contests[0].duels
    signs = [contest.comparison.direction.sign(duel.polarity) for duel in duels]
    if contests[1:] or contest.is_assumed or len({duel.shared for duel in duels}) > 1 or not all(signs):
        return Test(Proposal(reason="the sentence does not say which ranking it means", code="not-named"), "")
    ahead = ", ".join(between(duel.rival, sign, duel.own) for duel, sign in zip(duels, signs, strict=True))
    place = 1 + sum(contest.outcome(duel) < 0 for duel in duels)
    firmness = Firmness.FIRM if contest.is_explicit else Firmness.LIKELY
    summary = f'in {contest.table.grid.table.name}, "{duels[0].label}" has place {place} of {len(duels) + 1}'
    return Test(Proposal(f"count({ahead}) == {contest.comparison.place - 1}", firmness), summary)


def by_its_numbers(
    comparison: Comparison, numbers: Sequence[Checked], directions: Mapping[str, int]
) -> Test | None:
    """A comparison that goes on to give its values: "a reduction, from 0.9 to 0.8"."""
    by_mention = {item.mention: item for item in numbers if item.mention}
    string, cue = comparison.sentence.text.string, comparison.cue
    position = comparison.sentence.text.starts.index(cue.starts[0]) + len(cue.string)
    for contrast in find_contrasts(list(by_mention)) if not comparison.is_superlative else ():
        before, after = by_mention[contrast.first], by_mention[contrast.second]
        words = re.sub(r"by [\d.]+", "", string[position : before.number.start])
        is_joined = (
            position <= before.number.start
            and len(words) < 70
            and not re.search(r"\b(?:and|while|but|with|at)\b|;|\d\.\d|ing\b", words)
            and not re.search(r"\b(?:with|at|for|under) (?:an? )?$", string[: position - len(cue.string)])
        )
        if contrast.is_from_to and is_joined and before.results and after.results:
            better = polarity_of_result(after.results[0], directions)
            wanted = comparison.direction.sign(better)
            agreement = wanted * (true_value(after) - true_value(before))
            if agreement > 0 or (agreement < 0 and wanted * (after.number.value - before.number.value) < 0):
                old, new = (side.number.show(true_value(side)) for side in (before, after))
                sense = (
                    f", and {'higher' if better > 0 else 'lower'} is better"
                    * comparison.direction.is_about_merit
                )
                proposal = Proposal(between(after, wanted, before), Firmness.FIRM)
                return Test(proposal, f"{after.results[0].measure} goes from {old} to {new}{sense}")
    return None


def by_its_sides(
    comparison: Comparison, numbers: Sequence[Checked], directions: Mapping[str, int]
) -> Test | None:
    """A comparison that gives each side its value: "higher in A (23.5) than in B (19.5)"."""
    text, cue = comparison.sentence.text, comparison.cue
    position = text.starts.index(cue.starts[0])
    than = text.string.find(" than ", position)
    logged = [item for item in numbers if item.agrees and item.results and item.number.digits > 2]
    if len(logged) != 2 or not position < logged[0].number.start < than < logged[1].number.start:
        return None
    own, rival = logged
    sign = comparison.direction.sign(polarity_of_result(own.results[0], directions))
    if (
        not sign
        or own.results[0].measure != rival.results[0].measure
        or text.string[than:].count(" than ") > 1
    ):
        return None
    summary = f"{own.results[0].measure} is {own.number} against {rival.number}"
    return Test(Proposal(between(own, sign, rival), Firmness.FIRM), summary)
