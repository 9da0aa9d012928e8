"""Find the entries in a ledger: `decisions.md` or one of its archives.

Whole documents are pasted into a ledger with their own headings, so a heading's level does not show where an
entry starts. Dates, `Decision:` titles and bylines do.
"""

import re
from dataclasses import dataclass

from memtui.layouts.squad.entries import DEEPEST_ENTRY, TITLE_LENGTH, Boundary, Entry, entries_between
from memtui.layouts.squad.grammar import (
    AUTHOR_LABELS,
    DECISION_PREFIX,
    LEADING_DATE,
    WEAK_AUTHOR_LABELS,
    clean_title,
    is_numbered,
    is_section_name,
)
from memtui.model.layer import Layer
from memtui.text.dates import ISO_DATE
from memtui.text.display import shorten
from memtui.text.outline import Heading, Outline, plain
from memtui.text.read_pointers import has_pointer
from memtui.text.regex import Regex

# "Decisions", "Team Decision Log" or "Decisions Archive (2030)". "Wren decision — Kilns" is one entry.
_LEDGER_TITLE = Regex(r"(?:\w+ )?decision(?:(?:s|s? archive|s? log)(?: [—–(-].*)?)?", re.IGNORECASE)
_GROUP_TITLE = Regex(r"(?:active|archived) decisions|governance|archive", re.IGNORECASE)


@dataclass
class _OpenEntry:
    """The entry that is being read."""

    heading: Heading
    is_fragment: bool = False
    """It is the sections of a document that has lost its title."""
    has_own_level_sections: bool = False
    """It has sections whose headings are no deeper than its own."""


def ledger_entries(outline: Outline) -> list[Entry]:
    headings = [
        heading for heading in outline.hash_headings if heading.level <= DEEPEST_ENTRY and heading.title
    ]
    # With nothing below it, such a heading is only a group whose entries have gone.
    possible_groups = {
        heading.index
        for heading in headings
        if heading.level < DEEPEST_ENTRY and not ISO_DATE.search(heading.title)
    }
    entries = entries_between(outline, _boundaries(outline, headings))
    return [entry for entry in entries if entry.end - entry.start > 1 or entry.start not in possible_groups]


def _boundaries(outline: Outline, headings: list[Heading]) -> list[Boundary]:
    """Decide for each heading whether it starts an entry, only ends one, or is a section of one."""
    boundaries = []
    current: _OpenEntry | None = None
    padded = [None, *headings, None]
    for previous, heading, following in zip(padded, headings, padded[2:], strict=False):
        is_marked = is_marked_as_entry(outline, heading, current)
        byline = None if is_marked else _byline_without_title(outline, previous, heading)
        if has_pointer(heading.title):  # a pointer is its one line, whatever follows it
            boundaries.append(Boundary(heading.index, heading.title))
            current = None
        elif byline is not None:
            boundaries.append(Boundary(byline, _entry_title(outline, heading)))
            current = _OpenEntry(Heading(byline, 1, ""))
        elif _only_groups_entries(outline, heading, following, current, is_first=previous is None):
            boundaries.append(Boundary(heading.index, None))
            current = None
        elif current and _is_title_of_pasted_document(outline, current.heading, heading):
            current = _OpenEntry(Heading(current.heading.index, heading.level, heading.title))
        elif current is None or is_marked or _stands_alone(heading, current):
            boundaries.append(Boundary(heading.index, _entry_title(outline, heading)))
            is_fragment = not is_marked and _looks_like_section(outline, heading, following)
            current = _OpenEntry(heading, is_fragment)
        elif heading.level <= current.heading.level:
            current.has_own_level_sections = True
    return boundaries


def _fields_below(outline: Outline, heading: Heading) -> dict[str, str]:
    fields, _ = outline.field_block(heading.index + 1)
    return fields


def _is_policy(outline: Outline, heading: Heading) -> bool:
    return _fields_below(outline, heading).get("layer") == Layer.POLICY


def is_marked_as_entry(outline: Outline, heading: Heading, current: _OpenEntry | None = None) -> bool:
    """Say whether the heading itself, or the fields below it, show that an entry starts here."""
    if LEADING_DATE.match(plain(heading.title)) or _is_policy(outline, heading):
        return True
    if is_section_name(heading.title):
        return False
    is_inside = current is not None and heading.level > current.heading.level
    is_among_sections = current is not None and current.has_own_level_sections and heading.level > 1
    labels = ["date", *AUTHOR_LABELS]
    if not is_inside and not is_among_sections:
        labels += WEAK_AUTHOR_LABELS
    fields = _fields_below(outline, heading)
    if any(label in fields for label in labels):
        return True
    if is_inside:
        return False
    if heading.level == 1 or ("what" in fields and "why" in fields):
        return True
    if is_among_sections:
        return False
    return bool(DECISION_PREFIX.match(heading.title) or ISO_DATE.search(heading.title))


