"""Find the entries in Squad's files of many.

Whole documents are pasted into these files with their own headings, so depth does not mark an entry.
Dates, `Decision:` titles and bylines do.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from memtui.layouts.protocol import SEE
from memtui.layouts.squad.grammar import (
    AUTHOR_LABELS,
    DECISION_PREFIX,
    LEADING_DATE,
    WEAK_AUTHOR_LABELS,
    clean_title,
    is_numbered,
    is_section_name,
)
from memtui.text.dates import ISO_DATE
from memtui.text.display import shorten
from memtui.text.outline import Heading, Outline, plain

DEEPEST_ENTRY = 3
_TITLE_LENGTH = 100

_LEDGER_TITLE = re.compile(r"(?:\w+ )?decisions?(?: (?:archive|log))?(?: [—–(-].*)?", re.IGNORECASE)
_SCAFFOLDING = re.compile(r"(?:active|archived) decisions|governance|archive", re.IGNORECASE)
_TEAM_UPDATE = re.compile(r" ?(?:[->] )?📌")


@dataclass(frozen=True)
class Entry:
    start: int
    end: int
    """The line after its last; the blank and ruled lines that follow it are not its own."""
    heading: str


@dataclass
class _Open:
    """The entry that is being read."""

    heading: Heading
    is_fragment: bool = False
    """Sections whose document has lost its title."""
    has_own_level_sections: bool = False


def _entries(outline: Outline, marks: list[tuple[int, str | None]]) -> list[Entry]:
    """`marks` are the lines on which an entry starts, or with None, on which one merely ends."""
    return [
        Entry(start, outline.content_end(start, end), heading)
        for (start, heading), (end, _) in pairwise(
            [*sorted(marks, key=lambda m: m[0]), (len(outline.lines), None)]
        )
        if heading is not None
    ]


def ledger_entries(outline: Outline) -> list[Entry]:
    """The decisions in `decisions.md` or in one of its archives."""
    headings = [heading for heading in outline.headings if heading.level <= DEEPEST_ENTRY and heading.title]
    marks: list[tuple[int, str | None]] = []
    current: _Open | None = None
    for position, heading in enumerate(headings):
        previous = headings[position - 1] if position else None
        following = headings[position + 1] if position + 1 < len(headings) else None
        is_marked = _is_marked(outline, heading, current)
        byline = None if is_marked else _byline_without_title(outline, previous, heading)
        if SEE in heading.title:  # a pointer is its one line, whatever follows it
            marks.append((heading.index, heading.title))
            current = None
        elif byline is not None:
            marks.append((byline, _telling_title(outline, heading)))
            current = _Open(Heading(byline, 1, ""))
        elif _is_scaffolding(outline, heading, following, current, is_first=not position):
            marks.append((heading.index, None))
            current = None
        elif current and _repeats_title(outline, current.heading, heading):
            current = _Open(Heading(current.heading.index, heading.level, heading.title))
        elif current is None or is_marked or _stands_alone(heading, current):
            marks.append((heading.index, _telling_title(outline, heading)))
            current = _Open(heading, is_fragment=not is_marked and _is_section(outline, heading, following))
        elif heading.level <= current.heading.level:
            current.has_own_level_sections = True
    emptied = {h.index for h in headings if h.level < DEEPEST_ENTRY and not ISO_DATE.search(h.title)}
    return [
        entry
        for entry in _entries(outline, marks)
        if entry.end - entry.start > 1 or entry.start not in emptied
    ]


def _is_marked(outline: Outline, heading: Heading, current: _Open | None) -> bool:
    """Whether the heading itself, or the fields below it, say that an entry starts here."""
    if LEADING_DATE.match(plain(heading.title)):
        return True
    if is_section_name(heading.title):
        return False
    is_inside = current is not None and heading.level > current.heading.level
    fields, _ = outline.field_block(heading.index + 1)
    has_sections = current is not None and current.has_own_level_sections and heading.level > 1
    labels = AUTHOR_LABELS if is_inside or has_sections else AUTHOR_LABELS + WEAK_AUTHOR_LABELS
    if "date" in fields or any(label in fields for label in labels):
        return True
    if is_inside:
        return False
    if heading.level == 1 or {"what", "why"} <= fields.keys():
        return True
    return not has_sections and bool(DECISION_PREFIX.match(heading.title) or ISO_DATE.search(heading.title))


def _is_scaffolding(
    outline: Outline, heading: Heading, following: Heading | None, current: _Open | None, is_first: bool
) -> bool:
    """The ledger's own title, or a heading that only groups entries."""
    if heading.level == 1 and _LEDGER_TITLE.fullmatch(heading.title):
        return is_first or not is_section_name(heading.title)
    if heading.level == 2 and _SCAFFOLDING.fullmatch(heading.title):
        return current is None or current.heading.level > 1
    if following is None or following.level <= heading.level or LEADING_DATE.match(heading.title):
        return False
    is_empty = outline.first_content(heading.index + 1) == following.index
    is_file_title = is_first and heading.level == 1 and not DECISION_PREFIX.match(heading.title)
    is_intro = is_file_title and not outline.field_block(heading.index + 1)[0]
    return (is_empty or is_intro) and _is_marked(outline, following, _Open(heading))


