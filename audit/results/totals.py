"""Find the rows at the foot of a table that sum up the others, and so must not be averaged with them."""

import math
import statistics
from collections.abc import Mapping
from itertools import takewhile

from holdsup.audit.results.documents import Row, Rows
from holdsup.audit.results.records import Records

_SUMS = frozenset({"total", "totals", "grand total", "sum"})
_MEANS = frozenset({"mean", "average", "avg", "overall", "all"})
_DEVIATIONS = frozenset({"std", "sd", "stdev"})


def take_totals(rows: Rows) -> dict[str, Row]:
    """Take the rows of totals out, and give each under its label."""
    foot = list(takewhile(lambda line: _label(rows[line]), reversed(rows)))
    data = list(rows.values())[: -len(foot)] if foot else []
    # "mean" and "sum" also name methods, so the arithmetic has to bear the label out.
    if len(data) < 2 or not any(_sums_up(rows[line], data) for line in foot):
        return {}
    return {_label(rows[line]): rows.pop(line) for line in foot}


def _label(row: Mapping[str, object]) -> str:
    words = [value.lower().rstrip(":") for value in row.values() if isinstance(value, str)]
    return words[0] if len(words) == 1 and words[0] in _SUMS | _MEANS | _DEVIATIONS else ""


def _sums_up(row: Mapping[str, object], data: Records) -> bool:
    summary = math.fsum if _label(row) in _SUMS else statistics.fmean
    agreements = []
    for key, stated in row.items():
        column = [value for other in data if isinstance(value := other.get(key), float)]
        if column and isinstance(stated, float):
            agreements.append(math.isclose(stated, summary(column), rel_tol=1e-3))
    return 2 * sum(agreements) >= len(agreements) > 0
