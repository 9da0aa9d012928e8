"""Find auto memory that was left behind when the project's folder was renamed or moved, and bring it back."""

from collections.abc import Iterator, Mapping

from memtui.layouts.auto_memory.folder import INDEX, MemoryFolder
from memtui.layouts.claude.memory_folders import MemoryFolders
from memtui.layouts.claude.old_projects import OldProject, is_left_behind, old_projects
from memtui.layouts.claude.same_project import Evidence, ThisProject
from memtui.layouts.workspace import Workspace
from memtui.model.finding import STRANDED_MEMORY, Finding, Repair
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end, split_lines, with_line_end
from memtui.text.display import counted
from memtui.text.frontmatter import read_header
from memtui.text.links import links_in, relative_link, resolve_link, with_links_replaced


def stranded_memory(context: StoreContext, home: MemoryFolder) -> Iterator[Finding]:
    """Report each old project that seems to be this one.

    `home` is where Claude Code looks for this project's auto memory now.
    """
    this_project = ThisProject(context)
    found = []
    for old in old_projects(context.machine):
        if context.machine.to_store_path(old.memory) == home.path:
            continue
        notes = "\n".join(map(context.machine.files.content, _files_of(context, old)))
        evidence = this_project.evidence_for(old, notes)
        if evidence:
            found.append((old, evidence))
    for old, evidence in found:
        # Weak evidence counts only if no other old project could be this one.
        if evidence.is_strong or len(found) == 1:
            yield _finding(context, old, evidence, home)


def may_move(context: StoreContext, folders: MemoryFolders, path: str) -> bool:
    """Tell whether the fix, or its undo, may move a note to or from this path."""
    if not folders.is_project or not folders.auto or not path.endswith(".md"):
        return False
    return folders.auto.holds(path) or is_left_behind(context.machine, context.machine.locate(path))


def _files_of(context: StoreContext, old: OldProject) -> list[str]:
    return list(context.machine.files.glob(old.memory, "**/*.md"))


def _finding(context: StoreContext, old: OldProject, evidence: Evidence, home: MemoryFolder) -> Finding:
    to_store_path = context.machine.to_store_path
    folder = MemoryFolder(to_store_path(old.memory), home.workstream)
    paths = [
        path for path in map(to_store_path, _files_of(context, old)) if context.content(path) is not None
    ]
    notes = counted(len([path for path in paths if path != folder.index]), "note")
    verdict = "It looks like this project" if evidence.is_strong else "It may be this project"
    message = (
        f"Claude Code no longer loads this memory ({notes}), because {to_store_path(old.folder)} is gone. "
        f"{verdict}: {'; '.join(evidence.reasons)}. The fix moves it to {home.path}, and overwrites nothing"
    )
    return _repair(context, folder, paths, home).finding(STRANDED_MEMORY, folder.index, 1, message)


def _repair(context: StoreContext, old: MemoryFolder, paths: list[str], home: MemoryFolder) -> Repair:
    """Move each note. One whose name is taken gets a number, and the links to it follow."""
    moves: dict[str, str] = {}
    texts: dict[str, str | None] = {}
    taken = Workspace(context.files)
    # Those that can keep their names go first, so that no numbered name takes one of them.
    for path in sorted(paths, key=lambda path: context.files.exists(home.file(old.within(path)))):
        wanted = home.file(old.within(path))
        is_copy = context.content(wanted) == context.content(path)
        if is_copy or (path == old.index and context.files.exists(wanted)):
            texts[path] = None
        else:
            moves[path] = taken.free_path(wanted)
            taken.write(moves[path], "")

    for path, new_path in moves.items():
        content = _with_new_names(context.content(path) or "", path, old, home, moves)
        if content != context.content(path):
            texts[new_path] = content
    if old.index in texts:
        old_index = _with_new_names(context.content(old.index) or "", old.index, old, home, moves)
        texts[home.index] = _merged_index(context.content(home.index) or "", old_index)
    return Repair(
        label=f"Move it back, beside this project's {INDEX}", moves=moves, texts=texts, needs_person=True
    )


def _with_new_names(
    content: str, path: str, old: MemoryFolder, home: MemoryFolder, moves: Mapping[str, str]
) -> str:
    """Point a note's links at the notes that have had to take another name."""
    replacements = []
    for link in links_in(content):
        target = resolve_link(link.target, path)
        is_renamed = target in moves and home.within(moves[target]) != old.within(target)
        if is_renamed and not link.is_wiki:
            start, end = (position - link.start for position in link.target_span)
            new_target = relative_link(home.within(moves[target]), old.within(path))
            replacements.append((link, link.written[:start] + new_target + link.written[end:]))
    return with_links_replaced(content, replacements)


def _merged_index(index: str, old_index: str) -> str:
    """Add the old index's lines at the end, so that none of today's is pushed past the cap."""
    known = {line.strip() for line in split_lines(index)} - {""}
    old_lines = split_lines(old_index[read_header(old_index).body_start :])
    added = "".join(line for line in old_lines if line.strip() not in known).strip("\r\n")
    if not added.strip():
        return index
    end = line_end(index)
    if index and not index.endswith("\n"):
        index += end
    if index and not added.startswith(("- ", "* ")):
        index += end
    return index + with_line_end(added, end) + end
