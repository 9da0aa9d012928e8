"""Make the blocks of a memory, so that an action can take one as it takes a memory."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from textwrap import dedent

from memtui.frozen import frozen
from memtui.model.memory import BLOCK_MARK, Memory, MemoryBlock
from memtui.model.snapshot import Snapshot
from memtui.snapshot.derived_state import derive_state
from memtui.text.blocks.tree import WORDLESS_KINDS, Block, Kind
from memtui.text.content import line_end, split_end, split_lines, with_lf
from memtui.text.dates import find_date
from memtui.text.display import one_line, shorten
from memtui.text.links import links_in
from memtui.text.outline import outline_of_file, plain
from memtui.text.parts import Span, entry_spans, sentence_spans, text_start
from memtui.text.splice import slug

_TITLE_LENGTH = 70
_NAME_LENGTH = 40
_LONG_PARAGRAPH = 120
"""A shorter one is not divided into sentences."""
_TO = ".."
"""In the id of several blocks, it stands between the first one's id and the last one's words."""
# What a block has in common with its memory. Its links, uses and description are its own.
_INHERITED = (
    *("layer", "layout", "path", "load", "status", "workstream", "author", "kind", "created", "verified"),
    *("pinned", "sources", "enforced_by", "topics", "loads_by_kind", "is_directive"),
)


@frozen
class BlockNode:
    block: MemoryBlock
    children: Sequence["BlockNode"] = ()

    def walk(self) -> Iterator["BlockNode"]:
        """Yield it, and then the nodes inside it."""
        yield self
        for child in self.children:
            yield from child.walk()


def block_tree(memory: Memory) -> list[BlockNode]:
    """Return the outermost blocks of a memory. They lack the marks that `with_marks` adds."""
    return _TreeBuilder(memory).build()


def all_blocks(memory: Memory) -> list[MemoryBlock]:
    return [node.block for top in block_tree(memory) for node in top.walk()]


def with_marks(snapshot: Snapshot, block: Memory) -> Memory:
    """Add what the audit log and the uses say about a block. No layout keeps that in the block's file."""
    return derive_state(block, snapshot.uses_by_id, snapshot.context, has_own_dates=False)


def block_with_id(snapshot: Snapshot, block_id: str) -> Memory | None:
    holder_id = block_id.rpartition(BLOCK_MARK)[0]
    holders = [memory for memory in snapshot.memories if memory.id == holder_id] if holder_id else []
    for holder in sorted(holders, key=lambda memory: memory.is_archived):
        for block in _blocks_with_ids(all_blocks(holder), [block_id]):
            return with_marks(snapshot, block)
    return None


def _blocks_with_ids(blocks: Sequence[MemoryBlock], ids: Collection[str]) -> Iterator[MemoryBlock]:
    by_id = {block.id: block for block in blocks}
    for block_id in sorted(ids):
        holder_id, _, names = block_id.rpartition(BLOCK_MARK)
        ends = [by_id.get(holder_id + BLOCK_MARK + name) for name in names.split(_TO)]
        first, last = ends[0], ends[-1]
        if first and first is last:
            yield first
        elif first and last and first.line <= last.line and first.is_part == last.is_part:
            yield joined_blocks(first, last)


def marked_blocks(snapshot: Snapshot, other_ids: Collection[str]) -> tuple[Memory, ...]:
    """Return the blocks that have marks or a predecessor in the audit log, or that have one of these ids."""
    records = snapshot.context.audit.records.values()
    subjects = [record.subject for record in records if _is_block_id(record.subject.id) and record.marks]
    ids = {subject.id for subject in subjects} | set(filter(_is_block_id, other_ids))
    if not ids:
        return ()
    holder_ids = {block_id.rpartition(BLOCK_MARK)[0] for block_id in ids}
    paths = {subject.path for subject in subjects}
    marked: dict[str, MemoryBlock] = {}
    for memory in snapshot.memories:
        record = snapshot.record_of(memory)
        is_named = memory.id in holder_ids or (record and record.ids & holder_ids)
        if (is_named or memory.path in paths) and not memory.is_archived:
            blocks = all_blocks(memory)
            marked |= {block.id: block for block in _blocks_with_ids(blocks, ids)}
            marked |= {block.id: block for block in blocks if _has_marks(snapshot, block)}
    return tuple(with_marks(snapshot, block) for block in marked.values())


