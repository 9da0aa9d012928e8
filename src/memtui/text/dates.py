"""Dates as people and agents write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

ISO_DATE = re.compile(r"(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_DAY_MONTH = re.compile(r"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?P<month>[a-z]{3,})[.,]?[ -](?P<year>\d{4})")
_MONTH_DAY = re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})")
_SPAN = re.compile(r"(\d{1,6}) ?(m|h|d|w)(?:in|inute|our|ay|eek)?s?(?: ago)?")
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_LONGEST_SPAN = 50 * 365 * 24 * 60


@lru_cache(maxsize=4096)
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


def date_doubt(text: str, today: date, witnesses: Iterable[date | None] = ()) -> str:
    """What is wrong with the first YYYY-MM-DD in `text`. Models often get just the year wrong."""
    found, day = ISO_DATE.search(text), find_date(text)
    if not found or not day:
        return f"{found[0]} is not a day of the calendar" if found else ""
    if (day - today).days > 1:
        return f"{day} is in the future"
    same_day = (other for other in witnesses if other and (other.month, other.day) == (day.month, day.day))
    other = next((other for other in same_day if day < other <= today), None)
    return f"{day} looks like {other} in the wrong year" if other else ""


def parse_time(written: str) -> datetime:
    """With no zone it is UTC, and with no time of day, midnight. Raises ValueError, with the mend."""
    try:
        moment = datetime.fromisoformat(written.strip().upper().removesuffix(" UTC"))
    except ValueError:
        moment = datetime.combine(parse_date(written), time())
    if not 1 < moment.year < 9999:
        raise ValueError(f"{written} is out of range; write it as YYYY-MM-DD")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_when(written: str, now: datetime, day_ends: bool = False) -> datetime:
    """As typed at a prompt, so in `now`'s zone. With `day_ends`, a bare day means the end of it."""
    text = written.strip().lower()
    if found := _SPAN.fullmatch(text):
        return now - timedelta(minutes=min(int(found[1]) * _MINUTES[found[2]], _LONGEST_SPAN))
    try:
        if text in ("today", "yesterday"):
            day = now.date() - timedelta(days=text == "yesterday")
        elif ":" in text:
            parse_time(text)
            moment = datetime.fromisoformat(text.upper())
            return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
        else:
            day = parse_time(text).date()
    except ValueError as error:
        raise ValueError(f"{error}, or as 12h, 3d, 2w, today or yesterday") from None
    return datetime.combine(day, time.max if day_ends else time.min, now.tzinfo)
