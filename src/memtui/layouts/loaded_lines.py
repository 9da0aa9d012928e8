"""The lines of a file that reach an agent, if its tool drops the header and block comments."""

import re
from collections.abc import Iterator, Sequence

from memtui.text.blocks.scanner import TAG
from memtui.text.blocks.tree import Block, Kind
from memtui.text.content import split_end, split_lines
from memtui.text.outline import Outline
from memtui.text.regex import Regex

HEADER = Regex(r"---[^\S\n]*\n(.*?)---[^\S\n]*\n?", re.DOTALL)
"""Such a tool drops all from a first line of "---" to the next three dashes, even if it is not YAML."""


def loaded_lines(content: str) -> list[tuple[int, str]]:
    """Return each line outside the header and block comments, with its number in the file."""
    header = HEADER.match(content)
    body_start = header.end() if header else 0
    body = content[body_start:]
    first_number = content.count("\n", 0, body_start) + 1
    lines = dict(enumerate(split_lines(body)))
    if "<!--" in body:
        outline = Outline(body)
        in_html = _lines_in_html(outline)
        for comment in _block_comments(outline, outline.blocks):
            if comment.start in in_html:
                continue
            _, end = split_end(lines[comment.end - 1])
            rest = outline.text_beside_comments(comment)
            lines.update(dict.fromkeys(comment.lines, ""))
            if rest.strip():
                lines[comment.end - 1] = rest + end
    return [(first_number + index, line) for index, line in lines.items() if line]


def _lines_in_html(outline: Outline) -> set[int]:
    """Return the lines that follow a tag with no blank line between. A comment there is part of the HTML."""
    found = set()
    is_html = False
    for index, line in enumerate(outline.lines):
        if not line.strip():
            is_html = False
        elif is_html:
            found.add(index)
        else:
            is_html = TAG.match(line) is not None and index not in outline.fenced
    return found


def _block_comments(outline: Outline, blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield the comments that are in no list item. The marker of a region may be one."""
    for block in blocks:
        starts_with_comment = outline.lines[block.start].lstrip().startswith("<!--")
        if block.kind in (Kind.COMMENT, Kind.LONE_MARKER) and starts_with_comment:
            yield block
        elif block.kind is Kind.REGION and starts_with_comment:
            yield Block(Kind.COMMENT, block.start, block.body_start)
            yield Block(Kind.COMMENT, block.end - 1, block.end)
        if block.kind in (Kind.SECTION, Kind.REGION):
            yield from _block_comments(outline, block.children)
