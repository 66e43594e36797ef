"""Walk parsed data of any shape, and name each number by the way to it."""

import math
import re
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from holdsup.audit.results.facts import Derivation, Fact, Failure, names_a_setting
from holdsup.audit.results.naming import Naming
from holdsup.audit.results.records import Records, describe
from holdsup.audit.vocabulary import CONFIGURATIONS, FAILED, NAMING_KEYS
from holdsup.audit.words import meaning_of, number_token
from holdsup.core.errors import DamagedFileError
from holdsup.core.tables import parse_number

LONGEST_LIST = 40
MOST_ROWS = 1500
MOST_VALUES = 150_000
DEEPEST = 40

_WITH_SPREAD = re.compile(r"(\S+?)\s*(?:±|\+/?-|\\pm)\s*(\S+)")
_OUTCOMES = meaning_of("correct pass passed success succeeded solved match matched failed")
Hints = tuple[str, ...]


@dataclass(eq=False)
class Flattener:
    file: str
    facts: list[Fact] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    #: Characters of running text, which tell a plan or a review from a result.
    prose: int = 0
    #: Whether rows say of each sample that it was right or wrong. Such a file holds results, however wordy.
    has_outcomes: bool = False
    _visited: int = 0

    def walk(self, data: object, pointer: str, naming: Naming, hints: Hints = ()) -> None:
        self._visited += 1
        if self._visited > MOST_VALUES or pointer.count("/") > DEEPEST:
            raise DamagedFileError(f"it holds more than {MOST_VALUES:,} values or nests over {DEEPEST} deep")
        if isinstance(data, Mapping):
            self._mapping(data, pointer, naming, hints)
        elif isinstance(data, list | tuple):
            self._list(data, pointer, naming, hints)
        elif isinstance(data, str) and (pair := _WITH_SPREAD.fullmatch(data.strip())):
            self.walk(pair[1], pointer, naming, hints)
            self.walk(pair[2], pointer, Naming(naming.names, naming.replicate, "sd"), hints)
        elif (value := as_number(data)) is not None:
            self.facts.append(self._fact(value, pointer, naming, hints))
        elif isinstance(data, str) and data.count(" ") > 8:
            self.prose += len(data)

    def _fact(self, value: float, pointer: str, naming: Naming, hints: Hints) -> Fact:
        return Fact(value, self.file, pointer, naming.names, hints, naming.replicate, naming.spread)

    def _mapping(self, data: Mapping[object, object], pointer: str, naming: Naming, hints: Hints) -> None:
        hints = tuple(dict.fromkeys((*hints, *hints_in(data))))
        for key, value in data.items():
            if how := _failure(str(key), value):
                self.failures.append(Failure((*naming.names, *hints), self.file, how))
            self.walk(value, f"{pointer}/{escape(str(key))}", naming.inside(str(key)), hints)

    def _list(self, items: Sequence[object], pointer: str, naming: Naming, hints: Hints) -> None:
        rows = [(f"{pointer}/{n}", item) for n, item in enumerate(items) if isinstance(item, Mapping)]
        if rows:
            self.records([(place, {str(k): v for k, v in row.items()}) for place, row in rows], naming, hints)
            return
        values = [value for value in map(as_number, items) if value is not None]
        first = len(self.facts)
        if len(items) <= LONGEST_LIST:
            for position, item in enumerate(items):
                inner = Naming((*naming.names, f"#{position}"), naming.replicate, naming.spread)
                self.walk(item, f"{pointer}/{position}", inner, hints)
        if values and not naming.spread:
            parts = tuple(self.facts[first:]) if len(self.facts) - first == len(values) else ()
            self.facts += summarise(self._fact(0, pointer, naming, hints), values, parts, is_series=True)

    def records(self, rows: Records, naming: Naming, hints: Hints = ()) -> None:
        """Rows with the same fields: some say which run a row is, and the others are its results."""
        described = describe(rows)
        self.has_outcomes |= any(_is_outcome(key, value) for key, value in rows[0][1].items())
        if len(rows) <= MOST_ROWS:
            for position, (pointer, row) in enumerate(rows):
                inner = naming.inside_all(described.names[position]).repeat(described.repeats[position])
                results: dict[object, object] = {
                    key: _as_score(value) for key, value in row.items() if key not in described.words
                }
                self._mapping(results, pointer, inner, (*hints, *described.hints[position]))
        table = rows[0][0].rpartition("/")[0]
        columns = {key: [_measured(row.get(key)) for _, row in rows] for key in described.measures}
        for names, members, derivation in described.groups(summarised_only=len(rows) > MOST_ROWS):
            inner = naming.inside_all(names)
            is_series, pooled = derivation is Derivation.FINAL, derivation is Derivation.POOLED
            for key, column in columns.items():
                if values := [value for member in members if (value := column[member]) is not None]:
                    whole = self._fact(0, f"{table}/*/{escape(key)}", inner.inside(key), hints)
                    self.facts += summarise(whole, values, (), is_series=is_series, pooled=pooled)


def _measured(value: object) -> float | None:
    return value if type(value) is float and abs(value) < 1e100 else as_number(_as_score(value))


def summarise(
    like: Fact, values: Sequence[float], parts: tuple[Fact, ...], *, is_series: bool, pooled: bool = False
) -> Iterator[Fact]:
    """The mean; and, since a paper may report any point of a training curve, its end and extremes."""
    summaries = {Derivation.POOLED if pooled else Derivation.MEAN: statistics.fmean(values)}
    if is_series and len(values) > 3:
        summaries |= {Derivation.FINAL: values[-1], Derivation.MAX: max(values), Derivation.MIN: min(values)}
    samples = tuple(values)
    for derivation, value in summaries.items():
        yield replace(like, value=value, derivation=derivation, samples=samples, parts=parts)


def as_number(value: object) -> float | None:
    if isinstance(value, str):
        value = parse_number(value) if len(value) < 40 else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if abs(value) < 1e100 and math.isfinite(value) else None


def _as_score(value: object) -> object:
    """In a row, true and false are 1 and 0, whose mean is a rate."""
    if isinstance(value, str) and value.lower() in ("true", "false", "yes", "no"):
        return float(value.lower() in ("true", "yes"))
    return float(value) if isinstance(value, bool) else value


def _is_outcome(key: str, value: object) -> bool:
    return bool(meaning_of(key) & _OUTCOMES) and _as_score(value) in (0, 1)


def escape(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def hints_in(data: Mapping[object, object], *, is_configuration: bool = False) -> Iterator[str]:
    """The fields that name a run or give its settings."""
    for key, value in data.items():
        meaning = meaning_of(str(key))
        if isinstance(value, Mapping) and meaning and meaning <= CONFIGURATIONS and not is_configuration:
            yield from hints_in(value, is_configuration=True)
        elif isinstance(value, str) and meaning and meaning <= NAMING_KEYS and 0 < len(value) <= 60:
            yield value
        elif names_a_setting(str(key)) and (number := as_number(value)) is not None and _is_round(number):
            yield f"{key} {number_token(number)}"


def _is_round(number: float) -> bool:
    return float(f"{number:.3g}") == number


def _failure(key: str, value: object) -> str | None:
    if not isinstance(value, str) or not value.strip() or as_number(value) is not None:
        return None
    if key.lower() in ("error", "exception", "traceback") and value.lower() != "none":
        return f'it logged the error "{value.strip().splitlines()[-1][:80]}"'
    if key.lower() in ("status", "state") and value.lower() in FAILED:
        return f'its status is "{value}"'
    return None
