"""What the names on the way to a value say: its levels, which repeat it is, and whether it is a spread."""

import re
import unicodedata
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

from holdsup.audit.vocabulary import (
    CONFIGURATIONS,
    CONTAINERS,
    FILLER,
    METRICS,
    REPLICATES,
    SETTINGS,
    SPREADS,
)
from holdsup.audit.words import meaning_of, numbered_tokens, split_words, tokens_of

_REPEAT = re.compile(rf"(?<![a-z])({'|'.join(sorted(REPLICATES))})s?[ _=-]?(\d+)(?![.\d]\d)", re.IGNORECASE)
_LONG_SPELLINGS = (
    (re.compile(r"standard[ _]?dev\w*|std[ _.]*dev\w*", re.IGNORECASE), "std"),
    (re.compile(r"standard[ _]?error|std[ _.]*err\w*", re.IGNORECASE), "stderr"),
)
_BOUNDS = frozenset({"low", "high"})

Filters = tuple[tuple[str, object], ...]


class Place(NamedTuple):
    """Where a value is in its result table, and in its file."""

    file: str
    pointer: str = ""
    #: The same as a source gives it: with `*` for a row, which the filters pick.
    field: str = ""
    filters: Filters = ()
    dimensions: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    #: The key that a value shares with its repeats and its spreads.
    quantity: int = 0
    #: Further names, such as a `method` field beside the value. They describe it without identifying it.
    hints: tuple[str, ...] = ()
    #: Which repeat it is, such as "seed 42".
    repeat: str = ""
    #: "sd", "se", "ci" or "variance" when the value is the spread of the result with the same names.
    spread: str = ""
    #: Files with the same family can be repeats of one another.
    family: str = ""
    #: The logarithm of how many places were as easy to reach. One of a million rows is rarely the one meant.
    rarity: float = 0.0
    is_configured: bool = False
    #: The settings that tell its run from others whose files have names as random as its own.
    settings: Filters = ()

    def inside(self, name: str, dimension: str = "key", step: str = "", rarity: float = 0.0) -> "Place":
        """One folder, key or column further in. `step` is what that adds to the pointer."""
        file, pointer, field, filters, dimensions, names, quantity, hints, repeat, spread, family, *_ = self
        level, own_repeat, own_spread, key, is_configured = _parts(name)
        if name.isdecimal() and names and meaning_of(names[-1]) & REPLICATES:
            quantity -= name_key(names[-1])
            dimensions, names, own_repeat = dimensions[:-1], names[:-1], f"seed {name}"
        elif level:
            dimensions, names, quantity = (*dimensions, dimension), (*names, level), quantity + key
        if own_repeat and own_repeat not in repeat:
            repeat = f"{repeat} {own_repeat}".strip()
        return Place(
            file,
            pointer + step,
            field + step,
            filters,
            dimensions,
            names,
            quantity,
            hints,
            repeat,
            spread or own_spread,
            family,
            self.rarity + rarity,
            self.is_configured or is_configured,
            self.settings,
        )

    def without(self, position: int) -> "Place":
        return self._replace(
            dimensions=self.dimensions[:position] + self.dimensions[position + 1 :],
            names=self.names[:position] + self.names[position + 1 :],
            quantity=self.quantity - name_key(self.names[position]),
        )


@cache
def _parts(name: str) -> tuple[str, str, str, int, bool]:
    name = unicodedata.normalize("NFKC", name)
    repeat = " ".join(f"{match[1].lower()} {match[2]}" for match in _REPEAT.finditer(name))
    # lm-evaluation-harness ends a name in its filter, as in `acc_stderr,none` or `em_stderr,strict-match`.
    rest, spread = re.sub(r"_stderr(,.+)", r"\1_stderr", _REPEAT.sub("", name).removesuffix(",none")), ""
    for pattern, short in _LONG_SPELLINGS:
        rest = pattern.sub(short, rest)
    words = split_words(rest)
    if words and not _BOUNDS & meaning_of(rest):
        for word in (words[-1], words[0]):
            # "se" and "var" open too many other names to count anywhere but at the end.
            if word.token in SPREADS and (word is words[-1] or word.token.startswith(("std", "se"))):
                rest, spread = rest[: word.start] + rest[word.end :], SPREADS[word.token]
                break
    meaning = meaning_of(rest)
    says_nothing = meaning <= CONTAINERS and not any(map(str.isdigit, rest))
    level = "" if says_nothing else re.sub(r"\(\s*\)", "", rest).strip(" _-.")
    is_chosen = bool(meaning) and (
        meaning <= CONFIGURATIONS or meaning - {"evaluation", "random"} == {"seed"}
    )
    return (
        level,
        repeat,
        spread,
        name_key(level),
        is_chosen and not repeat and not name.lower().endswith("seeds"),
    )


@cache
def name_key(name: str) -> int:
    tokens = [token for token in tokens_of(name) if token not in FILLER and token != "mean"]
    pairs = [pair for pair in numbered_tokens(name) if not pair.startswith("mean ")]
    return sum(map(_token_key, (*tokens, *pairs)))


@cache
def _token_key(token: str) -> int:
    return int.from_bytes(blake2b(token.encode("utf-8", "replace"), digest_size=7).digest())


@lru_cache(maxsize=65536)
def measure_name(names: tuple[str, ...]) -> str:
    """What was measured: the innermost name, unless it only names a part of a measure further out."""
    inner = ""
    for name in reversed(names):
        if (kind := _kind_of_name(name)) == "measure":
            return name
        if kind and inner:
            break
        inner = inner or (name if kind else "")
    return inner


@cache
def _kind_of_name(name: str) -> str:
    tokens = meaning_of(name)
    if tokens & METRICS - {"step"}:
        return "measure"
    return "words" if any(not token[0].isdigit() for token in tokens) else ""


@cache
def is_configuration(file: str) -> bool:
    """The file, or a folder above it, is named for settings."""
    *folders, name = file.split("/")
    words = meaning_of(name.partition(".")[0])
    is_named = bool(words & (CONFIGURATIONS - {"opt"} | {"parameter"})) and name.lower().endswith(
        (".yaml", ".yml")
    )
    return is_named or any(
        (said := meaning_of(f)) and said <= CONFIGURATIONS for f in (*folders, name.partition(".")[0])
    )


@cache
def names_a_setting(name: str) -> bool:
    tokens = meaning_of(name)
    is_rate = {"learn", "rate"} <= tokens
    return is_rate or (
        bool(tokens & SETTINGS) and not tokens & (METRICS - {"step"}) and "median" not in tokens
    )


def names_a_repeat(name: str) -> bool:
    meaning = meaning_of(name) - {"random", "id", "index", "idx", "model", "train", "data"}
    return bool(meaning) and meaning <= REPLICATES
