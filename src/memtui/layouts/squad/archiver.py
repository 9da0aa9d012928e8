"""Archive Squad's memory: entries go to Squad's own archive files, and the rest under `.memtui/`."""

import posixpath
from collections.abc import Sequence

from memtui.errors import Refused
from memtui.layouts.archive_folder import ArchiveFolder, path_before_archive
from memtui.layouts.archiver import Archiver, Place, ReadPointer
from memtui.layouts.on_demand_files import FROM_KEY
from memtui.layouts.plain.archiver import move_back
from memtui.layouts.squad import supersession
from memtui.layouts.squad.entries import ADDED_RULES, needs_added_rules_heading
from memtui.layouts.squad.grammar import LEADING_DATE
from memtui.layouts.squad.roles import Shape, role_of
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end, split_end, split_lines, with_lf, with_line_end
from memtui.text.frontmatter import render_header
from memtui.text.read_pointers import pointer_sentence, titled_pointer
from memtui.text.splice import slug

# The files for which Squad has an archive file of its own.
_ARCHIVED_BY_SQUAD = (Shape.LEDGER, Shape.HISTORY)


def _shape_of(path: str) -> Shape:
    match = role_of(path_before_archive(path).partition("/")[2])
    if not match:
        return Shape.WHOLE
    role, _ = match
    return role.shape


def _has_dated_heading(text: str) -> bool:
    return text.startswith("#") and LEADING_DATE.match(text.lstrip("#").lstrip()) is not None


def append_entry(workspace: Workspace, path: str, text: str, opening: str) -> Place:
    """Add an entry at the end of a file. A new file begins with `opening`."""
    if _shape_of(path) is Shape.RULES and needs_added_rules_heading(workspace.content(path)):
        workspace.append(path, ADDED_RULES)
    line = workspace.append(path, with_lf(text), opening)
    return Place(path, line, with_line_end(text, line_end(workspace.content(path))))


