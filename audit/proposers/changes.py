"""Propose a source for each difference, ratio and share in a sentence."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.mentions import Role, find_contrasts
from holdsup.audit.proposers.arithmetic import (
    CHANGE,
    DIFFERENCE,
    MEAN,
    OF_TWO,
    RATIO,
    Formula,
    computed,
    fits_printed,
)
from holdsup.audit.proposers.lookup import NEAR, Ranking, distance
from holdsup.audit.proposers.proposal import Proposal, Reading
from holdsup.audit.proposers.prose import ProseProposer
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import METRICS
from holdsup.audit.words import meaning_of

MOST_OPERANDS = 24
#: How much likelier than luck it must be that two results give a number.
BEYOND_LUCK = 2.0
_OUT_OF = re.compile(r" ?/ ?| (?:out )?of (?:the |all )?")
_BESIDE_ITS_COUNTS = re.compile(r"(?: [^\W\d][\w-]*){0,3} ?(?:\(|, or |=|, )\s?[~≈]?|%? ?\(")
_BESIDE_ITS_PAIR = re.compile(r"[^.;\d]{0,45}")
_WHOLES = meaning_of("total n number all")


Pair = tuple[float, Result, Result]


class Outcome(NamedTuple):
    formula: Formula
    first: Result
    second: Result
    value: float = 0.0


class ChangeProposer:
    def __init__(self, prose: ProseProposer, work: Workspace) -> None:
        self._prose, self._work = prose, work

    def propose(self, claims: Sequence[NumberClaim], earlier: Sequence[NumberClaim]) -> None:
        """For the numbers of one sentence, given those of the sentence before."""
        proposals = self._work.proposals
        self._shares(claims)
        contrasts = find_contrasts([claim.mention for claim in claims if claim.mention])
        sides = {side for contrast in contrasts for side in (contrast.first, contrast.second)}
        for claim in claims:
            mention, known = claim.mention, proposals[claim]
            if not mention or mention in sides or mention.why_not_own or not self._work.is_open(claim):
                continue
            if mention.role is Role.CHANGE or (mention.role is Role.LEVEL and claim.number.digits > 1):
                found = self._of_printed(claim, claims, earlier)
                is_logged = found and found.firmness is not Firmness.WEAK
                logged = None if is_logged or known.source else self._of_logged(claim)
                if found and logged and logged.firmness is Firmness.FIRM:
                    logged = None
                proposals[claim] = logged or found or known

    def _computed(
        self, claim: NumberClaim, formula: Formula, operands: Sequence[NumberClaim], firmness: Firmness
    ) -> Proposal:
        return computed(claim, formula, operands, firmness, self._work.proposals, self._work.evaluator)

    def _shares(self, claims: Sequence[NumberClaim]) -> None:
        """In "12/40 (30%)", the counts give the percentage, and a logged count gives its total."""
        for n, (part, whole) in enumerate(pairwise(claims)):
            are_counts = (
                not any(c.number.is_decimal or c.unit for c in (part, whole))
                and part.number.value <= whole.number.value > 0
            )
            if not are_counts or not _OUT_OF.fullmatch(_between(part, whole)):
                continue
            self._counts(part, whole)
            for share in claims:
                is_open = share.unit == "%" and share.number.digits > 2 and self._work.is_open(share)
                if is_open and fits_printed(RATIO, share, (part, whole)):
                    self._work.proposals[share] = self._computed(share, RATIO, (part, whole), Firmness.LIKELY)
            for share in (*claims[n + 2 : n + 3], *claims[max(0, n - 1) : n]):
                between = (
                    _between(whole, share)
                    if share.number.start > whole.number.start
                    else _between(share, part)
                )
                is_bracketed = "(" in between or "=" in between
                if (
                    (share.unit == "%" or share.number.is_decimal)
                    and _BESIDE_ITS_COUNTS.fullmatch(between)
                    and not share.number.bound
                ):
                    fits = fits_printed(RATIO, share, (part, whole))
                    is_the_rest = share.number.admits(100 - 100 * part.number.value / whole.number.value)
                    is_theirs = share.unit == "%" and is_bracketed and share.kind == "number"
                    if self._work.is_open(share) and (fits or (is_theirs and not is_the_rest)):
                        self._work.proposals[share] = self._computed(
                            share, RATIO, (part, whole), Firmness.FIRM
                        )
                    if fits:
                        break

    def _counts(self, part: NumberClaim, whole: NumberClaim) -> None:
        """Two counts that one record holds confirm each other."""
        ranking, proposals, index = self._prose.rank(part), self._work.proposals, self._work.index
        for reading in ranking.match(part).readings[:5]:
            own = reading.result
            beside = (index.results[n] for n in index.groups["file"][own.file][:2000].tolist())
            record = [r for r in beside if r.names[:-1] == own.names[:-1] and r is not own and not r.summary]
            is_named = self._work.glossary.share_said(own.measure, ranking.cues.senses, 0.5) > 0
            totals = [r for r in record if meaning_of(r.measure) <= _WHOLES]
            if not is_named or reading.summary or ranking.share(own) < 0.02:
                continue
            if equal := next((r for r in (*totals, *record) if r.value == whole.number.value), None):
                proposals.update(
                    {
                        part: self._work.propose(reading, Firmness.LIKELY),
                        whole: self._work.propose(Reading(equal), Firmness.LIKELY),
                    }
                )
                return
            failed = [r for r in record if "fail" in meaning_of(r.measure)]
            if len(totals) == 1 and part.number.value == whole.number.value and any(r.value for r in failed):
                proposals[whole] = self._work.propose(Reading(totals[0]), Firmness.FIRM)
                return

    def _of_printed(
        self, claim: NumberClaim, claims: Sequence[NumberClaim], earlier: Sequence[NumberClaim]
    ) -> Proposal | None:
        """From two values that the sentence gives, or the one before it."""
        assert claim.mention
        is_a_change = claim.mention.role is Role.CHANGE or claim.mention.may_be_a_change
        levels = [
            c
            for c in claims
            if c is not claim and c.kind == "number" and c.mention and c.mention.may_be_measured
        ]
        stated = self._stated_pair(claim, claims)
        before = [c for c in earlier if c.kind == "number" and c.number.digits > 1][-4:] * (len(levels) < 2)
        near = sorted(levels, key=lambda other: abs(other.number.start - claim.number.start))[:5]
        pairs = [*permutations(stated or ()), *permutations([*near, *before], 2)] if is_a_change else []
        for pair in (
            pair
            for pair in pairs
            if (pair and pair[0].unit == pair[1].unit) or (pair and not all(c.unit for c in pair))
        ):
            is_telling = claim.number.digits > 1 or set(pair) == set(stated or ())
            for formula in OF_TWO if is_telling else ():
                if fits_printed(formula, claim, pair) and (
                    formula is not RATIO or claim.unit != "%" or claim.number.digits > 2
                ):
                    return self._computed(claim, formula, pair, Firmness.LIKELY)
        if (
            len(near) > 1
            and re.search("averag|mean", claim.mention.sentence.text.string)
            and fits_printed(MEAN, claim, near)
        ):
            return self._computed(claim, MEAN, near, Firmness.LIKELY)
        if (
            stated
            and claim.kind == "derived"
            and (claim.unit or claim.number.is_decimal)
            and claim.mention.is_own_result
            and not (claim.number.bound or claim.mention.is_an_end)
        ):
            if logged := self._of_logged(claim):
                return logged if logged.firmness is Firmness.LIKELY else None
            is_in_points = claim.unit == "pp" or (claim.unit != "%" and claim.unit != "x")
            formula = RATIO if claim.unit == "x" else DIFFERENCE if is_in_points else CHANGE
            new, old = stated if formula is not RATIO else sorted(stated, key=lambda c: -abs(c.number.value))
            return self._computed(claim, formula, (new, old), Firmness.FIRM)
        return None

    def _stated_pair(
        self, claim: NumberClaim, claims: Sequence[NumberClaim]
    ) -> tuple[NumberClaim, NumberClaim] | None:
        """The new value and the old, where they stand beside their change: "from 4 to 5, a 25% gain"."""
        by_mention = {other.mention: other for other in claims if other.mention}
        for contrast in find_contrasts(list(by_mention)):
            first, second = by_mention[contrast.first], by_mention[contrast.second]
            between = (
                _between(second, claim)
                if claim.number.start > second.number.start
                else _between(claim, first)
            )
            is_joined = _BESIDE_ITS_PAIR.fullmatch(between) and not re.search(
                r"\b(?:and|but|while|whereas|at|despite|with)\b|→|->", between
            )
            if claim not in (first, second) and is_joined and first.unit == second.unit:
                return (second, first) if contrast.is_from_to else (first, second)
        return None

    def _of_logged(self, claim: NumberClaim) -> Proposal | None:
        """From two results that the words point to, which differ in one name."""
        assert claim.mention
        if claim.mention.role is not Role.CHANGE and not claim.mention.may_be_a_change:
            return None
        ranking = self._prose.rank(claim, as_a_change=True)
        pairs = sorted(_pairs(ranking, self._work.scorer.reported), key=lambda pair: -pair[0])[:80]
        if not pairs:
            return None
        total = sum(math.exp(score - pairs[0][0]) for score, *_ in pairs)
        low, high = claim.number.range
        width, matched, near, best = (high - low) / (abs(claim.number.value) + high - low), 0.0, 0.0, None
        for score, a, b in pairs:
            share = math.exp(score - pairs[0][0]) / total
            is_alike = a.measure == b.measure or claim.mention.role is Role.CHANGE
            found = next(self._giving(claim, a, b), None) if is_alike else None
            best = best or found
            matched += share * bool(found)
            near += share * (
                not found
                and any(distance(o.value, claim.number.value) < NEAR for o in _outcomes(claim, a, b))
            )
        if best and matched >= BEYOND_LUCK * width * (0.6 + near / (2 * NEAR)):
            return best
        return self._against(
            claim, [p for p in pairs if self._names_both(claim, p[1], p[2], ranking)], matched
        )

    def _against(self, claim: NumberClaim, pairs: Sequence[Pair], matched: float) -> Proposal | None:
        """The change that the named results give, where that is not the printed one."""
        mention, number = claim.mention, claim.number
        if (
            not (pairs and mention and mention.role is Role.CHANGE and mention.is_own_result)
            or mention.is_an_end
        ):
            return None
        (score, a, b), *others = pairs
        outcome = min(_outcomes(claim, a, b), key=lambda o: distance(o.value, number.value), default=None)
        if not outcome:
            return None
        is_near = distance(outcome.value, number.value) < 1.5 * NEAR and number.digits > 1 and claim.unit
        is_settled = all(other < score - 2 for other, *_ in others) and matched < 0.01
        if is_near and is_settled and not number.bound:
            return self._between(outcome, Firmness.FIRM)
        if number.bound == "up to":
            apart = set(a.names) ^ set(b.names)
            alike = ((x, y) for s, x, y in pairs if s > score - 1.5 and set(x.names) ^ set(y.names) == apart)
            outcomes = (o for x, y in alike for o in _outcomes(claim, x, y))
            largest = max(outcomes, key=lambda outcome: abs(outcome.value))
            return self._between(largest, Firmness.LIKELY) if abs(largest.value) < number.range[0] else None
        return None

    def _names_both(self, claim: NumberClaim, a: Result, b: Result, ranking: Ranking) -> bool:
        """One may be "it", and named in the sentence before."""
        glossary, senses, apart = self._work.glossary, ranking.cues.senses, set(a.names) ^ set(b.names)
        is_named, is_in_mind = (
            [glossary.share_said(n, senses, least) == 1 for n in apart] for least in (0.45, 0.2)
        )
        shared = (name for name in a.names if name in b.names and name != a.measure)
        is_placed = all(
            glossary.share_said(n, senses, 0.2) > 0 or len(ranking.index.by_name[n]) > len(ranking.index) / 2
            for n in shared
        )
        is_reported = {a, b} <= self._work.scorer.reported and (is_placed or claim.number.bound == "up to")
        return (
            is_reported and any(is_named) and all(is_in_mind) and len(apart) == 2 and a.measure == b.measure
        )

    def _giving(self, claim: NumberClaim, first: Result, second: Result) -> Iterator[Proposal]:
        """As they are logged, or as the paper rounds them elsewhere."""
        shown = self._work.shown
        for a, b in ((first, second), (second, first)):
            for formula in OF_TWO:
                if formula.gives(claim, (a.value, b.value)) and (formula is not RATIO or claim.unit != "%"):
                    yield self._between(Outcome(formula, a, b), Firmness.LIKELY)
                elif (
                    a in shown
                    and b in shown
                    and formula.gives(claim, (shown[a].number.value, shown[b].number.value))
                ) and (formula is not RATIO or claim.unit != "%"):
                    yield self._computed(claim, formula, (shown[a], shown[b]), Firmness.LIKELY)

    def _between(self, outcome: Outcome, firmness: Firmness) -> Proposal:
        formula, a, b, _ = outcome
        readings = Reading(a), Reading(b)
        sources = [self._work.source_of(reading) for reading in readings]
        shown = tuple(self._work.shown[result] for result in (a, b) if result in self._work.shown)
        source = formula.spelt(sources) if all(sources) else ""
        return Proposal(
            source, firmness if source else Firmness.WEAK, readings=readings, is_computed=True, rests_on=shown
        )


def _pairs(ranking: Ranking, reported: Collection[Result]) -> Iterator[Pair]:
    """A change is nearly always between values that the paper gives."""
    leading = sorted({*ranking.best(2 * MOST_OPERANDS), *reported}, key=ranking.index.position.__getitem__)
    scores = {
        r: ranking.score(r) + 2 * (r in reported) for r in leading if not r.place.spread and not r.is_setting
    }
    results = sorted(scores, key=lambda result: -scores[result])[:MOST_OPERANDS]
    for a, b in combinations(results, 2):
        apart = len(set(a.names) ^ set(b.names)) + 2 * (a.qualifiers != b.qualifiers)
        is_one_measure = (
            a.measure == b.measure or meaning_of(a.measure) & meaning_of(b.measure) or not a.has_word(METRICS)
        )
        if 0 < apart <= 4 and is_one_measure and a.value != b.value:
            yield scores[a] + scores[b] - 3 * (apart > 2) - (a.measure != b.measure), a, b


def _outcomes(claim: NumberClaim, first: Result, second: Result) -> Iterator[Outcome]:
    """Those that have the number's sign."""
    for a, b in ((first, second), (second, first)):
        for formula in (DIFFERENCE, CHANGE, RATIO) if b.value else ():
            value = formula.compute(a.value, b.value)
            if (formula is not RATIO or claim.unit != "%") and (
                claim.is_size or value * claim.number.value > 0
            ):
                yield from (Outcome(formula, a, b, scale * value) for scale in formula.scales(claim))


def _between(first: NumberClaim, second: NumberClaim) -> str:
    assert first.mention
    return first.mention.sentence.text.string[first.mention.stop : second.number.start]
