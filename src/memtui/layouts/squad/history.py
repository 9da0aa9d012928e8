"""Find the entries in an agent's `history.md`. Most headings start one, and so does each team update."""

import re

from memtui.layouts.squad.entries import DEEPEST_ENTRY, TITLE_LENGTH, Boundary, Entry, entries_between
from memtui.layouts.squad.grammar import is_section_name
from memtui.text.dates import ISO_DATE
from memtui.text.display import shorten
from memtui.text.outline import Heading, Outline, plain
from memtui.text.read_pointers import has_pointer
from memtui.text.regex import Regex

# "📌 ..." or "- 📌 ..."
_TEAM_UPDATE = Regex(r" ?(?:[->] )?📌")
# "- 📌 Team update (2030-01-31):"
_UPDATE_PREFIX = Regex(r"^.*?📌\s*(?:team update[^)]{0,60}\)\s*[:—–-]?)?", re.IGNORECASE)


def history_entries(outline: Outline) -> list[Entry]:
    boundaries = []
    current: Heading | None = None
    for heading in outline.hash_headings:
        if heading.level > DEEPEST_ENTRY or (current and _continues(current, heading)):
            continue
        boundaries.append(Boundary(heading.index, heading.title))
        current = None if has_pointer(heading.title) else heading  # a pointer has no sections
    for index, line in enumerate(outline.lines):
        if index not in outline.fenced and _TEAM_UPDATE.match(line):
            boundaries.append(Boundary(index, _title_of_update(line)))
    first = outline.first_content()
    if first is not None and all(first < boundary.line for boundary in boundaries):
        boundaries.append(Boundary(first, shorten(plain(outline.lines[first]), TITLE_LENGTH)))
    return [entry for entry in entries_between(outline, boundaries) if not _is_only_a_title(outline, entry)]


def _continues(current: Heading, heading: Heading) -> bool:
    """Say whether `heading` is a section of the entry that starts at `current`."""
    if current.level == 1 or ISO_DATE.search(heading.title):
        return False
    if heading.level > current.level:
        return ISO_DATE.search(current.title) is not None
    groups_entries = heading.title.lower() == "learnings"
    return heading.level == current.level and is_section_name(heading.title) and not groups_entries


def _title_of_update(line: str) -> str:
    update = _UPDATE_PREFIX.sub("", plain(line)).strip()
    return shorten(update, TITLE_LENGTH) or "Team update"


def _is_only_a_title(outline: Outline, entry: Entry) -> bool:
    """Say whether it is a heading with nothing below it, or the file's title with a one-line motto."""
    lines = [line for line in outline.lines[entry.start : entry.end] if line.strip()]
    if len(lines) == 1:
        return lines[0].lstrip().startswith("#")
    if len(lines) == 2:
        return lines[0].startswith("# ") and lines[1].startswith(">")
    return not lines