class SquadArchiver(Archiver):
    expects_dates = True
    standing_titles = ("core context", "project context", "learnings")

    def __init__(self, context: StoreContext, root: str) -> None:
        self._context = context
        self._root = root
        self._archive_folder = ArchiveFolder(context)

    def _loaded_file(self, memory: Memory) -> str:
        """Return the ledger or the history in which agents would load this memory."""
        if memory.layer in (Layer.DECISION, Layer.POLICY):
            return f"{self._root}/decisions.md"
        return f"{self._root}/agents/{memory.workstream}/history.md"

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        if _shape_of(memory.path) not in _ARCHIVED_BY_SQUAD:
            return self._archive_folder.put(memory, memory.path, workspace)
        text = memory.text
        if successors:
            text = supersession.with_successors(text, [self.cite(successor) for successor in successors])
        archive_file = self._loaded_file(memory).removesuffix(".md") + "-archive.md"
        return self._append(archive_file, text, "archived", workspace)

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        path = path_before_archive(memory.path)
        shape = _shape_of(path)
        if shape in _ARCHIVED_BY_SQUAD:
            path = self._loaded_file(memory)
        elif path == memory.path:  # it is a retired agent's, or is in the legacy folder
            path = f"{self._root}/{path.partition('/')[2]}"
        has_no_folder = shape is Shape.HISTORY and not workspace.exists(posixpath.dirname(path))
        if "/_alumni/" in path or has_no_folder:
            raise Refused(f"{memory.workstream} is not on the team; bring the agent back with Squad first")
        is_added_rule = shape is Shape.RULES and _has_dated_heading(memory.text)
        if shape in _ARCHIVED_BY_SQUAD or is_added_rule:
            return self._append(path, supersession.without_successors(memory.text), "restored", workspace)
        return move_back(memory, path, workspace)

    def reinstate(self, path: str, text: str, workspace: Workspace) -> Place:
        if _shape_of(path) is Shape.WHOLE or not workspace.exists(path):
            return super().reinstate(path, text, workspace)
        return self._append(path, text, "restored", workspace)

    def _append(self, path: str, text: str, event: str, workspace: Workspace) -> Place:
        """Append an entry unchanged. `event` is "archived" or "restored"."""
        is_ledger = _shape_of(path) is Shape.LEDGER
        title = "# Decisions" if is_ledger else "# History"
        # Any other entry needs a heading above it, or it would be read as part of the last one.
        marks_own_start = _has_dated_heading(text) or "📌" in text[:4]
        if not marks_own_start and workspace.exists(path):
            divider = f"{title} ({event} {self._context.today})" if is_ledger else "## Learnings"
            workspace.append(path, divider)
        if event == "archived":
            title += " archive"
        return append_entry(workspace, path, text, title + "\n")

    def on_demand_path(self, memory: Memory, title: str) -> str:
        folder, _, name = memory.path.rpartition("/")
        if folder.endswith("/decisions/inbox"):  # a proposal keeps its name, which says who wrote it
            return f"{self._root}/decisions/on-demand/{slug(name.removesuffix('.md'), 48)}.md"
        if not memory.is_entry or not memory.path.startswith(self._root + "/"):
            return ""
        if memory.layer is Layer.DECISION:
            folder = f"{self._root}/decisions"
        return f"{folder.removesuffix('/on-demand')}/on-demand/{slug(title, 32)}.md"

    def on_demand_header(self, memory: Memory, path: str, title: str, when: str, is_titled: bool) -> str:
        keys = {} if is_titled else {"title": title}
        if _shape_of(memory.path) not in _ARCHIVED_BY_SQUAD or memory.layer is Layer.POLICY:
            keys[FROM_KEY] = memory.path
        return render_header(keys) + "\n" if keys else ""

    def pointer(self, memory: Memory, pointer: ReadPointer) -> str:
        """Return a dated heading, so that Squad's clean-up takes it for an entry and archives it in time."""
        if memory.is_block or _shape_of(memory.path) not in _ARCHIVED_BY_SQUAD:
            return super().pointer(memory, pointer)
        if pointer.stays and not pointer.title:  # the heading may be a rule itself, so it stays as it is
            return super().pointer(memory, pointer)
        title = pointer.title_for(memory).lstrip("# ")
        marks = "##" if memory.text.startswith("## ") else "###"
        heading = f"{marks} {memory.created or self._context.today}: {title}"
        if not memory.created and not pointer.title:
            heading += " (moved on this day)"  # so that old work is not taken for the newest
        if not pointer.stays:
            return titled_pointer(heading, pointer.path, pointer.when) + "\n"
        return f"{heading}\n{pointer.stays}\n\n{pointer_sentence(pointer.path, pointer.when)}\n"

    def start_up_file_of(self, memory: Memory) -> str:
        if memory.is_entry or memory.is_fixed_in_place:
            return ""
        if FROM_KEY in memory.other_keys:
            return memory.other_keys[FROM_KEY]
        if not memory.path.startswith((f"{self._root}/decisions/", f"{self._root}/agents/")):
            return ""
        return self._loaded_file(memory)

    def month_file(self, log: Memory, month: str) -> str:
        return self._archive_folder.path_for(f"{posixpath.dirname(log.path)}/{month}.md", log.path)

    def with_predecessors(self, memory: Memory, names: Sequence[str]) -> str:
        """Add a Supersedes field to a decision. For the rest only the audit log has it, to save tokens."""
        if memory.layer is Layer.DECISION and memory.is_entry:
            return supersession.with_supersedes(memory.text, names)
        return memory.text

    def with_doubt(self, memory: Memory, is_doubted: bool) -> str:
        if not memory.is_entry or memory.is_fixed_in_place:
            return memory.text
        text = "".join(line for line in split_lines(memory.text) if split_end(line)[0] != supersession.DOUBT)
        if is_doubted:
            return supersession.with_field(text, supersession.DOUBT)
        return text
