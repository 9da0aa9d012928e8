"""Dates as people and agents write them."""

import re
from datetime import date

ISO_DATE = re.compile(r"(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_DAY_MONTH = re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?P<month>[a-z]{3,})[.,]?[ -](?P<year>\d{4})")
_MONTH_DAY = re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})")


def parse_date(written: str) -> date:
    """Raises ValueError, with the mend, rather than guess."""
    text = " ".join(written.lower().split())
    if found := _YEAR_FIRST.match(text):
        year, month, day = (int(part) for part in found.groups() if part)
    elif found := _YEAR_LAST.match(text):
        first, second, year = map(int, found.groups())
        if first != second and max(first, second) <= 12:
            raise ValueError(f"{written} is ambiguous: day or month may come first; write it as YYYY-MM-DD")
        day, month = max(first, second), min(first, second)
    elif (found := _DAY_MONTH.search(text) or _MONTH_DAY.search(text)) and found["month"][:3] in _MONTHS:
        year, month, day = int(found["year"]), _MONTHS.index(found["month"][:3]) + 1, int(found["day"])
    else:
        raise ValueError(f"{written} is not a date; write it as YYYY-MM-DD")
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"{written} is not a day of the calendar; write it as YYYY-MM-DD") from None


def find_date(text: str) -> date | None:
    """The first YYYY-MM-DD in `text`, if it is a real day."""
    found = ISO_DATE.search(text)
    try:
        return parse_date(found[0]) if found else None
    except ValueError:
        return None
