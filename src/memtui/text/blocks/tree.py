"""The tree of blocks in a Markdown text. Lines are counted from 0, and `end` is the line after the last."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    SECTION = "section"
    ITEM = "item"
    PARAGRAPH = "paragraph"
    QUOTE = "quote"
    TABLE = "table"
    ROW = "row"
    FENCE = "fence"
    CODE = "code"
    """Code that is indented, and has no fence."""
    COMMENT = "comment"
    DIVIDER = "divider"
    TAG = "tag"
    """An XML-style tag that is alone on its line, and is no marker."""
    REGION = "region"
    """A pair of markers, and all that is between them."""
    LONE_MARKER = "marker"
    # These two are parts of a line. See `text/parts.py`.
    ENTRY = "entry"
    SENTENCE = "sentence"


PROSE_KINDS = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)
CODE_KINDS = (Kind.FENCE, Kind.CODE)
WORDLESS_KINDS = (Kind.DIVIDER, Kind.LONE_MARKER, Kind.TAG)


@dataclass(slots=True, eq=False)
class Block:
    kind: Kind
    start: int
    end: int
    children: list["Block"] = field(default_factory=list)
    title: str = ""
    """A section's heading, or the name in a marker."""
    level: int = 0
    """A section's depth, from 1 to 6."""
    body_start: int = 0
    """The line after a section's heading, or after a region's first marker."""
    missing_fence: str = ""
    """For a code block that is never closed, the line that would close it."""
    is_generated: bool = False
    """It is a region, or one marker of a region, that a tool writes."""

    @property
    def lines(self) -> range:
        return range(self.start, self.end)

    @property
    def inner_blocks(self) -> list["Block"]:
        """The children that are blocks of their own. What stands on an item's first line is the item."""
        children = [child for child in self.children if child.kind is not Kind.DIVIDER]
        if self.kind is Kind.ITEM:
            return [child for child in children if child.start > self.start]
        return children


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield each block, and then the blocks inside it."""
    for block in blocks:
        yield block
        if block.children:
            yield from walk(block.children)


def blocks_around(blocks: Iterable[Block], start: int, end: int) -> list[Block]:
    """List the blocks that hold all of these lines, outermost first."""
    for block in blocks:
        if block.start <= start and end <= block.end:
            return [block, *blocks_around(block.inner_blocks, start, end)]
    return []
