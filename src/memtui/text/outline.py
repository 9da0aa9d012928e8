"""A Markdown text: its lines, its tree of blocks, and its headings and bold-labelled fields.

An `index` is the position of a line, counted from 0.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from memtui.frozen import frozen
from memtui.text.blocks.parser import DEEPEST_HEADING, parse_blocks
from memtui.text.blocks.scanner import scan
from memtui.text.blocks.tree import Block, Kind, walk
from memtui.text.caching import cached_by_text
from memtui.text.frontmatter import read_header
from memtui.text.regex import Regex

# "---", "***" or "___"
_HORIZONTAL_RULE = Regex(r" {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$")
# "**By:** Ada" or "- **By**: Ada"
_FIELD = Regex(r"(?:[-*>] +)?\*\*([^*:\n]{1,40})(?::\*\*|\*\*:)[ \t]*(.*)")
COMMENT = Regex(r"<!--.*?-->", re.DOTALL)


@frozen
class Heading:
    index: int
    level: int
    title: str
    line_count: int = 1
    """More than 1 if it is underlined."""

    @property
    def end(self) -> int:
        """The index of the line below it."""
        return self.index + self.line_count


class Outline:
    """The text is parsed only when something is asked that needs its blocks."""

    def __init__(self, content: str) -> None:
        self._content = content

    @cached_property
    def lines(self) -> list[str]:
        return _lines_of(self._content)

    @cached_property
    def blocks(self) -> list[Block]:
        """They may be shared with another outline of the same text, and must not be changed."""
        return _shared_blocks(self._content)

    def blocks_of_kind(self, kind: Kind) -> list[Block]:
        return [block for block in walk(self.blocks) if block.kind is kind]

    @cached_property
    def _fences(self) -> list[Block]:
        may_have_fences = "```" in self._content or "~~~" in self._content
        return self.blocks_of_kind(Kind.FENCE) if may_have_fences else []

    @cached_property
    def fenced(self) -> set[int]:
        """The indexes of the lines in fenced code blocks."""
        return {index for fence in self._fences for index in fence.lines}

    @property
    def unclosed_fences(self) -> list[Block]:
        return [fence for fence in self._fences if fence.missing_fence]

    @cached_property
    def headings(self) -> list[Heading]:
        """The headings of its sections. One in a comment, a quote or a list item starts none."""
        return list(_headings_in(self.blocks))

    @cached_property
    def hash_headings(self) -> list[Heading]:
        """The headings that start with `#`, for the formats that know no others."""
        return [heading for heading in self.headings if heading.line_count == 1]

    @cached_property
    def regions_and_markers(self) -> list[Block]:
        """The regions, and the markers that have lost their partner."""
        if "<" not in self._content:
            return []
        return [block for block in walk(self.blocks) if block.kind in (Kind.REGION, Kind.LONE_MARKER)]

    def text_beside_comments(self, comment: Block) -> str:
        """Return what the lines of a comment hold besides it, as in `<!-- note --> text`."""
        return COMMENT.sub("", "\n".join(self.lines[comment.start : comment.end]))

    def is_filler(self, index: int) -> bool:
        """Say whether a line is blank or is a horizontal rule."""
        line = self.lines[index]
        if not line.strip():
            return True
        return _HORIZONTAL_RULE.match(line) is not None and index not in self.fenced

    def field_at(self, index: int) -> tuple[str, str] | None:
        """Return the lower-cased label and the value of a line such as `**By:** Ada`."""
        match = _FIELD.match(self.lines[index])
        if not match or index in self.fenced:
            return None
        return match[1].strip().lower(), match[2].strip()

    def field_block(self, start: int) -> tuple[dict[str, str], int]:
        """Return the fields from `start` up to the first other text, and the index after the last field."""
        fields: dict[str, str] = {}
        end = start
        for index in range(start, len(self.lines)):
            if field := self.field_at(index):
                fields.setdefault(*field)
                end = index + 1
            elif self.lines[index].strip():
                break
        return fields, end

    def fields_in(self, start: int, end: int) -> dict[str, str]:
        """Return the first value of each label in these lines."""
        fields = (self.field_at(index) for index in reversed(range(start, end)))
        return dict(field for field in fields if field)

    def content_end(self, start: int, end: int) -> int:
        """Move `end` back past blank lines and horizontal rules, but not past `start`."""
        while end > start and self.is_filler(end - 1):
            end -= 1
        return end

    def first_content(self, start: int = 0) -> int | None:
        """Return the index of the first line from `start` on that is not filler."""
        for index in range(start, len(self.lines)):
            if not self.is_filler(index):
                return index
        return None

    def section_end(self, position: int) -> int:
        """Return the index at which the section of `headings[position]` ends, with its subsections."""
        level = self.headings[position].level
        for heading in self.headings[position + 1 :]:
            if heading.level <= level:
                return heading.index
        return len(self.lines)

    def title_heading(self) -> Heading | None:
        """Return the heading that the text starts with, if it starts with one."""
        return self._title_heading

    @cached_property
    def _title_heading(self) -> Heading | None:
        first = self.first_content()
        if first is None:
            return None
        # Every file is asked for its title, so only the lines that can make one are parsed.
        block = scan(self.lines[first : first + 2])[0]
        if block.kind is not Kind.SECTION:
            return None
        return Heading(first, block.level, block.title, block.end)

    def title(self) -> str:
        """Return the heading that the text starts with, or else its first line."""
        if heading := self.title_heading():
            return heading.title
        first = self.first_content()
        if first is None:
            return ""
        return plain(self.lines[first].lstrip("->* \t"))


def _lines_of(content: str) -> list[str]:
    lines = content.removesuffix("\n").split("\n")
    if "\r" in content:
        return [line.removesuffix("\r") for line in lines]
    return lines


# A file's layout, its imports and its passages each make an outline of it, one after the other.
@cached_by_text(maxsize=8)
def _shared_blocks(content: str) -> list[Block]:
    return parse_blocks(_lines_of(content))


def _headings_in(blocks: Sequence[Block]) -> Iterator[Heading]:
    for block in blocks:
        if block.kind is Kind.SECTION:
            yield Heading(block.start, block.level, block.title, block.body_start - block.start)
        if block.kind in (Kind.SECTION, Kind.REGION):
            yield from _headings_in(block.children)


def outline_of_body(content: str, body_start: int) -> Outline:
    """Outline a file with its header's lines blanked, so that a comment in the header is not a heading."""
    return Outline(_without_header(content, body_start))


