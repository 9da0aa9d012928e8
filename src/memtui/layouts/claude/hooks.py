"""The hooks by which Claude Code calls memtui."""

import re

from memtui.layouts.claude.places import SHARED_SETTINGS
from memtui.layouts.json_settings import add_json
from memtui.layouts.workspace import Workspace

_HOOK_COMMAND = 'memtui -C "$CLAUDE_PROJECT_DIR" hook'
_EDITING_TOOLS = "Edit|Write|MultiEdit|NotebookEdit"


def add_hooks(workspace: Workspace, agent: str, guard: bool) -> None:
    """Add the start-up hook to the project's settings. With `guard`, also the one that blocks edits."""
    add_json(workspace, SHARED_SETTINGS, ("env", "MEMTUI_AGENT"), agent)
    if not _has_hook(workspace, "start"):
        entry = {"hooks": _running(f"start --agent {agent}")}
        add_json(workspace, SHARED_SETTINGS, ("hooks", "SessionStart"), [entry])
    if guard and not _has_hook(workspace, "guard"):
        guard_entry = {"matcher": _EDITING_TOOLS, "hooks": _running("guard")}
        add_json(workspace, SHARED_SETTINGS, ("hooks", "PreToolUse"), [guard_entry])


def _has_hook(workspace: Workspace, name: str) -> bool:
    return re.search(rf"memtui[^\n]* hook {name}", workspace.content(SHARED_SETTINGS)) is not None


def _running(arguments: str) -> list[dict[str, str]]:
    return [{"type": "command", "command": f"{_HOOK_COMMAND} {arguments}"}]
