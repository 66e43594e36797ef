"""The role of each number in its sentence."""

import re
from collections import deque
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from holdsup.audit.claims.comparisons import Direction
from holdsup.audit.claims.numbers import Number, find_numbers
from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.paper.text import MATHS
from holdsup.audit.results.naming import names_a_setting
from holdsup.audit.vocabulary import (
    APPROXIMATELY,
    BETTER,
    DIFFERENCE,
    FALL,
    METRICS,
    MULTIPLES,
    RISE,
    SECONDS,
    STATISTICS,
    STEPS,
    WORSE,
)
from holdsup.audit.words import meaning_of

_CHANGE = rf"{RISE}|{FALL}|{BETTER}|{WORSE}"
_CHANGE_NOUN = (
    r"improvements?|gains?|reductions?|increases?|decreases?|drops?|overheads?|speed-?ups?|slowdowns?|savings?"
    r"|differences?|gaps?|margins?|delta|Δ|changes?|boosts?|degradations?|advantages?|lifts?|factor"
)
_HEDGE = rf"(?:(?:{APPROXIMATELY}|up to|only|just|over|more than|at least|an average of|an?|as much as)\s*)*"
_CHANGE_BEFORE = re.compile(
    rf"(?:\bby|(?<!\w)(?:{_CHANGE_NOUN})(?: (?!from|to|versus|vs|than|compared"
    rf"|against)[\w-]+){{0,5}}? ?(?:of|is|was|are|were|=|:|\()|\badd(?:s|ing))\s*{_HEDGE}$",
    re.IGNORECASE,
)
_CHANGE_AFTER = re.compile(
    rf" (?:(?:absolute|relative) )?(?:{_CHANGE})\b(?! (?:for|on|at)\b)"
    rf"| (?:(?!and|with|to|for|on|in|at|but|while|vs)[\w-]+ ){{0,3}}(?:{_CHANGE_NOUN})\b",
    re.IGNORECASE,
)
_ANY_CHANGE = re.compile(rf"(?<!\w)(?:{_CHANGE}|{DIFFERENCE})\b", re.IGNORECASE)
_DIRECTED = re.compile(
    rf"\b(?:faster|slower|speed\w*|(?P<HIGHER>{RISE})|(?P<LOWER>{FALL})|(?P<BETTER>{BETTER})|(?P<WORSE>{WORSE}))\b",
    re.IGNORECASE,
)
_CONTRAST = re.compile(
    r"(?:[^,;:()]{0,45}?[,)]? \(?)?(?:vs\.?|versus|compared (?:to|with)|against|(?:down |up )?from"
    r"|instead of|than)\s[^,;:()]{0,30}|\s?(?:→|->)\s?",
)
_LIST_JOINT = re.compile(r"(?: (?:for|on|in|at) [^,;:()]{1,30}?| \([^()\d]{1,30}\))?(?:, |,? and (?:by )?)")
_END_POINT = re.compile(r"\b(?:from|(?<!up )to)\s*$")
_IN_A_SIGNED_SERIES = re.compile(r"(?<![\w.])[−+-][\d.]+%? ?(?:→|->) ?$")
_AMOUNTS_TO = re.compile(r"(?:rang|correspond|amount|translat)\w+ \w+\s*$")
_VERSUS = re.compile(r"(?: for [^,;:()]{1,30}?)? (?:vs\.?|versus|→|compared (?:to|with)) [\d.]")
_FROM_TO = re.compile(r"(?:[^,;:]{0,45}? )?to (?:[\w~≈]+ ?)?")
_OPENS_A_SPREAD = re.compile(r"[\s(_^]*(?:±|\+/?-|\+/)\s*|(?: [a-z]+)?\s?[(,;] ?(?:SD|SE|std)\W*")
_OPENS_AN_INTERVAL = re.compile(r"\s?[\[(]\s?|\)?[\s,;(\[]+(?:9\d% )?(?:\w+ )?CI[\s:=\[(]*")
_JOINS_ENDS = re.compile(r"[,;]\s*|\s?[–-]\s?| to ")
_STATISTIC_BEFORE = re.compile(rf"(?<![\w^])(?:{STATISTICS})(?:\([\d., ]+\))?\s?[=≈]\s?$")
_FORMULA_BEFORE = re.compile(r"(?:[(\[{,^_/*·×∈]|[\w)]\s?[+−-])\s?$")
_FORMULA_AFTER = re.compile(r"\s?[/*·+^({\[]|\s?[^\W\d]")
_NAME_BEFORE = re.compile(r"((?:[\w-]+ )?[\w-]+)\s?(?:of|is|was|to|at|=|:)?\s?\(?$")
_NAME_AFTER = re.compile(
    r"[ -]((?!and|or|with|for|on|in|at|to)\w+(?: (?!and|or|with|for|on|in|at|to|per)\w+)?)"
)


