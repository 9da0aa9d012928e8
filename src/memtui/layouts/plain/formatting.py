"""A draft as plain instructions: a file, a section or one item."""

from memtui.layouts.plain.archiver import add_block
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.text.display import one_line
from memtui.text.outline import Outline, demote_headings
from memtui.text.sections import heading_for
from memtui.text.splice import slug


def prose(draft: Draft, level: int = 1) -> str:
    """Its text with its why, fit to stand below a heading of that level."""
    outline = Outline(draft.body.strip("\n"))
    lines = [
        *demote_headings(outline.lines, outline.headings, level + 1),
        *(m for _, m in outline.unclosed_fences[-1:]),
    ]
    why = (
        draft.justification.why
        and not draft.placement.line
        and f"**Why:** {one_line(draft.justification.why)}"
    )
    return "\n\n".join(part for part in ("\n".join(lines).strip("\n"), why) if part) or one_line(draft.title)


def page(draft: Draft) -> str:
    return prose(draft) + "\n" if draft.placement.line else f"# {one_line(draft.title)}\n\n{prose(draft)}\n"


def write_file(
    workspace: Workspace, folder: str, draft: Draft, header: str = "", suffix: str = ".md"
) -> Place:
    path = workspace.free_path(f"{folder}/{slug(draft.title)}{suffix}".removeprefix("/" * (not folder)))
    workspace.write(path, header + page(draft))
    return Place(path)


def write_section(workspace: Workspace, path: str, draft: Draft) -> Place:
    """A section of its own, unless it is one line or is to join a section that is there."""
    section, heading = draft.placement.section, heading_for(workspace.content(path), one_line(draft.title))
    if section and draft.placement.line:
        return add_block(workspace, path, f"- {one_line(draft.body)}", section)
    heading = "#" + heading if section else heading
    return add_block(workspace, path, f"{heading}\n\n{prose(draft, heading.index(' '))}", section)
