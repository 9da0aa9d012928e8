"""Read a day file, in which each message is a line such as `- 09:30 [HIGH] ada: The build fails`."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime

from memtui.model.inbox import Message, Priority, title_of
from memtui.text.content import split_lines, text_sha256
from memtui.text.dates import parse_time, start_of_day
from memtui.text.display import one_line
from memtui.text.regex import Regex

PRIORITY_SYNONYMS = {
    **dict.fromkeys(("crit", "urgent", "emergency", "p0"), Priority.CRITICAL),
    **dict.fromkeys(("warn", "warning", "error", "p1"), Priority.HIGH),
    **dict.fromkeys(("info", "medium", "p2"), Priority.NORMAL),
    **dict.fromkeys(("debug", "p3"), Priority.LOW),
}
_PRIORITIES = {priority.value: priority for priority in Priority} | PRIORITY_SYNONYMS
_PRIORITY_WORDS = "|".join(sorted(_PRIORITIES, key=len, reverse=True))

# A terminal's colour code, such as "\x1b[31m"
_COLOUR = Regex(r"\x1b\[[\d;]{0,20}m")
# "  - ", or nothing
_BULLET = Regex(r"\s*(?:[-*+•]\s+)?")
# "09:30 " or "[2030-01-31T09:30:00+01:00] - "
_TIME = Regex(
    r"\[?(?:(?P<day>\d{4}-\d\d-\d\d)[T ])?(?P<hour>\d\d?):(?P<minute>\d\d(?::\d\d)?)(?:\.\d+)?"
    r" ?(?P<zone>Z|UTC|[+-]\d\d:?\d\d)?\]?(?:\s+|$)(?:[-—|]\s+)?",
    re.IGNORECASE,
)
# "[high] " or "**HIGH**: ". Without brackets it must be in capitals.
_PRIORITY = Regex(
    rf"[*_]{{0,3}}(?:[\[(]\s*((?i:{_PRIORITY_WORDS}))\s*[\])]|({_PRIORITY_WORDS.upper()})\b)"
    r"[*_]{0,3}:?\s*"
)
# "ada: " or "**Build Bot:** "
_SENDER = Regex(r"[*_]{0,3}(@?\w[\w.@/-]{0,40}(?: [\w.-]{1,20})?)[*_]{0,3}:[*_]{0,3}(?:\s+|$)")
# "  - Need: " at the start of a line
_DETAIL = Regex(r"\s*(?:- )?(need|evidence|to|re):\s*", re.IGNORECASE)
# " | evidence: " inside a line
_INLINE_DETAIL = Regex(r" ?[|;—] (need|evidence): ", re.IGNORECASE)


@dataclass
class _FirstLine:
    """The parts of a message's first line."""

    text: str
    time: re.Match[str] | None = None
    priority: Priority | None = None
    sender: str | None = None

    @property
    def is_stray(self) -> bool:
        """Whether it is other text, not a message's line. A sender alone is not enough to tell."""
        return not self.time and not self.priority


def is_stated(value: str) -> bool:
    """Say whether a detail has a real value, and not one such as "none"."""
    return value.lower() not in ("", "none", "n/a", "-")


def read_day_file(path: str, content: str, day: date | None) -> list[Message]:
    """Read each message. Its id is hashed from what it says, so it stays the same when other lines change."""
    messages = []
    copies: Counter[str] = Counter()
    for number, lines in _group_lines(content).items():
        message = _read_message(path, number, lines, day)
        key = f"{day}\n{message.id}"
        copies[key] += 1
        messages.append(replace(message, id=text_sha256(f"{key}\n{copies[key]}")[:12]))
    return messages


def _group_lines(content: str) -> dict[int, list[str]]:
    """Return the lines of each message, by the number of its first line."""
    groups = {}
    current: list[str] = []
    for number, line in enumerate(split_lines(content), 1):
        if not line.strip():
            current = []
        elif current and _continues_message(line):
            current.append(line)
        else:
            current = groups[number] = [line]
    return groups


def _continues_message(line: str) -> bool:
    """Say whether a line is indented or is a detail, and has no time and priority of its own."""
    if not line.startswith((" ", "\t")) and not _DETAIL.match(line):
        return False
    text = _BULLET.sub("", line, count=1)
    time = _TIME.match(text)
    return not (time and _PRIORITY.match(text, time.end()))


def _read_message(path: str, number: int, lines: list[str], day: date | None) -> Message:
    """Read one message. Its `id` is only the text from which `read_day_file` hashes the real id."""
    first = _parse_first_line(lines[0].strip())
    body, details = _body_and_details(first, lines[1:])
    time = _time_of(first.time, day)
    return Message(
        id=f"{time}\n{first.sender}\n{one_line(body[0])}",
        title=title_of(body[0]),
        path=path,
        line=number,
        text="".join(lines),
        time=time,
        author=first.sender or "",
        body="\n".join(body).strip(),
        priority=first.priority or Priority.NORMAL,
        to=", ".join(details.get("to", ())),
        need="; ".join(details.get("need", ())),
        evidence=tuple(details.get("evidence", ())),
        replies_to=tuple(details.get("re", ())),
        is_stray=first.is_stray,
        has_own_file=False,
    )


def _parse_first_line(line: str) -> _FirstLine:
    """Take the time, the priority and the sender off the start of a line. They may come in any order."""
    parts = _FirstLine(_BULLET.sub("", _COLOUR.sub("", line), count=1))
    while True:
        time = _TIME.match(parts.text)
        priority = _PRIORITY.match(parts.text)
        sender = _SENDER.match(parts.text)
        if time and not parts.time:
            if parts.sender:  # a time after the sender is part of what they say
                break
            parts.time = time
            parts.text = parts.text[time.end() :]
        elif priority and not parts.priority:
            word = priority[1] or priority[2]
            parts.priority = _PRIORITIES.get(word.casefold(), Priority.NORMAL)
            parts.text = parts.text[priority.end() :]
        elif sender and not parts.sender:
            parts.sender = sender[1]
            parts.text = parts.text[sender.end() :]
        else:
            break
    if parts.is_stray:
        return _FirstLine(line)
    return parts


def _body_and_details(first: _FirstLine, more_lines: list[str]) -> tuple[list[str], dict[str, list[str]]]:
    """Return the lines of the message's text, and the values of details such as `need`, by label."""
    body = [first.text]
    labelled: list[tuple[str, str]] = []
    if not first.is_stray:
        body[0], *labels_and_values = _INLINE_DETAIL.split(first.text)
        labelled += zip(labels_and_values[::2], labels_and_values[1::2], strict=True)
    for line in more_lines:
        if detail := _DETAIL.match(line):
            labelled.append((detail[1], line[detail.end() :]))
        else:
            body.append(line.strip())
    details: dict[str, list[str]] = {}
    for label, value in labelled:
        if is_stated(value.strip()):
            details.setdefault(label.lower(), []).append(value.strip())
    return body, details


def _time_of(time: re.Match[str] | None, file_day: date | None) -> datetime | None:
    """Return the time on the line. If there is none, or it is invalid, return the start of the file's day."""
    if not time or not (time["day"] or file_day):
        return start_of_day(file_day)
    zone = (time["zone"] or "Z").upper().replace("UTC", "Z")
    try:
        return parse_time(f"{time['day'] or file_day}T{time['hour']:0>2}:{time['minute']}{zone}")
    except ValueError:
        return start_of_day(file_day)
