"""Fold an index's entries into a hub note, and bring them back."""

import posixpath

from memtui.layouts.archiver import ReadPointer
from memtui.layouts.auto_memory.folder import INDEX
from memtui.layouts.plain.archiver import PlainArchiver
from memtui.model.hubs import FOLDED, is_hub_note
from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock
from memtui.text.display import one_line
from memtui.text.frontmatter import render_header
from memtui.text.links import relative_link
from memtui.text.outline import Outline
from memtui.text.replacing import joined_texts
from memtui.text.splice import slug


class AutoMemoryArchiver(PlainArchiver):
    def on_demand_path(self, memory: Memory, title: str) -> str:
        if memory.layer is Layer.INDEX and memory.is_block:
            return posixpath.join(posixpath.dirname(memory.path), f"{slug(title, 40)}.md")
        return super().on_demand_path(memory, title)

    def on_demand_header(self, memory: Memory, path: str, title: str, when: str, is_titled: bool) -> str:
        if memory.layer is not Layer.INDEX:
            return super().on_demand_header(memory, path, title, when, is_titled)
        description = f"{FOLDED} {INDEX}: {when or title}"
        return render_header({"name": title, "description": description, "type": "reference"}) + "\n"

    def pointer(self, memory: Memory, pointer: ReadPointer) -> str:
        """In an index, the pointer is an entry like any other."""
        if memory.layer is not Layer.INDEX:
            return super().pointer(memory, pointer)
        title = pointer.title_for(memory)
        label = title.replace("[", "(").replace("]", ")")
        entry = f"[{label}]({relative_link(pointer.path, memory.path)})"
        if pointer.when:
            entry += f" — {one_line(pointer.when)}"
        if isinstance(memory, MemoryBlock) and memory.is_part:
            return entry + "\n"
        listed = joined_texts([text for text in (pointer.stays, f"- {entry}") if text])
        outline = Outline(memory.text)
        heading = outline.title_heading()
        return f"{outline.lines[heading.index]}\n{listed}" if heading and heading.line_count == 1 else listed

    def start_up_file_of(self, memory: Memory) -> str:
        """A topic that is only a list of entries can go back into its index."""
        if is_hub_note(memory):
            return posixpath.join(posixpath.dirname(memory.path), INDEX)
        return super().start_up_file_of(memory)
