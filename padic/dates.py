"""Dates as people and spreadsheets write them, as numbers of days."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# A day of the calendar is its ordinal. A small number counts days from some other start.
FIRST_DATE = datetime.date(1700, 1, 1).toordinal()
EXCEL_DAY_0, EXCEL_FIRST, EXCEL_LAST = datetime.date(1899, 12, 30).toordinal(), 10_000, 100_000
MONTHS = 12
_TIME = re.compile(r"[T\s,]+\d{1,2}:\d\d.*")
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d\d|\d{4})\.?")


class UnclearDates(ValueError):
    """Day and month could be swapped. The first argument is such a date."""

    def __str__(self) -> str:
        return (
            f"the date {self.args[0]!r} may have its day or its month first; say dayfirst=True or "
            "dayfirst=False"
        )


def as_days(values: Sequence[Any], dayfirst: bool | None = None) -> NDArray[np.float64]:
    """Return each date or day number as days, or NaN where there is none.

    >>> days = as_days(["2020-03-01", "2 Mar 2020", "13/03/2020 09:30", 43892, "unknown"])
    >>> (days - days[0]).tolist()
    [0.0, 1.0, 12.0, 1.0, nan]
    """
    texts = np.array([_TIME.sub("", str(value)).strip() for value in values], object)
    codes, distinct = pd.factorize(texts)
    if dayfirst is None:
        dayfirst = _is_day_first(distinct)
    days: NDArray[np.float64] = np.array([_day(text, dayfirst) for text in distinct])[codes]
    if are_dates(days):  # Then 0 or -99 is a code for a missing one.
        return np.where(days >= FIRST_DATE, np.floor(days), np.nan)
    return days


def are_dates(days: Any) -> bool:
    """Tell whether these are days of the calendar, and not counted from some other start."""
    return bool(np.any(days >= FIRST_DATE))


def spelt(day: float) -> str:
    """Return a day as a sentence would name it."""
    return str(datetime.date.fromordinal(int(day))) if are_dates(day) else f"day {day:g}"


def _is_day_first(texts: Sequence[str]) -> bool:
    """One date such as 25/03/2020 settles the order for all."""
    found = list(filter(None, map(_DAY_AND_MONTH.fullmatch, texts)))
    first, second, year = np.array([x.groups() for x in found], int).reshape(-1, 3).T
    if len(set(year)) > 2 * len(set(first)) and (year < 100).all():
        raise ValueError(f"the date {found[0][0]!r} may have its year first; give it four digits")
    is_open = (first <= MONTHS) & (second <= MONTHS) & (first != second)
    day_first, month_first = (first > MONTHS).any(), (second > MONTHS).any()
    if is_open.any() and day_first == month_first:
        raise UnclearDates(found[is_open.argmax()][0])
    return bool(day_first)


def _day(text: str, dayfirst: bool) -> float:
    if not re.search(r"\d", text):
        return np.nan
    if _NUMBER.fullmatch(text) and (number := float(text.replace(",", "."))) < EXCEL_LAST:
        return number if number < EXCEL_FIRST else EXCEL_DAY_0 + number
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)(\.0)?$", r"\1-\2-\3", text)
    plain = re.sub(r"(?<=\d)[年月日]", "-", plain).strip("-.")
    if len(re.findall(r"\d+|[^\W\d]{3,}", plain)) >= 3:  # pandas would make up the rest.
        is_swapped = dayfirst and bool(_DAY_AND_MONTH.fullmatch(plain))
        date = pd.to_datetime(plain, dayfirst=is_swapped, format="mixed", errors="coerce")
        if date is not pd.NaT and date.toordinal() >= FIRST_DATE:
            return float(date.toordinal())
    raise ValueError(f"{text!r} is no date; write it as in 2020-03-25, or leave the cell empty")
