"""The results go the other way from what the text says.

Examples: "outperforms the baseline on all data sets", where it loses on one. "A 3% improvement, from 0.090
to 0.093", where lower is better. "The fastest", where another row is faster.

The two sides are found among the tables' labels, and their logged values are compared. Arrows in a header
say which way is better; without them the measure's name does. The finding is an error when the sentence
names both sides and the measure, and otherwise a warning. Hedged claims ("mostly", "comparable or better")
are never contradicted.

Remedy: say where the method wins and where it does not.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from holdsup.audit.binding.comparisons import Contest
from holdsup.audit.binding.duels import polarity_of_fact, true_value
from holdsup.audit.binding.outcome import Binding
from holdsup.audit.case import Case
from holdsup.audit.claims.comparisons import Comparison
from holdsup.audit.claims.mentions import find_contrasts
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.report import Claim, Finding, Related, Severity, Verdict
from holdsup.audit.results.declared import direction_advice

NAME = "false-comparison"
MODE = "invalid gains"


def check(case: Case) -> Iterator[Claim | Finding]:
    numbers: dict[Sentence, list[Binding]] = defaultdict(list)
    for binding in case.prose:
        if binding.mention and binding.kind == "number":
            numbers[binding.mention.sentence].append(binding)
    wrong: dict[object, list[tuple[Claim, bool]]] = defaultdict(list)
    for comparison, contests in case.comparisons.items():
        stated = numbers[comparison.sentence]
        if own := _by_its_numbers(comparison, stated) or _by_its_sides(comparison, stated):
            claim, is_sure = own, True
        elif contests:
            claim, is_sure = _by_the_tables(contests)
        else:
            continue
        yield claim
        if claim.verdict is Verdict.CONTRADICTED:
            wrong[claim.reason.partition("; ")[2]].append((claim, is_sure))
    for group in wrong.values():
        (first, is_sure), *others = sorted(group, key=lambda item: not item[1])
        related = tuple(Related(claim.location, claim.reason) for claim, _ in others)
        yield Finding(
            NAME,
            Severity.ERROR if is_sure else Severity.WARNING,
            first.reason,
            first.location,
            related,
            first.evidence,
        )


def _by_the_tables(contests: list[Contest]) -> tuple[Claim, bool]:
    """A table refutes the claim only if it does so for every variant that could be meant."""
    cue = contests[0].comparison.cue
    tables: dict[object, list[Contest]] = defaultdict(list)
    for contest in contests:
        tables[contest.table].append(contest)
    is_agreed = all(any(contest.holds for contest in readings) for readings in tables.values())
    holding = [contest for contest in contests if contest.holds and (is_agreed or contest.is_explicit)]
    for readings in tables.values():
        duels = [contest.counterexample for contest in readings]
        if all(duels) and (contests[0].comparison.is_universal or all(c.counterexample for c in contests)):
            where = f"{readings[0].table.grid.table.name}, {duels[0]}"
            claim = readings[0].claim(Verdict.CONTRADICTED, f'the text says "{cue}"; in {where}')
            sides = (side for duel in duels if duel for side in (duel.own, duel.rival))
            is_settled = bool(claim.evidence) and all(side.is_sure or not side.is_wrong for side in sides)
            return claim, readings[0].is_explicit and len(contests) == 1 and is_settled
    if backed := next(
        (contest for contest in holding if all(d.own.facts and d.rival.facts for d in contest.duels)), None
    ):
        return backed.claim(Verdict.SUPPORTED, f"in {backed.table.grid.table.name}, {backed.duels[0]}"), False
    reason = (
        "the table agrees, but its values could not be checked"
        if holding
        else "the results are mixed, and the sentence does not say which it means"
    )
    duel = contests[0].duels[0]
    if contests[0].comparison.direction.is_about_merit and not duel.polarity and duel.own.facts:
        reason = direction_advice(duel.own.facts[0].metric)
    return contests[0].claim(Verdict.UNCHECKED, reason), False


def _by_its_numbers(comparison: Comparison, numbers: list[Binding]) -> Claim | None:
    """A comparison that goes on to give its values: "a reduction, from 0.9 to 0.8"."""
    bound = {binding.mention: binding for binding in numbers if binding.mention}
    string, cue = comparison.sentence.text.string, comparison.cue
    position = comparison.sentence.text.starts.index(cue.starts[0]) + len(cue.string)
    for contrast in find_contrasts(list(bound)):
        before, after = bound[contrast.first], bound[contrast.second]
        between = re.sub(r"by [\d.]+", "", string[position : before.number.start])
        is_joined = (
            position <= before.number.start
            and len(between) < 70
            and not re.search(r"\b(?:and|while|but|with|at)\b|;|\d\.\d|ing\b", between)
            and not re.search(r"\b(?:with|at|for|under) (?:an? )?$", string[: position - len(cue.string)])
        )
        if (
            not (contrast.is_from_to and is_joined and before.facts and after.facts)
            or comparison.is_superlative
        ):
            continue
        better = polarity_of_fact(after.facts[0])
        wanted = comparison.direction.sign(better)
        agreement = wanted * (true_value(after) - true_value(before))
        if agreement > 0 or (agreement < 0 and wanted * (after.number.value - before.number.value) < 0):
            values = (
                f"{after.facts[0].metric} goes from {before.number.show(true_value(before))} to "
                f"{after.number.show(true_value(after))}"
            )
            sense = f", and {'higher' if better > 0 else 'lower'} is better" * (
                comparison.direction.is_about_merit
            )
            verdict, reason = (
                (Verdict.SUPPORTED, values)
                if agreement > 0
                else (Verdict.CONTRADICTED, f'the text says "{cue}"; {values}{sense}')
            )
            return Claim(
                "comparison", cue.string, cue.location, verdict, reason, (*before.evidence, *after.evidence)
            )
    return None


def _by_its_sides(comparison: Comparison, numbers: list[Binding]) -> Claim | None:
    """A comparison that gives each side its value: "higher in A (23.5) than in B (19.5)"."""
    text, cue = comparison.sentence.text, comparison.cue
    position = text.starts.index(cue.starts[0])
    than, logged = (
        text.string.find(" than ", position),
        [b for b in numbers if b.agrees and b.number.digits > 2],
    )
    if len(logged) != 2 or not position < logged[0].number.start < than < logged[1].number.start:
        return None
    own, rival = logged
    lead = comparison.direction.sign(polarity_of_fact(own.facts[0])) * (true_value(own) - true_value(rival))
    if not lead or own.facts[0].metric != rival.facts[0].metric or text.string[than:].count(" than ") > 1:
        return None
    reason = f'the text says "{cue}"; {own.facts[0].metric} is {own.number} against {rival.number}'
    verdict = Verdict.SUPPORTED if lead > 0 else Verdict.CONTRADICTED
    return Claim("comparison", cue.string, cue.location, verdict, reason, (*own.evidence, *rival.evidence))
