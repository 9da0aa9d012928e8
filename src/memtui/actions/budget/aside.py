"""Move text to a file that is read on demand, and leave a pointer; and bring such text back."""

from collections.abc import Sequence

from memtui.actions.engine.open_proposals import close_proposals, update_proposals
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.archiver import Place, ReadPointer
from memtui.layouts.leaving_text import regions_in, without_regions
from memtui.model.memory import Memory, MemoryBlock, memory_with_line
from memtui.text.blocks.tree import Kind, blocks_around
from memtui.text.content import Text, line_end, split_lines, with_lf, with_line_end
from memtui.text.diff import FileDiff
from memtui.text.frontmatter import read_header
from memtui.text.mentions import mentions_in
from memtui.text.outline import outline_of_file
from memtui.text.parts import text_start
from memtui.text.read_pointers import pointer_sentence, with_text_back
from memtui.text.replacing import joined_texts
from memtui.text.sections import with_block_at
from memtui.text.splice import append_block
from memtui.text.text_back import with_division_undone


@frozen(kw_only=True)
class Aside:
    """Entries or blocks of one file that go on demand together, behind one pointer."""

    memories: Sequence[Memory]
    title: str = ""
    """By default, that of the first memory."""
    path: str = ""
    """The file that takes the text. By default it is a new one, where the layout keeps such text."""
    when: str = ""
    """When an agent should read it."""
    stays: str = ""
    """Text that stays with the pointer, such as the rules."""
    text: str = ""
    """The text that goes, if it is not all of the memories as they are."""
    is_titled: bool = False
    """`text` starts with the title, so the file's header need not give it."""


def stage_asides(staging: Staging, asides: Sequence[Aside]) -> None:
    """Write the files, and put each pointer in place of its first memory."""
    paths = [write_aside(staging, aside) for aside in asides]
    leaving: list[Memory] = []
    pointer_places = []
    for aside, path in zip(asides, paths, strict=True):
        pointer_places.append(write_pointer(staging, aside, path))
        leaving += aside.memories[1:]
    staging.remove(leaving)
    # Read back only when all are written: a large file is slow to parse.
    for aside, path, pointer_place in zip(asides, paths, pointer_places, strict=True):
        _record(staging, aside, path, pointer_place)


def write_aside(staging: Staging, aside: Aside) -> str:
    """Write the text to its on-demand file, and return that file's path."""
    workspace = staging.workspace
    first = aside.memories[0]
    archiver = staging.layout(first.layout).archiver
    title = aside.title or first.title
    text = with_lf(aside.text) or joined_texts([_leaving_text(memory) for memory in aside.memories])
    path = aside.path or workspace.free_path(archiver.on_demand_path(first, title))
    if workspace.exists(path):
        content = workspace.content(path)
        workspace.write(path, append_block(content, text, line_end(content)))
        return path
    source = workspace.read(first.path)
    assert source
    is_titled = len(aside.memories) == 1 and _has_heading(first) and not aside.title
    header = archiver.on_demand_header(first, path, title, aside.when, is_titled or aside.is_titled)
    workspace.put(path, Text(with_line_end(header + text, line_end(source.content)), source.encoding))
    return path


def _leaving_text(memory: Memory) -> str:
    leaving = without_regions(memory)
    if not isinstance(memory, MemoryBlock) or memory.shape is Kind.SECTION:
        return with_lf(leaving.text)
    text = leaving.portable_text or with_lf(leaving.text)
    return f"- {text}\n" if memory.shape is Kind.ENTRY else text.rstrip("\n") + "\n"


def _has_heading(memory: Memory) -> bool:
    if isinstance(memory, MemoryBlock):
        return memory.shape is Kind.SECTION
    return memory.text.lstrip().startswith("#")


