"""Shape text that moves, so that it reads well in a file of its own or in another section.

Text that moves has LF line ends.
"""

import re
from collections.abc import Sequence
from textwrap import indent

from memtui.text.blocks.parser import DEEPEST_HEADING, highest_heading
from memtui.text.blocks.tree import Block, Kind
from memtui.text.content import line_end
from memtui.text.outline import Outline, close_fences, outline_of_file, plain
from memtui.text.regex import Regex
from memtui.text.replacing import joined_texts
from memtui.text.sections import find_section, heading_for, with_block

# "- ", "* " or "12. "
_MARKER = Regex(r" {0,3}(?:(?P<number>\d{1,9})(?P<dot>[.)])|[-*+]) +")


def gathered(texts: Sequence[str]) -> str:
    """Join blocks into one text. Sections come last and at one level, so that none takes in another block."""
    sections = [with_top_level(text, 2) for text in texts if Outline(text).title_heading()]
    others: list[str] = []
    for text in texts:
        if Outline(text).title_heading():
            continue
        rows = _rows_for(others[-1].split("\n"), text) if others else ""
        if rows:
            others[-1] += "\n" + rows
        else:
            others.append(text.strip("\n"))
    loose = joined_texts(others)
    if len(others) > 1 or _MARKER.match(loose):
        loose = _with_markers(loose, after="")
    return joined_texts([text for text in (loose, *sections) if text])


def with_top_level(text: str, level: int) -> str:
    """Move all headings up or down together, so that the highest has this level. Open code is closed."""
    outline = Outline(text.strip("\n"))
    lines = list(outline.lines)
    close_fences(lines, outline)
    outline = Outline("\n".join(lines))
    shift = level - min((heading.level for heading in outline.headings), default=level)
    for heading in reversed(outline.headings):
        hashes = "#" * min(DEEPEST_HEADING, heading.level + shift)
        lines[heading.index : heading.end] = [f"{hashes} {heading.title}"]
    return "\n".join(lines) + "\n"


def split_title(text: str) -> tuple[str, str]:
    """Return the title and the rest of a text that is one section. Any other text has the title ""."""
    outline = Outline(text)
    blocks = [block for block in outline.blocks if block.kind is not Kind.DIVIDER]
    if len(blocks) != 1 or blocks[0].kind is not Kind.SECTION:
        return "", text
    return plain(blocks[0].title), "\n".join(outline.lines[blocks[0].body_start :]).strip("\n") + "\n"


def as_page(title: str, body: str) -> str:
    return f"# {title}\n\n{with_top_level(body, 2)}"


def with_section_added(content: str, title: str, body: str) -> tuple[str, str, int]:
    """Add a section at the end of a file. Return the new content, the added text and its first line."""
    heading = heading_for(content, title)
    text = f"{heading}\n\n{with_top_level(body, heading.index(' ') + 1)}"
    changed, line = with_block(content, text, line_end(content))
    return changed, text, line


def with_text_in_section(content: str, section: str, text: str) -> tuple[str, str, int]:
    """Add a text to a section, which is made if it is missing. Return as `with_section_added` does.

    The text gets that section's heading levels and list markers, and its rows join a table like their own.
    """
    outline = outline_of_file(content)
    found = find_section(outline, section)
    level = found.level if found else heading_for(content, section).index(" ")
    lines = with_top_level(text, level + 1).split("\n")
    first_heading = next((heading.index for heading in Outline("\n".join(lines)).headings), len(lines))
    loose = "\n".join(lines[:first_heading]).strip("\n")
    subsections = "\n".join(lines[first_heading:]).strip("\n")
    if found and loose:
        loose = _fitted_below(outline, found, loose).rstrip("\n")
    # The subsections are added first, since they go below the rest and so do not change its line.
    added, line = "", 1
    for added in filter(None, (subsections, loose)):
        content, line = with_block(content, added, line_end(content), section)
    return content, added + "\n", line


def _fitted_below(outline: Outline, section: Block, text: str) -> str:
    """Make a text continue the list or the table with which a section's own text ends."""
    own_blocks = [block for block in section.inner_blocks if highest_heading(block) > DEEPEST_HEADING]
    if not own_blocks:
        return text
    last = own_blocks[-1]
    if last.kind is Kind.TABLE:
        return _rows_for(outline.lines[last.start : last.end], text) or text
    if last.kind is not Kind.ITEM:
        return text
    is_one_paragraph = [block.kind for block in Outline(text).blocks] == [Kind.PARAGRAPH]
    if is_one_paragraph:
        text = "- " + indent(text, "  ").lstrip()
    return _with_markers(text, after=outline.lines[last.start])


def _rows_for(table: Sequence[str], text: str) -> str:
    """Return a table's rows, if it has the same columns as `table`. Otherwise return ""."""
    outline = Outline(text.strip("\n"))
    if [block.kind for block in outline.blocks] != [Kind.TABLE]:
        return ""
    has_same_columns = outline.lines[0].replace(" ", "") == table[0].replace(" ", "")
    return "\n".join(outline.lines[2:]) if has_same_columns and "|" in table[-1] else ""


def _with_markers(text: str, after: str) -> str:
    """Give each list one kind of marker, with numbers in order. The first continues the item `after`."""
    outline = Outline(text)
    lines = list(outline.lines)
    previous = _MARKER.match(after)
    for block in outline.blocks:
        own = _MARKER.match(lines[block.start]) if block.kind is Kind.ITEM else None
        if not own:
            previous = None
            continue
        marker = _next_marker(previous, own)
        lines[block.start] = marker + lines[block.start][own.end() :]
        for index in block.lines[1:]:
            if lines[index].startswith(" " * own.end()):
                lines[index] = " " * len(marker) + lines[index][own.end() :]
        previous = _MARKER.match(marker)
    return "\n".join(lines) + "\n"


def _next_marker(previous: re.Match[str] | None, own: re.Match[str]) -> str:
    if previous is None:
        return f"1{own['dot']} " if own["number"] else own[0]
    if previous["number"]:
        return f"{int(previous['number']) + 1}{previous['dot']} "
    return previous[0]
