"""Dates in a column of text. The whole column decides whether the day or the month comes first."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal

import numpy as np

from holdsup.core.errors import HoldsupError
from holdsup.core.study.table import Array

DateOrder = Literal["dmy", "mdy"]

YEAR = 365.2425
_EPOCH = datetime(1970, 1, 1)
_TIME = r"(?:[T ,]+\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(r"\d{4}([-/.])\d{1,2}(\1\d{1,2}" + _TIME + ")?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(?:\d{4}|\d\d)" + _TIME)
_MONTH_NAME = re.compile(
    r"(?=.*\d{4}|\d+\W\w+\W\d\d).*\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.I
)


def looks_like_date(text: str) -> bool:
    return len(text) < 40 and bool(
        _YEAR_FIRST.fullmatch(text) or _YEAR_LAST.fullmatch(text) or _MONTH_NAME.match(text)
    )


def read_dates(column: str, texts: Collection[str], order: DateOrder | None) -> dict[str, float]:
    """Days since 1970, by the local clock, for each text that is a date."""
    is_day_first = _is_day_first(column, texts, order)
    moments = {text: _moment(text, is_day_first) for text in texts if looks_like_date(text)}
    return {text: days_of(moment) for text, moment in moments.items() if moment}


def days_of(moment: datetime) -> float:
    return (moment.replace(tzinfo=None, microsecond=0) - _EPOCH).total_seconds() / 86400


def angle_in_year(days: Array) -> Array:
    return np.asarray(2 * np.pi * (days % YEAR) / YEAR)


def day_at(angle: float) -> str:
    day = _EPOCH + timedelta(days=angle % (2 * np.pi) / (2 * np.pi) * 365)
    return f"{day.day} {day:%B}"


def _is_day_first(column: str, texts: Collection[str], order: DateOrder | None) -> bool:
    pairs = {text: (int(m[1]), int(m[3])) for text in texts if (m := _YEAR_LAST.fullmatch(text))}
    day_first = [text for text, (first, _) in pairs.items() if first > 12]
    month_first = [text for text, (_, second) in pairs.items() if second > 12]
    if day_first and month_first:
        raise HoldsupError(
            f"column {column!r} mixes orders of day and month ({day_first[0]}, {month_first[0]}); "
            "write its dates as YYYY-MM-DD"
        )
    doubtful = [text for text, (first, second) in pairs.items() if first != second]
    if day_first or month_first or not doubtful:
        return bool(day_first)
    if order is None:
        raise HoldsupError(
            f"in column {column!r}, {doubtful[0]} could have the day or the month first; "
            "say which with --dates dmy or --dates mdy"
        )
    return order == "dmy"


def _moment(text: str, is_day_first: bool) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        from dateutil import parser

    is_day_first = is_day_first and bool(_YEAR_LAST.fullmatch(text))
    try:
        moment = parser.parse(text, default=_EPOCH, dayfirst=is_day_first, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    # Given a month of 13, dateutil would take it for the day.
    year_first = re.match(r"\d{4}[-/.](\d+)", text)
    return None if year_first and int(year_first[1]) != moment.month else moment
