"""An entry in one of Squad's files of many: a ledger of decisions, an agent's history or a policy file."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.layouts.squad.grammar import LEADING_DATE
from memtui.text.outline import Outline

DEEPEST_ENTRY = 3
"""A heading below this level never starts an entry."""
TITLE_LENGTH = 100
"""A title that is made from a line of text is shortened to this."""
ADDED_RULES = "## Added rules"
"""The heading above a policy file's dated entries. Without it they would be part of its last section."""


@frozen
class Entry:
    start: int
    end: int
    """The line after its last. The blank lines and horizontal rules that follow are not part of it."""
    heading: str


class Boundary(NamedTuple):
    """A line at which the entry above ends."""

    line: int
    heading: str | None
    """The heading of the entry that starts here, or None if none does."""


def entries_between(outline: Outline, boundaries: Iterable[Boundary]) -> list[Entry]:
    in_order = sorted(boundaries, key=lambda boundary: boundary.line)
    in_order.append(Boundary(len(outline.lines), None))
    return [
        Entry(start.line, outline.content_end(start.line, end.line), start.heading)
        for start, end in pairwise(in_order)
        if start.heading is not None
    ]


def added_rules(outline: Outline) -> list[Entry]:
    """Find the dated entries at the end of a policy file. All that is above them is one memory."""
    boundaries: list[Boundary] = []
    for heading in reversed(outline.hash_headings):
        if heading.level > DEEPEST_ENTRY:
            continue
        is_right_above_entry = boundaries and outline.first_content(heading.end) == boundaries[-1].line
        if is_right_above_entry and outline.lines[heading.index].rstrip() == ADDED_RULES:
            boundaries.append(Boundary(heading.index, None))
            continue
        if heading.level < DEEPEST_ENTRY or not LEADING_DATE.match(heading.title):
            break
        boundaries.append(Boundary(heading.index, heading.title))
    return entries_between(outline, boundaries)


def end_of_own_rules(outline: Outline, first_entry: Entry) -> int:
    """Return the line after a policy file's own text, which stands above the entries and their heading."""
    end = outline.content_end(0, first_entry.start)
    if end and outline.lines[end - 1].rstrip() == ADDED_RULES:
        return outline.content_end(0, end - 1)
    return end


def needs_added_rules_heading(content: str) -> bool:
    """Tell whether an entry at the end of this policy file would join a section about something else."""
    outline = Outline(content)
    sections = [outline.lines[heading.index] for heading in outline.hash_headings if heading.level == 2]
    return bool(sections) and sections[-1].rstrip() != ADDED_RULES
