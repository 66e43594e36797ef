"""How sure it is that a sentence's number is of a result, when the value cannot be the reason."""

import math
import re
from dataclasses import dataclass

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.units import distance
from holdsup.audit.proposers.lookup.glossary import Glossary
from holdsup.audit.proposers.lookup.ranking import NEAR, Expectation, Ranking, is_a_rival
from holdsup.audit.proposers.prose.attachment import CLAUSE, CONTEXT, LATER, Attachment
from holdsup.audit.results.tables import Over, Result
from holdsup.audit.verifier import Firmness
from holdsup.audit.vocabulary import CONTENDERS, METRICS, STEPS, VAGUE_MEASURES
from holdsup.audit.words import meaning_of

#: The most doubt at which a number that no result has is contradicted, and at which it is unsupported.
FIRM_BELOW, LIKELY_BELOW = 3.6, 2.6
_STEP = "|".join(sorted(STEPS))
_AT_A_STEP = re.compile(rf"\b(?:at (?:{_STEP}) (\d[\d,]*)|after (\d[\d,]*) (?:{_STEP})s)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Words:
    """The words around one number, set against the names of results."""

    glossary: Glossary
    attachment: Attachment
    ranking: Ranking

    def say(self, name: str, least: float = LATER) -> float:
        return self.glossary.share_said(name, self.attachment.senses, least)

    def say_the_measure(self, result: Result, least: float = LATER) -> float:
        """All of "roc_auc" is said by "AUC"."""
        share, metrics = (
            self.say(result.measure, least),
            meaning_of(result.measure) & METRICS - VAGUE_MEASURES,
        )
        is_said = metrics and all(self.attachment.senses.get(token, 0) >= least for token in metrics)
        return 1 if is_said and share >= 0.5 else share

    def is_a_neighbours(self, name: str, closeness: float = 0.5) -> bool:
        return any(name in anchor.names for anchor, near in self.ranking.cues.anchors if near > closeness)

    def unsaid(self, result: Result) -> float:
        """How many of its names neither the words nor the paragraph's other numbers account for."""
        names = (name for name in result.names if name != result.measure and not self.is_a_neighbours(name))
        groups = self.glossary.index.groups
        files = groups["file"].of[groups["measure"][result.measure]]
        is_the_only_file = files.min() == files.max()
        levels = dict(zip(result.names, result.place.dimensions, strict=True))
        return sum(1 - self.say(name) for name in names if not (is_the_only_file and levels[name] == "file"))

    def name_another_measure(self, result: Result) -> bool:
        """A measure stands beside the number, and the result's is another one."""
        beside = {heard.word.token for heard in self.attachment.tied} & METRICS - VAGUE_MEASURES
        is_said = self.say(result.measure) or any(meaning_of(name) & beside for name in result.names)
        return bool(beside) and not is_said and not self.is_a_neighbours(result.measure, 0.7)

    def single_out(self, claim: NumberClaim) -> Expectation | None:
        """The result whose names they all give, and which they prefer to each of its rivals."""
        leading = self.ranking.leading(claim)
        rivals = [result for result in self.ranking.best(40) if not result.is_configured]
        for reading in leading[:12] if not self.attachment.is_listed else ():
            result, tokens = reading.result, self.glossary.tokens_of(reading.result)
            has_strays = any(h.senses and not h.senses.keys() & tokens for h in self.attachment.tied)
            if has_strays or self.name_another_measure(result) or self.unsaid(result) > 0.6:
                continue
            is_the_measure = self.say_the_measure(result) == 1 or all(
                r.measure == result.measure for r in rivals
            )
            others = (other for other in rivals if is_a_rival(other, result))
            if is_the_measure and all(self.prefer(result, other) > 0.3 for other in others):
                return Expectation(
                    reading, max(0.7, self.ranking.share(result)), math.inf, is_singled_out=True
                )
        return None

    def rule_out(self, other: Result, named: Result) -> bool:
        """They give every word that tells the named result from the other."""
        apart = self.glossary.tokens_of(named) - self.glossary.tokens_of(other)
        levels = (name for name in named.names if name not in other.names)
        is_ours = "our" in apart and "our" in self.attachment.senses
        return bool(apart) and (is_ours or all(self.say(level) == 1 for level in levels))

    def prefer(self, result: Result, other: Result) -> float:
        """How much nearer the number the first's own words stand than the other's, from -1 to 1."""
        own, others = self.glossary.tokens_of(result), self.glossary.tokens_of(other)
        ahead, behind = (
            max((self.attachment.senses.get(token, 0) for token in tokens), default=0)
            for tokens in (own - others, others - own)
        )
        behind *= behind > CONTEXT
        is_their_mean = result.summary == "mean" and set(result.names) < set(other.names)
        is_asked = (
            result.over is not Over.LEVELS
            or self.ranking.cues.wants_a_mean
            or self.ranking.cues.wants_a_total
        )
        return (CLAUSE if is_their_mean and is_asked and behind < LATER else ahead) - behind


def firmness_against(
    claim: NumberClaim, expected: Expectation, words: Words, logged: float, mates: float, *, is_repeated: bool
) -> Firmness:
    """For a number that no result has.

    `logged` and `mates` are the shares of the other numbers, of the paper and of the sentence, that some
    result has. Where those are low, a missing value is more often unlogged than wrong. So is one that the
    paper gives twice.
    """
    result = expected.reading.result
    measure = max(
        words.say_the_measure(result), words.is_a_neighbours(result.measure, 0.7), expected.is_singled_out
    )
    is_near = distance(expected.reading.value, claim.number.value) < NEAR
    doubt = 4 * (1 - logged) + 3 * (1 - mates) + (words.unsaid(result) + 1 - measure) / 1.5
    doubt += 1.2 * is_repeated - math.log(expected.share + 1e-9)
    is_close = distance(expected.reading.value, claim.number.value) < math.log(2)
    if is_close and expected.is_singled_out and doubt < FIRM_BELOW - (not is_near):
        return Firmness.FIRM
    if (
        not is_near
        or not measure
        or claim.number.digits < 3
        or claim.number.is_approximate
        or doubt > FIRM_BELOW
    ):
        return Firmness.WEAK
    return Firmness.FIRM if expected.lead > 0 else Firmness(doubt < LIKELY_BELOW)


def mean_in_place_of(result: Result, words: Words) -> Result | None:
    """The mean over a file's rows, where the words ask for one and the value is an unnamed row's."""
    is_asked = any(heard.word.token == "mean" for heard in words.attachment.tied)
    if not is_asked or result.summary or re.search("mean|avg|average", result.pointer + result.measure, re.I):
        return None
    index = words.glossary.index
    if any(index.results[n].place.spread for n in index.groups["file"][result.file][:500].tolist()):
        return None  # A row that has a spread is itself a mean.
    alike: list[Result] = [index.results[n] for n in index.groups["measure"][result.measure][:200].tolist()]
    for mean in alike:
        if mean.summary == "mean" and len(mean.samples) > 2 and result.value in mean.samples:
            level = next((name for name in result.names if name not in mean.names), "")
            is_the_whole = len(mean.names) <= 2 and {origin.file for origin in mean.origins()} == {
                result.file
            }
            if is_the_whole and not words.say(level, 0.1) and not _names_contenders(result, level):
                return mean
    return None


def _names_contenders(result: Result, level: str) -> bool:
    dimension = result.place.dimensions[result.names.index(level)] if level else "key"
    return dimension in ("key", "file", "folder") or bool(meaning_of(dimension) & CONTENDERS)


def step_not_reached(claim: NumberClaim, result: Result, words: Words) -> str:
    """Why the last point of a curve is not the point that the number's clause names."""
    assert claim.mention
    string, start = claim.mention.sentence.text.string, claim.number.start
    named = _AT_A_STEP.search(string, max(0, start - 45), claim.number.stop + 30)
    if not named or re.search(r"[;,] (?:and|but|while)|\d\.\d", string[min(named.end(), start) : start]):
        return ""
    index, asked = words.glossary.index, int((named[1] or named[2]).replace(",", ""))
    curve = (index.results[n] for n in index.groups["file"][result.file][:2000].tolist())
    steps = {
        int(step[1]): point
        for point in curve
        if point.measure == result.measure
        for name in point.names
        if (step := re.fullmatch(rf"(?:{_STEP}) (\d+)", name))
    }
    last = max(steps, default=asked)
    is_short = last < 0.9 * asked - 1 and len(steps) > 1 and steps[last].value == result.value
    return f"{result.file} ends at {last}, with this value, and does not reach {asked}" * is_short
