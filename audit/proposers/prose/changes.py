"""Propose a source for each difference, ratio and share in a sentence."""

import re
from collections.abc import Sequence
from itertools import permutations

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.mentions import Role, find_contrasts
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.arithmetic import (
    CHANGE,
    DIFFERENCE,
    MEAN,
    OF_TWO,
    RATIO,
    fits_printed,
)
from holdsup.audit.proposers.prose.pairs import PairProposer
from holdsup.audit.proposers.prose.shares import ShareProposer, words_between
from holdsup.audit.proposers.prose.values import ProseProposer
from holdsup.audit.proposers.workspace import Workspace, is_a_slip
from holdsup.audit.verifier import Firmness

_BESIDE_ITS_PAIR = re.compile(r"[^.;\d]{0,45}")


class ChangeProposer:
    def __init__(self, prose: ProseProposer, work: Workspace) -> None:
        self._work, self._shares, self._pairs = work, ShareProposer(prose, work), PairProposer(prose, work)

    def propose(self, claims: Sequence[NumberClaim], earlier: Sequence[NumberClaim]) -> None:
        """For the numbers of one sentence, given those of the sentence before."""
        proposals = self._work.proposals
        self._shares.propose(claims)
        contrasts = find_contrasts([claim.mention for claim in claims if claim.mention])
        sides = {side for contrast in contrasts for side in (contrast.first, contrast.second)}
        for claim in claims:
            mention, known = claim.mention, proposals[claim]
            if not mention or mention in sides or mention.why_not_own or not self._work.is_open(claim):
                continue
            if mention.role is Role.CHANGE or (mention.role is Role.LEVEL and claim.number.digits > 1):
                found = self._of_printed(claim, claims, earlier)
                is_logged = found and found.firmness is not Firmness.WEAK
                logged = None if is_logged or known.source else self._pairs.propose(claim)
                if found and logged and logged.firmness is Firmness.FIRM:
                    logged = None
                proposals[claim] = logged or found or known
                self._hold_operands_to(claim, claims)

    def _hold_operands_to(self, change: NumberClaim, claims: Sequence[NumberClaim]) -> None:
        """In "a 20% gain, from 5 to 7", the logs may give the gain from 5, and so show that 7 is wrong."""
        work, stated = self._work, self._stated_pair(change, claims)
        proposal = work.proposals[change]
        if not stated or proposal.firmness is not Firmness.LIKELY or set(proposal.rests_on) == set(stated):
            return
        operands = [reading.result for reading in proposal.readings]
        known = [c for c in stated if any(r.result in operands for r in work.proposals[c].readings)]
        if len(known) == 1 and len(operands) == 2 and change.number.digits > 2 and not work.is_open(known[0]):
            (wrong,), own = set(stated) - set(known), work.proposals[known[0]].readings[0]
            expected = own._replace(result=operands[operands[0] is own.result])
            if not wrong.number.admits(expected.value) and not is_a_slip(wrong, expected):
                work.proposals[wrong] = work.refute(wrong, expected)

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
                    return self._work.computed(claim, formula, pair, Firmness.LIKELY)
        if (
            len(near) > 1
            and re.search("averag|mean", claim.mention.sentence.text.string)
            and fits_printed(MEAN, claim, near)
        ):
            return self._work.computed(claim, MEAN, near, Firmness.LIKELY)
        if (
            stated
            and claim.kind == "derived"
            and (claim.unit or claim.number.is_decimal)
            and claim.mention.is_own_result
            and not (claim.number.bound or claim.mention.is_an_end)
        ):
            if logged := self._pairs.propose(claim):
                return logged if logged.firmness is Firmness.LIKELY else None
            is_in_points = claim.unit == "pp" or (claim.unit != "%" and claim.unit != "x")
            formula = RATIO if claim.unit == "x" else DIFFERENCE if is_in_points else CHANGE
            new, old = stated if formula is not RATIO else sorted(stated, key=lambda c: -abs(c.number.value))
            return self._work.computed(claim, formula, (new, old), Firmness.FIRM)
        return None

    def _stated_pair(
        self, claim: NumberClaim, claims: Sequence[NumberClaim]
    ) -> tuple[NumberClaim, NumberClaim] | None:
        """The new value and the old, where they stand beside their change: "from 4 to 5, a 25% gain"."""
        by_mention = {other.mention: other for other in claims if other.mention}
        for contrast in find_contrasts(list(by_mention)):
            first, second = by_mention[contrast.first], by_mention[contrast.second]
            between = (
                words_between(second, claim)
                if claim.number.start > second.number.start
                else words_between(claim, first)
            )
            is_joined = _BESIDE_ITS_PAIR.fullmatch(between) and not re.search(
                r"\b(?:and|but|while|whereas|at|despite|with)\b|→|->", between
            )
            if claim not in (first, second) and is_joined and first.unit == second.unit:
                return (second, first) if contrast.is_from_to else (first, second)
        return None