class Role(Enum):
    #: A measured value: "an accuracy of 91.2%".
    LEVEL = auto()
    #: A difference, ratio or relative change: "3.1% faster".
    CHANGE = auto()
    #: How the experiment was set up: "200 epochs".
    SETTING = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    number: Number
    sentence: Sentence
    role: Role
    spread: Number | None = None
    interval: tuple[Number, Number] | None = None
    #: For a setting, the words that name it.
    name: str = ""

    @property
    def stop(self) -> int:
        return (self.interval[1] if self.interval else self.spread or self.number).stop

    @property
    def may_be_measured(self) -> bool:
        """It is no small count, such as "3 data sets", and no setting, unless a very exact one."""
        number = self.number
        is_a_count = abs(number.value) < 10 and not (number.is_decimal or number.unit or self.spread)
        if self.role is Role.SETTING:
            return number.is_decimal and number.digits > 1 + names_a_setting(self.name)
        return self.role is Role.CHANGE or not is_a_count

    @property
    def is_own_result(self) -> bool:
        """Nothing at all suggests that it is another paper's, a hope or a yardstick."""
        start = self.number.start
        return not self.why_not_own and not self.sentence.has_a_yardstick_at(start - 70, self.stop + 20)

    @property
    def why_not_own(self) -> str:
        sentence, start = self.sentence, self.number.start
        if sentence.is_in_the_reference_list:
            return "it is in the list of references"
        if sentence.credits_others_at(start):
            return "it is credited to other work"
        if sentence.is_hypothetical_at(start):
            return "it is a hope, a plan or an example"
        return "it is a target or a threshold" * sentence.has_a_yardstick_at(start - 20, self.stop + 12)

    @property
    def is_a_statistic(self) -> bool:
        return bool(_STATISTIC_BEFORE.search(self.sentence.text.string, 0, self.number.start))

    @property
    def is_an_end(self) -> bool:
        """Of a range or an interval."""
        string, number = self.sentence.text.string, self.number
        before, after = string[: number.start], string[number.stop :]
        return bool(
            re.search(r"\[\s?$|\[[^\[\]]+,\s*$|[\d%](?:\s?–\s?|-)$", before)
            or re.match(r"(?:\s?–\s?|-)\d", after)
        )

    @property
    def ends_a_name(self) -> bool:
        """As in "RTX 5090" or "Isaac Sim 5.1"."""
        number, before = self.number, self.sentence.text.string[: self.number.start]
        name = re.search(r"\w,? ([A-Z][A-Za-z]+) $", before)
        is_a_version = bool(re.fullmatch(r"\d{1,2}\.\d|\d{2,4}", number.text.string)) and not number.unit
        return bool(name and is_a_version and not self.spread and not meaning_of(name[1]) & METRICS)

    @property
    def may_be_a_label(self) -> bool:
        """It may end a name, or count something, as in "64 heads"."""
        string, number = self.sentence.text.string, self.number
        ends_a_name = re.search(r"\b[A-Z][a-z]+ $", string[1 : number.start]) and number.digits < 3
        noun = _NAME_AFTER.match(string, self.stop)
        is_a_total = re.search(r"(?<![\w.])\d+ (?:\w+ )?(?:out )?of $|\d ?/ ?$", string[: number.start])
        counts = is_a_total or (noun and (not number.is_decimal or re.search(r"[^isu]s\b(?<!as)", noun[1])))
        return not number.unit and bool(ends_a_name or counts)

    @property
    def direction(self) -> Direction | None:
        """Which way a change goes, by the nearest word that says so."""
        string, number = self.sentence.text.string, self.number
        after = re.match(r"[^,;()\d]{0,30}", string[self.stop :])
        before = re.search(r"[^,;()\d]{0,60}$", string[: number.start])
        cues = [*_DIRECTED.finditer(after[0] if after else "")][:1] or [
            *_DIRECTED.finditer(before[0] if before else "")
        ][-1:]
        return Direction[cues[0].lastgroup] if cues and cues[0].lastgroup else None

    @property
    def may_be_a_change(self) -> bool:
        string = self.sentence.text.string
        return bool(_ANY_CHANGE.search(string[max(0, self.number.start - 50) : self.stop + 30]))


