"""Archive plain files and their entries. These have no place for metadata, so the audit log keeps it."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace

from memtui.errors import Refused
from memtui.layouts.archive_folder import ArchiveFolder, path_before_archive
from memtui.layouts.archiver import Archiver, Place, ReadPointer
from memtui.layouts.on_demand_files import FROM_KEY, PROJECT_FOLDER, subproject_keeping, subproject_of
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import ON_DEMAND
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end, with_lf, with_line_end
from memtui.text.frontmatter import render_header
from memtui.text.outline import Outline
from memtui.text.regex import Regex
from memtui.text.sections import with_block
from memtui.text.splice import slug

# "2. " or "2.1) " at the start of a title
_NUMBERING = Regex(r"^\d{1,2}(?:\.\d+)*[.)] ")
# An entry is archived as FILE.entries/SECTION/TITLE.md, so that it can go back where it was.
_ENTRY_PATH = Regex(r"(?P<file>.+)\.entries/(?P<section>[^/]+)/[^/]+")
_NO_SECTION = "_"


def original_file(path: str) -> str:
    """Return the file that an entry at this path came from. Any other path is returned as it is."""
    entry = _ENTRY_PATH.fullmatch(path)
    return entry["file"] if entry else path


def _own_file(memory: Memory) -> str:
    """Return a path for a file that holds only this memory."""
    if not memory.is_entry:
        return memory.path
    section = _NO_SECTION
    if "section" in memory.other_keys:
        section = slug(memory.other_keys["section"])
    return f"{memory.path}.entries/{section}/{slug(memory.title)}.md"


def add_block(workspace: Workspace, path: str, block: str, section: str = "") -> Place:
    """Add a block at the end of a section, or of the file, with the file's own line ends."""
    content = workspace.content(path)
    end = line_end(content)
    changed, line = with_block(content, with_lf(block), end, section)
    workspace.write(path, changed)
    return Place(path, line, with_line_end(block.rstrip("\r\n") + "\n", end))


def move_back(memory: Memory, path: str, workspace: Workspace) -> Place:
    """Move an archived file back to `path`. Refuse if another file has taken its place."""
    if workspace.exists(path):
        raise Refused(f"{path} is there already; undo the change that replaced it, or edit it")
    workspace.move(memory.path, path)
    return Place(path)


class PlainArchiver(Archiver):
    stores_justification = False

    def __init__(
        self,
        context: StoreContext,
        has_entries: Callable[[str], bool],
        archive_folder: ArchiveFolder,
        log_archive: str = "",
    ) -> None:
        """Set `log_archive` to a folder if the tool searches its old logs, so that they stay in its reach."""
        self._context = context
        self._has_entries = has_entries
        self._log_archive = log_archive
        self._archive_folder = archive_folder

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        return self._archive_folder.put(memory, _own_file(memory), workspace)

    def on_demand_path(self, memory: Memory, title: str) -> str:
        if not memory.is_entry:
            return ""
        name = slug(_NUMBERING.sub("", title), 32)
        # A subfolder keeps its own text, where an agent that is started there will find it.
        subproject = subproject_of(memory.path)
        paths = [f"{subproject}{folder}/{name}.md" for folder in self.on_demand_folders(memory)]
        is_private = self._archive_folder.is_private
        # Private text must stay private, and shared text shared.
        return next((path for path in paths if is_private(path) == is_private(memory.path)), "")

    def on_demand_folders(self, memory: Memory) -> Sequence[str]:
        """List the folders in which the tool's users would look for such text, the likeliest first."""
        return (PROJECT_FOLDER,)

    def on_demand_header(self, memory: Memory, path: str, title: str, when: str, is_titled: bool) -> str:
        origin = memory.path.removeprefix(subproject_keeping(path))
        keys = {"title": "" if is_titled else title, FROM_KEY: origin}
        if memory.layer is not Layer.POLICY:
            keys |= {"layer": memory.layer.value, "workstream": memory.workstream}
        return render_header(keys) + "\n"

    def pointer(self, memory: Memory, pointer: ReadPointer) -> str:
        subproject = subproject_keeping(pointer.path)
        if subproject == posixpath.dirname(memory.path) + "/":
            pointer = replace(pointer, path=pointer.path.removeprefix(subproject))
        return super().pointer(memory, pointer)

    def start_up_file_of(self, memory: Memory) -> str:
        if not memory.path.startswith(ON_DEMAND + "/"):  # where release 5b53baa put such text
            return memory.other_keys.get(FROM_KEY, "")
        return original_file(memory.path.removeprefix(ON_DEMAND + "/"))

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        path = path_before_archive(memory.path, self._context.machine)
        if path == memory.path:
            raise Refused(
                f"{path} counts as archived because of the folder that it is in; "
                "move the file, or promote a passage of it"
            )
        entry = _ENTRY_PATH.fullmatch(path)
        if entry and not path.startswith(ON_DEMAND):
            section = entry["section"].replace(_NO_SECTION, "").replace("-", " ").capitalize()
            return self._put_entry_back(entry["file"], memory.text, section, workspace)
        return move_back(memory, path, workspace)

    def reinstate(self, path: str, text: str, workspace: Workspace) -> Place:
        if self._has_entries(path):
            return self._put_entry_back(path, text, "", workspace)
        return super().reinstate(path, text, workspace)

    def _put_entry_back(self, path: str, text: str, section: str, workspace: Workspace) -> Place:
        """Add an entry at the end of its section. A file's introduction goes back to the top."""
        content = workspace.content(path)
        headings = Outline(content).headings
        is_introduction = not section and not text.startswith(("##", "-", "*"))
        has_header_or_title = content.startswith("---") or (headings and headings[0].level == 1)
        if is_introduction and content and not has_header_or_title:
            workspace.write(path, text + line_end(content) + content)
            return Place(path, 1, text)
        return add_block(workspace, path, text, section)

    def month_file(self, log: Memory, month: str) -> str:
        searchable = f"{self._log_archive}/{month}.md"
        if self._log_archive and not self._archive_folder.would_publish(log.path, searchable):
            return searchable
        beside_log = f"{posixpath.dirname(log.path)}/{month}.md".lstrip("/")
        return self._archive_folder.path_for(beside_log, log.path)
