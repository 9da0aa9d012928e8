"""The settings and the variables that change what Claude Code loads."""

from functools import cached_property
from typing import Any, NamedTuple

from memtui.layouts.claude import places
from memtui.layouts.claude.places import LOCAL_SETTINGS, SHARED_SETTINGS
from memtui.layouts.json_settings import read_json
from memtui.layouts.setting_values import last_setting, value_at
from memtui.layouts.tool_settings import ToolSettings
from memtui.model.machine import is_outside, is_within
from memtui.model.snapshot import StoreContext
from memtui.text.globs import matches_whole

MEMORY_FOLDER_SETTING = "autoMemoryDirectory"

# The values of the setting that says which files of instructions load. Any other means "either kind".
ONLY_CLAUDE_MD = "claude-md"
BOTH_KINDS = "claude-md-and-agents-md"
ONLY_MANAGED = "managed-only"

_AGENTS_PLUGIN = "agents-md@builtin"
_TYPES = {"claudeMdExcludes": list, "autoMemoryEnabled": bool, MEMORY_FOLDER_SETTING: str}
_ON = ("1", "true", "yes", "on")
_OFF = ("0", "false", "no", "off")

_GOVERNING_KEYS = (
    *_TYPES,
    "env.CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "env.CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    f"enabledPlugins.{_AGENTS_PLUGIN}",
    "skillOverrides",
    "disableAllHooks",
    "disabledMcpjsonServers",
)
TOOL_SETTINGS = (
    ToolSettings(SHARED_SETTINGS, _GOVERNING_KEYS, is_strict_json=True),
    ToolSettings(LOCAL_SETTINGS, _GOVERNING_KEYS, is_strict_json=True),
)


class FolderSetting(NamedTuple):
    """A setting that moves the auto memory."""

    path: str
    """The file that it is in."""
    folder: str
    """An absolute path."""
    needs_consent: bool


class Settings:
    """What is in force when Claude Code starts in the context's working folder."""

    def __init__(self, context: StoreContext) -> None:
        self._context = context
        machine, start = context.machine, context.working_folder
        self._user_file = places.user_path(machine, "settings.json")
        # From a subfolder, it reads the repository's local settings, but not its shared ones.
        paths = [
            self._user_file,
            places.path_in(machine, start, SHARED_SETTINGS),
            places.path_in(machine, places.project_folder(context), LOCAL_SETTINGS),
            places.path_in(machine, start, LOCAL_SETTINGS),
        ]
        self._files = {path: self._read(path) for path in dict.fromkeys(paths)}

    def _read(self, path: str) -> dict[str, Any]:
        """Read one file. Claude Code ignores all of it if one value has the wrong type."""
        if is_outside(path) and not self._context.config.home_files:
            return {}
        values = read_json(self._context.files, path)
        if not all(isinstance(values[key], kind) for key, kind in _TYPES.items() if key in values):
            return {}
        if not all(isinstance(glob, str) for glob in values.get("claudeMdExcludes", ())):
            return {}
        return values

    def value(self, *keys: str) -> object:
        """Return the value under these nested keys in the last file that has one, or None."""
        return last_setting(list(self._files.values()), *keys)

    def _variable(self, name: str) -> str:
        value = self.value("env", name)
        if value is None:
            value = self._context.machine.environment.value(name)
        return str(value).strip().lower()

    # Instructions

    @cached_property
    def _excludes(self) -> list[str]:
        return [glob for values in self._files.values() for glob in values.get("claudeMdExcludes", ())]

    def is_excluded(self, path: str) -> bool:
        """Tell whether `claudeMdExcludes` names this file, or the one that it links to."""
        if not self._excludes or path in places.MANAGED_FILES:
            return False
        names = [self._context.machine.locate(name) for name in (path, self._context.files.real(path))]
        return any(matches_whole(glob, name) for glob in self._excludes for name in names)

    @cached_property
    def loads_nothing(self) -> bool:
        return self._variable("CLAUDE_CODE_DISABLE_CLAUDE_MDS") in _ON

    @cached_property
    def instruction_mode(self) -> object:
        if self.value("enabledPlugins", _AGENTS_PLUGIN) is False:
            return ONLY_CLAUDE_MD
        user_values = self._files[self._user_file]
        return value_at(user_values, "pluginConfigs", _AGENTS_PLUGIN, "options", "instructionFiles")

    @cached_property
    def allows_outside_files(self) -> bool:
        """Whether the person has let this project import files from outside the working folder."""
        machine = self._context.machine
        folder = machine.environment.folder("CLAUDE_CONFIG_DIR", "")
        state = self._read(places.path_in(machine, folder, ".claude.json"))
        project = places.project_folder(self._context)
        return value_at(state, "projects", project, "hasClaudeMdExternalIncludesApproved") is True

    # Auto memory

    @property
    def has_auto_memory(self) -> bool:
        variable = self._variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
        if variable in (*_ON, *_OFF):
            return variable in _OFF
        return self.value("autoMemoryEnabled") is not False

    @cached_property
    def memory_folders(self) -> list[FolderSetting]:
        """The folders that the settings name for the auto memory. Claude Code uses the first."""
        found = []
        for path, values in reversed(self._files.items()):
            written = values.get(MEMORY_FOLDER_SETTING, "")
            if written.startswith(("~/", "/")) and written.strip("~/"):
                folder = self._context.machine.locate(written)
                found.append(FolderSetting(path, folder, self._needs_consent(path, folder)))
        return found

    def _needs_consent(self, path: str, folder: str) -> bool:
        """What may have come with a clone must not point memtui at a folder outside the project."""
        if path == self._user_file or is_within(folder, self._context.machine.checkout):
            return False
        if path.endswith(SHARED_SETTINGS) or is_outside(path):
            return True
        return self._context.history.is_tracked(path)

    def may_use(self, setting: FolderSetting) -> bool:
        return not setting.needs_consent or self._context.machine.folder_answers.get(setting.folder, False)