@dataclass(frozen=True, slots=True, eq=False)
class Contrast:
    """Two values set against each other: "from 0.9 to 0.8", "0.8 vs. 0.9"."""

    first: Mention
    second: Mention
    is_from_to: bool


def find_mentions(sentence: Sentence) -> list[Mention]:
    string = sentence.text.string
    if not any(map(str.isdigit, string)):
        return []
    mentions: list[Mention] = []
    for number, spread, interval in group_numbers(find_numbers(sentence.text), string):
        if not _is_in_a_formula(number, sentence):
            mention = _with_role(Mention(number, sentence, Role.LEVEL, spread, interval))
            is_next_in_a_list = mentions and _continues(mentions[-1], mention)
            mentions.append(replace(mention, role=Role.CHANGE) if is_next_in_a_list else mention)
    return mentions


def _continues(earlier: Mention, mention: Mention) -> bool:
    """In "gains of 6% on A and 3% on B", the second number is a gain too."""
    between = mention.sentence.text.string[earlier.stop : mention.number.start]
    is_alike = (earlier.role, mention.role, earlier.number.unit) == (
        Role.CHANGE,
        Role.LEVEL,
        mention.number.unit,
    )
    return is_alike and bool(_LIST_JOINT.fullmatch(between))


def group_numbers(
    numbers: list[Number], string: str
) -> list[tuple[Number, Number | None, tuple[Number, Number] | None]]:
    """Each number with its ± value or its interval."""
    groups, rest = [], deque(numbers)
    while rest:
        number = last = rest.popleft()
        spread, interval = None, None
        if rest and _OPENS_A_SPREAD.fullmatch(string, number.stop, rest[0].start):
            spread = last = rest.popleft().unsigned()
        if (
            len(rest) > 1
            and _OPENS_AN_INTERVAL.fullmatch(string, last.stop, rest[0].start)
            and _JOINS_ENDS.fullmatch(string, rest[0].stop, rest[1].start)
            and rest[0].value <= number.value <= rest[1].value
        ):
            interval = (rest.popleft(), rest.popleft())
        groups.append((number, spread, interval))
    return groups


def _with_role(mention: Mention) -> Mention:
    number, string = mention.number, mention.sentence.text.string
    # The words around a range speak of both its ends.
    before = re.sub(r"[\d.]+%?\s?[–-]\s?$", "", string[max(0, number.start - 70) : number.start])
    after = re.sub(r"^\s?[–-]\s?[\d.]+\s?(?:%|pp|×)?", "", string[mention.stop : mention.stop + 60])
    name = _setting_name(number, before, after)
    counts_points = not number.is_decimal and not re.search(
        "percent|pp|%", string[number.start : number.stop + 25]
    )
    has_a_change_unit = number.unit == "x" or (number.unit == "pp" and not counts_points)
    is_signed_so = number.text.string.startswith("+") or (number.is_signed and number.unit == "%")
    is_worded_so = is_signed_so or _CHANGE_BEFORE.search(before) or _CHANGE_AFTER.match(after)
    is_an_end_point = _IN_A_SIGNED_SERIES.search(before) or (
        _END_POINT.search(before) and not _AMOUNTS_TO.search(before)
    )
    opens_a_contrast = before.endswith("(") and _VERSUS.match(after) and not number.is_signed
    may_be_a_change = (
        not is_an_end_point and not opens_a_contrast and (name is None or number.unit or number.is_signed)
    )
    if has_a_change_unit or (is_worded_so and may_be_a_change):
        return replace(mention, role=Role.CHANGE)
    return mention if name is None else replace(mention, role=Role.SETTING, name=name)


