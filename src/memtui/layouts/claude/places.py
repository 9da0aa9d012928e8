"""Where Claude Code keeps a project's instructions and memory."""

import re
from dataclasses import dataclass
from typing import Any

from memtui.layouts.json_settings import read_json
from memtui.model.machine import Machine, is_outside
from memtui.model.ports import Files
from memtui.model.snapshot import StoreContext

INDEX = "MEMORY.md"
PROJECT_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
LOCAL_FILE = "CLAUDE.local.md"
MANAGED_FILES = ("/etc/claude-code/CLAUDE.md", "/Library/Application Support/ClaudeCode/CLAUDE.md")
RULES_FOLDER = ".claude/rules"
PROJECT_MEMORY = ".claude/memory"
SUBAGENT_MEMORY = (".claude/agent-memory", ".claude/agent-memory-local")
SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
MEMORY_FOLDER_SETTING = "autoMemoryDirectory"
AUTO_WORKSTREAM = "auto-memory"
_LONGEST_PROJECT_NAME = 200
_SIGNS_OF_A_PROJECT = ("SOUL.md", "IDENTITY.md", "USER.md", "memory", "CLAUDE.md", "AGENTS.md")
"""Beside any of these, a MEMORY.md is not the index of a memory folder."""


@dataclass(frozen=True)
class MemoryFolder:
    """A folder of topic files, with a MEMORY.md as their index."""

    path: str
    """Empty if it is the store itself."""
    workstream: str
    subagent: str = ""
    note: str = ""

    @property
    def index(self) -> str:
        return self.file(INDEX)

    def file(self, name: str) -> str:
        """Return the store path of a file in this folder."""
        return f"{self.path}/{name}" if self.path else name

    def within(self, path: str) -> str:
        """Return a store path as the index would write it."""
        return path.removeprefix(self.file(""))

    def holds(self, path: str) -> bool:
        prefix = self.file("")
        return path.startswith(prefix) and not path.startswith((".", "~/", "/"), len(prefix))


def home_folder(machine: Machine) -> str:
    """Return the absolute path of Claude Code's own folder, by default `~/.claude`."""
    return machine.environment.folder("CLAUDE_CONFIG_DIR", ".claude")


def user_path(machine: Machine, within: str) -> str:
    """Return the store path of something in Claude Code's own folder."""
    return machine.to_store_path(f"{home_folder(machine)}/{within}")


def project_name(path: str) -> str:
    """Return a project's name under `projects/`: its path, with dashes for all but letters and digits."""
    # JavaScript takes a character above U+FFFF for two.
    path = re.sub("[\U00010000-\U0010ffff]", "--", path)
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def read_settings(context: StoreContext) -> dict[str, Any]:
    """Merge the user's, the shared and the local settings."""
    user = {}
    if context.config.home_files:
        user = read_json(context.files, user_path(context.machine, "settings.json"))
    shared = read_json(context.files, SHARED_SETTINGS)
    local = read_json(context.files, LOCAL_SETTINGS)
    # What came with a clone must not point into the user's home folder, unless the user has agreed.
    shared.pop(MEMORY_FOLDER_SETTING, None)
    folder = cloned_memory_folder(context)
    if folder and not context.machine.folder_answers.get(folder):
        del local[MEMORY_FOLDER_SETTING]
    return user | shared | local


def cloned_memory_folder(context: StoreContext) -> str:
    """Return the folder outside the project that the local settings name, if they came with the clone."""
    setting = read_json(context.files, LOCAL_SETTINGS).get(MEMORY_FOLDER_SETTING)
    if not isinstance(setting, str) or not is_outside(setting):
        return ""
    folder = context.machine.locate(setting)
    is_inside = f"{folder}/".startswith(context.machine.checkout + "/")
    if is_inside or not context.history.is_tracked(LOCAL_SETTINGS):
        return ""
    return folder


def auto_folder(context: StoreContext, settings: dict[str, Any]) -> MemoryFolder:
    """Return the folder of this project's auto memory, which need not exist."""
    return MemoryFolder(_auto_path(context, settings), AUTO_WORKSTREAM)


def _auto_path(context: StoreContext, settings: dict[str, Any]) -> str:
    machine = context.machine
    setting = settings.get(MEMORY_FOLDER_SETTING)
    if isinstance(setting, str) and setting.startswith(("~/", "/")) and setting.strip("~/"):
        return machine.to_store_path(machine.locate(setting))
    name = machine.environment.value("CLAUDE_CODE_PROJECT_DIR_NAME") or project_name(machine.repository)
    if len(name) <= _LONGEST_PROJECT_NAME:
        return user_path(machine, f"projects/{name}/memory")
    # Claude Code cuts a long name and adds a hash that is not documented, so look for the name's start.
    start = user_path(machine, f"projects/{name[:_LONGEST_PROJECT_NAME]}")
    for path in context.files.walk(user_path(machine, "projects")):
        if path.startswith(start) and path.endswith(f"/memory/{INDEX}"):
            return path.removesuffix(f"/{INDEX}")
    return f"{start}/memory"


def opened_folders(context: StoreContext) -> list[MemoryFolder]:
    """List the memory folders if the store is one, or is the folder around some. For a project, list none."""
    machine, files = context.machine, context.files
    home = home_folder(machine)
    if machine.root.rpartition("/")[0] == f"{home}/projects":
        return [MemoryFolder("memory", AUTO_WORKSTREAM)]
    if machine.root == f"{home}/agent-memory":
        return _subagent_folders(files, "")
    if files.exists(INDEX) and not any(map(files.exists, _SIGNS_OF_A_PROJECT)):
        return [MemoryFolder("", AUTO_WORKSTREAM)]
    return []


def project_folders(context: StoreContext) -> list[MemoryFolder]:
    """List the memory folders inside the project."""
    folders = []
    if context.files.exists(PROJECT_MEMORY):
        folders.append(MemoryFolder(PROJECT_MEMORY, "project-memory", note="read only by instruction"))
    for parent in SUBAGENT_MEMORY:
        folders += _subagent_folders(context.files, parent)
    return folders


def user_folders(context: StoreContext) -> list[MemoryFolder]:
    """List the subagents' memory folders that all of the user's projects share."""
    return _subagent_folders(context.files, user_path(context.machine, "agent-memory"))


def _subagent_folders(files: Files, parent: str) -> list[MemoryFolder]:
    if not files.exists(parent):
        return []
    prefix = f"{parent}/" if parent else ""
    inside = (path.removeprefix(prefix) for path in files.walk(parent))
    names = {path.partition("/")[0] for path in inside if "/" in path and not path.startswith(".")}
    return [MemoryFolder(prefix + name, workstream=name, subagent=name) for name in sorted(names)]
