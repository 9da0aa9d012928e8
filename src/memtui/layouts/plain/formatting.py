"""Write a draft as plain instructions: a file, a section or one list item."""

import posixpath
from dataclasses import replace

from memtui.layouts.archiver import Place
from memtui.layouts.plain.archiver import add_block
from memtui.layouts.protocol import Draft
from memtui.layouts.workspace import Workspace
from memtui.model.memory import Memory
from memtui.text.content import line_end, split_lines, with_line_end
from memtui.text.display import one_line
from memtui.text.outline import nest_below
from memtui.text.sections import heading_for
from memtui.text.splice import slug


def format_prose(draft: Draft, level: int = 1) -> str:
    """Format the draft's text and its Why, to stand below a heading of that level."""
    paragraphs = []
    if body := nest_below(draft.body, level).strip("\n"):
        paragraphs.append(body)
    if draft.justification.why and not draft.placement.line:
        paragraphs.append(f"**Why:** {one_line(draft.justification.why)}")
    return "\n\n".join(paragraphs) or one_line(draft.title)


def format_page(draft: Draft) -> str:
    """Format the draft as a whole file. A single line or item gets no title."""
    if draft.needs_no_title:
        return f"{format_prose(draft)}\n"
    return f"# {one_line(draft.title)}\n\n{format_prose(draft)}\n"


def write_file(
    workspace: Workspace, folder: str, draft: Draft, header: str = "", suffix: str = ".md"
) -> Place:
    """Write the draft to a new file in `folder`."""
    path = workspace.free_path(posixpath.join(folder, slug(draft.title) + suffix), suffix)
    workspace.write(path, header + format_page(draft))
    return Place(path)


def write_section(workspace: Workspace, path: str, draft: Draft) -> Place:
    """Add the draft to a file as a section. In a chosen section it becomes a subsection or a list item."""
    section = draft.placement.section
    if section and draft.placement.line:
        return add_block(workspace, path, f"- {one_line(draft.body)}", section)
    if section and draft.needs_no_title:
        return replace(add_block(workspace, path, format_prose(draft), section), is_block=True)
    heading = heading_for(workspace.content(path), one_line(draft.title))
    if section:
        heading = "#" + heading
    level = heading.index(" ")
    text = f"{heading}\n\n{format_prose(draft, level)}"
    old = draft.replaces
    if old and old.path == path and not section and old.text.startswith(heading[: level + 1]):
        return _add_after(workspace, old, text)
    return add_block(workspace, path, text, section)


def _add_after(workspace: Workspace, old: Memory, text: str) -> Place:
    """Add a section just below another, with a blank line on each side."""
    content = workspace.content(old.path)
    lines = split_lines(content)
    index = workspace.lines_of(old).stop
    while index < len(lines) and not lines[index].strip():
        index += 1
    if index == len(lines):
        return add_block(workspace, old.path, text)
    end = line_end(content)
    text = with_line_end(text + "\n", end)
    gap = end if lines[index - 1].strip() else ""
    workspace.replace_lines(old.path, index + 1, 0, gap + text + end)
    return Place(old.path, index + 1 + bool(gap), text)
