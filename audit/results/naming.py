"""Take a fact's repeat and statistic out of its names, so that what is left says what was measured."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import PurePosixPath

from holdsup.audit.vocabulary import CONTAINERS, REPLICATES, SPREADS
from holdsup.audit.words import meaning_of, split_words

_REPEAT = re.compile(rf"(?<![a-z])({'|'.join(sorted(REPLICATES))})s?[ _=-]?(\d+)(?![.\d]\d)", re.IGNORECASE)
_SHORT_SEED = re.compile(r"(.*?)[_-]s?(\d+)")
_LONG_SPELLINGS = (
    (re.compile(r"standard[ _]?dev\w*|std[ _.]*dev\w*", re.IGNORECASE), "std"),
    (re.compile(r"standard[ _]?error|std[ _.]*err\w*", re.IGNORECASE), "stderr"),
)
_BOUNDS = frozenset({"low", "lower", "lo", "high", "upper", "hi"})
_USUAL_FIRST_SEEDS = frozenset({0, 42})


@dataclass(frozen=True, slots=True)
class Naming:
    names: tuple[str, ...]
    replicate: str = ""
    spread: str = ""

    def inside(self, name: str) -> "Naming":
        """The naming one folder or key further in."""
        if name.isdecimal() and self.names and meaning_of(self.names[-1]) & REPLICATES:
            return Naming(self.names[:-1], f"{self.replicate} seed {name}".strip(), self.spread)
        rest, replicate, spread = _parts(name)
        names = (*self.names, rest) if rest else self.names
        return Naming(names, f"{self.replicate} {replicate}".strip(), self.spread or spread)

    def inside_all(self, names: Iterable[str]) -> "Naming":
        return reduce(Naming.inside, names, self)

    def repeat(self, replicate: str) -> "Naming":
        return Naming(self.names, f"{self.replicate} {replicate}".strip(), self.spread)


@cache
def _parts(name: str) -> tuple[str, str, str]:
    name = unicodedata.normalize("NFKC", name)
    replicate = " ".join(f"{match[1].lower()} {match[2]}" for match in _REPEAT.finditer(name))
    rest, spread = _REPEAT.sub("", name), ""
    for pattern, short in _LONG_SPELLINGS:
        rest = pattern.sub(short, rest)
    words = split_words(rest)
    if words and not _BOUNDS & meaning_of(rest):
        for word in (words[-1], words[0]):
            # "se" and "var" open too many other names to count anywhere but at the end.
            if word.token in SPREADS and (word is words[-1] or word.token.startswith("std")):
                rest, spread = rest[: word.start] + rest[word.end :], SPREADS[word.token]
                break
    meaning = meaning_of(rest)
    says_nothing = meaning <= CONTAINERS and not any(map(str.isdigit, rest))
    return "" if says_nothing else _trimmed(rest), replicate, spread


def _trimmed(name: str) -> str:
    """Without the separators and empty brackets that a removed word leaves."""
    return re.sub(r"\(\s*\)", "", name).strip(" _-.")


def name_files(files: Iterable[str]) -> dict[str, Naming]:
    """Each file's naming. Names that differ only in a last number, from 0 or 42 up, are repeats."""
    paths = {file: [*PurePosixPath(file).parts[:-1], PurePosixPath(file).stem] for file in files}
    numbers: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for parts in paths.values():
        for depth, part in enumerate(parts):
            if numbered := _SHORT_SEED.fullmatch(part):
                numbers[(*parts[:depth], numbered[1])].add(int(numbered[2]))
    namings = {}
    for file, parts in paths.items():
        naming = Naming(())
        for depth, part in enumerate(parts):
            if numbered := _SHORT_SEED.fullmatch(part):
                stem, number = numbered.groups()
                if _are_seeds(stem, numbers[(*parts[:depth], stem)], is_file=depth == len(parts) - 1):
                    part = f"{stem}_seed{number}"
            naming = naming.inside(part)
        namings[file] = naming
    return namings


def _are_seeds(stem: str, numbers: set[int], is_file: bool) -> bool:
    """`run_0, run_1` are more often variants than repeats, and so are folders numbered from 0."""
    if meaning_of(stem) & REPLICATES or 42 in numbers:
        return not meaning_of(stem) & REPLICATES and len(numbers) < 20
    counts_up = min(numbers) in _USUAL_FIRST_SEEDS and max(numbers) - min(numbers) == len(numbers) - 1
    return is_file and counts_up and not meaning_of(stem) <= CONTAINERS
