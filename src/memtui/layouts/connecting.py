"""Write memtui's MCP server and its instructions into a program's settings. Other settings are kept."""

import json
import tomllib
from collections.abc import Sequence

from memtui.errors import Refused, UsageError
from memtui.layouts.claude.hooks import add_hooks
from memtui.layouts.connections import SERVER, Connection
from memtui.layouts.json_settings import add_json
from memtui.layouts.workspace import Workspace
from memtui.model.agent_instructions import INSTRUCTIONS

_HEADING = "## Memory (memtui)"


def write_connection(workspace: Workspace, connection: Connection, agent: str, guard: bool) -> None:
    """Add what is missing. With `guard`, also block the agent's direct edits of policy files."""
    if guard and not connection.has_hooks:
        raise UsageError("only Claude Code has a hook that can block edits; leave out --guard")
    _add_server(workspace, connection, agent)
    if connection.has_hooks:
        add_hooks(workspace, agent, guard)
    else:
        _add_instructions(workspace, connection, agent)


def _add_server(workspace: Workspace, connection: Connection, agent: str) -> None:
    arguments = ["mcp", "--agent", agent]
    if connection.project_variable:
        arguments = ["-C", connection.project_variable, *arguments]
    if connection.servers_file.endswith(".toml"):
        _add_toml_server(workspace, connection, arguments)
    else:
        server = {"type": "stdio", "command": SERVER, "args": arguments}
        add_json(workspace, connection.servers_file, (connection.servers_key, SERVER), server)


def _add_toml_server(workspace: Workspace, connection: Connection, arguments: Sequence[str]) -> None:
    path, key = connection.servers_file, connection.servers_key
    try:
        if SERVER in tomllib.loads(workspace.content(path)).get(key, ()):
            return
        workspace.append(path, f'[{key}.{SERVER}]\ncommand = "{SERVER}"\nargs = {json.dumps(arguments)}')
        tomllib.loads(workspace.content(path))  # the new table may clash with an inline one
    except (ValueError, TypeError) as error:
        raise Refused(f"{path} cannot take a table for memtui: {error}; fix it, and connect again") from None


def _add_instructions(workspace: Workspace, connection: Connection, agent: str) -> None:
    if _HEADING in workspace.content(connection.instructions_file):
        return
    shell_hint = f"- Without its MCP tools, use the shell: `MEMTUI_AGENT={agent} memtui --help`."
    section = f"{_HEADING}\n\n{INSTRUCTIONS}{shell_hint}"
    workspace.append(connection.instructions_file, section, connection.instructions_header)