def _only_groups_entries(
    outline: Outline, heading: Heading, following: Heading | None, current: _OpenEntry | None, is_first: bool
) -> bool:
    """Say whether a heading is the ledger's own title, or one such as "Active decisions"."""
    if heading.level == 1 and _LEDGER_TITLE.fullmatch(heading.title):
        return is_first or not is_section_name(heading.title)
    if heading.level == 2 and _GROUP_TITLE.fullmatch(heading.title):
        return current is None or current.heading.level > 1
    if following is None or following.level <= heading.level or LEADING_DATE.match(heading.title):
        return False
    is_empty = outline.first_content(heading.index + 1) == following.index
    is_file_title = is_first and heading.level == 1 and not DECISION_PREFIX.match(heading.title)
    is_intro = is_file_title and not _fields_below(outline, heading)
    return (is_empty or is_intro) and is_marked_as_entry(outline, following, _OpenEntry(heading))


def _is_title_of_pasted_document(outline: Outline, entry_heading: Heading, heading: Heading) -> bool:
    """Say whether `heading` starts a document that was pasted whole, straight below `entry_heading`."""
    fields, end_of_fields = outline.field_block(entry_heading.index + 1)
    if heading.level > 2 or outline.first_content(end_of_fields) != heading.index:
        return False
    entry_words, words = _title_words(entry_heading), _title_words(heading)
    shares_most_words = 2 * len(entry_words & words) > max(len(entry_words), len(words))
    if shares_most_words:
        return True
    is_complete_entry = "date" in fields or "what" in outline.fields_in(entry_heading.index, heading.index)
    return heading.level == 1 and entry_heading.level > 1 and not is_complete_entry


def _title_words(heading: Heading) -> set[str]:
    return set(clean_title(heading.title).casefold().split())


def _stands_alone(heading: Heading, current: _OpenEntry) -> bool:
    """Say whether a heading with no date or byline starts an entry all the same."""
    if heading.level != current.heading.level or current.is_fragment or current.has_own_level_sections:
        return False
    return not is_section_name(heading.title) and not is_numbered(heading.title)


def _looks_like_section(outline: Outline, heading: Heading, following: Heading | None) -> bool:
    """Say whether a heading is named like a section, or has subsections and no fields."""
    if is_section_name(heading.title):
        return True
    end = following.index if following else len(outline.lines)
    has_subsections = any(
        outline.lines[index].startswith("####") and index not in outline.fenced
        for index in range(heading.index + 1, end)
    )
    return has_subsections and not _fields_below(outline, heading)


def _byline_without_title(outline: Outline, previous: Heading | None, heading: Heading) -> int | None:
    """Return where a dated byline starts straight above `heading`, if the entry above does not own it.

    Such a byline starts a document whose title was dropped when it was merged into the ledger.
    """
    if heading.level == 1:
        return None
    below_previous = previous.index + 1 if previous else 0
    start = end = outline.content_end(below_previous, heading.index)
    while start > below_previous and outline.field_at(start - 1):
        start -= 1
    fields = outline.fields_in(start, end)
    if "date" not in fields or len(fields) < 2 or "what" in fields or "why" in fields:
        return None
    if previous is None:
        return start
    if outline.first_content(below_previous) == start and not _LEDGER_TITLE.fullmatch(previous.title):
        return None  # it is the byline of the heading above
    text_above = "\n".join(outline.lines[previous.index : start])
    has_same_date = fields["date"][: len("YYYY-MM-DD")] in text_above
    if has_same_date and "\n---" not in text_above and LEADING_DATE.match(previous.title):
        return None  # the entry above is a summary of this document
    return start


def _entry_title(outline: Outline, heading: Heading) -> str:
    """Return the heading's title. For one that says nothing, such as "Context", return the line below."""
    below = outline.first_content(heading.index + 1)
    if not is_section_name(heading.title) or below is None or _is_policy(outline, heading):
        return heading.title
    first_line = plain(outline.lines[below].lstrip("#->* "))
    return shorten(first_line, TITLE_LENGTH) or heading.title
