"""Tell the fields that say which run a row is from the fields that are its results."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from holdsup.audit.results.facts import Derivation, names_a_setting
from holdsup.audit.vocabulary import METRICS, REPLICATES, STEPS
from holdsup.audit.words import meaning_of, number_token
from holdsup.core.tables import parse_number

MOST_LEVELS = 200
MOST_DESCRIPTORS = 6
MOST_GROUPS = 400

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?[ -][A-Za-z]{3}[ -]\d{4}")

#: Each row with its pointer.
Records = Sequence[tuple[str, Mapping[str, object]]]
Group = tuple[tuple[str, ...], list[int], Derivation]


@dataclass(frozen=True, slots=True)
class Described:
    descriptors: tuple[str, ...]
    #: The descriptors that hold words, which are not results as well.
    words: frozenset[str]
    measures: tuple[str, ...]
    #: For each row: a name per descriptor, which repeat it is, and names that add nothing to those.
    names: list[tuple[str, ...]]
    repeats: list[str]
    hints: list[tuple[str, ...]]

    def groups(self, *, summarised_only: bool) -> Iterator[Group]:
        """The rows that share some descriptors."""
        every = tuple(range(len(self.descriptors)))
        stepless = tuple(n for n in every if not meaning_of(self.descriptors[n]) & STEPS)
        kept: dict[tuple[int, ...], Derivation] = {}
        # Leaving out just one is done later, for every layout alike, as a mean of means. That is not the
        # mean or the sum of the rows where several share their descriptors, as observations do.
        are_observations = summarised_only or any(repeat.startswith("#") for repeat in self.repeats)
        most_kept = len(every) - (1 if are_observations else 2)
        for size in range(min(most_kept + 1, 3)):
            kept |= dict.fromkeys(combinations(stepless, size), Derivation.POOLED)
        if summarised_only:
            kept[every] = Derivation.MEAN
        if stepless != every:
            kept[stepless] = Derivation.FINAL
        for positions, derivation in kept.items():
            by_repeat = derivation is Derivation.FINAL
            members: dict[tuple[str, ...], list[int]] = defaultdict(list)
            for row, names in enumerate(self.names):
                repeat = self.repeats[row] if by_repeat and not self.repeats[row].startswith("#") else ""
                members[(*(names[n] for n in positions), repeat)].append(row)
            if len(members) <= MOST_GROUPS:
                yield from ((names, rows, derivation) for names, rows in members.items() if len(rows) > 1)


class _Columns(dict[str, list[str]]):
    """Each field's values as names. Most fields are measures, and are never spelt out."""

    def __init__(self, rows: Records) -> None:
        self._rows = rows
        self._spelling = lru_cache(maxsize=4096, typed=True)(_spelling)

    def __missing__(self, key: str) -> list[str]:
        self[key] = list(self.spelt(key))
        return self[key]

    def spelt(self, key: str) -> Iterator[str]:
        values = (row.get(key) for _, row in self._rows)
        return (self._spelling(value) if isinstance(value, str | int | float) else "" for value in values)

    def is_filled(self, key: str) -> bool:
        return any(self.spelt(key))


def describe(rows: Records) -> Described:
    fields = list(dict.fromkeys(key for _, row in rows[:200] for key in row))
    columns = _Columns(rows)
    worded = [key for key in fields if _holds_words(key, rows)]
    numeric = [key for key in fields if key not in worded and columns.is_filled(key)]
    repeating = [key for key in fields if _numbers_repeats(key) and columns.is_filled(key)]
    varied = [key for key in numeric if _may_be_varied(key, columns, key == fields[0])]
    if varied and {*varied, *repeating} >= set(numeric):  # Some column must hold the results.
        varied.pop()
    descriptors, redundant = _choose_descriptors(columns, worded, varied, repeating)

    def name(key: str, row: int) -> str:
        value = columns[key][row]
        return f"{key} {value}" if value and (key not in worded or len(value) < 2) else value

    positions = range(len(rows))
    names = [tuple(name(key, row) for key in descriptors) for row in positions]
    seeds = [" ".join(f"seed {columns[k][row]}" for k in repeating if columns[k][row]) for row in positions]
    hints = [tuple(filter(None, (columns[key][row] for key in redundant))) for row in positions]
    measures = tuple(key for key in numeric if key not in descriptors and key not in repeating)
    words = frozenset(key for key in worded if key in descriptors)
    return Described(tuple(descriptors), words, measures, names, _told_apart(names, seeds), hints)


