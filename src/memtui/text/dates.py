"""Parse dates and times as people and agents write them.

The messages here go into findings, and a finding's id is hashed from its message. To reword one brings back
the findings that users have dismissed.
"""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from memtui.text.regex import Regex

# "2030-01-31"
ISO_DATE = Regex(r"(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)")

# "2030/1/31" or "20300131"
_YEAR_FIRST = Regex(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")
# "31.1.2030" or "1/31/2030"
_YEAR_LAST = Regex(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
# "31st january 2030"
_DAY_MONTH = Regex(r"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?P<month>[a-z]{3,})[.,]?[ -](?P<year>\d{4})")
# "jan. 31, 2030"
_MONTH_DAY = Regex(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})")
# "12h" or "3 days ago"
_TIME_AGO = Regex(r"(\d{1,6}) ?(m|h|d|w)(?:in|inute|our|ay|eek)?s?(?: ago)?")

STARTS_WITH_DATE = Regex(r"\W*\d{4}-\d\d-\d\d")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MINUTES_IN = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_MOST_MINUTES_AGO = 50 * 365 * 24 * 60


@lru_cache(maxsize=4096)
def parse_date(written: str) -> date:
    """Parse a date. If it is invalid or ambiguous, raise a ValueError that says how to fix it."""
    year, month, day = _year_month_day(written)
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"{written} is not a day of the calendar; write it as YYYY-MM-DD") from None


def _year_month_day(written: str) -> tuple[int, int, int]:
    text = " ".join(written.lower().split())
    if match := _YEAR_FIRST.match(text):
        year, month, day = (int(part) for part in match.groups() if part)
        return year, month, day
    if match := _YEAR_LAST.match(text):
        first, second, year = map(int, match.groups())
        month, day = sorted([first, second])
        if day != month and day <= 12:
            raise ValueError(f"{written} is ambiguous: day or month may come first; write it as YYYY-MM-DD")
        return year, month, day
    match = _DAY_MONTH.search(text) or _MONTH_DAY.search(text)
    if match and match["month"][:3] in _MONTHS:
        return int(match["year"]), _MONTHS.index(match["month"][:3]) + 1, int(match["day"])
    raise ValueError(f"{written} is not a date; write it as YYYY-MM-DD")


def find_date(text: str) -> date | None:
    """Return the first YYYY-MM-DD in `text`, if it is a real day."""
    match = ISO_DATE.search(text)
    if not match:
        return None
    try:
        return parse_date(match[0])
    except ValueError:
        return None


def date_problem(text: str, today: date, related_dates: Iterable[date | None] = ()) -> str:
    """Say what is wrong with the first YYYY-MM-DD in `text`, or return "".

    Models often get just the year wrong. A related date with the same day in a later year shows that.
    """
    match = ISO_DATE.search(text)
    if not match:
        return ""
    day = find_date(match[0])
    if not day:
        return f"{match[0]} is not a day of the calendar"
    if (day - today).days > 1:
        return f"{day} is in the future"
    for other in related_dates:
        if other and (other.month, other.day) == (day.month, day.day) and day < other <= today:
            return f"{day} looks like {other} in the wrong year"
    return ""


def _is_in_range(day: date) -> bool:
    """Say whether a day is far enough from the calendar's ends to be converted to any time zone."""
    return date.min.year < day.year < date.max.year


def start_of_day(day: date | None) -> datetime | None:
    """Return midnight of that day in UTC, or None if the day is missing or out of range."""
    if not day or not _is_in_range(day):
        return None
    return datetime.combine(day, time.min, UTC)


def parse_time(written: str) -> datetime:
    """Parse a time, which by default is midnight and in UTC. Raise a ValueError that says how to fix it."""
    try:
        moment = datetime.fromisoformat(written.strip().upper().removesuffix(" UTC"))
    except ValueError:
        moment = datetime.combine(parse_date(written), time.min)
    if not _is_in_range(moment):
        raise ValueError(f"{written} is out of range; write it as YYYY-MM-DD")
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def parse_when(written: str, now: datetime, day_ends: bool = False) -> datetime:
    """Parse a time that a person typed, such as `3d` or `yesterday`, in the time zone of `now`.

    A day with no time means the start of that day, or with `day_ends`, its end.
    """
    text = written.strip().lower()
    if match := _TIME_AGO.fullmatch(text):
        minutes = int(match[1]) * _MINUTES_IN[match[2]]
        return now - timedelta(minutes=min(minutes, _MOST_MINUTES_AGO))
    try:
        if text == "today":
            day = now.date()
        elif text == "yesterday":
            day = now.date() - timedelta(days=1)
        elif ":" in text:
            parse_time(text)  # only for its checks, because it would assume UTC
            moment = datetime.fromisoformat(text.upper())
            return moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
        else:
            day = parse_time(text).date()
    except ValueError as error:
        raise ValueError(f"{error}, or as 12h, 3d, 2w, today or yesterday") from None
    return datetime.combine(day, time.max if day_ends else time.min, now.tzinfo)