def _is_block_id(name: str) -> bool:
    own_name = name.rpartition(BLOCK_MARK)[2]
    return own_name not in ("", name) and "/" not in own_name  # "~/" starts a path in the home folder


def _has_marks(snapshot: Snapshot, block: Memory) -> bool:
    record = snapshot.record_of(block)
    return record is not None and bool(record.marks)


def joined_blocks(first: MemoryBlock, last: MemoryBlock) -> MemoryBlock:
    """Return one block with the lines of these neighbours, and of all between them."""
    holder = first.holder
    end = last.entry_lines.stop
    text = _whole_lines(split_lines(holder.text)[first.line - holder.line : end - holder.line])
    if first.is_part:
        first_text, last_text = split_end(first.text)[0], split_end(last.text)[0]
        start, stop = text.index(first_text), text.rindex(last_text) + len(last_text)
        text = text[start:stop] + line_end(text)
    return replace(
        first,
        id=first.id + _TO + last.id.rpartition(BLOCK_MARK)[2],
        title=f"{first.title.rstrip('…')} …",
        text=text,
        body=text,
        portable_text="" if first.shape is Kind.SECTION else _portable(text),
        line_count=end - first.line,
        place=f"{first.path}:{first.line}-{end - 1}",
    )


def retitled(block: Memory, title: str) -> Memory:
    """Return a block with the title that a person has given it."""
    if not isinstance(block, MemoryBlock) or title == block.title:
        return block
    return replace(block, title=title, has_own_title=True)


def body_as_block(memory: Memory) -> Memory:
    """Return all of a file below its header as one block. An entry or a block is returned as it is."""
    if memory.is_entry:
        return memory
    lines = split_lines(memory.text)
    start = outline_of_file(memory.text).first_content() or 0
    text = _whole_lines(lines[start:])
    return MemoryBlock(
        id=memory.id + BLOCK_MARK + slug(memory.own_title, _NAME_LENGTH),
        title=memory.title,
        text=text,
        body=text,
        line=start + 1,
        line_count=len(lines) - start,
        parent=memory,
        shape=Kind.SECTION,
        has_own_title=True,
        **{name: getattr(memory, name) for name in _INHERITED},
    )


def without_nested(memories: Sequence[Memory]) -> list[Memory]:
    """Leave out each block that is inside another of these, since it goes where that one goes."""
    if not any(memory.is_block for memory in memories):
        return list(memories)
    by_holder: dict[str, list[Memory]] = {}
    for memory in memories:
        by_holder.setdefault(memory.holder.ref, []).append(memory)
    return [
        memory
        for memory in memories
        if not any(_holds(other, memory) for other in by_holder[memory.holder.ref])
    ]


def is_inside(inner: Memory, outer: Memory) -> bool:
    """Tell whether a block or an entry is `outer`, or a part of it."""
    if inner.path != outer.path:
        return False
    if outer.line_count is None:
        return True
    return inner.line in outer.entry_lines and inner.text.strip() in outer.text


def _holds(outer: Memory, inner: Memory) -> bool:
    if outer is inner or not inner.is_block:
        return False
    return not outer.is_block or (len(outer.text) > len(inner.text) and is_inside(inner, outer))


