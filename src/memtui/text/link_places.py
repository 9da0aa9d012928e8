"""Find the blocks of a file in which a person has written links, and the index entries among those links."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtui.frozen import frozen
from memtui.text.blocks.tree import Block, Kind
from memtui.text.links import Pointer, inline_prose_of, links_in
from memtui.text.outline import Outline
from memtui.text.parts import Span, entry_spans, text_start
from memtui.text.regex import Regex

_NOT_PROSE = (Kind.FENCE, Kind.CODE, Kind.COMMENT, Kind.DIVIDER, Kind.TAG, Kind.LONE_MARKER)
_NEIGHBOURS = 5
# The text of a table's cell. A "|" in a wiki link does not end it.
_CELL = Regex(r"(?:\[\[[^\[\]\n]*\]\]|\\.|[^|\r\n])+")


class Entry(NamedTuple):
    """A link with its hook: the words that say what the linked note is about."""

    link: Pointer
    span: Span


@frozen
class Prose:
    """A paragraph, a heading, a quote or a table row."""

    kind: Kind
    lines: range
    parents: tuple[Block, ...]
    """The blocks that hold it, outermost first."""
    siblings: Sequence[Block]
    """The blocks that are beside it. For an item's own text, those that are beside the item."""

    @property
    def item(self) -> Block | None:
        """The list item whose own text it is."""
        parent = self.parents[-1] if self.parents else None
        if parent and parent.kind is Kind.ITEM and parent.start == self.lines.start:
            return parent
        return None

    def text_in(self, lines: Sequence[str]) -> str:
        return "".join(lines[self.lines.start : self.lines.stop])


def prose_at(outline: Outline, wanted_lines: Sequence[int]) -> list[Prose]:
    """List the prose that has one of these sorted lines. Code, comments and generated regions are none."""
    if not wanted_lines:
        return []
    return list(_prose_in(outline.blocks, wanted_lines, parents=(), outer_blocks=()))


def _prose_in(
    blocks: Sequence[Block], wanted: Sequence[int], parents: tuple[Block, ...], outer_blocks: Sequence[Block]
) -> Iterator[Prose]:
    first = bisect_left(blocks, wanted[0] + 1, key=lambda block: block.end)
    for block in blocks[first:]:
        if block.start > wanted[-1]:
            return
        position = bisect_left(wanted, block.start)
        if wanted[position] >= block.end or block.is_generated or block.kind in _NOT_PROSE:
            continue
        own_lines = _own_lines(block)
        if wanted[position] in own_lines:
            starts_item = bool(parents) and parents[-1].kind is Kind.ITEM and parents[-1].start == block.start
            yield Prose(block.kind, own_lines, parents, outer_blocks if starts_item else blocks)
        yield from _prose_in(block.children, wanted, (*parents, block), blocks)


def _own_lines(block: Block) -> range:
    """Return the lines of a block's text that are in none of its children."""
    if block.kind in (Kind.ITEM, Kind.REGION):
        return range(0)
    if block.kind is Kind.SECTION:
        return range(block.start, block.body_start)
    if block.kind is Kind.TABLE:
        return range(block.start, block.start + 1)
    return block.lines


def entries_in(kind: Kind, text: str) -> list[Entry]:
    """List the entries of a paragraph, or of the first cell of a row that has links."""
    links = list(links_in(text))
    if not links or kind not in (Kind.PARAGRAPH, Kind.ROW):
        return []
    within = cell_around(text, links[0].start) if kind is Kind.ROW else Span(0, len(text))
    spans = entry_spans(text[within.start : within.end])
    prose = inline_prose_of(text)
    entries = []
    for span in spans:
        start, end = within.start + span.start, within.start + span.end
        link = next(link for link in links if link.start >= start)
        # On a shared line, what follows a dot is a note of its own, even if it has no link.
        dot = prose.find(" · ", link.end, end)
        if dot >= 0 and len(spans) > 1:
            end = dot
        entries.append(Entry(link, Span(start, end)))
    return entries


def cell_around(row: str, position: int) -> Span:
    """Return the text of the cell that has this position, without the spaces around it."""
    for cell in _CELL.finditer(row):
        if cell.start() <= position < cell.end():
            return Span(cell.end() - len(cell[0].lstrip()), cell.start() + len(cell[0].rstrip()))
    return Span(0, len(row))


def is_in_list_of_links(prose: Prose, lines: Sequence[str]) -> bool:
    """Tell whether it only points to other notes, as at least half of the items or rows near it do."""
    if not prose.item and prose.kind is not Kind.ROW:
        return False
    if not _only_points(prose.kind, prose.text_in(lines)):
        return False
    pointing = []
    position = bisect_left(prose.siblings, prose.lines.start, key=lambda block: block.start)
    for block in prose.siblings[max(0, position - _NEIGHBOURS) : position + _NEIGHBOURS + 1]:
        own = block.children[0] if block.kind is Kind.ITEM and block.children else block
        if block.kind in (Kind.ITEM, Kind.ROW):
            pointing.append(_only_points(own.kind, "".join(lines[own.start : own.end])))
    return 2 * sum(pointing) >= len(pointing)


def _only_points(kind: Kind, text: str) -> bool:
    """Tell entries from a statement that ends in a link, such as "Never rebase: [why](rebase.md)"."""
    entries = entries_in(kind, text)
    if len(entries) == 1 and kind is not Kind.ROW:
        return entries[0].span.start == text_start(text)
    return bool(entries)
