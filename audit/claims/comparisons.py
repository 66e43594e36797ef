"""Statements that one thing is better, worse, higher or lower than another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from holdsup.audit.claims.sentences import Sentence
from holdsup.audit.paper.text import Text
from holdsup.audit.vocabulary import BETTER, EMPHATIC, EVERYWHERE, FALL, HEDGED, NEGATION, RISE, TOP, WORSE


class Direction(Enum):
    BETTER = auto()
    WORSE = auto()
    HIGHER = auto()
    LOWER = auto()

    @property
    def is_about_merit(self) -> bool:
        return self in (Direction.BETTER, Direction.WORSE)

    def sign(self, polarity: int) -> int:
        """The sign of the change, for a measure where higher is better (1), worse (-1) or not known (0)."""
        if self.is_about_merit:
            return polarity if self is Direction.BETTER else -polarity
        return 1 if self is Direction.HIGHER else -1


_CUE = re.compile(
    rf"\b(?:(?P<top>{TOP})|(?P<BETTER>{BETTER})|(?P<WORSE>{WORSE})|(?P<HIGHER>{RISE})|(?P<LOWER>{FALL}))\b",
    re.I,
)
#: These are as often about something other than results: "more data", "see below".
_WEAK_CUES = re.compile(
    r"more|less|above|below|cuts?|grow\w*|rais\w+|enhanc\w+|sav\w+|ahead|penalty|advantage|drop(?:out|ping)|exceed\w*",
    re.I,
)
_TOP_DIRECTIONS = {
    **dict.fromkeys(("highest", "largest"), Direction.HIGHER),
    **dict.fromkeys(("lowest", "smallest"), Direction.LOWER),
    **dict.fromkeys(("slowest", "worst"), Direction.WORSE),
}
_ORDINALS = ("second", "third", "fourth", "fifth")
_CLAUSE_BREAK = re.compile(
    r"[;:—]|, (?!\w+ing\b|and \w+[.,]|\w+,)"
    r"|\b(?:while|whereas|but|although|though|however|because|which|when)\b",
    re.I,
)
_REFERENCE = re.compile(
    r"\b(?:than|over|upon|vs\.?|versus|compared (?:to|with)|relative to|against)\s", re.IGNORECASE
)
_LEGEND = re.compile(
    r"\b(?:high|low|larg|small)er (?:\S+ ){0,3}(?:is|are) (?:better|worse)\W*$", re.IGNORECASE
)
_TRANSITIVE = re.compile(r"outperform|surpass|beat|underperform|trail", re.IGNORECASE)
_ONLY_MENTIONS_THE_BEST = re.compile(
    r"\bwithin [^,;]{1,25} of the [\w-]*best\||\bbest\| (?:read|seen|understood|viewed)\b"
)
_PURPOSE = re.compile(
    r"\b(?:to|for|of|at|by|in|towards?) (?:\w+ly )?$|\b(?:is|are) $(?=better)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    cue: Text
    sentence: Sentence
    direction: Direction
    #: The words before the cue, those that say what it is compared with, and the whole clause.
    subject: str
    reference: str
    clause: str
    #: The words that follow the cue, which usually say what is compared.
    complement: str
    is_superlative: bool

    @property
    def place(self) -> int:
        """2 for "second best"."""
        ordinal = re.search(rf"\b({'|'.join(_ORDINALS)})[ -]$", self.subject, re.IGNORECASE)
        return _ORDINALS.index(ordinal[1].lower()) + 2 if ordinal and self.is_superlative else 1

    @property
    def is_universal(self) -> bool:
        return bool(re.search(rf"\b(?:{EVERYWHERE})", self.clause, re.IGNORECASE))

    @property
    def is_hedged(self) -> bool:
        return bool(re.search(rf"\b(?:{HEDGED})\b", self.clause, re.IGNORECASE))

    @property
    def emphasis(self) -> str:
        """A word such as "significantly" just before the cue, which claims more than one run can show."""
        found = re.search(
            rf"(?<!most )(?<!more )\b({EMPHATIC}) (?:\w+ ){{0,2}}$", self.subject, re.IGNORECASE
        )
        return found[1].lower() if found else ""


def find_comparisons(sentence: Sentence) -> Iterator[Comparison]:
    string = sentence.text.string
    if not sentence.reports_own_work or string.endswith("?"):
        return
    breaks = [(0, 0), *(match.span() for match in _CLAUSE_BREAK.finditer(string)), (len(string), len(string))]
    for match in _CUE.finditer(string):
        start = max(end for _, end in breaks if end <= match.start())
        end = min(begin for begin, _ in breaks if begin >= match.end())
        before, after = string[start : match.start()], string[match.end() : end]
        is_a_name = (match[0].istitle() and re.match(r" [A-Z]", after)) or after.startswith("-")
        is_a_purpose = _PURPOSE.search(before) and not re.search(
            r"(?:cost of|leads? to|results? in|led to) $", before
        )
        is_a_legend = re.match(r" (?:is|are|values?|indicates?|means)\b", after) and not match[0].endswith(
            ("t", "s")
        )
        is_a_degree = re.search(r"\b(?:most|more|largest|greatest|biggest|smallest) (?:\w+ )?$", before)
        if (
            _WEAK_CUES.fullmatch(match[0])
            or is_a_name
            or is_a_purpose
            or is_a_legend
            or is_a_degree
            or _ONLY_MENTIONS_THE_BEST.search(f"{before}{match[0]}|{after}")
            or _LEGEND.search(string[start:end])
            or "bold" in string
        ):
            continue
        if re.search(rf"\b(?:{NEGATION})\b(?!-)", before[-60:], re.IGNORECASE):
            continue
        reference = _REFERENCE.search(after)
        following = _CUE.search(after)
        complement = after[: min(m.start() for m in (reference, following, re.search("$", after)) if m)]
        kind = match.lastgroup or ""
        yield Comparison(
            cue=sentence.text.cut(*match.span()),
            sentence=sentence,
            direction=_TOP_DIRECTIONS.get(match[0].lower(), Direction.BETTER)
            if kind == "top"
            else Direction[kind],
            subject=before,
            reference=after if _TRANSITIVE.match(match[0]) else after[reference.end() :] if reference else "",
            clause=_opening(string, start) + string[start:end],
            complement=complement,
            is_superlative=kind == "top",
        )


def _opening(string: str, clause_start: int) -> str:
    """An opening such as "On the test set," holds for every clause after it."""
    opening = re.match(r"(?:On|At|For|In|Under|With|Across)\b[^,]{0,60},|[^:,]{1,30}:", string)
    return opening[0] if opening and opening.end() <= clause_start else ""
