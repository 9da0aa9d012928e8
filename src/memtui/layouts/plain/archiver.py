"""Archive plain files and their entries. Their tools have no spelling for metadata, so the log keeps it."""

import re
from collections.abc import Callable, Sequence

from memtui.errors import Refused
from memtui.layouts.archive_folder import ArchiveFolder, path_before_archive
from memtui.layouts.protocol import Archiver, Place
from memtui.layouts.workspace import Workspace
from memtui.model.memory import Memory
from memtui.model.paths import ON_DEMAND
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end, with_lf, with_line_end
from memtui.text.outline import Outline
from memtui.text.sections import with_block
from memtui.text.splice import slug

# An entry is archived as FILE.entries/SECTION/TITLE.md, so that it can go back where it was.
_ENTRY = re.compile(r"(.+)\.entries/([^/]+)/[^/]+")
_NO_SECTION = "_"


def original_file(path: str) -> str:
    found = _ENTRY.fullmatch(path)
    return found[1] if found else path


def _file_for(memory: Memory, length: int = 60) -> str:
    section = slug(memory.other_keys["section"]) if "section" in memory.other_keys else _NO_SECTION
    return (
        f"{memory.path}.entries/{section}/{slug(memory.title, length)}.md" if memory.is_entry else memory.path
    )


def add_block(workspace: Workspace, path: str, block: str, section: str = "") -> Place:
    content = workspace.content(path)
    end = line_end(content)
    changed, line = with_block(content, with_lf(block), end, section)
    workspace.write(path, changed)
    return Place(path, line, with_line_end(block.rstrip("\r\n") + "\n", end))


class PlainArchiver(Archiver):
    stores_justification = False

    def __init__(
        self, context: StoreContext, has_entries: Callable[[str], bool], log_archive: str = ""
    ) -> None:
        """`log_archive` is for a tool that searches its old logs, and so must keep them."""
        self._context, self._has_entries, self._log_archive = context, has_entries, log_archive
        self._archive_folder = ArchiveFolder(context)

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        return self._archive_folder.put(memory, _file_for(memory), workspace)

    def on_demand_path(self, memory: Memory) -> str:
        """Not for a private file, whose text would then be in the repository."""
        if not memory.is_entry or self._archive_folder.is_private(memory.path):
            return ""
        return f"{ON_DEMAND}/{_file_for(memory, 32)}"

    def loaded_home(self, memory: Memory) -> str:
        is_aside = memory.path.startswith(ON_DEMAND + "/")
        return original_file(memory.path.removeprefix(ON_DEMAND + "/")) if is_aside else ""

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        path = path_before_archive(memory.path, self._context.machine)
        if path == memory.path:
            raise Refused(f"{path} is archived by where it lies; move the file, or promote a passage of it")
        if not path.startswith(ON_DEMAND) and (found := _ENTRY.fullmatch(path)):
            return self._put_back(found[1], memory.text, found[2].replace(_NO_SECTION, ""), workspace)
        if workspace.exists(path):
            raise Refused(f"{path} is there already; undo the change that replaced it, or edit it")
        workspace.move(memory.path, path)
        return Place(path)

    def reinstate(self, path: str, text: str, workspace: Workspace) -> Place:
        return (
            self._put_back(path, text, "", workspace)
            if self._has_entries(path)
            else super().reinstate(path, text, workspace)
        )

    def _put_back(self, path: str, text: str, section: str, workspace: Workspace) -> Place:
        content = workspace.content(path)
        headings = Outline(content).headings
        is_opening = not text.startswith(("##", "-", "*")) and not section
        if (
            is_opening
            and content
            and not content.startswith("---")
            and (not headings or headings[0].level > 1)
        ):
            workspace.write(path, text + line_end(content) + content)
            return Place(path, 1, text)
        return add_block(workspace, path, text, section)

    def month_file(self, log: Memory, month: str) -> str:
        searched = f"{self._log_archive}/{month}.md"
        if self._log_archive and not self._archive_folder.would_publish(log.path, searched):
            return searched
        return self._archive_folder.path_for(
            f"{log.path.rpartition('/')[0]}/{month}.md".lstrip("/"), log.path
        )
