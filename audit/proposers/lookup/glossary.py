"""The paper's words for the levels and measures of the results: spellings, acronyms and other names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from holdsup.audit.results.index import Positions, ResultIndex
from holdsup.audit.results.tables import Result
from holdsup.audit.vocabulary import FILLER, REPLICATES
from holdsup.audit.words import Word, meaning_of, number_token, numbered_tokens, split_words

EXACT = 1.0
#: An abbreviation, an acronym or a shared stem.
LOOSE = 0.7
#: A whole number on its own, which many names hold.
FAINT = 0.5
LONGEST_COMPOUND = 5
_COUNTED = REPLICATES | {"run"}

#: The tokens of names that some words could mean, each with how well they fit.
Senses = dict[str, float]


@dataclass(frozen=True, slots=True, eq=False)
class Heard:
    word: Word
    senses: Senses


@cache
def telling_tokens(name: str) -> frozenset[str]:
    return frozenset() if name.startswith("#") else meaning_of(name).union(numbered_tokens(name)) - {"mean"}


class Glossary:
    def __init__(self, index: ResultIndex, aliases: Mapping[str, Sequence[str]]) -> None:
        self.index = index
        #: Other names for a level, from notes, the configuration and the solved tables.
        self.aliases: dict[str, list[str]] = defaultdict(list)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._tokens: dict[str, set[str]] = defaultdict(set)
        self._joined: dict[str, set[str]] = defaultdict(set)
        self._initials: dict[str, set[str]] = defaultdict(set)
        self._by_start: dict[str, set[str]] = defaultdict(set)
        self._prefixes: set[str] = set()
        for name in index.by_name:
            self._learn(name, name)
        self.learn(aliases)

    def learn(self, aliases: Mapping[str, Sequence[str]]) -> None:
        for name, spellings in aliases.items():
            for spelling in spellings if name in self.index.by_name else ():
                if spelling not in self.aliases[name]:
                    self.aliases[name].append(spelling)
                    self._learn(name, spelling)
        self.hear, self.holders = cache(self._hear), cache(self._holders)
        self.tokens_of, self._senses_of = cache(self._tokens_of), cache(self._senses)

    def spellings(self, name: str) -> tuple[str, ...]:
        return (name, *self.aliases.get(name, ()))

    def names_with(self, tokens: Iterable[str]) -> set[str]:
        return {name for token in tokens for name in self._names.get(token, ())}

    def share_said(self, name: str, senses: Senses, least: float = 0.3) -> float:
        """How much of the name, in its kindest spelling, these senses cover."""
        spelt = (meaning_of(spelling) - {"mean", "value"} for spelling in self.spellings(name))
        return max(
            (sum(senses.get(t, 0) >= least for t in tokens) / len(tokens) for tokens in spelt if tokens),
            default=0,
        )

    def _tokens_of(self, result: Result) -> frozenset[str]:
        names = (*result.names, *result.place.hints, *result.qualifiers)
        return frozenset().union(*(telling_tokens(s) for name in names for s in self.spellings(name)))

    def apart(self, name: str, other: str) -> frozenset[str]:
        """The tokens that tell one name from another."""
        own, others = (frozenset().union(*map(telling_tokens, self.spellings(n))) for n in (name, other))
        return own - others

    def senses_in(self, text: str, strength: float = 1.0) -> Senses:
        senses: Senses = {}
        for heard in self.hear(text):
            add_senses(senses, heard.senses, strength)
        return senses

    def _holders(self, token: str, in_the_measure: bool) -> Positions:
        """The results that have the token in a name: their positions or, if they are many, a mask."""
        has_it = np.zeros(len(self.index), dtype=bool)
        for name in self._names.get(token, ()):
            has_it[self.index.groups["measure"][name] if in_the_measure else self.index.by_name[name]] = True
        positions = np.flatnonzero(has_it)
        return has_it if 16 * len(positions) > len(has_it) > 2000 else positions

    def _learn(self, name: str, spelling: str) -> None:
        tokens = telling_tokens(spelling)
        for token in tokens:
            self._names[token].add(name)
        words = (
            [w for w in split_words(spelling) if not w.is_number and w.token not in FILLER] if tokens else []
        )
        for word in words:
            if word.token in tokens and (spelt := word.spelling.lower()) not in self._tokens:
                self._tokens[spelt].add(word.token)
                self._by_start[spelt[:3]].add(spelt)
                self._prefixes.update(spelt[:end] for end in range(1, min(len(spelt), 30) + 1))
        for first, second in pairwise(words):
            self._joined[(first.spelling + second.spelling).lower()] |= {first.token, second.token}
        for start in range(min(len(words) - 1, 8)):
            for end in range(start + 2, min(start + LONGEST_COMPOUND, len(words)) + 1):
                initials = "".join(word.spelling[0] for word in words[start:end]).upper()
                self._initials[initials] |= {word.token for word in words[start:end]}

    def _hear(self, text: str) -> list[Heard]:
        """Each word of the text that is not mere grammar, with its senses."""
        words = split_words(text)
        senses = [dict(self._senses_of(word.spelling, word.token)) for word in words]
        for start, word in enumerate(words):
            for spelt, end, is_whole in self._compounds(words, start, "", is_whole=True):
                are_initials = 2 < len(spelt) <= end - start
                if is_whole or are_initials or not any(each.is_grammar for each in words[start:end]):
                    for position in range(start, end):
                        _offer(
                            senses[position],
                            self._tokens[spelt],
                            EXACT if is_whole or are_initials else LOOSE,
                        )
            if word.is_number:
                self._hear_number(text, words, start, senses)
        return [Heard(word, found) for word, found in zip(words, senses, strict=True) if not word.is_grammar]

    def _senses(self, spelling: str, token: str) -> Senses:
        senses: Senses = {}
        if not token[0].isdigit():
            spelt = spelling.lower()
            for other in self._by_start.get(spelt[:3], ()) if len(spelt) >= 3 else ():
                if spelt.startswith(other) or other.startswith((spelt, f"{token}ed", spelt[:5])):
                    _offer(senses, self._tokens[other], LOOSE)
            # Initials that many names share, or that are a name themselves, say nothing more.
            if token not in self._names and len(initials := self._initials.get(spelling, ())) <= 2 * len(
                spelling
            ):
                _offer(senses, initials, LOOSE)
            _offer(senses, self._joined.get(spelt, ()), EXACT)
            _offer(senses, {token} & self._names.keys(), EXACT)
        return senses

    def _compounds(
        self, words: list[Word], position: int, so_far: str, *, is_whole: bool, taken: int = 0
    ) -> Iterator[tuple[str, int, bool]]:
        """Names made of the starts of words in a row: `logreg` for "logistic regression", `lr`."""
        if position == len(words) or taken == LONGEST_COMPOUND or words[position].is_number:
            return
        spelt = words[position].spelling.lower()
        if taken > 1 and spelt in ("the", "of"):
            yield from self._compounds(words, position + 1, so_far, is_whole=False, taken=taken)
        for length in range(1, len(spelt) + 1):
            joined = so_far + spelt[:length]
            if joined not in self._prefixes:
                break
            whole = is_whole and length == len(spelt)
            # In "area under the curve", a word of grammar gives its initial or nothing.
            if words[position].is_grammar and length < len(spelt) and (length > 1 or not taken):
                continue
            if taken and joined in self._tokens and (whole or not words[position].is_grammar):
                yield joined, position + 1, whole
            yield from self._compounds(words, position + 1, joined, is_whole=whole, taken=taken + 1)

    def _hear_number(self, text: str, words: list[Word], position: int, senses: list[Senses]) -> None:
        word = words[position]
        is_percent = text[word.end : word.end + 1] == "%"
        for form in [word.token, *([number_token(float(word.token) / 100)] if is_percent else [])]:
            if form in self._names:
                _offer(senses[position], [form], LOOSE if is_percent or "." in form else FAINT)
            for other in (position - 1, position + 1):
                is_a_word = 0 <= other < len(words) and not words[other].is_number
                # "3 runs" counts runs; it does not name run 3.
                if is_a_word and not (other > position and words[other].token in _COUNTED):
                    pairs = {f"{token} {form}" for token in (words[other].token, *senses[other])}
                    _offer(senses[position], pairs & self._names.keys(), EXACT)


def add_senses(senses: Senses, more: Senses, strength: float) -> None:
    for token, fit in more.items():
        if fit * strength > senses.get(token, 0):
            senses[token] = fit * strength


def _offer(senses: Senses, tokens: Iterable[str], strength: float) -> None:
    for token in tokens:
        senses[token] = max(strength, senses.get(token, 0))
