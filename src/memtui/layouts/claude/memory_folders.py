"""Find the folders in which Claude Code and its subagents keep their notes."""

from functools import cached_property

from memtui.layouts.auto_memory.folder import INDEX, MemoryFolder
from memtui.layouts.claude import places
from memtui.layouts.claude.places import PROJECT_MEMORY, user_path
from memtui.layouts.claude.settings import Settings
from memtui.model.machine import is_outside
from memtui.model.ports import Files
from memtui.model.snapshot import StoreContext
from memtui.text.regex import Regex
from memtui.text.splice import slug

_AUTO_WORKSTREAM = "auto-memory"

_SUBAGENT_PARENTS = (places.SUBAGENT_MEMORY, places.LOCAL_SUBAGENT_MEMORY)
_LONGEST_PROJECT_NAME = 200
_SIGNS_OF_A_PROJECT = ("SOUL.md", "IDENTITY.md", "USER.md", "memory", "CLAUDE.md", "AGENTS.md")
"""Beside any of these, a MEMORY.md is not the index of a memory folder."""
# "api/.claude/memory" or "api/.claude/agent-memory/checker", at the start of a file's path
_NESTED_FOLDER = Regex(r"(.+?)/\.claude/(?:memory|agent-memory(?:-local)?/([^./][^/]*))(?=/)")


class MemoryFolders:
    """All the memory folders of one store."""

    def __init__(self, context: StoreContext, settings: Settings) -> None:
        self._context = context
        self._settings = settings
        self._opened = _opened_folders(context)
        self.is_project = not self._opened
        """False if the store is only a memory folder, or the folder around some."""

    @cached_property
    def auto(self) -> MemoryFolder | None:
        """The project's auto memory, which need not exist. It is None if memtui must not read it."""
        if self.is_project:
            return self.auto_for(self._context, self._settings)
        return next((folder for folder in self._opened if not folder.subagent), None)

    def auto_for(self, context: StoreContext, settings: Settings) -> MemoryFolder | None:
        """Return the auto memory of a session that starts in the context's working folder."""
        if not context.config.home_files:
            return None
        folder = MemoryFolder(_auto_path(context, settings), _AUTO_WORKSTREAM)
        real_index = context.files.real(folder.index)
        if real_index == folder.index:
            return folder
        # People link it to a folder in the project, to share it. The notes are then known by that name.
        for own in (*_project_folders(context), _nested_folder_holding(real_index)):
            if own and own.index == real_index:
                return own
        return folder

    @cached_property
    def at_top(self) -> list[MemoryFolder]:
        """All but those in the project's subfolders, which take longer to find."""
        if not self.is_project:
            return self._opened
        folders = _project_folders(self._context)
        if self.auto:
            others = [folder for folder in folders if folder.path != self.auto.path]
            user_parent = user_path(self._context.machine, "agent-memory")
            folders = [self.auto, *_subagent_folders(self._context.files, user_parent), *others]
        return folders

    @cached_property
    def everywhere(self) -> list[MemoryFolder]:
        if not self.is_project:
            return self.at_top
        known = {folder.path for folder in self.at_top}
        return self.at_top + [folder for folder in _nested_folders(self._context) if folder.path not in known]

    def holding(self, path: str) -> MemoryFolder | None:
        for folder in self.at_top:
            if folder.holds(path):
                return folder
        return _nested_folder_holding(path) if self.is_project else None


def _auto_path(context: StoreContext, settings: Settings) -> str:
    machine = context.machine
    for setting in settings.memory_folders:
        if settings.may_use(setting):
            return machine.to_store_path(setting.folder)
    name = places.project_name(places.project_folder(context))
    if machine.environment.value("CLAUDE_CONFIG_DIR"):
        name = machine.environment.value("CLAUDE_CODE_PROJECT_DIR_NAME") or name
    if len(name) <= _LONGEST_PROJECT_NAME:
        return user_path(machine, f"projects/{name}/memory")
    # Claude Code cuts a long name and adds a hash that is not documented, so look for the name's start.
    start = user_path(machine, f"projects/{name[:_LONGEST_PROJECT_NAME]}")
    for path in context.files.walk(user_path(machine, "projects")):
        if path.startswith(start) and path.endswith(f"/memory/{INDEX}"):
            return path.removesuffix(f"/{INDEX}")
    return f"{start}/memory"


def _opened_folders(context: StoreContext) -> list[MemoryFolder]:
    """List the memory folders if the store is one, or is the folder around some. For a project, list none."""
    machine, files = context.machine, context.files
    home = places.home_folder(machine)
    if machine.root.rpartition("/")[0] == f"{home}/projects":
        return [MemoryFolder("memory", _AUTO_WORKSTREAM)]
    if machine.root == f"{home}/agent-memory":
        return _subagent_folders(files, "")
    if files.exists(INDEX) and not any(map(files.exists, _SIGNS_OF_A_PROJECT)):
        return [MemoryFolder("", _AUTO_WORKSTREAM)]
    return []


def _project_folders(context: StoreContext) -> list[MemoryFolder]:
    """List the memory folders at the top of the project."""
    folders = []
    if context.files.exists(PROJECT_MEMORY):
        folders.append(MemoryFolder(PROJECT_MEMORY, "project-memory"))
    for parent in _SUBAGENT_PARENTS:
        folders += _subagent_folders(context.files, parent)
    return folders


def _nested_folders(context: StoreContext) -> list[MemoryFolder]:
    """List the memory folders in the project's subfolders."""
    project = context.files.project()
    paths = project.find(PROJECT_MEMORY)
    for name in _SUBAGENT_PARENTS:
        for parent in project.find(name):
            paths += [folder.path for folder in _subagent_folders(context.files, parent)]
    folders = [_nested_folder_holding(f"{path}/{INDEX}") for path in paths]
    return [folder for folder in dict.fromkeys(folders) if folder]


def _nested_folder_holding(path: str) -> MemoryFolder | None:
    """Return the memory folder in a subfolder that a file is in, going by the file's path alone."""
    match = _NESTED_FOLDER.match(path)
    if not match or is_outside(path):
        return None
    start_folder, subagent = match[1], match[2] or ""
    workstream = f"{slug(start_folder)}-{subagent or 'memory'}"
    folder = MemoryFolder(match[0], workstream, subagent=subagent, start_folder=start_folder)
    return folder if folder.holds(path) else None


def _subagent_folders(files: Files, parent: str) -> list[MemoryFolder]:
    if not files.exists(parent):
        return []
    prefix = f"{parent}/" if parent else ""
    inside = (path.removeprefix(prefix) for path in files.walk(parent))
    names = {path.partition("/")[0] for path in inside if "/" in path and not path.startswith(".")}
    return [MemoryFolder(prefix + name, workstream=name, subagent=name) for name in sorted(names)]
