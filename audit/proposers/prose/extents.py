"""Statements about all the values of a measure: their range, and their sign."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.claims.units import distance
from holdsup.audit.paper.text import Text
from holdsup.audit.proposal import Proposal
from holdsup.audit.proposers.lookup.cues import Cues
from holdsup.audit.proposers.lookup.glossary import Senses
from holdsup.audit.proposers.lookup.ranking import NEAR, nearest
from holdsup.audit.proposers.workspace import Workspace
from holdsup.audit.results.tables import Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import EVERYWHERE, HEDGED, NEGATION

_OPENS_A_RANGE = re.compile(r"\b(?:rang\w+|var(?:y|ies|ied)|spans?)\b[^.;\d]{0,30}$|\bbetween $")
_JOINS_A_RANGE = re.compile(r"[^.;\d]{0,30} (?:to|and) [~≈]?")
_DASH = re.compile(r"\s?[–-]\s?")
_SIGN = re.compile(
    rf"\b(?:(?P<same>same sign)|(?:is|remains|stays) (?P<sign>positive|negative)) (?:{EVERYWHERE})"
)


def propose_ranges(claims: Sequence[NumberClaim], work: Workspace) -> None:
    """The ends of a range are the lowest and the highest of the values that its words name."""
    for ends in pairwise(claims):
        low, high = sorted(ends, key=lambda claim: claim.number.value)
        mention = ends[0].mention
        if not mention or not mention.is_own_result or not any(map(work.is_open, ends)):
            continue
        string, gap = mention.sentence.text.string, (mention.stop, ends[1].number.start)
        is_worded = _OPENS_A_RANGE.search(string, 0, mention.number.start) and _JOINS_A_RANGE.fullmatch(
            string, *gap
        )
        if not (is_worded or _DASH.fullmatch(string, *gap)) or low.number.digits + high.number.digits < 4:
            continue
        for place, pool in enumerate(_pools(work.glossary.senses_in(string), work)):
            readings = {low: nearest(low, pool, "min"), high: nearest(high, pool, "max")}
            wrong = [end for end, reading in readings.items() if not end.number.admits(reading.value)]
            if not wrong:
                work.proposals.update({end: work.propose(r, Firmness.LIKELY) for end, r in readings.items()})
                break
            is_settled = not place and len(wrong) == 1 and min(end.number.digits for end in ends) > 2
            end = wrong[0]
            is_absent = work.is_open(end) and work.proposals[end].code != "not-named"
            if is_settled and is_absent and distance(readings[end].value, end.number.value) < NEAR:
                work.proposals[end] = work.refute(end, readings[end])


def propose_sign(sentence: Sentence, work: Workspace) -> tuple[Text, Proposal] | None:
    """For "the effect is negative in all specifications"."""
    string = sentence.text.string
    said = _SIGN.search(string)
    if not said or not sentence.reports_own_work or re.search(rf"\b(?:{NEGATION}|{HEDGED})\b", string):
        return None
    senses, text = work.glossary.senses_in(string), sentence.text.cut(*said.span())
    pools = [pool for pool in _pools(senses, work) if work.glossary.share_said(pool.measure, senses) == 1]
    if len(pools) != 1 or not (rows := work.addresses.rows(pools[0])) or not rows.startswith("read("):
        return text, Proposal(reason="the words do not say which values it is about", code="not-named")
    is_positive = said["sign"] == "positive" or (said["same"] and pools[0].value > 0)
    return text, Proposal(f"all({rows} {'>' if is_positive else '<'} 0)", Firmness.FIRM)


def _pools(senses: Senses, work: Workspace) -> Iterator[Result]:
    """Sets of values whose measure the words name, likeliest first."""
    ranking = work.rank(Cues(senses, wants_a_mean=True))
    pools = (r for r in ranking.best(200) if r.summary == "mean" and len(r.samples) > 2)
    yield from [pool for pool in pools if work.glossary.share_said(pool.measure, senses) >= 0.5][:8]
