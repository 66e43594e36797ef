"""Find the rows at the foot of a table that sum up the others, and so must not be averaged with them."""

import math
import statistics
from collections.abc import Mapping

from holdsup.audit.results.records import Records

_SUMS = frozenset({"total", "totals", "grand total", "sum"})
_MEANS = frozenset({"mean", "average", "avg", "overall", "all"})
_DEVIATIONS = frozenset({"std", "sd", "stdev"})


def split_totals(rows: Records) -> tuple[Records, list[tuple[str, str, Mapping[str, object]]]]:
    """The rows of data, and each row of totals with its label and pointer."""
    end = len(rows)
    while end and _label(rows[end - 1][1]):
        end -= 1
    data, foot = rows[:end], rows[end:]
    # "mean" and "sum" also name methods, so the arithmetic has to bear the label out.
    if len(data) < 2 or not any(_sums_up(row, data) for _, row in foot):
        return rows, []
    return data, [(_label(row), pointer, row) for pointer, row in foot]


def _label(row: Mapping[str, object]) -> str:
    words = [value.lower().rstrip(":") for value in row.values() if isinstance(value, str)]
    return words[0] if len(words) == 1 and words[0] in _SUMS | _MEANS | _DEVIATIONS else ""


def _sums_up(row: Mapping[str, object], data: Records) -> bool:
    summary = math.fsum if _label(row) in _SUMS else statistics.fmean
    agreements = []
    for key, stated in row.items():
        column = [value for _, other in data if isinstance(value := other.get(key), float)]
        if column and isinstance(stated, float):
            agreements.append(math.isclose(stated, summary(column), rel_tol=1e-3))
    return 2 * sum(agreements) >= len(agreements) > 0