def _choose_descriptors(
    columns: Mapping[str, list[str]], worded: list[str], varied: list[str], repeating: list[str]
) -> tuple[list[str], list[str]]:
    """The fields that tell rows apart or group them, and the worded fields that do neither."""
    descriptors: list[str] = []
    redundant: list[str] = []

    def distinct(*more: str) -> int:
        keys = [*repeating, *descriptors, *more]
        return len(set(zip(*(columns[key] for key in keys), strict=True))) if keys else 1

    # A date names a row only where nothing else does; more often it says when the run was made.
    dated = [key for key in worded if _DATE.match(columns[key][0])]
    for key in [*(key for key in worded if key not in dated), *varied, *dated]:
        levels = len(set(columns[key]))
        if key in repeating or (levels > MOST_LEVELS and not meaning_of(key) & STEPS):
            continue
        is_category = 1 < levels <= len(columns[key]) / 2
        is_label = key in worded and key not in dated and (is_category or not descriptors)
        if (is_label or distinct(key) > distinct()) and len(descriptors) < MOST_DESCRIPTORS:
            descriptors.append(key)
        elif key in worded and key not in dated:
            redundant.append(key)
    return descriptors, redundant


def _told_apart(names: list[tuple[str, ...]], seeds: list[str]) -> list[str]:
    """Which repeat each row is. Rows with the same names and seed are numbered."""
    identities = list(zip(names, seeds, strict=True))
    total, seen = Counter(identities), Counter[tuple[tuple[str, ...], str]]()
    repeats = []
    for identity, seed in zip(identities, seeds, strict=True):
        repeats.append(f"#{seen[identity]} {seed}".strip() if total[identity] > 1 else seed)
        seen[identity] += 1
    return repeats


def _spelling(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return number_token(value) if abs(value) < 1e100 else ""
    is_name = isinstance(value, str) and len(value) <= 80
    return unicodedata.normalize("NFKC", str(value)).strip() if is_name else ""


def _holds_words(key: str, rows: Records) -> bool:
    values = [value for _, row in rows[:200] if (value := row.get(key)) is not None]
    words = [
        value
        for value in values
        if isinstance(value, str)
        and parse_number(value.split("±")[0].split("+/-")[0]) is None
        and value.lower() not in ("true", "false", "yes", "no")
    ]
    is_message = key.lower() in ("error", "exception", "traceback", "status", "state")
    return len(words) * 2 > len(values) and not is_message and all(len(word) <= 80 for word in words)


def _numbers_repeats(key: str) -> bool:
    meaning = meaning_of(key) - {"random", "id", "index", "idx", "model", "train", "data"}
    return bool(meaning) and meaning <= REPLICATES


def _may_be_varied(key: str, columns: _Columns, is_first: bool) -> bool:
    """A setting that was swept: named like one, a switch, or round numbers that recur or lead the row."""
    if meaning_of(key) & {"id", "index", "idx"} or not key:
        return False
    if all(level in ("true", "false", "") for level in columns.spelt(key)):
        return bool(meaning_of(key) & {"use", "enabl", "no"}) or key.lower().startswith(("use", "with"))
    numbers = map(parse_number, filter(None, columns.spelt(key)))
    if meaning_of(key) & (METRICS - {"step", "rate", "ratio"}) or not all(map(_is_round, numbers)):
        return False
    counts = Counter(columns[key])
    is_grid = len(counts.keys() - {""}) > 1 and min(counts.values()) == max(counts.values()) > 1
    return names_a_setting(key) or bool(meaning_of(key) & STEPS) or is_grid or is_first


def _is_round(number: float | None) -> bool:
    return number is not None and (number.is_integer() or float(f"{number:.3g}") == number)
