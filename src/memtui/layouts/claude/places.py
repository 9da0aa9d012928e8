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
RULES_FOLDER = ".claude/rules"
SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
MOVED_MEMORY = "autoMemoryDirectory"
AUTO = "auto-memory"
MANAGED = ("/etc/claude-code/CLAUDE.md", "/Library/Application Support/ClaudeCode/CLAUDE.md")
_LONGEST_NAME = 200
_OTHER_TOOLS = ("SOUL.md", "IDENTITY.md", "USER.md", "memory", "CLAUDE.md", "AGENTS.md")


@dataclass(frozen=True)
class MemoryFolder:
    path: str
    """Empty if it is the store itself."""
    workstream: str
    subagent: str = ""
    note: str = ""

    def file(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path else name

    def holds(self, path: str) -> bool:
        within = path.removeprefix(self.file(""))
        return path.startswith(self.file("")) and not within.startswith((".", "~/", "/"))


def project_name(path: str) -> str:
    """Each UTF-16 unit that is not a letter or a digit of ASCII becomes a dash."""
    return re.sub(r"[^A-Za-z0-9]", lambda found: "-" * (1 + (found[0] > "\uffff")), path)


def user_path(machine: Machine, within: str) -> str:
    return machine.to_store_path(f"{machine.claude}/{within}")


def read_settings(context: StoreContext) -> dict[str, Any]:
    """The shared settings cannot move the memory folder: a clone must not point into the user's home."""
    own = (
        read_json(context.files, user_path(context.machine, "settings.json"))
        if context.config.home_files
        else {}
    )
    shared = read_json(context.files, ".claude/settings.json")
    shared.pop(MOVED_MEMORY, None)
    local = read_json(context.files, LOCAL_SETTINGS)
    folder = cloned_memory_folder(context)
    if folder and not context.machine.folder_answers.get(folder):
        del local[MOVED_MEMORY]
    return own | shared | local


def cloned_memory_folder(context: StoreContext) -> str:
    """Return the folder outside the project that the local settings name, if they came with the clone."""
    moved = read_json(context.files, LOCAL_SETTINGS).get(MOVED_MEMORY)
    if not isinstance(moved, str) or not is_outside(moved):
        return ""
    folder = context.machine.locate(moved)
    is_inside = f"{folder}/".startswith(context.machine.checkout + "/")
    return folder if not is_inside and context.history.is_tracked(LOCAL_SETTINGS) else ""


def auto_folder(context: StoreContext, settings: dict[str, Any]) -> str:
    machine, moved = context.machine, settings.get(MOVED_MEMORY)
    if isinstance(moved, str) and moved.startswith(("~/", "/")) and moved.strip("~/"):
        return machine.to_store_path(machine.locate(moved))
    name = machine.claude_project or project_name(machine.repository)
    if len(name) > _LONGEST_NAME:  # it is cut, and given a hash that is Claude Code's own affair
        start = user_path(machine, f"projects/{name[:_LONGEST_NAME]}")
        indexes = (
            path
            for path in context.files.walk(user_path(machine, "projects"))
            if path.endswith(f"/memory/{INDEX}")
        )
        return next(
            (path.removesuffix(f"/{INDEX}") for path in indexes if path.startswith(start)), f"{start}/memory"
        )
    return user_path(machine, f"projects/{name}/memory")


def opened_folders(context: StoreContext) -> list[MemoryFolder]:
    """When the store is a memory folder, or the folder around one that Claude Code itself scans."""
    machine, files = context.machine, context.files
    if machine.root.rpartition("/")[0] == f"{machine.claude}/projects":
        return [MemoryFolder("memory", AUTO)]
    if machine.root == f"{machine.claude}/agent-memory":
        return _subagents(files, "")
    is_one = files.exists(INDEX) and not any(map(files.exists, _OTHER_TOOLS))
    return [MemoryFolder("", AUTO)] if is_one else []


def project_folders(context: StoreContext) -> list[MemoryFolder]:
    shared = MemoryFolder(".claude/memory", "project-memory", note="read only by instruction")
    subagents = [
        *_subagents(context.files, ".claude/agent-memory"),
        *_subagents(context.files, ".claude/agent-memory-local"),
    ]
    return [shared] * context.files.exists(shared.path) + subagents


def user_folders(context: StoreContext) -> list[MemoryFolder]:
    return _subagents(context.files, user_path(context.machine, "agent-memory"))


def _subagents(files: Files, parent: str) -> list[MemoryFolder]:
    inner = (
        (path.removeprefix(parent).lstrip("/") for path in files.walk(parent)) if files.exists(parent) else ()
    )
    names = sorted({path.partition("/")[0] for path in inner if "/" in path and path[0] != "."})
    return [MemoryFolder(f"{parent}/{name}".removeprefix("/" * (not parent)), name, name) for name in names]
