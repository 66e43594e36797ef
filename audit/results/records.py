"""Tell the fields that say which run a row is, its dimensions, from the fields that are its measures."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from holdsup.audit.results.documents import as_flag, as_score
from holdsup.audit.results.naming import names_a_repeat, names_a_setting
from holdsup.audit.vocabulary import METRICS, STEPS
from holdsup.audit.words import meaning_of, number_token
from holdsup.core.tables import parse_number

MOST_LEVELS = 200
MOST_DIMENSIONS = 6
#: The kind of a field is told from this many rows.
SAMPLE = 200

_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)|\d\d?[./]\d\d?[./]\d{4}|\d\d?[ -][A-Za-z]{3}[ -]\d{4}")

Records = Sequence[Mapping[str, object]]


class Levels(dict[str, list[str]]):
    """Each field's values as text. Most fields are measures, and are never spelt out."""

    def __init__(self, rows: Records) -> None:
        self.rows = rows

    def __missing__(self, key: str) -> list[str]:
        self[key] = [spelling(row.get(key)) for row in self.rows]
        return self[key]


@dataclass(frozen=True, slots=True)
class Layout:
    dimensions: tuple[str, ...]
    #: Those of the dimensions that count the steps of a curve.
    steps: tuple[str, ...]
    #: Fields such as `seed`.
    repeats: tuple[str, ...]
    #: Fields of words that add nothing to the dimensions.
    hints: tuple[str, ...]
    measures: tuple[str, ...]
    levels: Levels


def layout_of(rows: Records) -> Layout:
    sample = Levels(rows[:: 1 + len(rows) // SAMPLE])
    fields = list(dict.fromkeys(key for row in (*rows[:SAMPLE], *sample.rows) for key in row))
    worded = [key for key in fields if _holds_words(key, sample.rows)]
    numeric = [
        k for k in fields if k not in worded and any(as_score(row.get(k)) is not None for row in sample.rows)
    ]
    repeats = [key for key in fields if names_a_repeat(key) and (key in worded or key in numeric)]
    levels = sample if len(sample.rows) == len(rows) else Levels(rows)
    varied = [
        key for key in numeric if key not in repeats and _may_be_varied(key, sample, levels, key == fields[0])
    ]
    if varied and {*varied, *repeats} >= set(numeric):  # Some column must hold the results.
        varied.pop()
    dimensions, hints = _choose_dimensions(levels, worded, varied, repeats)
    steps = tuple(key for key in dimensions if meaning_of(key) & STEPS and key not in worded)
    measures = tuple(key for key in numeric if key not in dimensions and key not in repeats)
    return Layout(tuple(dimensions), steps, tuple(repeats), tuple(hints), measures, levels)


def _choose_dimensions(
    levels: Levels, worded: list[str], varied: list[str], repeats: list[str]
) -> tuple[list[str], list[str]]:
    """The fields that tell rows apart or group them, and the worded fields that do neither."""
    dimensions: list[str] = []
    redundant: list[str] = []

    def distinct(*more: str) -> int:
        keys = [*repeats, *dimensions, *more]
        return len(set(zip(*(levels[key] for key in keys), strict=True))) if keys else 1

    # A date names a row only where nothing else does; more often it says when the run was made.
    dated = [key for key in worded if _DATE.match(levels[key][0])]
    known = distinct()
    for key in [*(key for key in worded if key not in dated), *varied, *dated]:
        count = len(set(levels[key]))
        if key in repeats or (count > MOST_LEVELS and not meaning_of(key) & STEPS):
            continue
        is_category = 1 < count <= len(levels[key]) / 2
        is_label = key in worded and key not in dated and (is_category or not dimensions)
        if len(dimensions) < MOST_DIMENSIONS and (is_label or distinct(key) > known):
            dimensions.append(key)
            known = distinct()
        elif key in worded and key not in dated:
            redundant.append(key)
    return dimensions, redundant


def spelling(value: object) -> str:
    return _spelling(value) if isinstance(value, str | int | float) else ""


@lru_cache(maxsize=4096, typed=True)
def _spelling(value: str | float) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value).strip() if len(value) <= 80 else ""
    return number_token(value) if abs(value) < 1e100 else ""


def _holds_words(key: str, rows: Records) -> bool:
    values = [value for row in rows if (value := row.get(key)) is not None]
    words = [value for value in values if isinstance(value, str) and as_score(value) is None]
    is_message = key.lower() in ("error", "exception", "traceback", "status", "state")
    return len(words) * 2 > len(values) and not is_message and all(len(word) <= 80 for word in words)


def _may_be_varied(key: str, sample: Levels, levels: Levels, is_first: bool) -> bool:
    """A setting that was swept: named like one, a switch, or round numbers that recur or lead the row."""
    meaning = meaning_of(key)
    if meaning & {"id", "index", "idx"} or not key:
        return False
    if all(row.get(key) is None or as_flag(row.get(key)) is not None for row in sample.rows):
        return bool(meaning & {"use", "enabl", "no"}) or key.lower().startswith(("use", "with"))
    numbers = (parse_number(spelt) for row in sample.rows if (spelt := spelling(row.get(key))))
    if meaning & (METRICS - {"step", "rate", "ratio"}) or not all(map(_is_round, numbers)):
        return False
    if names_a_setting(key) or meaning & STEPS or is_first:
        return True
    counts = Counter(levels[key])
    return len(counts.keys() - {""}) > 1 and min(counts.values()) == max(counts.values()) > 1


def _is_round(number: float | None) -> bool:
    return number is not None and (number.is_integer() or float(f"{number:.3g}") == number)
