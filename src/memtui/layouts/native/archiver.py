"""Archive a native memory as `archive/<original path>`, and set the header keys of its lifecycle."""

import posixpath
from collections.abc import Mapping, Sequence

from memtui.layouts.archive_folder import ArchiveFolder
from memtui.layouts.archiver import Archiver, Place
from memtui.layouts.native.memories import ARCHIVE, LAYER_FOLDERS, NAME, base_of
from memtui.layouts.on_demand_files import FROM_KEY
from memtui.layouts.workspace import Workspace
from memtui.model.change import Mark
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import PRIVATE_NATIVE_FOLDER
from memtui.model.snapshot import StoreContext
from memtui.text.content import line_end
from memtui.text.frontmatter import render_header, set_keys
from memtui.text.splice import slug

Keys = dict[str, str | list[str] | None]


def _text_with_keys(memory: Memory, keys: Keys) -> str:
    return set_keys(memory.text, keys, line_end(memory.text))


class NativeArchiver(Archiver):
    stores_dates = True

    def __init__(self, context: StoreContext) -> None:
        self._context = context
        self._folder = context.config.folder
        self._archive_folder = ArchiveFolder(context)

    def _archive_path(self, memory: Memory, layer_path: str) -> str:
        """Return the path in the archive. What git ignores stays out of git there too."""
        path = f"{base_of(memory.path, self._folder)}/{ARCHIVE}/{layer_path}"
        if self._archive_folder.would_publish(memory.path, path):
            return f"{PRIVATE_NATIVE_FOLDER}/{ARCHIVE}/{layer_path}"
        return path

    def _layer_path(self, memory: Memory) -> str:
        """Return the memory's path from its layer's folder on, such as `decisions/a.md`."""
        base = base_of(memory.path, self._folder)
        return memory.path.removeprefix(base + "/").removeprefix(ARCHIVE + "/")

    def _move(self, memory: Memory, wanted: str, keys: Keys, workspace: Workspace) -> Place:
        """Move the memory to `wanted`, or to a free path like it, and set the keys."""
        path = wanted
        if path != memory.path:
            path = workspace.free_path(path)
            workspace.move(memory.path, path)
        if path != wanted:  # its id would change with its file's name
            keys = {"id": memory.id, **keys}
        workspace.write(path, _text_with_keys(memory, keys))
        return Place(path)

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        keys: Keys = {}
        if successors:
            keys["superseded_by"] = [self.cite(successor) for successor in successors]
        return self._move(memory, self._archive_path(memory, self._layer_path(memory)), keys, workspace)

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        layer_path = self._layer_path(memory)
        if layer_path.partition("/")[0] not in LAYER_FOLDERS.values():
            layer_path = f"{LAYER_FOLDERS[Layer.SCRATCH]}/{layer_path}"
        base = base_of(memory.path, self._folder)
        if base == PRIVATE_NATIVE_FOLDER:
            base = self._context.folder_for(layer_path.partition("/")[0])
        return self._move(memory, f"{base}/{layer_path}", {"superseded_by": None}, workspace)

    def month_file(self, log: Memory, month: str) -> str:
        folder = posixpath.dirname(self._layer_path(log))
        return self._archive_path(log, f"{folder}/{month}.md")

    def on_demand_path(self, memory: Memory, title: str) -> str:
        if not memory.is_block or memory.layer is Layer.INDEX:
            return ""
        return f"{posixpath.dirname(memory.path)}/{slug(title)}.md"

    def on_demand_header(self, memory: Memory, path: str, title: str, when: str, is_titled: bool) -> str:
        keys = {"title": "" if is_titled else title, "description": when, "load": Load.ON_DEMAND.value}
        keys |= {"author": memory.author, "enforced_by": memory.enforced_by, FROM_KEY: memory.path}
        return render_header(keys) + "\n"

    def cite(self, memory: Memory) -> str:
        return memory.id if memory.layout == NAME else memory.citation

    def with_predecessors(self, memory: Memory, names: Sequence[str]) -> str:
        return _text_with_keys(memory, {"supersedes": list(names) or None})

    def with_load(self, memory: Memory, load: Load) -> str | None:
        is_default = load is Load.ALWAYS and memory.layer is Layer.POLICY
        return _text_with_keys(memory, {"load": None if is_default else load.value})

    def with_dates(self, memory: Memory, dates: Mapping[Mark, str | None]) -> str:
        return _text_with_keys(memory, {mark.value: value for mark, value in dates.items()})