def _without_header(content: str, body_start: int) -> str:
    return "\n" * content.count("\n", 0, body_start) + content[body_start:]


@cached_by_text(maxsize=6)
def shared_outline(content: str) -> Outline:
    """Outline a text that several steps of a plan will ask about. The result must not be changed."""
    return Outline(content)


def outline_of_file(content: str) -> Outline:
    """Return the shared outline of a whole file, less its header."""
    return shared_outline(_without_header(content, read_header(content).body_start))


def plain(inline: str) -> str:
    """Remove the bold marks from a line."""
    return inline.replace("**", "").strip()


def demote_headings(lines: Sequence[str], headings: Sequence[Heading], shallowest: int) -> list[str]:
    """Push `headings` down together until none is above level `shallowest`. Every line keeps its index."""
    top_level = min((heading.level for heading in headings), default=shallowest)
    shift = max(0, shallowest - top_level)
    demoted = list(lines)
    for heading in headings:
        hashes = "#" * min(DEEPEST_HEADING, heading.level + shift)
        if heading.line_count == 1:
            demoted[heading.index] = hashes + lines[heading.index].lstrip(" ").lstrip("#")
        elif shift:
            blank_lines = [""] * (heading.line_count - 1)
            demoted[heading.index : heading.end] = [f"{hashes} {heading.title}", *blank_lines]
    return demoted


def close_fences(lines: list[str], outline: Outline) -> None:
    """Close each of the outline's code blocks that is open, so that it cannot hide what is put after it."""
    for fence in reversed(outline.unclosed_fences):
        lines.insert(fence.end, fence.missing_fence)


def nest_below(text: str, level: int) -> str:
    """Prepare a text to stand below a heading of that level, so that it cannot end or hide a section."""
    outline = Outline(text.strip("\n"))
    lines = demote_headings(outline.lines, outline.headings, level + 1)
    close_fences(lines, outline)
    return "\n".join(lines)