def _repeats_title(outline: Outline, opening: Heading, heading: Heading) -> bool:
    """A document pasted whole, below a heading that was written for it."""
    _, end_of_fields = outline.field_block(opening.index + 1)
    if heading.level > 2 or outline.first_content(end_of_fields) != heading.index:
        return False
    first, second = (set(clean_title(h.title).casefold().split()) for h in (opening, heading))
    if 2 * len(first & second) > max(len(first), len(second)):
        return True
    has_own_byline = "date" in outline.field_block(opening.index + 1)[0]
    says_what = "what" in outline.fields_in(opening.index, heading.index)
    return heading.level == 1 < opening.level and not has_own_byline and not says_what


def _stands_alone(heading: Heading, current: _Open) -> bool:
    """An undated heading with no byline, at the level of the entry above it."""
    if heading.level != current.heading.level or current.is_fragment or current.has_own_level_sections:
        return False
    return not (is_section_name(heading.title) or is_numbered(heading.title))


def _is_section(outline: Outline, heading: Heading, following: Heading | None) -> bool:
    """Named like a section, or with subsections and no fields."""
    below = range(heading.index + 1, following.index if following else len(outline.lines))
    has_subsections = any(outline.lines[i].startswith("####") and i not in outline.fenced for i in below)
    return is_section_name(heading.title) or (has_subsections and not outline.field_block(below.start)[0])


def _byline_without_title(outline: Outline, previous: Heading | None, heading: Heading) -> int | None:
    """Where a document starts whose title was dropped in the merge: a dated byline above its sections."""
    if heading.level == 1:
        return None
    floor = previous.index + 1 if previous else 0
    start = end = outline.content_end(floor, heading.index)
    while start > floor and outline.field_at(start - 1):
        start -= 1
    fields = outline.fields_in(start, end)
    is_titled = previous is not None and not _LEDGER_TITLE.fullmatch(previous.title)
    follows_heading = is_titled and outline.first_content(floor) == start
    if follows_heading or "date" not in fields or len(fields) < 2 or {"what", "why"} & fields.keys():
        return None
    summary = "\n".join(outline.lines[previous.index : start]) if previous else ""
    is_summed_up_above = fields["date"][:10] in summary and "\n---" not in summary
    return None if is_summed_up_above and previous and LEADING_DATE.match(previous.title) else start


def _telling_title(outline: Outline, heading: Heading) -> str:
    """The heading, or for one such as Context, the line below it."""
    below = outline.first_content(heading.index + 1)
    if not is_section_name(heading.title) or below is None:
        return heading.title
    return shorten(plain(outline.lines[below].lstrip("#->* ")), _TITLE_LENGTH) or heading.title


