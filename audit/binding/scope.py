"""Which words of a sentence speak of a number, and how closely."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from holdsup.audit.binding.catalogue import Scores
from holdsup.audit.binding.lexicon import EXACT, LOOSE, Heard, Lexicon
from holdsup.audit.binding.outcome import Binding
from holdsup.audit.binding.shown import Shown
from holdsup.audit.claims.mentions import Mention, Role
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.results.facts import Fact
from holdsup.audit.vocabulary import (
    AGAINST,
    BASELINES,
    DECORATION,
    IMPLIED_MEASURES,
    METRICS,
    REPLICATES,
    SUMMARIES,
)
from holdsup.audit.words import meaning_of

#: Closeness: words tied to the number by grammar, the rest of its sentence, and what came before.
ATTACHED, SENTENCE, CONTEXT = 2.0, 1.0, 0.4

_AGAINST = re.compile(rf"\b(?:{AGAINST}|unlike|as well as|like)\s", re.IGNORECASE)
_PHRASE_END = re.compile(
    rf"[,;:()—]|\b(?:{AGAINST}|while|whereas|but|which|to(?= ?\d)|with only|indicating|when)(?!\w)"
)
_NARROWING = (
    SUMMARIES.keys() - {"best", "number", "n", "highest", "lowest"} | REPLICATES | {"mean", "initial"}
)
_JOINT = re.compile(r"\b(?:and|or|with)\b")
_CLAUSE_END = re.compile(r"[,;—]|\b(?:while|whereas|but)\b")
_LINK = re.compile(
    r"(?:\(|\bof|['’]s?|[:=]|\b(?:is|was|at|achiev\w+|reach\w+|obtain\w*|attain\w*|yield\w*|scor\w+|has|had|(?:ris|rose|drop|f[ae]ll|improv|increas|decreas)\w* to))\s*(?:only |just |an? )?$"
)
_NAME_START = re.compile(
    r".*(?:[,;:)—]|\b(?:and|or|while|whereas|but|with|that|than|over|to|vs\.?|versus|from)\s)"
)


@dataclass(frozen=True, slots=True)
class Conflict:
    """The sentence speaks of `rival`, which differs from a fact only in having `other` for `own`."""

    own: str
    other: str
    rival: int
    closeness: float


class SentenceScope:
    def __init__(
        self, sentence: Sentence, mentions: Sequence[Mention], lexicon: Lexicon, shown: Shown
    ) -> None:
        self.lexicon, self.shown, self.mentions = lexicon, shown, mentions
        self.string = sentence.text.string
        measured = [m for m in mentions if m.role is not Role.SETTING and m.number.digits > 2]
        heard = lexicon.hear(self.string)
        self.heard = [
            item
            for item in heard
            if not any(
                m.number.start <= item.word.start < m.number.stop for m in measured if item.word.is_number
            )
        ]
        for item in self.heard:
            for token in IMPLIED_MEASURES.get(item.word.token, ()):
                item.senses.setdefault(token, LOOSE)
        said = {item.word.token for item in heard}
        self.context = [item for item in lexicon.hear(sentence.context) if item.word.token not in said]
        self.references = [
            (m.end(), _end_of(_PHRASE_END, self.string, m.end())) for m in _AGAINST.finditer(self.string)
        ]

    @cached_property
    def scores(self) -> Scores:
        lexicon = self.lexicon
        scores: Scores = SENTENCE * lexicon.total_fit(self.heard) + CONTEXT * lexicon.total_fit(self.context)
        return scores + self.shown.prominence - lexicon.catalogue.unlikeliness


class Scope:
    def __init__(self, mention: Mention, around: SentenceScope, *, opens_a_contrast: bool = False) -> None:
        self.mention, self._around, self._lexicon = mention, around, around.lexicon
        spans = [] if "respectively" in around.string else self._attached_spans(opens_a_contrast)
        number = mention.number
        heard = [
            item
            for item in around.heard
            if not number.start <= item.word.start < number.stop or not item.word.is_number
        ]
        self.is_in_a_name = any(
            item.senses for item in around.heard if item not in heard and number.unit == "%"
        )
        self.attached = [item for item in heard if _within(item, spans)]
        clause_end = _end_of(_CLAUSE_END, around.string, mention.stop)
        #: How closely each token is said at all; and how closely it is said firmly and about this number.
        self._said: dict[str, float] = {}
        self._asserted: dict[str, float] = {}
        for closeness, items in ((CONTEXT, around.context), (SENTENCE, heard), (ATTACHED, self.attached)):
            for item in items:
                is_aside = _within(item, around.references) or item.word.start >= clause_end
                for token, strength in item.senses.items():
                    self._said[token] = closeness
                    is_firm = strength >= EXACT or (item.word.is_number and strength >= LOOSE)
                    if is_firm and (closeness == ATTACHED or (closeness == SENTENCE and not is_aside)):
                        self._asserted[token] = closeness
        self._is_a_reference = any(start <= number.start <= end + 2 for start, end in around.references)
        self._conflicts: dict[tuple[str, str], float] = {}

    def _attached_spans(self, opens_a_contrast: bool) -> list[tuple[int, int]]:
        string, mention = self._around.string, self.mention
        others = [
            m
            for m in self._around.mentions
            if m is not mention
            and m.role is not Role.SETTING
            and m.number.digits > 1
            and (m.number.is_decimal or (mention.role is Role.LEVEL and not mention.number.is_decimal))
        ]
        later = min(
            (m.number.start for m in others if m.number.start > mention.number.start), default=len(string)
        )
        earlier = max((m.stop for m in others if m.number.start < mention.number.start), default=0)
        end = min(_end_of(_PHRASE_END, string, mention.stop), mention.stop + 70)
        if later < len(
            string
        ):  # In "0.8 on A and accuracy 0.9", the words after "and" are the next number's.
            joints = [m.start() for m in _JOINT.finditer(string, mention.stop, min(end, later))]
            end = joints[-1] if joints else mention.stop if later < end else end
        spans = [(mention.number.start + len(mention.number.text.string), end)]
        if link := _LINK.search(string, earlier, mention.number.start):
            opening = _NAME_START.match(string, earlier, link.start())
            start = max(opening.end() if opening else earlier, link.start() - 45)
            is_reference = any(a <= link.start() <= b + 1 for a, b in self._around.references)
            if not is_reference or (
                link[0].strip() in ("(", "'s", "’s") and not opens_a_contrast and mention.role is Role.LEVEL
            ):
                spans.append((start, link.start()))
        return spans

    @cached_property
    def scores(self) -> Scores:
        attached = (ATTACHED - SENTENCE) * self._lexicon.total_fit(self.attached)
        scores: Scores = self._around.scores + attached + self.measure_bonus
        return scores

    @cached_property
    def measure_bonus(self) -> Scores:
        """The measure named beside a number outweighs the words that the sentence spends on other measures."""
        return np.where(self.names_the_measure == ATTACHED, ATTACHED, 0.0)

    @cached_property
    def weighted_fits(self) -> list[tuple[float, Scores]]:
        """Each distinct word's weight, and its fit to each fact."""
        weighted = {}
        for closeness, items in (
            (CONTEXT, self._around.context),
            (SENTENCE, self._around.heard),
            (ATTACHED, self.attached),
        ):
            weighted |= {
                frozenset(i.senses.items()): (closeness, self._lexicon.fit(i)) for i in items if i.senses
            }
        return list(weighted.values())

    @cached_property
    def names_the_measure(self) -> Scores:
        """For each fact, how closely the words say what it measures."""
        closest = np.zeros(len(self._lexicon.catalogue))
        for name, positions in self._lexicon.catalogue.measuring.items():
            closest[positions] = self._measure_closeness(name)
        return closest

    @cached_property
    def names_a_tabled_measure(self) -> bool:
        """A word tied to the number is a measure that the tables report."""
        shown = self._around.shown.mask
        measures = (item for item in self.attached if item.word.token in METRICS - {"rate", "score", "step"})
        return any((self._lexicon.fit(item, metric_only=True)[shown] >= EXACT).any() for item in measures)

    def fellows(self, position: int) -> NDArray[np.bool_]:
        """The facts that every word of the sentence that fits this one fits too."""
        fellows = np.ones(len(self._lexicon.catalogue), dtype=bool)
        for weight, fit in self.weighted_fits:
            if weight >= SENTENCE and fit[position] >= LOOSE:
                fellows &= fit > 0
        return fellows

    def is_qualified(self, position: int) -> bool:
        """Words tied to the number ask for something that this fact is not: a median, a seed, another condition."""
        catalogue = self._lexicon.catalogue
        for item in self.attached:
            token, fit = item.word.token, self._lexicon.fit(item)
            if (
                token in _NARROWING
                and not fit[position]
                and not (token == "mean" and catalogue.facts[position].samples)
            ):
                return True
        return False

    def _measure_closeness(self, name: str) -> float:
        closest = 0.0
        for spelling in self._lexicon.spellings(name):
            tokens = _essence(spelling)
            heads = tokens & METRICS - {"rate", "score"}
            said = sorted((self._said.get(token, 0) for token in tokens), reverse=True)
            by_head = max((self._said.get(token, 0) for token in heads), default=0)
            closest = max(
                closest,
                by_head,
                said[max((len(said) - 1) // 2, bool(heads))] if len(said) > bool(heads) else 0,
            )
        return closest

    def mentions(self, name: str) -> float:
        """How closely most of the words of a name, in one of its spellings, are said."""
        essences = filter(None, map(_essence, self._lexicon.spellings(name)))
        said = (sorted((self._said.get(token, 0) for token in tokens), reverse=True) for tokens in essences)
        return max((closeness[len(closeness) // 2] for closeness in said), default=0)

    def spellings(self, name: str) -> tuple[str, ...]:
        return self._lexicon.spellings(name)

    def peers(self, position: int) -> tuple[Fact, ...]:
        """The same measure of other runs, where the words single out neither."""
        catalogue = self._lexicon.catalogue
        metric = catalogue.facts[position].metric
        return tuple(
            catalogue.facts[sibling]
            for own, other, sibling in catalogue.siblings(position)
            if own != metric and self.mentions(own) < SENTENCE and self.mentions(other) < SENTENCE
        )

    def says(self, label: str) -> bool:
        """Whether the sentence, or what leads to it, has most of the words of a table's label."""
        words = {item.word.token for item in (*self._around.heard, *self._around.context)}
        tokens = _essence(label) or meaning_of(label)
        return len(tokens & words) > 0.6 * len(tokens)

    def repeats(self, fault: Binding) -> bool:
        """A number in the wrong cell is still true of its own run, unless the sentence names that cell's."""
        if fault.source is None or fault.entry is None:
            return True
        wrong_names = set(fault.facts[0].names) - set(fault.source.names)
        labels = (*fault.entry.row.labels, *fault.entry.column.labels)
        naming = [label for label in labels if any(label in self.spellings(name) for name in wrong_names)]
        is_true_elsewhere = len(wrong_names) == 1 and fault.source.metric == fault.facts[0].metric
        return not is_true_elsewhere or not naming or any(map(self.says, naming))

    def conflict(self, position: int, excused: Collection[int] = ()) -> Conflict | None:
        """The firmest way in which the words speak of a sibling of this fact rather than of the fact.

        `excused` holds the keys of the sentence's other values, whose names are bound to be in it.
        """
        catalogue, shown = self._lexicon.catalogue, self._around.shown
        metric = catalogue.facts[position].metric
        found = []
        for own, other, rival in catalogue.siblings(position):
            # A stale or abandoned run is no rival to one that the tables report.
            if own in shown.names and other not in shown.names:
                continue
            if (own, other) not in self._conflicts:
                self._conflicts[own, other] = self._prefers(other, own)
            closeness = self._conflicts[own, other]
            is_excused = self._is_a_reference or catalogue.keys[rival] in excused
            if closeness == ATTACHED or (
                closeness and not (is_excused and (own != metric or catalogue.measure_alike(own, other)))
            ):
                found.append(Conflict(own, other, rival, closeness))
        return max(
            found, key=lambda conflict: (conflict.closeness, self.scores[conflict.rival]), default=None
        )

    def _prefers(self, other: str, own: str) -> float:
        """How closely the words single out `other`, if they do so more closely than they do `own`."""
        lexicon = self._lexicon
        own_tokens, other_tokens = lexicon.tokens_of(own), lexicon.tokens_of(other)
        closest = 0.0
        for spelling in lexicon.spellings(other):
            tokens = _essence(spelling)
            telling = {
                token for token in lexicon.telling_tokens(spelling) if token not in own_tokens
            } - DECORATION
            words = [token for token in telling if " " not in token and len(token) > 1 and token in tokens]
            numbered = [
                self._asserted.get(token, 0) for token in telling if " " in token or token[0].isdigit()
            ]
            said = sorted(
                (self._asserted.get(token, 0) for token in words if not token[0].isdigit()), reverse=True
            )
            by_measure = max((self._asserted.get(token, 0) for token in telling & METRICS), default=0)
            if said and own in lexicon.catalogue.measuring:
                closest = max(closest, by_measure, said[len(said) // 2])
            elif said:
                closest = max(closest, said[len(said) // 2])
            closest = max(closest, *numbered, 0) if not said or closest else closest
        defence = max(
            (
                self._said.get(token, 0)
                for token in own_tokens - other_tokens
                if len(token) > 1 or self._asserted.get(token) == ATTACHED
            ),
            default=0,
        )
        if defence == CONTEXT and not self.mentions(own):
            defence = 0
        if own_tokens <= other_tokens:  # A vaguer name is not contradicted by words that stand further off.
            defence = max(defence, SENTENCE)
        if other_tokens & BASELINES and self.mention.sentence.is_ours:
            defence = max(defence, SENTENCE)
        return closest if closest > defence and (closest == ATTACHED or not defence) else 0.0


@cache
def _essence(spelling: str) -> frozenset[str]:
    return meaning_of(re.sub(r"\([^()]*\)", "", spelling)) - DECORATION - {"final"}


def _end_of(pattern: re.Pattern[str], string: str, start: int) -> int:
    match = pattern.search(string, start)
    return match.start() if match else len(string)


def _within(item: Heard, spans: Sequence[tuple[int, int]]) -> bool:
    return any(start <= item.word.start < end for start, end in spans)
