"""Edit the lines of a MEMORY.md. Claude writes that file, so as few lines as possible are touched."""

import re
from collections.abc import Collection, Mapping, Sequence
from urllib.parse import quote, unquote

from memtui.errors import Refused
from memtui.layouts.loaded_lines import loaded_lines
from memtui.model.memory import Memory
from memtui.text.content import line_end, split_lines
from memtui.text.display import shorten, visible_line

Topics = Mapping[str, Memory]
"""Topics by their path within the memory folder."""

_LINK = re.compile(r"\[([^\]\n]{0,300})\]\((?:\./)?([^)#\s]{1,300})[^)\n]{0,100}\)")
_FEW_TOPICS = 20
_LINE_LENGTH = 150


def updated_index(index: str, old: Topics, new: Topics) -> str:
    """Return the index with the lines changed for topics that were added, removed or described anew."""
    removed = old.keys() - new.keys()
    added = new.keys() - old.keys()
    old_lines = split_lines(index)
    candidates = _lines_that_may_link(old_lines, old.keys() | new.keys())
    lines: list[str] = []
    vacated = None
    for line in old_lines:
        if line not in candidates:
            lines.append(line)
            continue
        targets = _link_targets(line)
        if targets and targets <= removed:
            vacated = len(lines)
            continue
        for name in targets & old.keys() & new.keys():
            line = _with_description(line, old[name].description, new[name].description)
        lines.append(_without_links(line, removed))

    if not added:
        return "".join(lines)
    end = line_end(index)
    for name in sorted(added - _link_targets("\n".join(candidates)), reverse=True):
        # A topic that replaces another takes its place.
        position = _after_same_type(lines, name) if vacated is None else vacated
        if position and not lines[position - 1].endswith("\n"):
            lines[position - 1] += end
        lines.insert(position, _index_line(name, new[name]) + end)
    return "".join(lines)


def _lines_that_may_link(lines: Sequence[str], names: Collection[str]) -> set[str]:
    """Rule out most lines of a long index quickly. A `%` may hide a name in a quoted link."""
    if len(names) >= _FEW_TOPICS:
        return set(lines)
    return {line for name in ("%", *names) for line in lines if name in line}


def _link_targets(text: str) -> set[str]:
    return {unquote(link[2]) for link in _LINK.finditer(text)}


def _with_description(line: str, old: str, new: str) -> str:
    """Replace the old description, if the line ends with it."""
    if not old or not new or not line.rstrip().endswith(old):
        return line
    before, _, after = line.rpartition(old)
    return before + new + after


def _without_links(line: str, targets: Collection[str]) -> str:
    """Turn each link to one of the targets into plain text."""
    return _LINK.sub(lambda link: link[1] if unquote(link[2]) in targets else link[0], line)


def _after_same_type(lines: Sequence[str], name: str) -> int:
    """Return the position after the last topic whose name starts with the same type, or else the end."""
    link_start = f"]({name.partition('_')[0]}_"
    positions = [number for number, line in enumerate(lines, 1) if link_start in line]
    return positions[-1] if positions else len(lines)


def _index_line(name: str, topic: Memory) -> str:
    title = re.sub(r"[][]", "", shorten(visible_line(topic.title), 60))
    link = f"- [{title}]({quote(name, errors='surrogateescape')})"
    description = shorten(visible_line(topic.description), max(30, _LINE_LENGTH - len(link) - 3))
    return f"{link} — {description}" if description else link


def line_pointing_to(index: str, name: str) -> int:
    """Return the number of the first line that links to the topic, or 0."""
    for number, line in enumerate(split_lines(index), 1):
        if name in _link_targets(line):
            return number
    return 0


def with_line_raised(index: str, line: int, first_cut_line: int | None) -> str:
    """Move an entry to the top of its section, or if it is there or that does not load, of the first list."""
    lines = split_lines(index if index.endswith("\n") else index + line_end(index))
    loaded = [number - 1 for number, text in loaded_lines(index) if text.strip()]
    headings = [position for position in loaded if lines[position].startswith("#")]
    if line - 1 not in loaded or line - 1 in headings:
        raise Refused(f"line {line} is not an entry of the index")

    start, stop = _entry_around(lines, line - 1)
    entries = [position for position in loaded if lines[position].startswith(("- ", "* ", "+ "))]
    if not entries:
        entries = [position for position in loaded if not lines[position].startswith("#")]
    entries_above = [position for position in entries if position < start]
    if not entries_above:
        raise Refused("it is at the top of the index already")

    heading = max((position for position in headings if position < start), default=-1)
    in_section = [position for position in entries_above if position > heading]
    top = entries_above[0]
    if in_section and (first_cut_line is None or in_section[0] + 1 < first_cut_line):
        top = in_section[0]
    return "".join([*lines[:top], *lines[start:stop], *lines[top:start], *lines[stop:]])


def _entry_around(lines: Sequence[str], position: int) -> tuple[int, int]:
    """Return the slice of the entry that a line is part of, with the indented lines that continue it."""
    start = position
    while start and lines[start][0] in " \t" and lines[start - 1].strip():
        start -= 1
    stop = position + 1
    while stop < len(lines) and lines[stop][0] in " \t" and lines[stop].strip():
        stop += 1
    return start, stop