class _TreeBuilder:
    """Parses the memory's text and not its whole file, so that one entry's headings cannot affect another."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._outline = outline_of_file(memory.text)
        self._lines = split_lines(memory.text)
        self._names: Counter[str] = Counter()
        self._inherited = {name: getattr(memory, name) for name in _INHERITED}

    def build(self) -> list[BlockNode]:
        blocks = [block for block in self._outline.blocks if block.kind is not Kind.DIVIDER]
        if not blocks:
            return []
        first, *others = blocks
        if self._memory.is_entry:
            is_the_memory = first.kind is Kind.SECTION or not others
        else:
            is_only_title = first.level == 1 and all(other.level != 1 for other in others)
            is_the_memory = first.kind is Kind.SECTION and is_only_title
        if is_the_memory:  # so it is not a block of its own
            return [*self._children(first, ""), *self._nodes(others, "")]
        return self._nodes(blocks, "")

    def _nodes(self, blocks: Sequence[Block], section: str) -> list[BlockNode]:
        nodes = []
        for block in blocks:
            if block.kind is Kind.REGION and block.is_generated:  # its markers are no part of any block
                nodes += self._nodes(block.children, section)
            elif block.kind not in WORDLESS_KINDS:
                text = _whole_lines(self._lines[block.start : block.end])
                made = self._make(block.kind, block.lines, text, block.title, section)
                nodes.append(BlockNode(made, self._children(block, section)))
        return nodes

    def _children(self, block: Block, section: str) -> list[BlockNode]:
        if block.kind is Kind.SECTION:
            return self._nodes(block.inner_blocks, plain(block.title))
        if block.kind is Kind.TABLE:
            heading = "".join(self._lines[block.start : block.start + 2])
            rows = [node.block for node in self._nodes(block.children, section)]
            return [BlockNode(replace(row, portable_text=_portable(heading + row.text))) for row in rows]
        own_text = block.children[0] if block.kind is Kind.ITEM and block.children else block
        parts = self._parts(own_text, section) if own_text.kind is Kind.PARAGRAPH else []
        return [*parts, *self._nodes(block.inner_blocks, section)]

    def _parts(self, paragraph: Block, section: str) -> list[BlockNode]:
        text = "".join(self._lines[paragraph.start : paragraph.end])
        shape = Kind.ENTRY
        spans: Sequence[Span] = entry_spans(text)
        if len(spans) < 2:
            shape = Kind.SENTENCE
            spans = sentence_spans(text) if len(text) > _LONG_PARAGRAPH else ()
        if len(spans) < 2:
            return []
        nodes = []
        for number, (start, end) in enumerate(spans, 1):
            first, last = (paragraph.start + text.count("\n", 0, position) for position in (start, end))
            part = self._make(shape, range(first, last + 1), text[start:end] + line_end(text), "", section)
            place = f"{part.path}:{self._memory.line + paragraph.start}#{number}"
            nodes.append(BlockNode(replace(part, place=place, portable_text=one_line(part.text))))
        return nodes

    def _make(self, shape: Kind, lines: range, text: str, title: str, section: str) -> MemoryBlock:
        memory = self._memory
        title = shorten(
            one_line(plain(title) if shape is Kind.SECTION else _title_of(shape, text)), _TITLE_LENGTH
        )
        name = slug(title, _NAME_LENGTH)
        self._names[name] += 1
        if self._names[name] > 1:
            name += f"-{self._names[name]}"
        line = memory.line + lines.start
        # A memory's first line names the memory, so a block that starts there needs a range.
        place = f"{line}-{line + len(lines) - 1}" if line == memory.line else str(line)
        block = MemoryBlock(
            id=memory.id + BLOCK_MARK + name,
            title=title,
            text=text,
            body=text,
            line=line,
            line_count=len(lines),
            portable_text="" if shape is Kind.SECTION else _portable(text),
            other_keys={"section": section} if section else {},
            own_provenance=True,
            # A passage of a log or of a record is copied, so that the whole stays as it was written.
            is_fixed_in_place=memory.kind == "log" or (memory.is_fixed_in_place and not memory.is_essential),
            parent=memory,
            shape=shape,
            has_own_title=shape is Kind.SECTION,
            place=f"{memory.path}:{place}",
            **self._inherited,
        )
        dated = find_date(title) if shape is Kind.SECTION else None
        return replace(block, created=dated) if dated else block


def _whole_lines(lines: Sequence[str]) -> str:
    """Join lines, and end the last one. Otherwise the hash would change when text is added below it."""
    text = "".join(lines)
    return text if text.endswith("\n") else text + "\n"


def _portable(text: str) -> str:
    return dedent(with_lf(text)).strip("\n")


def _title_of(shape: Kind, text: str) -> str:
    """Return a block's first sentence or line, without its markup."""
    if shape in (Kind.FENCE, Kind.CODE, Kind.TABLE, Kind.ROW, Kind.COMMENT, Kind.REGION):
        lines = [line.strip().removeprefix("<!--").removesuffix("-->") for line in text.splitlines()]
        first = next(
            (line for line in lines if line.strip("`~ ") and not line.startswith(("```", "~~~"))), shape
        )
        return plain(first.strip("| "))
    text = text[text_start(text) : _TITLE_LENGTH * 8].lstrip("> ")
    for link in reversed(list(links_in(text))):
        text = text[: link.start] + link.label + text[link.end :]
    start, end = next(iter(sentence_spans(text)), Span(0, 0))
    return plain(text[start:end].partition("\n  -")[0]).rstrip(".:") or shape
