"""A proposer's own wording heads a claim, unless it says more than was tested, or something else."""

import re
from collections.abc import Iterable, Mapping, Sequence

from holdsup.core.study.hypothesis import Hypothesis

LONGEST = 200
_UP = (
    r"ris(e|es|ing)|increas\w+|grow(s|ing)?|high(er)?|more|larger|greater|longer|heavier|later|positive(ly)?"
)
_DOWN = r"fall(s|ing)?|decreas\w+|declin\w+|drops?|low(er)?|less|fewer|smaller"
_DOWN += r"|shorter|lighter|earlier|negative(ly)?|inverse(ly)?"
_OVERREACH = (
    r"caus\w+|driv\w+|leads? to|because|due to|prov(es?|en)|rais(es?|ing)|lowers"
    r"|reduc\w+|boost\w*|makes?|determines?|always|only|not|no|never|unrelated|independent"
)
_HOLDING = r"within|among|fixed|same|alike|similar|given|adjust\w+|controll\w+|beyond"
_LAGGING = r"lag\w*|steps?|previous|next|prior|past|before|after|follow\w*|preced\w+"
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def headline_of(h: Hypothesis, tested: str, direction: int, columns: Mapping[str, Sequence[str]]) -> str:
    """Empty, to leave the `tested` sentence in its place. `columns` gives each one's levels."""
    said = " ".join(h.statement.split())
    if not said or len(said) > LONGEST or h.sign not in (0, direction):
        return ""
    own = {name for term in h.terms for name in (term.column, term.level, *term.sources) if name}
    rest, plain = _without(said, own), _without(tested, own)
    if any(_without(rest, [name]) != rest for name in columns if len(name) > 2 and name.lower() not in plain):
        return ""
    if _count(_OVERREACH, rest) or not set(_NUMBER.findall(rest)) <= set(_NUMBER.findall(tested)):
        return ""
    if h.within and _without(said, [h.within.level or ""]) == said.lower():
        return ""  # It would pass for a claim about every row.
    if any(_is_of_another(said, term.level, columns.get(term.column, ())) for term in (*h.x, h.y)):
        return ""
    if not is_directed(rest):
        return said
    is_held = h.test in ("stratified", "adjusted")
    if (is_held and not _count(_HOLDING, rest)) or (h.lag and not re.search(rf"\b({_LAGGING})\b", rest)):
        return ""  # The plain link may go the other way.
    agrees = (
        _first_way(rest) == _first_way(plain)
        if h.test == "shape"
        else (-1) ** _count(_DOWN, rest) == direction
    )
    return said if agrees else ""


def is_directed(text: str) -> bool:
    return bool(_count(f"{_UP}|{_DOWN}", text.lower()))


def _is_of_another(said: str, level: str | None, levels: Sequence[str]) -> bool:
    """Whether the first level that it names, by that level's first word, is not the one tested."""
    words = {each: each.lower().partition(" ")[0] for each in levels if len(each) > 2} if level else {}
    found = {each: re.search(rf"(?<!\w){re.escape(word)}s?\b", said.lower()) for each, word in words.items()}
    starts = {each: match.start() for each, match in found.items() if match}
    return bool(starts) and starts.get(level or "") != min(starts.values())


def _without(text: str, names: Iterable[str]) -> str:
    text = text.lower()
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(name.lower()).replace('_', '[_ ]')}(?!\w)", " ", text)
    return text


def _count(words: str, text: str) -> int:
    return len(re.findall(rf"\b(?:{words})\b", re.sub(r"steps? earlier", "", text)))


def _first_way(text: str) -> bool:
    first = re.search(rf"\b(?:{_UP}|{_DOWN})\b", text)
    return bool(first and _count(_UP, first[0]))
