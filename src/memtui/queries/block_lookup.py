"""Find the blocks that a name means: `path:12`, `path:12-18`, `path:12#2`, or a block's id."""

from collections.abc import Iterator, Sequence

from memtui.errors import NotFound, UsageError
from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.snapshot import Snapshot
from memtui.snapshot.blocks import BlockNode, all_blocks, block_tree, block_with_id, joined_blocks, with_marks
from memtui.text.blocks.tree import Kind
from memtui.text.content import split_lines
from memtui.text.display import quoted
from memtui.text.regex import Regex
from memtui.text.splice import slug

_PLACE = Regex(r"(?P<file>.+):(?P<first>\d{1,9})(?:[-–](?P<last>\d{1,9})|#(?P<part>\d{1,4}))?")


def find_blocks(snapshot: Snapshot, name: str) -> list[Memory]:
    """Return what the name means, or nothing if it names no block. A range may take in whole memories."""
    place = _PLACE.fullmatch(name)
    path = find_file(snapshot, place["file"]) if place else ""
    if not place or not path:
        block = block_with_id(snapshot, name) or _section_with_id(snapshot, name)
        return [block] if block else []
    first = int(place["first"])
    lines = _without_blank_ends(snapshot, path, range(first, int(place["last"] or first) + 1))
    holders = [memory for memory in snapshot.by_path[path] if _overlap(_lines_of(memory), lines)]
    if not holders:
        raise NotFound(f"{name} is in no memory, but a title or a comment between them; edit {path} itself")
    if place["part"]:
        found = [_part_at(holders[0], f"{path}:{first}#{place['part']}")]
    elif place["last"]:
        found = [block for holder in holders for block in _in_range(holder, lines)]
    else:
        found = [_innermost(holders[0], first)]
    return [with_marks(snapshot, block) if block.is_block else block for block in found]


def find_file(snapshot: Snapshot, name: str) -> str:
    """Return the path of the file with memories that a path or a file name means, or ""."""
    path = name.replace("\\", "/").removeprefix("./")
    if path in snapshot.by_path:
        return path
    other_name = "" if "\0" in path else snapshot.own_name(snapshot.context.files.real(path))
    if other_name in snapshot.by_path:
        return other_name
    endings = (f"/{path}", f"/{path}.md")
    matches = [other for other in snapshot.by_path if f"/{other}".endswith(endings)]
    in_use = [other for other in matches if not snapshot.by_path[other][0].is_archived] or matches
    return in_use[0] if len(in_use) == 1 else ""


def _section_with_id(snapshot: Snapshot, name: str) -> Memory | None:
    """Find a section that is a block, by the id that it would have as a memory: `layout:path#title`."""
    file_id, _, title = name.rpartition("#")
    for memory in snapshot.by_path.get(file_id.partition(":")[2], ()):
        for block in all_blocks(memory):
            if block.shape is Kind.SECTION and slug(block.title) == title:
                return with_marks(snapshot, block)
    return None


def _lines_of(memory: Memory) -> range:
    return range(memory.line, memory.line + (memory.line_count or len(split_lines(memory.text))))


def _overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def _without_blank_ends(snapshot: Snapshot, path: str, lines: range) -> range:
    """A blank line names nothing. Otherwise a line number that is one off would take a whole section."""
    source = snapshot.parsed_files[path].source
    texts = split_lines(source.content if source else "")
    if not lines or lines.start < 1 or lines.start > len(texts):
        raise NotFound(f"{path} has lines 1-{len(texts)}; give a line or a range among those")
    numbers = [number for number in lines[: len(texts) - lines.start + 1] if texts[number - 1].strip()]
    if not numbers:
        raise NotFound(f"{path}:{lines.start} is a blank line; `memtui outline {path}` lists its blocks")
    return range(numbers[0], numbers[-1] + 1)


def _part_at(holder: Memory, place: str) -> Memory:
    for block in all_blocks(holder):
        if block.place == place:
            return block
    raise NotFound(f"there is no {place}; `memtui outline {holder.path} --sentences` lists the parts")


