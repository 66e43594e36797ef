"""Split names and sentences into comparable words."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from holdsup.audit.vocabulary import FILLER, GRAMMAR, GREEK, SYNONYMS

_WORD = re.compile(
    r"(?P<number>\d{1,3}(?:,\d{3})+(?!\d)|\d{1,18}(?:\.\d+)?(?:e-?\d{1,2}(?![\da-z]))?)"
    r"|\b[wW]/[oO]\b|[fF]1(?!\d)|[A-Z]{2,}s?(?![a-z])|[A-Z]+(?=[A-Z][a-z])|[α-ωΔ]|[A-Z]?[^\W\dA-Z_α-ω]+|[A-Z]"
)


@dataclass(frozen=True, slots=True)
class Word:
    #: The form under which it is compared: stemmed, with synonyms merged. A number is spelt one way.
    token: str
    spelling: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.token[0].isdigit()

    @property
    def is_grammar(self) -> bool:
        return self.spelling.lower() in GRAMMAR and (self.spelling == "A" or not self.spelling.isupper())


@lru_cache(maxsize=4096)
def split_words(text: str) -> list[Word]:
    """Callers share the list, and must not change it."""
    return [
        Word(number_token(float(m[0].replace(",", ""))) if m["number"] else _token(m[0]), m[0], *m.span())
        for m in _WORD.finditer(text)
    ]


def number_token(value: float) -> str:
    return f"{value:.10g}"


@cache
def _token(spelling: str) -> str:
    word = GREEK.get(spelling) or spelling.lower().replace("/", "")
    if word in SYNONYMS:
        return SYNONYMS[word]
    if word.endswith("ies") and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith(("sses", "ches", "xes")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        word = word[:-1]
    if word.endswith("ing") and len(word) > 6:
        word = word[:-3]
    elif word.endswith("ed") and not word.endswith("eed") and len(word) > 5:
        word = word[:-2]
    return SYNONYMS.get(word, word)


@cache
def tokens_of(name: str) -> tuple[str, ...]:
    return tuple(word.token for word in split_words(name))


@cache
def meaning_of(name: str) -> frozenset[str]:
    """The tokens of a name that tell it from others."""
    words = [word for word in split_words(name) if word.token not in FILLER]
    return frozenset(word.token for word in words if not word.is_grammar or len(words) == 1)


@cache
def numbered_tokens(name: str) -> tuple[str, ...]:
    """Each number joined to the words beside it, so that `top1` of `run_5` is not `top5` of `run_1`."""
    tokens = tokens_of(name)
    return tuple(
        f"{tokens[other]} {token}"
        for position, token in enumerate(tokens)
        if token[0].isdigit()
        for other in (position - 1, position + 1)
        if 0 <= other < len(tokens) and not tokens[other][0].isdigit()
    )
