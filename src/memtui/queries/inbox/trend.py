"""Describe how a repeated message develops: how often it comes, and how the number in it moves."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import pairwise
from statistics import median

from memtui.frozen import frozen
from memtui.model.inbox import Message
from memtui.queries.inbox.messages import NUMBER
from memtui.text.display import duration, one_line
from memtui.text.regex import Regex

_MINUTE = timedelta(minutes=1)
_SHORTEST_SILENCE = timedelta(hours=1)
_RECENT_GAPS = 8
_VALUES_IN_WORDS = 4

# A number is a measurement only if the words around it say so. "Order 88" and "Order 91" are not a rise.
_UNIT = Regex(
    r" ?(?:%|(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|[kmgt]i?b|bytes|k|x|times"
    r"|tokens|errors|failures|retries|attempts)\b)",
    re.IGNORECASE,
)
_BEFORE_AMOUNT = Regex(
    r"\b(?:took|lost|dropped|reached|has|have|only|over|under|about|depth|size|count|lag|total|backlog)"
    r"(?: is| at| of| now)?[:=]? ?$",
    re.IGNORECASE,
)
_PLAIN_NUMBER = Regex(r"(?:[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14}|0)(?:\.\d+)?")
_COUNTED_THINGS = Regex(r" [a-z]+s\b")


class Pace(StrEnum):
    STEADY = "steady"
    SPEEDING_UP = "speeding up"
    SLOWING_DOWN = "slowing down"
    STOPPED = "stopped"


@frozen
class Measure:
    """The one measurement that differs between the repeats, oldest first."""

    texts: tuple[str, ...]
    unit: str
    """As it was written after the number, with its space."""

    @property
    def values(self) -> list[float]:
        return [float(text.replace(",", "")) for text in self.texts]

    @property
    def direction(self) -> str:
        """It is "rising" or "falling" only if it never went the other way, and else empty."""
        steps = list(pairwise(self.values))
        if self.values[0] == self.values[-1]:
            return ""
        if all(earlier <= later for earlier, later in steps):
            return "rising"
        if all(earlier >= later for earlier, later in steps):
            return "falling"
        return ""

    def __str__(self) -> str:
        shown = [text + self.unit for text in self.texts]
        if len(shown) > _VALUES_IN_WORDS:
            shown = [shown[0], "…", *shown[-2:]]
        return " → ".join(shown)


@frozen
class Trend:
    """What can be said of a repeated message. What cannot be told is None."""

    count: int
    first: datetime | None = None
    last: datetime | None = None
    interval: timedelta | None = None
    """The time between repeats, if it is regular."""
    pace: Pace | None = None
    measure: Measure | None = None

    @property
    def how_often(self) -> str:
        """Such as "3 times in 2 h"."""
        if self.first is None or self.last is None:
            return f"{self.count:,} times"
        if self.last - self.first < _MINUTE:
            return f"{self.count:,} times in a minute"
        return f"{self.count:,} times in {duration(self.last - self.first)}"

    def describe_timing(self, now: datetime | None = None) -> str:
        """Say how often it came. With `now`, also say whether it has stopped."""
        parts = [self.how_often]
        if self.interval:
            parts.append(f"about every {duration(self.interval)}")
        if self.pace in (Pace.SPEEDING_UP, Pace.SLOWING_DOWN):
            parts.append(str(self.pace))
        if self.pace is Pace.STOPPED and self.last and now:
            parts.append(f"then none for {duration(now - self.last)}")
        return ", ".join(parts)

    def describe(self, now: datetime | None = None) -> str:
        timing = self.describe_timing(now)
        return f"{timing}; {self.measure}" if self.measure else timing


def trend_of(repeats: Sequence[Message], now: datetime) -> Trend | None:
    """Return the trend of these repeats, which are oldest first. A single message has none."""
    if len(repeats) < 2:
        return None
    times = [message.time for message in repeats if message.time]
    if len(times) < len(repeats):
        return Trend(len(repeats))
    gaps = [later - earlier for earlier, later in pairwise(times)]
    interval = _regular_interval(gaps)
    return Trend(
        count=len(repeats),
        first=times[0],
        last=times[-1],
        interval=interval,
        pace=_pace(gaps[-_RECENT_GAPS:], now - times[-1], is_regular=interval is not None),
        # Messages of the same second have no known order, so nothing is said of how their number moves.
        measure=_measure(repeats) if _is_in_known_order(repeats, gaps) else None,
    )


def _is_in_known_order(repeats: Sequence[Message], gaps: Sequence[timedelta]) -> bool:
    pairs = zip(pairwise(repeats), gaps, strict=True)
    return all(gap or earlier.path == later.path for (earlier, later), gap in pairs)


def _regular_interval(gaps: Sequence[timedelta]) -> timedelta | None:
    """Return the usual gap, if there are two or more and each is within a quarter of it."""
    usual = timedelta(seconds=median(gap.total_seconds() for gap in gaps))
    if len(gaps) >= 2 and usual >= _MINUTE and all(abs(gap - usual) <= usual / 4 for gap in gaps):
        return usual
    return None


def _pace(gaps: Sequence[timedelta], silence: timedelta, is_regular: bool) -> Pace | None:
    longest = max(gaps)
    if len(gaps) < 2 or longest < _MINUTE:  # a pair or a burst has no pace
        return None
    if silence > max(3 * longest, _SHORTEST_SILENCE):
        return Pace.STOPPED
    if is_regular:
        return Pace.STEADY if silence <= 1.5 * longest else None
    # If the next one is overdue, it is not speeding up any more.
    if _are_shrinking(gaps) and silence <= max(2 * gaps[-1], _MINUTE):
        return Pace.SPEEDING_UP
    if _are_shrinking(gaps[::-1]):
        return Pace.SLOWING_DOWN
    return None


def _are_shrinking(gaps: Sequence[timedelta]) -> bool:
    """Tell whether each of three or more gaps is clearly shorter, or all the later half of them are."""
    if len(gaps) < 3:
        return False
    if all(later < earlier * 0.8 for earlier, later in pairwise(gaps)):
        return True
    middle = len(gaps) // 2
    return middle >= 2 and max(gaps[middle:]) < min(gaps[:middle]) * 0.6


def _measure(repeats: Sequence[Message]) -> Measure | None:
    """Return the measurement that changes, if there is exactly one and no name or id changes with it."""
    titles = [one_line(message.title) for message in repeats]
    numbers = [list(NUMBER.finditer(title)) for title in titles]
    if len({len(found) for found in numbers}) != 1:
        return None
    changing = [column for column in zip(*numbers, strict=True) if len({match[0] for match in column}) > 1]
    changing = [column for column in changing if not all(map(_is_part_of_time, column))]
    if len(changing) != 1 or not all(map(_is_measurement, changing[0])):
        return None
    newest = changing[0][-1]
    unit = _UNIT.match(newest.string, newest.end())
    return Measure(tuple(match[0] for match in changing[0]), unit[0] if unit else "")


def _is_part_of_time(number: re.Match[str]) -> bool:
    times = re.finditer(r"\d{4}-\d\d-\d\d|\d\d?:\d\d(?::\d\d)?", number.string)
    return any(time.start() <= number.start() < time.end() for time in times)


def _is_measurement(number: re.Match[str]) -> bool:
    before, after = number.string[: number.start()], number.string[number.end() :]
    if not _PLAIN_NUMBER.fullmatch(number[0]) or re.search(r"[\w#./-]$", before):
        return False
    if _UNIT.match(after):
        return True
    if re.match(r"[\w/-]", after):
        return False
    return bool(_BEFORE_AMOUNT.search(before) or (not before and _COUNTED_THINGS.match(after)))