def _innermost(holder: Memory, line: int) -> Memory:
    if line == holder.line:
        return holder
    found = holder
    nodes: Sequence[BlockNode] = block_tree(holder)
    while True:
        around = [node for node in nodes if line in _lines_of(node.block)]
        if len(around) != 1:
            break
        block = around[0].block
        # Among the parts of a paragraph, a line names only an index entry that has it to itself.
        if block.is_part and not (block.shape is Kind.ENTRY and _is_whole_lines(block)):
            break
        found, nodes = block, around[0].children
    _refuse_marker(found, line)
    return found


def _refuse_marker(found: Memory, line: int) -> None:
    """A marker or a divider is no block, and must not stand for all of the section around it."""
    text = split_lines(found.text)[line - found.line].strip()
    is_container = not isinstance(found, MemoryBlock) or found.shape is Kind.SECTION
    is_in_body = line - found.line >= found.text.count("\n") - found.body.count("\n") + 2
    if is_container and (text.startswith("<") or (is_in_body and not text.strip("-*_ "))):
        raise NotFound(f"{found.path}:{line} is a marker or a divider, which stays; name the text beside it")


def _is_whole_lines(part: MemoryBlock) -> bool:
    holder = part.holder
    lines = split_lines(holder.text)[part.line - holder.line :][: part.line_count]
    return "".join(lines).strip() == part.text.strip()


def _in_range(holder: Memory, lines: range) -> list[Memory]:
    own_lines = _lines_of(holder)
    is_whole = lines.start <= own_lines.start and own_lines.stop <= lines.stop
    tree = block_tree(holder)
    if not tree or (is_whole and (holder.is_entry or holder.layer is not Layer.INDEX)):
        return [holder]
    if holder.is_entry and lines.start <= holder.line < tree[0].block.line:
        raise _cuts_section(holder, own_lines)
    blocks = list(_blocks_in_range(tree, lines))
    if not blocks:
        raise NotFound(
            f"{holder.path}:{lines.start}-{lines.stop - 1} has no block; `memtui outline` lists them"
        )
    return list(blocks)


def _blocks_in_range(nodes: Sequence[BlockNode], lines: range) -> Iterator[MemoryBlock]:
    """Yield the outermost blocks in the range, with neighbours joined. One that it cuts is taken whole."""
    run: list[MemoryBlock] = []
    for node in nodes:
        block, own_lines = node.block, _lines_of(node.block)
        if not _overlap(own_lines, lines):
            continue
        inner = _inner_blocks(node, lines)
        if not inner and block.shape is Kind.SECTION and own_lines.stop > lines.stop:
            raise _cuts_section(block, own_lines)
        if run and (inner or not _are_neighbours(run[-1], block)):
            yield _joined(run)
            run = []
        yield from inner
        if not inner:
            run.append(block)
    if run:
        yield _joined(run)


def _inner_blocks(node: BlockNode, lines: range) -> list[MemoryBlock]:
    """Return what the range takes from inside a block, or nothing if it takes the block itself."""
    own_lines = _lines_of(node.block)
    if lines.start <= own_lines.start and own_lines.stop <= lines.stop:
        return []
    touched = [child for child in node.children if _overlap(_lines_of(child.block), lines)]
    parts = [child.block for child in touched if child.block.is_part]
    if parts:
        is_clean_cut = len(parts) == len(touched) and all(map(_is_whole_lines, parts))
        return parts if is_clean_cut else []
    if own_lines.start in lines and node.block.shape is not Kind.TABLE:  # its heading or bullet is taken
        return []
    return list(_blocks_in_range(touched, lines))


def _are_neighbours(first: MemoryBlock, second: MemoryBlock) -> bool:
    """Tell whether two blocks may be joined. A marker between them forbids it, since it must stay."""
    holder = first.holder
    between = split_lines(holder.text)[_lines_of(first).stop - holder.line : second.line - holder.line]
    return "<" not in "".join(between)


def _joined(run: Sequence[MemoryBlock]) -> MemoryBlock:
    return run[0] if len(run) == 1 else joined_blocks(run[0], run[-1])


def _cuts_section(section: Memory, lines: range) -> UsageError:
    return UsageError(
        f"those lines have the heading {quoted(section.title, 50)}, but not all of its section. "
        f"Give {section.path}:{lines.start}-{lines.stop - 1}, or leave the heading out"
    )