def is_a_mean_count(number: Number, name: str) -> bool:
    """Nobody sets 2.4 iterations."""
    return bool(meaning_of(name) & STEPS) and number.value > 1 and number.is_decimal and not number.unit


def _setting_name(number: Number, before: str, after: str) -> str | None:
    following, preceding = _NAME_AFTER.match(after), _NAME_BEFORE.search(before)
    if number.is_attribute and following:
        return following[1]
    if number.unit in SECONDS or (number.is_decimal and number.digits > 3):
        return None
    # "For 200 epochs" is a setting; "converged in 200 steps" is a result.
    is_reached = re.search(r"\b(?:in|after|to|vs\.?) $", before) and not re.search(r"up to $", before)
    is_chosen = not is_reached and (number.digits < 3 or not number.is_decimal or number.unit in MULTIPLES)
    if following and is_a_mean_count(number, following[1]):
        return None
    if following and is_chosen and (names_a_setting(following[1]) or "parameter" in meaning_of(following[1])):
        return following[1]
    if (
        not preceding
        or preceding[1].startswith("per ")
        or (number.is_decimal and _STATISTIC_BEFORE.search(before))
    ):
        return None
    last = preceding[1].split()[-1]
    if meaning_of(last) & STEPS and (number.value < 0 or (number.is_decimal and number.digits > 1)):
        return None  # "In all three epochs: 0.41, 0.40" gives results, not how many epochs there were.
    if names_a_setting(preceding[1]) and (names_a_setting(last) or meaning_of(last) <= {"rate", "weight"}):
        is_a_result = number.digits > 2 and (number.unit or (number.is_decimal and "(" in preceding[0]))
        return None if is_a_result else preceding[1]
    is_assigned = "=" in preceding[0] and not meaning_of(preceding[1]) & (METRICS | {"m", "mean", "median"})
    is_worked_out = last[0].isdigit()
    return preceding[1] if is_assigned and number.digits < 3 and not is_worked_out else None


def _is_in_a_formula(number: Number, sentence: Sentence) -> bool:
    text = sentence.text
    if not text.is_styled(MATHS, number.start):
        return False
    start, end = number.start, number.stop
    while start and text.is_styled(MATHS, start - 1):
        start -= 1
    while end < len(text.string) and text.is_styled(MATHS, end):
        end += 1
    before, after = text.string[start : number.start], text.string[number.stop : end]
    is_listed = re.fullmatch(r"[\d.,\s\[(−+%/-]*", before) and number.digits > 1 + ("/" in before)
    return not is_listed and bool(_FORMULA_BEFORE.search(before) or _FORMULA_AFTER.match(after))


def find_contrasts(mentions: list[Mention]) -> list[Contrast]:
    contrasts = []
    for first, second in pairwise(
        mention for mention in mentions if mention.role is Role.LEVEL and mention.may_be_measured
    ):
        string = first.sentence.text.string
        between = string[first.stop : second.number.start]
        alike = first.number.unit == second.number.unit or not (first.number.unit and second.number.unit)
        follows_from = re.search(
            rf"(?<!rang)(?<!ranges )(?<!ranging )\bfrom {_HEDGE}(?:an average of )?$",
            string[: first.number.start],
        )
        if alike and follows_from and _FROM_TO.fullmatch(between):
            contrasts.append(Contrast(first, second, is_from_to=True))
        elif alike and _CONTRAST.fullmatch(between):
            contrasts.append(Contrast(first, second, is_from_to="→" in between or "->" in between))
    return contrasts
