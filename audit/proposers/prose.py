"""Propose a source for each value in a sentence, by its words and by the numbers around it."""

import re
from collections import defaultdict
from dataclasses import replace

from holdsup.audit.claims.inventory import Inventory, NumberClaim
from holdsup.audit.claims.mentions import Mention, Role
from holdsup.audit.paper.document import Passage
from holdsup.audit.proposers.attachment import CLAUSE, Attachment, attach
from holdsup.audit.proposers.lookup import NEAR, Cues, Match, Ranking, distance
from holdsup.audit.proposers.proposal import Proposal, Reading
from holdsup.audit.proposers.workspace import Workspace, summaries_asked
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import CHANGES, METRICS
from holdsup.audit.words import meaning_of

#: How close a neighbour a number is: in the same sentence, paragraph and section.
SENTENCE, PARAGRAPH, SECTION = 1.0, 0.65, 0.3
_AVERAGED = re.compile(r"averag|\bmean\b|overall|across|pooled", re.IGNORECASE)


class ProseProposer:
    def __init__(self, inventory: Inventory, work: Workspace) -> None:
        self._work = work
        self._mentions = {c: c.mention for own in inventory.by_sentence.values() for c in own if c.mention}
        self._sentences = inventory.by_sentence
        self._order = {claim: n for n, claim in enumerate(self._mentions)}
        self._passages: dict[Passage, list[NumberClaim]] = defaultdict(list)
        self._sections: dict[tuple[str, ...], list[NumberClaim]] = defaultdict(list)
        for claim, mention in self._mentions.items():
            self._passages[mention.sentence.passage].append(claim)
            self._sections[mention.sentence.passage.headings].append(claim)
        self._tabled: dict[tuple[str, ...], list[Result]] = defaultdict(list)
        for grid, claims in inventory.by_grid.items():
            readings = [r for claim in claims for r in work.proposals.get(claim, Proposal()).readings[:1]]
            self._tabled[grid.table.headings] += (r.result for r in readings[:: 1 + len(readings) // 3])
        self._attachments: dict[NumberClaim, Attachment] = {}
        #: The numbers that are known to have a logged value, which their neighbours are read by.
        self.readings: dict[NumberClaim, Reading] = {}

    def propose(self) -> None:
        claims = [claim for claim, mention in self._mentions.items() if self._may_be_logged(mention)]
        for claim in sorted(claims, key=lambda claim: -claim.number.digits):
            if claim.number.digits > 1 and not claim.number.bound and self._has_its_value(claim):
                ranking = self.rank(claim)
                if (match := ranking.match(claim)).is_beyond_luck and self._is_meant(claim, match, ranking):
                    self.readings[claim] = match.readings[0]
        for claim in claims:
            self._work.proposals[claim] = self._proposal(claim)

    def _may_be_logged(self, mention: Mention) -> bool:
        number = mention.number
        if mention.sentence.is_in_the_reference_list or number.is_attribute:
            return False
        return mention.role is not Role.SETTING or mention.may_be_measured or number.digits > 2

    def _has_its_value(self, claim: NumberClaim) -> bool:
        return bool(claim.unit) or any(
            len(self._work.index.between(*sorted(end / scale for end in claim.number.range)))
            for scale in (1, 100, -1, 0.01)
        )

    def attachment(self, claim: NumberClaim) -> Attachment:
        if claim not in self._attachments:
            mention = self._mentions[claim]
            mates = [self._mentions[mate] for mate in self._sentences[mention.sentence]]
            self._attachments[claim] = attach(mention, mates, self._work.glossary)
        return self._attachments[claim]

    def neighbours(self, claim: NumberClaim) -> list[tuple[NumberClaim, float]]:
        sentence, own = self._mentions[claim].sentence, self._order[claim]
        found: dict[NumberClaim, float] = {}
        groups = (
            self._sentences[sentence],
            self._passages[sentence.passage],
            self._sections[sentence.passage.headings],
        )
        for group, closeness in zip(groups, (SENTENCE, PARAGRAPH, SECTION), strict=True):
            known = (
                other
                for other in group
                if other in self.readings and other is not claim and other not in found
            )
            for rank, other in enumerate(
                sorted(known, key=lambda other: abs(self._order[other] - own + 0.1))[:3]
            ):
                found[other] = closeness * (1 - 0.12 * rank)
        return list(found.items())

    def rank(self, claim: NumberClaim, *, as_a_change: bool = False) -> Ranking:
        mention, attachment = self._mentions[claim], self.attachment(claim)
        anchors = [(self.readings[other].result, closeness) for other, closeness in self.neighbours(claim)]
        anchors += (
            (result, SECTION) for result in self._tabled.get(mention.sentence.passage.headings, [])[:4]
        )
        asked = summaries_asked(" ".join(heard.word.spelling for heard in attachment.tied), claim)
        mates = (
            mate for mate in self._sentences[mention.sentence] if mate is not claim and mate in self.readings
        )
        taken = [
            self.readings[mate].result
            for mate in mates
            if not set(asked) - {self.readings[mate].summary, "count", "sum"}
        ]
        wants_a_mean = bool(_AVERAGED.search(mention.sentence.text.string))
        if as_a_change:  # Both sides of a change are named, and seldom beside the number.
            senses = attachment.senses | {
                token: 0.7 for token, strength in attachment.senses.items() if 0.3 < strength < 0.7
            }
            return self._work.finder.rank(Cues(senses, anchors, wants_a_mean=wants_a_mean))
        return self._work.finder.rank(Cues(attachment.senses, anchors, asked, taken, wants_a_mean))

    def _is_meant(self, claim: NumberClaim, match: Match, ranking: Ranking) -> bool:
        """An equal value is not support: the words, or a neighbour, must point to its measure."""
        result, glossary, senses = match.readings[0].result, self._work.glossary, ranking.cues.senses
        mention = self._mentions[claim]
        if result.is_configured and mention.role is not Role.SETTING:
            return False
        is_said = (
            max(glossary.share_said(name, senses, 0.17) for name in (result.measure, *result.names[-1:])) > 0
        )
        is_beside = any(
            a.measure == result.measure or a.names[:-1] == result.names[:-1]
            for a, c in ranking.cues.anchors
            if c > SECTION
        )
        tied = {heard.word.token for heard in self.attachment(claim).tied}
        if (
            mention.role is Role.CHANGE
            and result.has_word(METRICS)
            and not any(meaning_of(n) & CHANGES for n in result.names)
        ):
            return match.odds > 100 and result not in self._work.finder.reported
        if claim.number.digits < 2 or (
            claim.number.digits < 3 and not claim.number.is_decimal and not claim.unit
        ):
            return (
                (match.readings[0].summary != "" and is_said)
                or glossary.share_said(result.measure, senses, CLAUSE) >= 0.5
                or (is_beside and is_said)
            )
        return (
            is_said
            or is_beside
            or result in self._work.finder.reported
            or (not tied & METRICS and claim.number.digits > 2 and match.odds > 20)
        )

    def _proposal(self, claim: NumberClaim) -> Proposal:
        mention, work, number = self._mentions[claim], self._work, claim.number
        ranking = self.rank(claim)
        match = ranking.match(claim)
        is_matched = match.is_beyond_luck and self._is_meant(claim, match, ranking)
        if number.bound in ("above", "below") and not (is_matched and number.digits > 2):
            return work.bound(
                claim,
                ranking,
                lambda result: mention.is_own_result and self._is_named(claim, result, ranking, 9.0),
            )
        expected, share = ranking.expected(claim) or (None, 0.0)
        may_be_refuted = (
            mention.role is Role.LEVEL and mention.is_own_result and not (mention.is_an_end or number.bound)
        )
        is_named = bool(
            expected and may_be_refuted and self._is_named(claim, expected.result, ranking, share)
        )
        if expected and is_named and not number.admits(expected.value):
            own = match.readings[0].result if match.readings else None
            if not is_matched and distance(expected.value, number.value) < NEAR:
                self.readings.pop(claim, None)
                return work.refute(claim, expected)
            if (
                own
                and own in work.finder.reported
                and ranking.score(expected.result) - ranking.score(own) > 3
            ):
                self.readings.pop(claim, None)
                return work.refute(claim, expected, own)
        if is_matched:
            self.readings[claim] = match.readings[0]
            return work.propose(match.readings[0], Firmness.LIKELY)
        self.readings.pop(claim, None)
        is_of_its_kind = (
            expected and work.glossary.share_said(expected.result.measure, ranking.cues.senses, CLAUSE) == 1
        )
        return replace(
            work.doubt(claim, match, expected), is_absent=bool(is_of_its_kind and not match.readings)
        )

    def _features(self, claim: NumberClaim, result: Result, ranking: Ranking) -> dict:
        glossary, senses, attachment = self._work.glossary, ranking.cues.senses, self.attachment(claim)
        near = [a for a, closeness in ranking.cues.anchors if closeness > 0.7]
        para = [a for a, closeness in ranking.cues.anchors if closeness > SECTION]
        tokens = self._work.tokens_of(result)
        return {
            "measure": glossary.share_said(result.measure, senses, 0.7),
            "measure_any": glossary.share_said(result.measure, senses, 0.33),
            "near": min((len(set(result.names) - set(a.names)) for a in near), default=9),
            "para": min((len(set(result.names) - set(a.names)) for a in para), default=9),
            "unsaid": sum(
                1 - glossary.share_said(n, senses, 0.33)
                for n in result.names
                if not any(n in a.names for a in para)
            ),
            "untied": sum(
                1 - glossary.share_said(n, senses, 0.7)
                for n in result.names
                if not any(n in a.names for a in near)
            ),
            "hits": sum(bool(h.senses.keys() & tokens) for h in attachment.tied),
            "stray": sum(bool(h.senses) and not h.senses.keys() & tokens for h in attachment.tied),
            "unknown": sum(not h.senses for h in attachment.tied),
            "listed": attachment.is_listed,
            "reported": result in self._work.finder.reported,
            "plain": not result.summary or result.over.value == "repeats",
        }

    def _is_named(self, claim: NumberClaim, result: Result, ranking: Ranking, share: float) -> bool:
        f = self._features(claim, result, ranking)
        return share > 1.5 and f["measure"] == 1 and f["unsaid"] < 0.6 and not f["listed"] and not f["stray"]
