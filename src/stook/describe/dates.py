"""Dates as people write them in cells, and the calendar periods that they fall in. A day is counted from 1970."""

import re
from contextlib import suppress
from datetime import date
from typing import Literal

import numpy as np

Unit = Literal["day", "week", "month", "quarter", "year"]

NO_DAY = -(1 << 30)

_PERIODS = range(2, 401)
_EPOCH = date(1970, 1, 1).toordinal()
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:end]: number for number, name in enumerate(_MONTHS.split(), 1) for end in (3, 4, None)}
_TIME = re.compile(r"(?:T|,?\s+(?:at )?)\d{1,2}:\d\d.*")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?"
_PLAIN_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/.年]\s?(?P<month>\d\d?)[-/.月]\s?(?P<day>\d\d?)日?",
        _WEEKDAY + r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?P<month>[a-z]{3,9})[.,]?[- ](?P<year>\d{4}|\d\d)",
        _WEEKDAY + r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    )
]
# With a short year and dashes or dots, 01-02-03 could also start with its year, or be a version.
_EITHER_ORDER = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})|(\d\d?)/(\d\d?)/(\d\d)")


def without_time(cell: str) -> str:
    return _TIME.sub("", cell[:60]).strip()


def both_ways(text: str) -> tuple[int, int]:
    """The day that a text names if the day comes before the month, and if it comes after."""
    if match := _EITHER_ORDER.fullmatch(text):
        first, second, year = filter(None, match.groups())
        return _day(year, second, first), _day(year, first, second)
    for form in _PLAIN_FORMS:
        if match := form.fullmatch(text):
            day = _day(match["year"], match["month"], match["day"])
            return day, day
    return NO_DAY, NO_DAY


def _day(year: str, month: str, day: str) -> int:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # POSIX's rule
    with suppress(ValueError):
        # Exports write 0001-01-01 or 9999-12-31 for "never".
        if 1500 <= century + int(year) < 2200:
            named = date(century + int(year), _MONTH_NUMBERS.get(month.lower()) or int(month), int(day))
            return named.toordinal() - _EPOCH
    return NO_DAY


def calendars(days: np.ndarray) -> dict[Unit, np.ndarray]:
    """For each unit with a readable number of periods, the day that each starts on, and the day after the last."""
    first, last = (np.datetime64(int(each), "D") for each in (days[days != NO_DAY].min(), days.max()))

    def months(step: int) -> np.ndarray:
        low, high = (each.astype("datetime64[M]").astype(int) // step for each in (first, last))
        return (np.arange(low, high + 2) * step).astype("datetime64[M]").astype("datetime64[D]").astype(int)

    low, high = first.astype(int), last.astype(int)
    monday = low - (low + 3) % 7  # 1970 began on a Thursday
    bounds: dict[Unit, np.ndarray] = {
        "day": np.arange(low, high + 2),
        "week": np.arange(monday, high + 8, 7),
        "month": months(1),
        "quarter": months(3),
        "year": months(12),
    }
    return {unit: each for unit, each in bounds.items() if len(each) - 1 in _PERIODS} or {"year": bounds["year"]}