def write_pointer(staging: Staging, aside: Aside, path: str) -> Place:
    first = aside.memories[0]
    pointer = ReadPointer(path, title=aside.title, when=aside.when, stays=with_lf(aside.stays).strip("\n"))
    text = staging.layout(first.layout).archiver.pointer(first, pointer)
    if staying := regions_in(first):
        text += "\n" + staying
    shape = first.shape if isinstance(first, MemoryBlock) else None
    if shape is Kind.ROW:
        return _write_below_table(staging, first, text)
    if shape is Kind.SENTENCE and not aside.stays:  # it must end before the next sentence starts
        text = pointer_sentence(path, aside.when) + ".\n"
    elif shape is Kind.FENCE and _has_text_above(staging, first):
        text = "\n" + text
    if not shape and not text_start(text.splitlines()[-1]) and _has_text_below(staging, first):
        text += "\n"
    return staging.rewrite(first, with_line_end(text, line_end(first.text)))


def _write_below_table(staging: Staging, row: Memory, text: str) -> Place:
    """Take a row out, and put its pointer below the table. In the row's place it would break the table."""
    workspace = staging.workspace
    content = workspace.content(row.path)
    lines = workspace.lines_of(row)
    around = blocks_around(outline_of_file(content).blocks, lines.start, lines.stop)
    table_end = next((block.end for block in around if block.kind is Kind.TABLE), lines.stop)
    content, line = with_block_at(content, text, table_end, line_end(content))
    workspace.write(row.path, content)
    staging.remove([row])
    return Place(row.path, line, with_line_end(text, line_end(content)), is_block=True)


def _has_text_above(staging: Staging, block: Memory) -> bool:
    index = staging.workspace.lines_of(block).start
    return index > 0 and bool(split_lines(staging.workspace.content(block.path))[index - 1].strip())


def _has_text_below(staging: Staging, entry: Memory) -> bool:
    lines = split_lines(staging.workspace.content(entry.path))
    index = staging.workspace.lines_of(entry).stop
    return index < len(lines) and bool(lines[index].strip())


def _record(staging: Staging, aside: Aside, path: str, pointer_place: Place) -> None:
    """Name the text in its new file. If that file is no memory, name the memory that has the pointer."""
    moved = next(iter(staging.parse(path).memories), None)
    for memory in aside.memories:
        if moved:
            staging.note_move(memory, moved)
            staging.entry.record(moved, memory)
        elif staging.parse(memory.path).memories:
            staging.entry.record(staging.memory_at(pointer_place), memory)
        if moved and len(aside.memories) == 1:
            update_proposals(staging, memory, moved)
        else:
            close_proposals(staging, memory)


def stage_bring_back(staging: Staging, memory: Memory) -> Place:
    """Move a file's text back to where it was set aside, in place of the pointer to it."""
    workspace = staging.workspace
    archiver = staging.layout(memory.layout).archiver
    home = archiver.start_up_file_of(memory)
    layout = staging.layout_for(home)
    if not layout:
        raise Refused(f"{home}, which it came from, is no memory of this store; promote it instead")
    text = memory.text[read_header(memory.text).body_start :].lstrip("\r\n")
    workspace.remove(memory)
    content = workspace.content(home)
    for index, line in enumerate(split_lines(content)):
        if ".md" in line and memory.path in mentions_in(line, home).paths:
            new_content, start = with_text_back(content, index, text)
            # Rules that stayed behind stood among the text. Only the audit log knows where.
            for diff in _diffs_that_set_aside(staging, memory, home):
                new_content = with_division_undone(content, index, text, diff) or new_content
            workspace.write(home, new_content)
            holder = memory_with_line(staging.parse(home).memories, start + 1)
            is_block = holder is not None and holder.line != start + 1
            return Place(home, start + 1, with_line_end(text, line_end(content)), is_block)
    return layout.archiver.reinstate(home, text, workspace)


def _diffs_that_set_aside(staging: Staging, memory: Memory, home: str) -> list[FileDiff]:
    """Return what the change that made the memory's file did to `home`, unless some of that was redacted."""
    record = staging.base.record_of(memory)
    made_in = [entry for entry, subject in record.steps if subject.old_path == home] if record else []
    if not made_in or made_in[-1].redacted:
        return []
    diffs = staging.base.context.audit.diffs(made_in[-1])
    return [diff for diff in diffs if diff.path == staging.workspace.real(home)]
