"""The inbox: one file to a message, and day files that agents append lines to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime

from memtui.layouts.document import Document
from memtui.model.inbox import Message, Priority, title_of
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text, split_lines, text_sha256, with_lf
from memtui.text.dates import find_date, parse_time
from memtui.text.display import one_line

PRIORITY_SYNONYMS = {
    **dict.fromkeys(("crit", "urgent", "emergency", "p0"), Priority.CRITICAL),
    **dict.fromkeys(("warn", "warning", "error", "p1"), Priority.HIGH),
    **dict.fromkeys(("info", "medium", "p2"), Priority.NORMAL),
    **dict.fromkeys(("debug", "p3"), Priority.LOW),
}
_PRIORITIES = {priority.value: priority for priority in Priority} | PRIORITY_SYNONYMS
_WORDS = "|".join(sorted(_PRIORITIES, key=len, reverse=True))
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_BULLET = re.compile(r"\s*(?:[-*+•]\s+)?")
_TIME = re.compile(
    r"\[?(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d?):(\d\d(?::\d\d)?)(?:\.\d+)?"
    r" ?(Z|UTC|[+-]\d\d:?\d\d)?\]?(?:\s+|$)(?:[-—|]\s+)?",
    re.I,
)
_PRIORITY = re.compile(
    rf"[*_]{{0,3}}(?:[\[(]\s*((?i:{_WORDS}))\s*[\])]|({_WORDS.upper()})\b)[*_]{{0,3}}:?\s*"
)
_SENDER = re.compile(r"[*_]{0,3}(@?\w[\w.@/-]{0,40}(?: [\w.-]{1,20})?)[*_]{0,3}:[*_]{0,3}(?:\s+|$)")
_DETAIL = re.compile(r"\s*(?:- )?(need|evidence|to|re):\s*", re.IGNORECASE)
_INLINE_DETAIL = re.compile(r" ?[|;—] (need|evidence): ", re.IGNORECASE)


def read_inbox_file(path: str, within: str, text: Text) -> ParsedFile:
    """`within` is the path below the inbox."""
    day = find_date(within)
    document = Document(path, text.content, may_have_two_headers=False)
    has_header = bool({"from", "time", "priority"} & document.header.values.keys())
    lines = [] if has_header else list(_line_messages(path, text.content, day))
    if not has_header and ("/" not in within or not all(message.is_stray for message in lines)):
        return ParsedFile(text, work_items=tuple(lines))
    header, body = document.header, with_lf(document.body).strip("\n")
    message = Message(
        id=document.stem,
        title=title_of(body),
        path=path,
        text=text.content,
        time=document.time("time") or _moment(day),
        author=one_line(header.text("from")),
        body=body,
        priority=document.choice("priority", Priority.NORMAL, PRIORITY_SYNONYMS),
        to=one_line(header.text("to")),
        need=header.text("need"),
        evidence=header.items("evidence")
        if isinstance(header.values.get("evidence"), list)
        else _some(header.text("evidence")),
        replies_to=header.items("re"),
        says_ack=header.text("ack").lower() == "true",
    )
    findings = tuple(replace(f, is_fixable=False) for f in document.findings if f.rule != "unreadable")
    return ParsedFile(text, work_items=(message,), findings=findings)


def _some(value: str) -> tuple[str, ...]:
    return (value,) if value and value.lower() not in ("none", "n/a", "-") else ()


def _moment(day: date | None) -> datetime | None:
    return datetime(day.year, day.month, day.day, tzinfo=UTC) if day and 1 < day.year < 9999 else None


def _line_messages(path: str, content: str, day: date | None) -> Iterator[Message]:
    """An indented line goes with the one above, unless it has a message's shape of its own."""
    blocks: list[tuple[int, list[str]]] = []
    for number, line in enumerate(split_lines(content), 1):
        follows = blocks and blocks[-1][0] + len(blocks[-1][1]) == number
        if follows and line.strip() and (line[0] in " \t" or _DETAIL.match(line)) and not _opens(line):
            blocks[-1][1].append(line)
        elif line.strip():
            blocks.append((number, [line]))
    seen: Counter[str] = Counter()
    for number, lines in blocks:
        message = _line_message(path, number, lines, day)
        key = f"{day}\n{message.id}"
        seen[key] += 1
        yield replace(message, id=text_sha256(f"{key}\n{seen[key]}")[:12])


def _opens(line: str) -> bool:
    rest = _BULLET.sub("", line, count=1)
    stamp = _TIME.match(rest)
    return bool(stamp and _PRIORITY.match(rest, stamp.end()))


def _line_message(path: str, number: int, lines: list[str], day: date | None) -> Message:
    """Its id is, for now, all that the real one is hashed from."""
    first = lines[0].strip()
    rest = _BULLET.sub("", _COLOUR.sub("", first), count=1)
    found: dict[re.Pattern[str], re.Match[str]] = {}
    while match := next(
        filter(None, (p.match(rest) for p in (_TIME, _PRIORITY, _SENDER) if p not in found)), None
    ):
        if match.re is _TIME and _SENDER in found:
            break
        found[match.re], rest = match, rest[match.end() :]
    is_stray = not (_TIME in found or _PRIORITY in found)
    stamp, level, sender = (
        None if is_stray else found.get(pattern) for pattern in (_TIME, _PRIORITY, _SENDER)
    )
    text, *inline = [first] if is_stray else _INLINE_DETAIL.split(rest)
    body, details = [text], list(zip(inline[::2], inline[1::2], strict=True))
    for line in lines[1:]:
        if detail := _DETAIL.match(line):
            details.append((detail[1], line[detail.end() :]))
        else:
            body.append(line.strip())

    def detail_of(key: str) -> tuple[str, ...]:
        return tuple(part for name, value in details if name.lower() == key for part in _some(value.strip()))

    when = _stamped(stamp, day)
    return Message(
        id=f"{when}\n{sender and sender[1]}\n{one_line(body[0])}",
        title=title_of(body[0]),
        path=path,
        line=number,
        text="".join(lines),
        time=when,
        author=sender[1] if sender else "",
        body="\n".join(body).strip(),
        priority=_PRIORITIES.get((level[1] or level[2]).casefold(), Priority.NORMAL)
        if level
        else Priority.NORMAL,
        to=", ".join(detail_of("to")),
        need="; ".join(detail_of("need")),
        evidence=detail_of("evidence"),
        replies_to=detail_of("re"),
        is_stray=is_stray,
        has_own_file=False,
    )


def _stamped(stamp: re.Match[str] | None, day: date | None) -> datetime | None:
    try:
        if stamp and (stamp[1] or day):
            zone = (stamp[4] or "Z").upper().replace("UTC", "Z")
            return parse_time(f"{stamp[1] or day}T{stamp[2]:0>2}:{stamp[3]}{zone}")
    except ValueError:
        pass
    return _moment(day)
