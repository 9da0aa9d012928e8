"""Where Squad's memory is archived: in Squad's own archives, and failing those under `.memtui/`."""

from collections.abc import Sequence

from memtui.errors import Refused
from memtui.layouts.archive_folder import ArchiveFolder, path_before_archive
from memtui.layouts.protocol import SEE, Archiver, Place
from memtui.layouts.squad import supersession
from memtui.layouts.squad.grammar import LEADING_DATE
from memtui.layouts.squad.roles import Shape, role_of
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end, split_end, split_lines, with_lf, with_line_end
from memtui.text.display import one_line, shorten
from memtui.text.splice import slug


def _shape(path: str) -> Shape:
    found = role_of(path_before_archive(path).partition("/")[2])
    return found[0].shape if found else Shape.WHOLE


def _is_dated(text: str) -> bool:
    return text.startswith("#") and LEADING_DATE.match(text.lstrip("#").lstrip()) is not None


class SquadArchiver(Archiver):
    expects_dates = True

    def __init__(self, context: StoreContext, root: str) -> None:
        self._context, self._root = context, root
        self._archive_folder = ArchiveFolder(context)

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        shape, text = _shape(memory.path), memory.text
        if shape in (Shape.LEDGER, Shape.HISTORY):
            if successors:
                text = supersession.with_successors(text, [self.cite(other) for other in successors])
            within = "decisions" if shape is Shape.LEDGER else f"agents/{memory.workstream}/history"
            return self._append(f"{self._root}/{within}-archive.md", text, "archived", workspace)
        return self._archive_folder.put(memory, memory.path, workspace)

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        path = path_before_archive(memory.path)
        shape = _shape(path)
        if shape is Shape.LEDGER:
            path = f"{self._root}/decisions.md"
        elif shape is Shape.HISTORY:
            path = f"{self._root}/agents/{memory.workstream}/history.md"
        elif path == memory.path:  # a retired agent's, or from the legacy folder
            path = f"{self._root}/{path.partition('/')[2]}"
        if "/_alumni/" in path or (shape is Shape.HISTORY and not workspace.exists(path.rpartition("/")[0])):
            raise Refused(f"{memory.workstream} is not on the team; bring the agent back with Squad first")
        if shape in (Shape.LEDGER, Shape.HISTORY) or (shape is Shape.RULES and _is_dated(memory.text)):
            return self._append(path, supersession.without_successors(memory.text), "restored", workspace)
        if workspace.exists(path):
            raise Refused(f"{path} is there already; undo the change that replaced it, or edit it")
        workspace.move(memory.path, path)
        return Place(path)

    def reinstate(self, path: str, text: str, workspace: Workspace) -> Place:
        if _shape(path) is Shape.WHOLE or not workspace.exists(path):
            return super().reinstate(path, text, workspace)
        return self._append(path, text, "restored", workspace)

    def _append(self, path: str, text: str, event: str, workspace: Workspace) -> Place:
        """As it is. An entry with no date of its own gets a heading above it, or it would join the last."""
        shape = _shape(path)
        title = "# Decisions" if shape is Shape.LEDGER else "# History"
        opening = f"{title}{' archive' * (event == 'archived')}\n"
        if not _is_dated(text) and "📌" not in text[:4] and workspace.exists(path):
            divider = f"{title} ({event} {self._context.today})" if shape is Shape.LEDGER else "## Learnings"
            workspace.append(path, divider)
        line = workspace.append(path, with_lf(text), opening)
        return Place(path, line, with_line_end(text, line_end(workspace.content(path))))

    def on_demand_path(self, memory: Memory) -> str:
        if _shape(memory.path) not in (Shape.LEDGER, Shape.HISTORY):
            return ""
        folder = "decisions" if memory.layer is Layer.DECISION else f"agents/{memory.workstream}"
        return f"{self._root}/{folder}/on-demand/{slug(memory.title, 32)}.md"

    def pointer(self, memory: Memory, path: str) -> str:
        """A dated heading, so that Squad's clean-up takes it for an entry, and ages it like one."""
        title = shorten(one_line(memory.title), 70)
        return f"### {memory.created or self._context.today}: {title}{SEE}{path}\n"

    def loaded_home(self, memory: Memory) -> str:
        if memory.is_entry or not memory.path.startswith(
            (f"{self._root}/decisions/", f"{self._root}/agents/")
        ):
            return ""
        own = "decisions" if memory.layer is Layer.DECISION else f"agents/{memory.workstream}/history"
        return "" if memory.is_fixed_in_place else f"{self._root}/{own}.md"

    def month_file(self, log: Memory, month: str) -> str:
        return self._archive_folder.path_for(f"{log.path.rpartition('/')[0]}/{month}.md", log.path)

    def with_predecessors(self, memory: Memory, names: Sequence[str]) -> str:
        """Only decisions have a field for it. Elsewhere the audit log knows, and no prompt grows."""
        is_decision = memory.layer is Layer.DECISION and memory.is_entry
        return supersession.with_supersedes(memory.text, names) if is_decision else memory.text

    def with_doubt(self, memory: Memory, is_doubted: bool) -> str:
        if not memory.is_entry or memory.is_fixed_in_place:
            return memory.text
        text = "".join(line for line in split_lines(memory.text) if split_end(line)[0] != supersession.DOUBT)
        return supersession.with_field(text, supersession.DOUBT) if is_doubted else text
