"""PubMed's dates, which range from a full day to free text such as `2025 Dec-Jan`."""

import re
from datetime import date

from digest.model import Precision
from digest.text.dates import MONTHS

_MONTHS = [month.lower() for month in MONTHS]
_SEASONS = {"win": 1, "spr": 4, "sum": 7, "fal": 10, "aut": 10}  # as PubMed sorts them
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|2[01])\d\d(?!\d)")
_PART = re.compile(r"[a-z]+|[0-9]+")


def read_date(text: str) -> tuple[date, Precision] | None:
    """The first day that the text can mean, and how much of that day it really gives."""
    if not (match := _YEAR.search(text)):
        return None
    year = int(match[0])
    first, second, *_ = [*_PART.findall(text[match.end() :].lower() or text[: match.start()].lower()), "", ""]
    is_quarter = second in ("st", "nd", "rd", "th")
    month = _MONTHS.index(first[:3]) + 1 if first[:3] in _MONTHS else 0
    if first.isdigit() and len(first) <= 2 and not is_quarter:
        month = int(first)
    if not 1 <= month <= 12:
        return date(year, _SEASONS.get(first[:3], 1), 1), "year"
    try:
        return date(year, month, int(second[:4])), "day"
    except ValueError:
        return date(year, month, 1), "month"
