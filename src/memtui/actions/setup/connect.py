"""Tell an agent's host about memtui: its MCP server, and how to use it. The user's other settings stay."""

import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass

from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.layouts.connections import CONNECTIONS, SERVER, Connection
from memtui.layouts.workspace import Workspace
from memtui.model.agent_tools import INSTRUCTIONS
from memtui.text import jsonc
from memtui.text.content import line_end

CLAUDE_SETTINGS = ".claude/settings.json"
_HEADING = "## Memory (memtui)"
_EDITING_TOOLS = "Edit|Write|MultiEdit|NotebookEdit"


@dataclass(frozen=True)
class Connect(Intent):
    host: str
    guard: bool = False
    """For Claude Code: turn away direct edits of policy files."""
    agent: str = ""
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        host, agent = CONNECTIONS[self.host], self.agent or self.host
        if not re.fullmatch(r"\w[\w.-]*", agent):
            raise UsageError("an agent's name must be one word")
        if self.guard and host.instructions_file:
            raise UsageError("only Claude Code has the hook that turns edits away")
        staging.needs_confirmation = True
        arguments = [*(["-C", host.project] if host.project else []), "mcp", "--agent", agent]
        if host.servers_file.endswith(".toml"):
            _add_toml_server(staging.workspace, host, arguments)
        else:
            server = {"type": "stdio", "command": SERVER, "args": arguments}
            _add_json(staging.workspace, host.servers_file, (host.servers_key, SERVER), server)
        if not host.instructions_file:
            self._add_hooks(staging.workspace, agent)
        elif _HEADING not in staging.workspace.content(host.instructions_file):
            shell = f"- Without its MCP tools, use the shell: `MEMTUI_AGENT={agent} memtui --help`."
            staging.workspace.append(
                host.instructions_file, f"{_HEADING}\n\n{INSTRUCTIONS}{shell}", host.header
            )
        return Outcome("connect", f"Connect {host.title}", self.reason)

    def _add_hooks(self, workspace: Workspace, agent: str) -> None:
        _add_json(workspace, CLAUDE_SETTINGS, ("env", "MEMTUI_AGENT"), agent)
        hooks = [
            ("SessionStart", "start", {}),
            *[("PreToolUse", "guard", {"matcher": _EDITING_TOOLS})] * self.guard,
        ]
        for event, name, matcher in hooks:
            if not re.search(rf"{SERVER}[^\n]* hook {name}", workspace.content(CLAUDE_SETTINGS)):
                command = f'{SERVER} -C "$CLAUDE_PROJECT_DIR" hook {name}' + f" --agent {agent}" * (
                    name == "start"
                )
                _add_json(
                    workspace,
                    CLAUDE_SETTINGS,
                    ("hooks", event),
                    [{**matcher, "hooks": [{"type": "command", "command": command}]}],
                )


def _add_json(workspace: Workspace, path: str, keys: Sequence[str], value: object) -> None:
    content = workspace.content(path)
    try:
        jsonc.loads(content)
        workspace.write(path, jsonc.with_added(content, keys, value, line_end(content)))
    except ValueError as error:
        raise Refused(f"{path}:{error}; mend it, and connect again") from None


def _add_toml_server(workspace: Workspace, host: Connection, arguments: Sequence[str]) -> None:
    path = host.servers_file
    try:
        if SERVER not in tomllib.loads(workspace.content(path)).get(host.servers_key, ()):
            workspace.append(
                path, f'[{host.servers_key}.{SERVER}]\ncommand = "{SERVER}"\nargs = {json.dumps(arguments)}'
            )
            tomllib.loads(workspace.content(path))
    except (ValueError, TypeError) as error:
        raise Refused(f"{path} cannot take a table for memtui: {error}; mend it, and connect again") from None
