"""Split a file of instructions into its sections or its list items, and add a block to it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from memtui.frozen import frozen
from memtui.text.blocks.parser import DEEPEST_HEADING, highest_heading
from memtui.text.blocks.tree import WORDLESS_KINDS, Block, Kind, blocks_around, walk
from memtui.text.content import split_lines
from memtui.text.outline import Outline, outline_of_file, plain
from memtui.text.parts import text_start
from memtui.text.splice import append_block, slug


@frozen
class Span:
    """The lines of a section or an item, counted from 0. `end` is the line after the last."""

    start: int
    end: int
    title: str
    section: str = ""
    """For an item, the heading above it."""


@frozen
class _Part:
    """A section, less the sections below it that are parts of their own; or the text above a heading."""

    heading: Block | None
    blocks: Sequence[Block]

    @property
    def span(self) -> Span:
        blocks = [block for block in self.blocks if block.kind is not Kind.DIVIDER]
        if self.heading:
            return Span(self.heading.start, blocks[-1].end, plain(self.heading.title))
        return Span(blocks[0].start, blocks[-1].end, "")


def sections(content: str) -> list[Span]:
    """List the sections of a file. One that has only a heading or comments is left out."""
    outline = outline_of_file(content)
    return [part.span for part in _parts_with_words(outline, _section_level(outline))]


def items(content: str) -> list[Span]:
    """List each item of the sections that are just a list. Any other section is one span."""
    outline = outline_of_file(content)
    return [span for part in _parts_with_words(outline, DEEPEST_HEADING) for span in _items_of(outline, part)]


def _section_level(outline: Outline) -> int:
    """Return the level of the headings that divide the text. A single title at the top does not count."""
    levels = [heading.level for heading in outline.headings]
    has_title = levels[:1] == [1] and levels.count(1) == 1
    if has_title:
        levels = levels[1:]
    return min(levels, default=2)


def _parts_with_words(outline: Outline, level: int) -> Iterator[_Part]:
    for part in _parts(outline.blocks, None, level):
        if any(_has_words(outline, block) for block in walk(part.blocks)):
            yield part


def _parts(blocks: Sequence[Block], heading: Block | None, level: int) -> Iterator[_Part]:
    """Split at the headings of that level or higher, and at the markers of a region that holds one."""
    for is_divided, run in groupby(blocks, lambda block: highest_heading(block) <= level):
        if not is_divided:
            yield _Part(heading, list(run))
        else:
            for block in run:
                yield from _parts(block.children, block if block.kind is Kind.SECTION else None, level)
        heading = None


def _has_words(outline: Outline, block: Block) -> bool:
    if block.kind is Kind.COMMENT:
        return bool(outline.text_beside_comments(block).strip())
    return block.kind not in (*WORDLESS_KINDS, Kind.REGION)


def _items_of(outline: Outline, part: _Part) -> list[Span]:
    section = part.span
    blocks = [block for block in part.blocks if _has_words(outline, block) or block.kind is Kind.REGION]
    if any(block.kind is not Kind.ITEM for block in blocks):
        return [section]
    # A one-line comment straight above an item is about that item.
    comments = {block.start for block in part.blocks if block.kind is Kind.COMMENT and len(block.lines) == 1}
    starts = [item.start - 1 if item.start - 1 in comments else item.start for item in blocks]
    spans = []
    for item, start, end in zip(blocks, starts, [*starts[1:], section.end], strict=True):
        first_line = outline.lines[item.start]
        title = plain(first_line[text_start(first_line) :])
        spans.append(Span(start, outline.content_end(start, end), title, section.title))
    return spans


def heading_for(content: str, title: str) -> str:
    """Return the heading line for a new section of this file."""
    level = _section_level(outline_of_file(content))
    return f"{'#' * level} {title}"


def find_section(outline: Outline, title: str) -> Block | None:
    """Return the first section with that title."""
    wanted = slug(title)
    return next(
        (block for block in outline.blocks_of_kind(Kind.SECTION) if slug(block.title) == wanted), None
    )


def with_block(content: str, block: str, end: str, section: str = "") -> tuple[str, int]:
    """Add `block` at the end of a section. Return the new text, and the line on which the block starts.

    A section that the file lacks is added. With no section, the block goes at the end of the file.
    """
    block = block.rstrip("\n")
    outline = outline_of_file(content)
    found = find_section(outline, section) if section else None
    if found is None:
        heading = f"{heading_for(content, section)}\n\n" if section else ""
        extended = append_block(content, heading + block, end)
        return extended, extended.count("\n") - block.count("\n")

    # A block with a heading goes after the subsections. Any other would join the last of them there.
    index = found.end if block.startswith("#") else end_of_own_text(found)
    return with_block_at(content, block, index, end)


def end_of_own_text(section: Block) -> int:
    """Return the line after a section's last block that is in none of its subsections."""
    own_blocks = [block for block in section.inner_blocks if highest_heading(block) > DEEPEST_HEADING]
    return own_blocks[-1].end if own_blocks else section.body_start


def with_block_at(content: str, block: str, index: int, end: str) -> tuple[str, int]:
    """Put `block` above the line `index`, with the blank lines that it needs. Return as `with_block` does."""
    outline = outline_of_file(content)
    lines = split_lines(content)
    above, below = "".join(lines[:index]), "".join(lines[index:])
    if above and not above.endswith("\n"):
        above += end
    if above.strip() and lines[index - 1].strip() and not _joins(block, outline, index - 1):
        above += end
    if below and lines[index].strip() and not _joins(block, outline, index):
        below = end + below
    return above + (block.rstrip("\n") + "\n").replace("\n", end) + below, above.count("\n") + 1


def _joins(block: str, outline: Outline, neighbour: int) -> bool:
    """Tell whether the block is one more item of the list, or row of the table, that has this line."""
    kinds = [around.kind for around in blocks_around(outline.blocks, neighbour, neighbour + 1)]
    if block.lstrip().startswith("|"):
        return Kind.TABLE in kinds
    return Kind.ITEM in kinds and bool(block[: text_start(block)].strip())
