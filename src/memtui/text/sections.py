"""Split a file of instructions into its sections or its list items, and add a block to it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from memtui.text.content import split_lines
from memtui.text.frontmatter import read_header
from memtui.text.outline import DEEPEST_HEADING, Outline, outline_of_body, plain
from memtui.text.splice import append_block, slug

# "- item" or "1. item"
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +\S")
# "<!-- note -->", or a comment that is never closed
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ONE_LINE_COMMENT = re.compile(r"<!--.*-->")


@dataclass(frozen=True)
class Span:
    """The lines of a section or an item, counted from 0. `end` is the line after the last."""

    start: int
    end: int
    title: str
    section: str = ""
    """For an item, the heading above it."""


def sections(content: str) -> list[Span]:
    """List the sections of a file. One that has only a heading or comments is left out."""
    outline = _outline(content)
    return _split_at_headings(outline, _section_level(outline))


def items(content: str) -> list[Span]:
    """List each item of the sections that are just a list. Any other section is one span."""
    outline = _outline(content)
    spans = []
    for section in _split_at_headings(outline, DEEPEST_HEADING):
        spans += _items_of(outline, section)
    return spans


def _outline(content: str) -> Outline:
    return outline_of_body(content, read_header(content).body_start)


def _section_level(outline: Outline) -> int:
    """Return the level of the headings that divide the text. A single title at the top does not count."""
    levels = [heading.level for heading in outline.headings]
    has_title = levels[:1] == [1] and levels.count(1) == 1
    if has_title:
        levels = levels[1:]
    return min(levels, default=2)


def _split_at_headings(outline: Outline, level: int) -> list[Span]:
    titles = {heading.index: plain(heading.title) for heading in outline.headings if heading.level <= level}
    starts = set(titles)
    first_line = outline.first_content()
    if first_line is not None:  # text above the first heading is a section too
        starts.add(first_line)
    spans = []
    for start, next_start in pairwise([*sorted(starts), len(outline.lines)]):
        end = outline.content_end(start, next_start)
        body_start = start + 1 if start in titles else start
        body = "\n".join(outline.lines[body_start:end])
        if _COMMENT.sub("", body).strip():
            spans.append(Span(start, end, titles.get(start, "")))
    return spans


def _items_of(outline: Outline, section: Span) -> list[Span]:
    body_start = section.start + 1 if section.title else section.start
    body = "\n".join(outline.lines[body_start : section.end])
    lines = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), body).split("\n")
    starts, titles = [], []
    for index, line in enumerate(lines, body_start):
        if not _BULLET.match(line):
            if line[:1].strip():  # text that is not indented below an item, so this is not just a list
                return [section]
        elif index not in outline.fenced:
            # A one-line comment straight above an item is about that item.
            has_comment = index > body_start and _ONE_LINE_COMMENT.fullmatch(outline.lines[index - 1])
            starts.append(index - 1 if has_comment else index)
            titles.append(plain(line.partition(" ")[2]))
    if not starts:
        return [section]
    ends = [*starts[1:], section.end]
    return [
        Span(start, outline.content_end(start, end), title, section.title)
        for start, end, title in zip(starts, ends, titles, strict=True)
    ]


def heading_for(content: str, title: str) -> str:
    """Return the heading line for a new section of this file."""
    level = _section_level(_outline(content))
    return f"{'#' * level} {title}"


def with_block(content: str, block: str, end: str, section: str = "") -> tuple[str, int]:
    """Add `block` at the end of a section. Return the new text, and the line on which the block starts.

    A section that the file lacks is added. With no section, the block goes at the end of the file.
    """
    block = block.rstrip("\n")
    outline = _outline(content)
    position = _find_heading(outline, section)
    if position is None:
        heading = f"{heading_for(content, section)}\n\n" if section else ""
        extended = append_block(content, heading + block, end)
        return extended, extended.count("\n") - block.count("\n")

    # A block with a heading goes after the subsections. Any other would join the last of them there.
    section_end = outline.section_end(position)
    if not block.startswith("#") and position + 1 < len(outline.headings):
        section_end = outline.headings[position + 1].index
    index = outline.content_end(outline.headings[position].index, section_end)
    lines = split_lines(content)
    above, below = "".join(lines[:index]), "".join(lines[index:])
    if not above.endswith("\n"):
        above += end
    if not _continues_list(block, lines[index - 1]):
        above += end
    return above + (block + "\n").replace("\n", end) + below, above.count("\n") + 1


def _find_heading(outline: Outline, title: str) -> int | None:
    """Return the position in `outline.headings` of the first heading with that title."""
    if not title:
        return None
    wanted = slug(title)
    for position, heading in enumerate(outline.headings):
        if slug(heading.title) == wanted:
            return position
    return None


def _continues_list(block: str, line_above: str) -> bool:
    is_below_item = _BULLET.match(line_above) or line_above.startswith(" ")
    return bool(is_below_item and _BULLET.match(block))