def history_entries(outline: Outline) -> list[Entry]:
    """The learnings in an agent's `history.md`. Here most headings start one."""
    marks: list[tuple[int, str | None]] = []
    current: Heading | None = None
    for heading in outline.headings:
        is_dated = ISO_DATE.search(heading.title) is not None
        if heading.level > DEEPEST_ENTRY or (current and not is_dated and _continues(current, heading)):
            continue
        marks.append((heading.index, heading.title))
        current = None if SEE in heading.title else heading
    for index, line in enumerate(outline.lines):
        if index not in outline.fenced and _TEAM_UPDATE.match(line):
            marks.append((index, _title_of_update(line)))
    first = outline.first_content()
    if first is not None and all(first < start for start, _ in marks):
        marks.append((first, shorten(plain(outline.lines[first]), _TITLE_LENGTH)))
    return [entry for entry in _entries(outline, marks) if not _is_only_a_title(outline, entry)]


def _is_only_a_title(outline: Outline, entry: Entry) -> bool:
    """A heading with nothing below it, or the file's title with its one-line motto."""
    first, *rest = filter(str.strip, outline.lines[entry.start : entry.end] or ["#"])
    is_motto = len(rest) == 1 and first.startswith("# ") and rest[0].startswith(">")
    return first.lstrip().startswith("#") and (not rest or is_motto)


def _continues(current: Heading, heading: Heading) -> bool:
    if current.level == 1:
        return False
    if heading.level > current.level:
        return ISO_DATE.search(current.title) is not None
    is_container = heading.title.lower() == "learnings"
    return heading.level == current.level and is_section_name(heading.title) and not is_container


def _title_of_update(line: str) -> str:
    news = re.sub(r"^.*?📌\s*(?:team update[^)]{0,60}\)\s*[:—–-]?)?", "", plain(line), flags=re.IGNORECASE)
    return shorten(news.strip(), _TITLE_LENGTH) or "Team update"


def added_rules(outline: Outline) -> list[Entry]:
    """The dated entries at the end of a policy file. All that is above them is one memory."""
    marks: list[tuple[int, str | None]] = [
        (h.index, h.title if h.level == DEEPEST_ENTRY and LEADING_DATE.match(h.title) else None)
        for h in outline.headings
        if h.level <= DEEPEST_ENTRY
    ]
    trailing = []
    for mark in reversed(marks):
        if mark[1] is None:
            break
        trailing.append(mark)
    return _entries(outline, trailing)


def boundary_doubts(outline: Outline, entries: Sequence[Entry], is_ledger: bool) -> list[str]:
    """For each entry, why it may start or end elsewhere; empty if nothing suggests that."""
    headings = {h.index: h for h in outline.headings if h.level <= DEEPEST_ENTRY}
    unclosed = {index for index, _ in outline.unclosed_fences}

    def is_guessed(entry: Entry) -> bool:
        heading = headings.get(entry.start)
        if not heading or ISO_DATE.search(heading.title):
            return False
        return is_section_name(heading.title) or (is_ledger and not _is_marked(outline, heading, None))

    def doubt(entry: Entry, following: Entry | None) -> str:
        own, lines = headings.get(entry.start), range(entry.start + 1, entry.end)
        if not unclosed.isdisjoint(lines):
            return "a code fence in it is never closed"
        if is_guessed(entry):
            return "it has no date or byline, and may belong to the entry above"
        if following and is_guessed(following):
            return "the entry below has no date or byline, and may belong to it"
        peers = (headings[i] for i in lines if i in headings and own and own.level == DEEPEST_ENTRY)
        other = next((h for h in peers if not is_section_name(h.title) and not is_numbered(h.title)), None)
        return f'its heading "{shorten(plain(other.title), 40)}" may start another entry' if other else ""

    return [doubt(entry, following) for entry, following in zip_longest(entries, entries[1:])]
