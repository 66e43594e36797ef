"""What a number in the paper says it is a setting of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from holdsup.audit.claims.inventory import NumberClaim
from holdsup.audit.claims.mentions import Mention, Role
from holdsup.audit.claims.numbers import Number, find_numbers
from holdsup.audit.code.questions.names import is_measure, is_quality
from holdsup.audit.paper.text import Text
from holdsup.audit.proposers.settings.concepts import ALWAYS_WRITTEN, concept_of, qualifiers_of
from holdsup.audit.vocabulary import MULTIPLES
from holdsup.audit.words import meaning_of

_BREAK = re.compile(r"[,;()]|\b(?:and|with|using|for|on|while|but|over|across)\b|\d")
_IS_SWEPT = re.compile(
    r"\b(?:sweep|swept|vary|varie|rang)\w* [^.;]{0,40}\b(?:from|between) (?:[\d.]+ (?:to|and) )?$"
)
_NAME_AFTER = re.compile(
    r"[ -]((?:(?!(?:and|with|for|on|of|in|at|to|per|each|using|is|was)\b)[^\W\d][\w-]* ?){1,3})"
)
_ASSIGNED = re.compile(r"""(?:(?P<key>\w+)["']? ?[=:] ?|--(?P<flag>[\w-]+) )$""")
_LINK = re.compile(r"(?:\s*(?:of|is|was|to|at|=|:|set|an?|[α-ωA-Z](?:_\w+)?(?!\w)|\())*\s*$")
#: Too common in both code and prose to show that two names are of one setting.
_VAGUE = meaning_of("number max min size model train total rate n default base init initial p")
#: Concepts that many settings of one package share.
_BROAD = ("data size", "threshold")
_SCORING = re.compile(r"inference|latenc|throughput|\btest|evaluat", re.IGNORECASE)
#: "Tier 4" and "Group 2" are names.
_LABEL = re.compile(r"(?<=\w )[A-Z][a-z]+[ ~]$")
#: In "Epochs: 20", the label has the setting's value.
_ENDS_IN_ITS_VALUE = re.compile(r": [\d.]+$")


@dataclass(frozen=True)
class Statement:
    number: Number
    #: The words that name it: "learning rate" in "a learning rate of 0.1", "epochs" in "for 20 epochs".
    name: str
    #: More of the words around it.
    nearby: frozenset[str]
    sentence_words: frozenset[str] = frozenset()
    #: It is worded as the exact value that was set, unlike "by epoch 10" or "with dropout (0.51)".
    may_be_refuted: bool = True
    #: Whether its wording rules out that it is a result.
    is_setting: bool = True
    is_in_a_listing: bool = False
    #: "K" in "K = 8".
    symbol: str = ""

    @cached_property
    def concept(self) -> str | None:
        return concept_of(self.name)

    @property
    def is_always_written(self) -> bool:
        return self.concept in ALWAYS_WRITTEN or "weight" in meaning_of(self.name)

    def has_the_value(self, value: float, name: str) -> bool:
        unit = "" if self.number.unit == "%" and "percent" in meaning_of(name) else self.number.unit
        scales = (MULTIPLES[unit],) if unit in MULTIPLES else (0.01,) if unit == "%" else (1,)
        return any(abs(self.number.value * scale - value) <= 1e-6 * abs(value) for scale in scales)

    def is_certainly(self, name: str) -> bool:
        """The setting's name says nothing that the text does not: `pretrain_epochs` may be another count."""
        words, own = meaning_of(name), meaning_of(self.name)
        if name.endswith(" weight"):
            return len(words) > 2 and words <= self.nearby and "weight" in own
        if self.concept in (None, "data size"):
            return bool(words - _VAGUE) and words - _VAGUE <= own and "weight" not in own
        return concept_of(name) == self.concept and qualifiers_of(name) - _VAGUE <= self.nearby | own

    def unsaid(self, name: str) -> int:
        return len(meaning_of(name) - _VAGUE - self.nearby)

    def could_be(self, name: str) -> bool:
        """Loosely, which is enough where the values are equal too."""
        concept, words = concept_of(name), meaning_of(name) - _VAGUE
        if {concept, self.concept} == {"seed", "repeats"}:
            return False  # "3 seeds" is not the seed 3.
        if name.endswith(" threshold") and not (self.concept == "threshold" or self._is_a_chosen_decimal):
            return False  # Code is full of comparisons with small numbers.
        if concept and concept == self.concept and concept not in _BROAD:
            return True
        if len(name) < 3 or (is_quality(name) and not self.is_setting):
            return name.lower() in (self.name.lower(), self.symbol.lower())
        is_own = not words.isdisjoint(meaning_of(self.name)) or (bool(concept) and concept == self.concept)
        share_said = len(words & self.nearby) / len(words) if words else float(is_own)
        if self.concept in ALWAYS_WRITTEN or (self.number.unit == "%" and not self.is_setting):
            return is_own
        if self.number.value <= 10 and not self.number.is_decimal:
            # Any package has a 3 under some name.
            return share_said >= 0.5 if is_own else share_said == 1 and self.is_setting
        return is_own or share_said >= (0.5 if self.is_setting or not self.number.is_decimal else 1)

    @property
    def _is_a_chosen_decimal(self) -> bool:
        return self.is_setting and self.number.is_decimal


def statement_of(claim: NumberClaim) -> Statement | None:
    """None if it cannot be a setting."""
    if mention := claim.mention:
        is_other = (
            mention.role is Role.CHANGE or claim.number.bound or mention.sentence.is_in_the_reference_list
        )
        label = _LABEL.search(mention.sentence.text.string, 0, claim.number.start)
        is_a_label = label and not claim.number.is_decimal and not concept_of(label[0])
        return None if is_other or is_a_label else _in_sentence(mention)
    if not (entry := claim.entry) or not claim.grid:
        return None
    name = entry.column.name if concept_of(entry.column.name) else " ".join(entry.row.labels[-1:])
    # A lone column of values lists settings. In one headed "AUROC", the row "Dropout" is a method.
    is_listed = len(claim.grid.columns) == 1 and not is_measure(entry.column.name)
    may_be_refuted = is_listed and not _ENDS_IN_ITS_VALUE.search(entry.row.name)
    # "Steps to converge" and "Weight norm" head measurements, though they start like settings.
    is_named = entry.is_setting or (concept_of(name) and (is_listed or qualifiers_of(name) <= _VAGUE))
    return (
        Statement(entry.number, name, meaning_of(name), may_be_refuted=may_be_refuted) if is_named else None
    )


def _in_sentence(mention: Mention) -> Statement:
    number, string = mention.number, mention.sentence.text.string
    before, after = string[max(0, number.start - 80) : number.start], _NAME_AFTER.match(string, number.stop)
    link = "".join(_LINK.findall(before)[:1])
    preceding = " ".join(_BREAK.split(before.removesuffix(link))[-1].split()[-3:])
    following = "points" if number.unit == "pp" else after[1] if after else ""
    # "A batch size of 64 samples" is named before the number, and "at this learning rate 20 epochs" after it.
    is_tied_back = number.is_decimal or link.strip() or "every" in preceding or not concept_of(following)
    is_named_before = is_tied_back if concept_of(preceding) else link.strip() and not concept_of(following)
    name = preceding if is_named_before else following or preceding
    if not is_named_before and re.search(r"\b(?:seeds|runs)\b", following):
        name = "number of seeds"
    symbol = "".join(re.findall(r"[α-ω]", link))
    nearby = meaning_of(f"{before} {string[number.stop : number.stop + 45]}")
    if concept_of(name) == "epochs":
        is_declared = bool(
            re.search(r"(?:\bfor|\btrain\w*|epochs\W*(?:[:=]|to|is|was))\s*$", before, re.IGNORECASE)
        )
    else:
        is_declared = "(" not in link and not _IS_SWEPT.search(before)
    if concept_of(name) in ("epochs", "batch size"):  # Scoring and timing have batch sizes of their own.
        is_of_scoring = (
            concept_of(name) == "batch size" and _SCORING.search(string) and "train" not in meaning_of(string)
        )
        is_declared &= number.value > 0 and not (number.is_decimal or is_of_scoring)
    if not is_named_before and concept_of(name) in ALWAYS_WRITTEN - {"epochs"}:
        is_declared &= not qualifiers_of(name)  # "Stage 3 varies dropout."
    if symbol and concept_of(symbol) in ALWAYS_WRITTEN:  # η is also a step size, a scale or a noise level.
        is_declared &= "learn" in meaning_of(" ".join((*mention.sentence.context, string)))
    is_exact = not (number.is_approximate or number.unit or number.is_attribute)
    may_be_refuted = is_declared and is_exact and mention.is_own_result
    return Statement(
        number,
        (symbol or name).strip(),
        nearby,
        meaning_of(string),
        may_be_refuted,
        mention.role is Role.SETTING,
        symbol="".join(re.findall(r"(\w+) ?= ?$", before)),
    )


def in_listing(listing: Text) -> Iterator[Statement]:
    """What printed code assigns: `lr=0.1`, `"epochs": 20`, `--batch-size 64`."""
    for number in find_numbers(listing):
        assigned = _ASSIGNED.search(listing.string, max(0, number.start - 60), number.start)
        if assigned and concept_of(name := assigned["key"] or assigned["flag"]):
            yield Statement(number, name, meaning_of(name), is_in_a_listing=True)
