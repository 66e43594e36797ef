"""Propose a source for each value in a sentence, by its words and by the numbers around it."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import permutations

from holdsup.audit.claims.inventory import Inventory, NumberClaim
from holdsup.audit.claims.mentions import Mention, Role, find_contrasts
from holdsup.audit.paper.document import Passage
from holdsup.audit.proposal import Proposal, Reading
from holdsup.audit.proposers.lookup.cues import Cues
from holdsup.audit.proposers.lookup.ranking import Expectation, Match, Ranking, beyond_luck, nearest
from holdsup.audit.proposers.prose.attachment import EARLIER, TIED, Attachment, attach
from holdsup.audit.proposers.prose.sureness import Words, firmness_against, mean_in_place_of, step_not_reached
from holdsup.audit.proposers.workspace import Workspace, is_a_slip, summaries_asked
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import CHANGES, METRICS, VAGUE_MEASURES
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
        self._printed = Counter((claim.number.value, claim.number.step) for claim in inventory.numbers)
        by_mention = {mention: claim for claim, mention in self._mentions.items()}
        self._rivals = {
            by_mention[one]: by_mention[other]
            for claims in self._sentences.values()
            for contrast in find_contrasts([self._mentions[claim] for claim in claims])
            for one, other in permutations((contrast.first, contrast.second))
        }
        self._telling = self._logged = 0
        self._matched: set[NumberClaim] = set()
        self._attachments: dict[NumberClaim, Attachment] = {}
        #: The numbers that are known to have a logged value, which their neighbours are read by.
        self.readings: dict[NumberClaim, Reading] = {}

    def propose(self) -> None:
        claims = [claim for claim, mention in self._mentions.items() if self._may_be_logged(mention)]
        for claim in sorted(claims, key=lambda claim: -claim.number.digits):
            if claim.number.digits > 1 and not claim.number.bound and self._has_its_value(claim):
                ranking = self.rank(claim)
                if self._is_meant(claim, match := ranking.match(claim), ranking):
                    self.readings[claim] = match.readings[0]
        self._matched = set(self.readings)
        telling = list(filter(_is_telling, claims))
        self._telling, self._logged = len(telling), sum(claim in self.readings for claim in telling)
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
        neighbours = self.neighbours(claim)
        anchors = [(self.readings[other].result, closeness) for other, closeness in neighbours]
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
            return self._work.rank(Cues(senses, anchors, wants_a_mean=wants_a_mean, is_a_change=True))
        form = claim.number.step, claim.unit
        alike = [
            self.readings[other].result
            for other, closeness in neighbours
            if closeness > SECTION and (other.number.step, other.unit) == form
        ]
        is_a_total = any(heard.word.token == "total" for heard in attachment.tied)
        cues = Cues(attachment.senses, anchors, asked, taken, wants_a_mean, alike, wants_a_total=is_a_total)
        return self._work.rank(cues)

    def _words(self, claim: NumberClaim, ranking: Ranking) -> Words:
        return Words(self._work.glossary, self.attachment(claim), ranking)

    def _is_meant(self, claim: NumberClaim, match: Match, ranking: Ranking) -> bool:
        """An equal value is not support: it must be likelier than luck, and of the kind that is spoken of."""
        if not match.readings or not (match.is_beyond_luck or _is_a_counterpart(claim, match, ranking)):
            return False
        result, words, mention = match.readings[0].result, self._words(claim, ranking), self._mentions[claim]
        is_reported, number = result in self._work.scorer.reported, claim.number
        if result.is_configured and mention.role is not Role.SETTING:
            return False
        if mention.role is Role.CHANGE and result.has_word(METRICS) and not _names_a_change(result):
            return match.odds > 30 and not is_reported
        rival = self.readings.get(self._rivals[claim]) if claim in self._rivals else None
        if (
            rival
            and words.say(rival.result.measure) > words.say(result.measure)
            and rival.result.has_word(METRICS)
            and result.has_word(METRICS)
        ):
            return False  # Two values that are set against each other measure one thing.
        if words.name_another_measure(result) and not is_reported:
            is_another = result.has_word(METRICS - VAGUE_MEASURES)
            return not is_another and self._work.scorer.is_spoken_of(result.measure)
        if number.digits < 2 or (number.digits < 3 and not number.is_decimal and not claim.unit):
            is_beside = words.is_a_neighbours(result.measure) and bool(
                number.is_decimal or claim.unit or number.value >= 100
            )
            is_summed_up = bool(match.readings[0].summary and words.say(result.measure))
            return is_beside or is_summed_up or words.say(result.measure, EARLIER) >= 0.5
        return True

    def _proposal(self, claim: NumberClaim) -> Proposal:
        mention, work, number = self._mentions[claim], self._work, claim.number
        ranking = self.rank(claim)
        match, words = ranking.match(claim), self._words(claim, ranking)
        own = match.readings[0] if self._is_meant(claim, match, ranking) else None
        if number.bound and mention.may_be_a_label and not own:
            return Proposal(reason="the words do not say which result it bounds", code="not-named")
        if number.bound in ("above", "below") and not (own and number.digits > 2):
            # "Within 0.01 of the baseline" bounds a difference.
            is_a_limit = mention.is_own_result and not mention.sentence.text.string.startswith(
                " of ", mention.stop
            )
            return work.bound(claim, ranking, lambda r: is_a_limit and _is_named(r, words))
        self.readings.pop(claim, None)
        may_be_refuted = mention.role is Role.LEVEL and mention.is_own_result
        if may_be_refuted and not (mention.is_an_end or number.bound or mention.may_be_a_label):
            if own and (mean := mean_in_place_of(own.result, words)):
                return work.refute(claim, nearest(claim, mean), own.result)
            if own and (reason := step_not_reached(claim, own.result, words)):
                return Proposal(firmness=Firmness.LIKELY, reason=reason, code="no-run", candidates=(own,))
            is_plain = own and ranking.share(own.result) > 0.5
            named = (
                None if is_plain else words.single_out(claim) or (None if own else ranking.expected(claim))
            )
            is_other = named and not number.admits(named.reading.value)
            if named and is_other and (refutation := self._refutation(claim, named, match, words)):
                return refutation
        if own:
            self.readings[claim] = own
            return work.propose(own, Firmness.LIKELY)
        expected = ranking.expected(claim) if not claim.why_no_result else None
        is_of_its_kind = expected and words.say(expected.reading.result.measure) == 1
        doubt = work.doubt(claim, match, expected.reading if expected else None)
        return replace(doubt, is_absent=bool(is_of_its_kind and not match.readings))

    def _refutation(
        self, claim: NumberClaim, expected: Expectation, match: Match, words: Words
    ) -> Proposal | None:
        work, named, ranking = self._work, expected.reading.result, words.ranking
        spelt = claim.number.text.string
        if spelt.isdecimal() and len(spelt) > 1 and work.glossary.names_with([spelt]):
            return None  # In "reaches 99% in 2,000 steps", it names the result `steps_to_99`.
        if self.attachment(claim).is_a_start and match.readings:
            return None  # In "with A it rises from 6 to 9", the 6 is not A's.
        sentence = self._sentences[self._mentions[claim].sentence]
        mates = [mate in self._matched for mate in sentence if _is_telling(mate) and mate is not claim]
        is_taken = named in ranking.cues.taken
        equals = [reading.result for reading in match.readings]
        equal = next(
            (result for result in equals if result in work.scorer.reported), next(iter(equals), None)
        )
        if equal and expected.is_singled_out and all(mates) and words.rule_out(equal, named):
            are_tabled = {named, equal} <= work.scorer.reported and named.measure == equal.measure
            are_siblings = len(set(equal.names) ^ set(named.names)) == 2 and claim.number.digits > 2
            is_apart = words.prefer(named, equal) > (
                0.4 if are_tabled and not is_taken else 0.6 if are_tabled else 0.75
            )
            if (are_tabled or are_siblings) and is_apart and not is_a_slip(claim, expected.reading):
                return work.refute(claim, expected.reading, equal)
        if claim.number.admits(-expected.reading.value):
            return None  # A saving of 2.1 may be logged as a change of -2.1.
        if is_taken and claim.number.digits > 1:
            return None
        is_possible = match.is_rare or match.odds > beyond_luck(claim) / 4
        if is_possible and self._is_meant(claim, replace(match, is_beyond_luck=True), ranking):
            return None
        firmness = firmness_against(
            claim,
            expected,
            words,
            (self._logged + 1) / (self._telling - _is_telling(claim) + 1),
            sum(mates) / len(mates) if mates else 0.7,
            is_repeated=self._printed[claim.number.value, claim.number.step] > 1,
        )
        if firmness is Firmness.FIRM:
            return work.refute(claim, expected.reading)
        return replace(work.propose(expected.reading, firmness), is_by_value=False) if firmness else None


def _is_telling(claim: NumberClaim) -> bool:
    return (
        claim.kind == "number"
        and claim.number.digits > 1
        and claim.number.is_decimal
        and not claim.why_no_result
    )


def _is_a_counterpart(claim: NumberClaim, match: Match, ranking: Ranking) -> bool:
    """It is a neighbour's result for one other level, and so needs less to speak for it."""
    result = match.readings[0].result
    beside = (anchor for anchor, closeness in ranking.cues.anchors if closeness > PARAGRAPH)
    return match.odds > beyond_luck(claim) / 5 and any(
        anchor.measure == result.measure and len(set(anchor.names) ^ set(result.names)) == 2
        for anchor in beside
    )


def _is_named(result: Result, words: Words) -> bool:
    is_the_measure = words.say_the_measure(result, TIED) == 1 and not result.is_setting
    return is_the_measure and words.unsaid(result) < 0.6


def _names_a_change(result: Result) -> bool:
    return any(meaning_of(name) & CHANGES or "vs" in name for name in result.names)
