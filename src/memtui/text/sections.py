"""A file of instructions as its sections, or as the items of its lists; and adding to one."""

import re
from dataclasses import dataclass
from itertools import pairwise

from memtui.text.frontmatter import read_header
from memtui.text.outline import Outline, plain
from memtui.text.splice import append_block, slug

_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +\S")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    """Lines, from 0."""
    title: str
    section: str = ""
    """For an item, the heading above it."""


def _outline(content: str) -> tuple[Outline, int]:
    """With the header's lines blank, so that a comment in it is no heading; and how many those are."""
    start = read_header(content).body_start
    skipped = content.count("\n", 0, start)
    return Outline("\n" * skipped + content[start:]), skipped


def section_level(outline: Outline) -> int:
    """That of the headings which divide the text: below its title, if it has just one."""
    levels = [heading.level for heading in outline.headings]
    has_title = levels[:1] == [1] and levels.count(1) == 1
    return min(levels[has_title:], default=2)


def _divided(outline: Outline, first: int, level: int) -> list[Span]:
    titles = {heading.index: plain(heading.title) for heading in outline.headings if heading.level <= level}
    opening = outline.first_content(first)
    spans = []
    for start, end in pairwise(
        [*sorted({*titles, *([] if opening is None else [opening])}), len(outline.lines)]
    ):
        end = outline.content_end(start, end)
        if _COMMENT.sub("", "\n".join(outline.lines[start + (start in titles) : end])).strip():
            spans.append(Span(start, end, titles.get(start, "")))
    return spans


def sections(content: str) -> list[Span]:
    """One that is only a heading, or only comments, is left out."""
    outline, first = _outline(content)
    return _divided(outline, first, section_level(outline))


def items(content: str) -> list[Span]:
    """Each item of a section that is just a list. Any other section is one span."""
    outline, first = _outline(content)
    return [item for span in _divided(outline, first, 6) for item in _items_of(outline, span)]


def _items_of(outline: Outline, span: Span) -> list[Span]:
    first = span.start + bool(span.title)
    text = "\n".join(outline.lines[first : span.end])
    lines = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
    opens = [
        first + i for i, line in enumerate(lines) if _BULLET.match(line) and first + i not in outline.fenced
    ]
    is_list = all(_BULLET.match(line) or not line[:1].strip() for line in lines)
    if not opens or not is_list:
        return [span]
    # A one-line comment straight above an item is about that item.
    starts = [i - (i > first and re.fullmatch(r"<!--.*-->", outline.lines[i - 1]) is not None) for i in opens]
    return [
        Span(
            start, outline.content_end(start, end), plain(lines[bullet - first].partition(" ")[2]), span.title
        )
        for bullet, (start, end) in zip(opens, pairwise([*starts, span.end]), strict=True)
    ]


def heading_for(content: str, title: str) -> str:
    return f"{'#' * section_level(_outline(content)[0])} {title}"


def with_block(content: str, block: str, end: str, section: str = "") -> tuple[str, int]:
    """`block` at the end of the section, which is added if need be; and the line that it starts on."""
    outline, _ = _outline(content)
    named = (
        i for i, heading in enumerate(outline.headings) if section and slug(heading.title) == slug(section)
    )
    position = next(named, None)
    if position is None:
        lead = f"{heading_for(content, section)}\n\n" if section else ""
        extended = append_block(content, lead + block, end)
        return extended, extended.count("\n") - block.rstrip("\n").count("\n")
    heading = outline.headings[position]
    following = (
        other.index
        for other in outline.headings[position + 1 :]
        if other.level <= heading.level or not block.startswith("#")
    )
    last = outline.content_end(heading.index, next(following, len(outline.lines)))
    lines = re.findall(r"[^\n]*\n|[^\n]+", content)
    above = "".join(lines[:last])
    continues_list = _BULLET.match(block) and (_BULLET.match(lines[last - 1]) or lines[last - 1][0] == " ")
    above += end * (not above.endswith("\n")) + end * (not continues_list)
    return above + (block.rstrip("\n") + "\n").replace("\n", end) + "".join(lines[last:]), above.count(
        "\n"
    ) + 1
