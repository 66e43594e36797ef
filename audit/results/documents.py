"""A result file as plain data. Every reader gives this, and sources and result tables both read it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from holdsup.core.errors import DamagedFileError
from holdsup.core.tables import parse_number

_WITH_SPREAD = re.compile(r"(\S+?)\s*(?:±|\+/?-|\\pm)\s*(\S+)")

Row = dict[str, object]


class Label(str):
    """In a line of a log, a field that says which run or step the line's values are of."""

    is_step = False


class Step(Label):
    is_step = True


class Rows(dict[str, Row]):
    """The rows of a table or a log, each under the line that it stands on."""

    def __init__(self, rows: Iterable[tuple[str, Row]] = (), *, is_log: bool = False) -> None:
        super().__init__(rows)
        #: The lines of a log differ in their fields, so its reader marks those that name a line as `Label`s.
        self.is_log = is_log


@dataclass(eq=False)
class Run:
    """What one run stored in a file: mappings, lists, `Rows` and scalars, nested in any way."""

    data: object
    #: Where a file holds several runs, the first segment of this one's pointers.
    key: str = ""
    #: What a tracker or a configuration file records of the run. A filter sees these too.
    settings: Row = field(default_factory=dict)
    #: The names that a tracker gives it, which replace those of the tracker's own folders.
    names: tuple[str, ...] = ()
    #: How the first of those folders' names starts, such as "mlruns".
    tracker_folders: tuple[str, ...] = ()
    #: How it failed, if it did.
    failure: str = ""


@dataclass(eq=False)
class Document:
    """A reader adds what it can, and then raises for the first place that it could not read."""

    file: str
    runs: list[Run] = field(default_factory=list)

    def add(self, data: object, key: str = "") -> None:
        self.runs.append(Run(data, key))


def as_number(value: object) -> float | None:
    """A flag is no number."""
    if isinstance(value, str):
        value = parse_number(value) if len(value) < 40 else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if abs(value) < 1e100 and math.isfinite(value) else None


def as_score(value: object) -> float | None:
    """In a row, true and false are 1 and 0, whose mean is a rate. Of "0.9 ± 0.02", it is 0.9."""
    if type(value) is float:
        return value if abs(value) < 1e100 else None
    if (flag := as_flag(value)) is not None:
        return float(flag)
    return as_number(pair["mean"] if (pair := with_spread(value)) else value)


def as_flag(value: object) -> bool | None:
    if isinstance(value, str) and len(value) < 6 and value.lower() in ("true", "false", "yes", "no"):
        return value.lower() in ("true", "yes")
    return value if isinstance(value, bool) else None


def with_spread(value: object) -> Row | None:
    """Text such as "0.9 ± 0.02", as if it had been stored in two fields."""
    pair = isinstance(value, str) and len(value) < 60 and _WITH_SPREAD.fullmatch(value.strip())
    return {"mean": pair[1], "std": pair[2]} if pair else None


def escape(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def refuse_lines(lines: list[int], fault: str) -> None:
    if lines:
        others = f", like {len(lines) - 1} more" if len(lines) > 1 else ""
        raise DamagedFileError(f"line {lines[0]} {fault}{others}", lines[0])
