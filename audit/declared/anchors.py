"""Find the place in a paper that some words stand for. Case, punctuation and markup do not count."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from holdsup.audit.paper.text import THIN_SPACE, Text

NUMBER, SLOT, ANY = "#", "{}", "{_}"
MOST_COMMANDS = 6
_DIGITS = (
    rf"\d+(?:[.,{THIN_SPACE}]\d+)*"
    r"(?:[eE][+−-]?\d+\b|\s?[×x·]\s?10(?:\^\(?[+−-]?\d+|[⁻⁰¹²³⁴-⁹]+)|\^[−-]\d+|[⁻⁰¹²³⁴-⁹]+)?"
)
_TOKEN = re.compile(rf"(?P<digits>{_DIGITS})|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*")
_WRITTEN = re.compile(rf"\{{_?\}}|\\[a-zA-Z]+|{_TOKEN.pattern}")
_POINTERS = re.compile(r"\\\w*(?:cite|ref|label)\w*\*?(?:\[[^\]]*\])*\{[^{}]+\}|\[(?:citation|ref)\]")
_STYLES = re.compile(r"\\(?:text|math)[a-z]*|\\(?:emph|underline|bf|pm|times|approx|sim|[lg]eq?)\b")


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    """A word or a number."""

    spelling: str
    is_number: bool
    #: Where it stands. A heading has no place.
    text: Text | None = None
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.spelling)

    @property
    def key(self) -> str:
        return NUMBER if self.is_number else _folded(self.spelling)


@dataclass(frozen=True, slots=True)
class Fit:
    #: Positions among the tokens: where it starts and stops, and what each {} stands for.
    start: int
    stop: int
    slots: tuple[int, ...]
    #: How many of the numbers that the words spell out are no longer printed there.
    changed: int


def tokens_in(text: Text | str) -> Iterator[Token]:
    string, home = (text, None) if isinstance(text, str) else (text.string, text)
    return (Token(m[0], bool(m["digits"]), home, m.start()) for m in _TOKEN.finditer(string))


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace(" ", "")


def written_tokens(words: str) -> list[str]:
    plain = _STYLES.sub(" ", _POINTERS.sub(" ", words.replace("{,}", ",")))
    return [match[0] for match in _WRITTEN.finditer(unicodedata.normalize("NFC", plain))]


class Wording:
    """A stretch of text in which words can be looked for."""

    def __init__(self, texts: Iterable[Text | str]) -> None:
        self.tokens = [token for text in texts for token in tokens_in(text)]
        spaced = [f" {token.key}" for token in self.tokens]
        self._string = "".join(spaced) + " "
        self._positions = {start: n for n, start in enumerate(accumulate(map(len, spaced), initial=0))}

    def fits(self, words: str) -> list[Fit]:
        """A number in the words fits any number, but the places where most are unchanged come first."""
        written, pattern = written_tokens(words), ""
        numbers = [each for each in written if each in (SLOT, ANY) or each[0].isdecimal()]
        for each in written:
            if each[0] != "\\":
                pattern += f"( {NUMBER})" if each in numbers else f" {re.escape(_folded(each))}"
            elif pattern and pattern.count("{0,3}") < MOST_COMMANDS:  # A macro prints what it likes.
                pattern += r"(?: [^ #]+){0,3}?"
        fits = []
        for match in re.finditer(f"(?=({pattern}) )", self._string) if pattern else ():
            places = list(zip(numbers, (self._positions[start] for start, _ in match.regs[2:]), strict=True))
            changed = sum(each not in (SLOT, ANY, self.tokens[n].spelling) for each, n in places)
            slots = tuple(n for each, n in places if each == SLOT)
            fits.append(Fit(self._positions[match.start(1)], self._positions[match.end(1)], slots, changed))
        fewest = min((fit.changed for fit in fits), default=0)
        return [fit for fit in fits if fit.changed == fewest]

    def spelt(self, start: int, stop: int, marks: dict[int, str]) -> str:
        """These tokens as a reader sees them, with some replaced by marks, and no name cut in two."""
        while self._continues(start):
            start -= 1
        while self._continues(stop):
            stop += 1
        words = ""
        for n, token in enumerate(self.tokens[start:stop], start):
            before = self.tokens[n - 1]
            is_joined = token.text and token.text is before.text
            gap = token.text.string[before.end : token.start] if token.text and is_joined else " "
            gap = re.sub(r"[{}\\\ue000-\uf8ff]", " ", gap)
            gap = re.sub(r"(?<=[ (=\[,])[+−-]$", "", gap) if n in marks else gap
            words += gap * (n > start) + marks.get(n, token.spelling)
        return " ".join(words.split())

    def _continues(self, position: int) -> bool:
        if not 0 < position < len(self.tokens):
            return False
        before, token = self.tokens[position - 1 : position + 1]
        return token.text is before.text and token.start == before.end

    @cached_property
    def _keys(self) -> list[str]:
        return [token.key for token in self.tokens]

    def most_like(self, words: str) -> str:
        """The stretch that comes nearest to words that fit nowhere."""
        from rapidfuzz.fuzz import partial_ratio_alignment

        keys = [_folded(each) if each[0].isalpha() else NUMBER for each in written_tokens(words)[:40]]
        found = partial_ratio_alignment(keys, self._keys, score_cutoff=40) if keys else None
        return self.spelt(found.dest_start, found.dest_end, {}) if found else ""
