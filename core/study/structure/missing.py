"""Values that stand for "missing". Columns that share one on the same rows would seem to go together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from holdsup.core.study.structure import MissingCode
from holdsup.core.study.table import Array, Column, Kind, Table

MISSING_WORD = re.compile(
    r"n[./]?[ad]\.?|missing|unknown|unk|refused|no (data|answer|response)|(do not|don.?t) know|#[a-z/0]+[!?]"
    r"|not (available|applicable|recorded|reported|measured|stated|known)|-?9{3,}|-99",
    re.I,
)
#: Rows of nines, a survey's 7, 8, 77 and 98, small negatives, and the ends of a machine's numbers.
_CODE = re.compile(
    r"-?(9*[6-9]|6{2,}|7{2,}|8{2,})(\.9+)?|-[1-5]|-10{2,}|-?3276[78]|255|65535|-?214748364[78]"
)
_HUGE = 1e15
FEWEST_REPEATS = 3


def find_codes(table: Table) -> tuple[MissingCode, ...]:
    found = {column.name: _codes(column) for column in table}
    for name, value in _shared_outliers(table):
        found[name].add(value)
    return tuple(
        MissingCode(name, tuple(map(table[name].spell, sorted(codes))))
        for name, codes in found.items()
        if codes
    )


def without_codes(table: Table, codes: Sequence[MissingCode]) -> Table:
    spelled = {code.column: code.values for code in codes}

    def cleaned(column: Column) -> Column:
        is_code = np.isin(column.texts(), spelled[column.name])
        values = np.where(is_code, np.nan, column.values)
        if column.kind is not Kind.CATEGORY:
            return replace(column, values=values)
        kept = [n for n, level in enumerate(column.levels) if level not in spelled[column.name]]
        positions = np.where(np.isnan(values), np.nan, np.searchsorted(kept, values))
        return replace(column, values=positions, levels=tuple(column.levels[n] for n in kept))

    return Table(tuple(cleaned(column) if column.name in spelled else column for column in table))


def _codes(column: Column) -> set[float]:
    if column.kind is Kind.CATEGORY:
        words = {float(n) for n, level in enumerate(column.levels) if MISSING_WORD.fullmatch(level)}
        return words if len(column.levels) - len(words) >= 2 else set()
    values, counts = np.unique(column.values[column.present], return_counts=True)
    if len(values) < 3:
        return set()

    def is_code(value: float) -> bool:
        return column.kind is Kind.DATE or abs(value) >= _HUGE or bool(_CODE.fullmatch(column.spell(value)))

    codes: set[float] = set()
    for side in (1, -1):
        ordered, repeats = side * values[::side], counts[::side]
        for length in range(min(4, len(values) - 2), 0, -1):
            last = values[::side][-length:].tolist()
            if all(map(is_code, last)) and _stands_apart(ordered, repeats, length, column.kind, side):
                codes.update(last)
                break
    commonest, second = np.argsort(-counts, kind="stable")[:2]
    is_spike = counts[commonest] >= 10 * counts[second] and len(values) >= 20 and abs(values[commonest]) > 50
    if is_spike and column.kind is Kind.NUMBER and is_code(values[commonest]):
        codes.add(float(values[commonest]))
    return codes


def _stands_apart(values: Array, counts: Array, length: int, kind: Kind, side: int) -> bool:
    """Whether the last of these rising values lie beyond where the rest come to an end."""
    rest, is_repeated = values[:-length], counts[-length:].sum() >= FEWEST_REPEATS
    gap, span = values[-length] - rest[-1], np.ptp(rest)
    if kind is Kind.DATE:
        return bool(length == 1 and is_repeated and len(rest) >= 20 and gap > max(span, 3650))
    is_only_negative = side < 0 and rest[-1] <= 0 < values[-length]
    if gap > 5 * span or (is_only_negative and (gap > 1 or span >= 10) and is_repeated and len(rest) >= 5):
        return True
    is_scale = span == len(rest) - 1  # Such as 1 to 5. Doses of 1, 3 and 9 have gaps of their own.
    return bool(is_repeated and (is_scale or len(rest) >= 8) and gap >= 3 * np.diff(rest[-6:]).mean())


def _shared_outliers(table: Table) -> Iterator[tuple[str, float]]:
    """Any value, such as 0, that lies far off in several measurements, and largely on the same rows."""
    far: list[tuple[Column, float]] = []
    for column in (column for column in table if column.kind is Kind.NUMBER):
        values, counts = np.unique(column.values[column.present], return_counts=True)
        for end, neighbour in ((0, 1), (-1, -2)) if len(values) >= 20 else ():
            if counts[end] >= FEWEST_REPEATS:
                rest = column.values[column.present & (column.values != values[end])]
                if abs(values[end] - values[neighbour]) > np.ptp(np.quantile(rest, (0.25, 0.75))):
                    far.append((column, float(values[end])))
    for column, value in far:
        rows = column.values == value
        shares = (
            ((other.values == value) & rows).sum() / min(rows.sum(), (other.values == value).sum())
            for other, same in far
            if other is not column and same == value
        )
        if max(shares, default=0) >= 0.5:
            yield column.name, value
