"""Which words of a sentence speak of which of its numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from holdsup.audit.claims.mentions import Mention, Role
from holdsup.audit.proposers.lookup.glossary import Glossary, Heard, Senses, add_senses
from holdsup.audit.vocabulary import AGAINST, METRICS

#: How strongly a word speaks of a number: from beside it, from its clause, from before and after that.
TIED, CLAUSE, EARLIER, LATER, CONTEXT = 1.0, 0.8, 0.5, 0.35, 0.25
#: The words on either side of a number that are tied to it.
REACH = 4
_BREAK = re.compile(
    r"[,;:)(—]| (?:and|or|while|whereas|but|vs\.?|versus|compared|against|than|which"
    r"|to(?= \W?\d)|from(?= \W?\d))\b|→|->"
)
_VERSUS = re.compile(r"(?: \w+)? (?:vs\.?|versus) ")
_AGAINST = re.compile(rf"\b(?:{AGAINST})(?!\w)")
_ONWARDS = re.compile(r"(?: \w+)? to | ?(?:→|->) ?")
_ONWARDS_TO = re.compile(r"\d%? ?(?:→|->|to) ?$")
_LIST_JOINT = re.compile(r"%?(?:,? and |, | ?/ ?)")
_LISTED = (
    r"(?:[^,;:]{1,40}?, ){%d}[^,;:]{1,40}?,? and [^,;:]{1,40}?"
    r"(?=[,;:.(]| \w+ ?$|$| (?:are|is|were|have|\w+e|\w+ed)\b)"
)


@dataclass(frozen=True, slots=True)
class Attachment:
    senses: Senses
    #: The words right beside the number.
    tied: list[Heard]
    #: It is one of several numbers in a row, whose names come elsewhere.
    is_listed: bool
    #: It is where a change starts from.
    is_a_start: bool


def attach(mention: Mention, mentions: Sequence[Mention], glossary: Glossary) -> Attachment:
    sentence, string = mention.sentence, mention.sentence.text.string
    results = [m for m in mentions if m is mention or (m.role is not Role.SETTING and m.may_be_measured)]
    position = results.index(mention)
    start, end = _segment(results, position, string)
    heard = [
        h for h in glossary.hear(string) if not any(m.number.start <= h.word.start < m.stop for m in results)
    ]
    heard += (
        h
        for h in glossary.hear(string)
        if not h.word.is_number and mention.number.start < h.word.start < mention.number.stop
    )
    before = [h for h in heard if start <= h.word.start < mention.number.start]
    after = [h for h in heard if mention.number.start < h.word.start < end]
    tied, run = [*before[-REACH:], *after[:REACH]], _run_of(results, position, string)
    strengths = {h: _strength(h, mention, results, start, end) for h in heard} | dict.fromkeys(tied, TIED)
    is_paired = len(run) > 1 and "respectively" in string and _pair_up(strengths, run, mention)
    following = next((m for m in mentions if m.number.start > mention.stop), None)
    is_a_start = bool(following and _ONWARDS.fullmatch(string, mention.stop, following.number.start))
    _share_between_sides(strengths, mention, results)
    senses: Senses = {}
    if is_a_start or _ONWARDS_TO.search(string, 0, mention.number.start):
        add_senses(senses, glossary.senses_in("before initial" if is_a_start else "after"), CLAUSE)
    for text in (*sentence.context, *sentence.passage.headings[-2:]):
        add_senses(senses, glossary.senses_in(text), CONTEXT)
    for item, strength in strengths.items():
        add_senses(senses, item.senses, strength)
    tied = [item for item, strength in strengths.items() if strength == TIED]
    return Attachment(senses, tied, len(run) > 1 and not is_paired, is_a_start)


def _share_between_sides(strengths: dict[Heard, float], mention: Mention, results: Sequence[Mention]) -> None:
    """In "A is higher than B (2 vs. 1)", the first number is A's, though B stands beside it."""
    string, position = mention.sentence.text.string, results.index(mention)
    for first, second in pairwise(results[max(0, position - 1) : position + 2]):
        if not _VERSUS.fullmatch(string, first.stop, second.number.start):
            continue
        earlier = results[results.index(first) - 1].stop if results.index(first) else 0
        start = max(earlier, string.rfind(";", 0, first.number.start))
        if pivots := list(_AGAINST.finditer(string, start, first.number.start)):
            for item in [item for item in strengths if start <= item.word.start < first.number.start]:
                is_own = (item.word.start < pivots[-1].start()) == (mention is first)
                is_a_measure = item.word.token in METRICS
                strengths[item] = TIED if is_own or is_a_measure else LATER if mention is first else EARLIER


def _segment(results: Sequence[Mention], position: int, string: str) -> tuple[int, int]:
    """From the break after the number before, to the break before the next."""
    mention, start = results[position], 0
    if position:
        previous = results[position - 1].stop
        found = _BREAK.search(string, previous, mention.number.start)
        start = found.end() if found else previous
    limit = results[position + 1].number.start if position + 1 < len(results) else len(string)
    aside = re.compile(r"\s?\([^()\d]{1,30}\)|\)(?= (?:for|on|in|at|with)\b)").match(string, mention.stop)
    found = _BREAK.search(string, aside.end() if aside else mention.stop, limit + 2)
    return start, min(limit, found.start()) if found else limit


def _strength(heard: Heard, mention: Mention, results: Sequence[Mention], start: int, end: int) -> float:
    place = heard.word.start
    if start <= place < end:
        return CLAUSE
    between = sum(
        min(place, mention.stop) < m.number.start < max(place, mention.number.start) for m in results
    )
    return EARLIER - 0.03 * min(between, 4) if place < start else LATER + 0.15 * (between == 0)


def _run_of(results: Sequence[Mention], position: int, string: str) -> Sequence[Mention]:
    """The numbers that only commas and "and" part from this one."""
    first = last = position
    while first and _LIST_JOINT.fullmatch(string, results[first - 1].stop, results[first].number.start):
        first -= 1
    while last + 1 < len(results) and _LIST_JOINT.fullmatch(
        string, results[last].stop, results[last + 1].number.start
    ):
        last += 1
    return results[first : last + 1]


def _pair_up(strengths: dict[Heard, float], run: Sequence[Mention], mention: Mention) -> bool:
    """In "A and B score 1 and 2, respectively", the names go with the numbers in order."""
    string = mention.sentence.text.string
    pattern = re.compile(_LISTED % (len(run) - 2))
    listed = pattern.search(string, run[-1].stop, string.index("respectively")) or pattern.search(
        string, 0, run[0].number.start
    )
    if not listed:
        return False
    cuts = [
        listed.start(),
        *(m.end() for m in re.compile(r",? and |, ").finditer(string, *listed.span())),
        listed.end(),
    ]
    for item, strength in strengths.items():
        own = cuts[run.index(mention) :][:2]
        is_a_name = listed.start() <= item.word.start < listed.end()
        strengths[item] = (
            (TIED if own[0] <= item.word.start < own[-1] else LATER)
            if is_a_name
            else min(CLAUSE, strength + 0.3)
        )
    return len(cuts) == len(run) + 1
