"""Write memtui's MCP server, hooks and instructions into a client's files. All else in them is kept."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any

from memtui.layouts.connection import PROGRAM, Connection, Hooks, Instructions, ServerList, calls_hook
from memtui.layouts.connections import CONNECTIONS
from memtui.layouts.json_settings import add_json, parse_json
from memtui.layouts.setting_values import value_at
from memtui.layouts.toml_settings import add_toml, parse_toml
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer
from memtui.model.profile import Profile
from memtui.model.snapshot import StoreContext

_HEADING = "## Memory (memtui)"


def write_settings(workspace: Workspace, connection: Connection, agent: str, guard: bool) -> None:
    """Add the settings that are missing. With `guard`, also block the agent's edits of policy files."""
    for servers in connection.servers:
        _add_server(workspace, servers, agent)
    for path in connection.own_files:
        if connection.agent_setting:
            _add_setting(workspace, path, connection.agent_setting, agent)
        for setting in connection.settings:
            _add_setting(workspace, path, setting.keys, setting.value)
    if connection.hooks:
        _add_hooks(workspace, connection.hooks, agent, guard)


def _add_setting(workspace: Workspace, path: str, keys: tuple[str, ...], value: object) -> None:
    if path.endswith(".toml"):
        add_toml(workspace, path, keys[:-1], {keys[-1]: value})
    else:
        add_json(workspace, path, keys, value)


def _setting_in(workspace: Workspace, path: str, *keys: str) -> Any:
    """Return the value under nested keys in a settings file, or None."""
    parse = parse_toml if path.endswith(".toml") else parse_json
    return value_at(parse(workspace, path), *keys)


# The server


def _add_server(workspace: Workspace, servers: ServerList, agent: str) -> None:
    arguments = ["mcp", "--agent", agent]
    if servers.project_variable:
        arguments = ["-C", servers.project_variable, *arguments]
    command: dict[str, object] = {"command": PROGRAM, "args": arguments}
    if not servers.has_args_key:
        command = {"command": [PROGRAM, *arguments]}
    if _setting_in(workspace, servers.path, servers.key, PROGRAM) is not None:
        command = {}  # the person may start it in a way of their own

    keys = (servers.key, PROGRAM)
    if servers.path.endswith(".toml"):
        add_toml(workspace, servers.path, keys, {**command, **servers.options})
    else:
        for name, value in {**servers.options, **command}.items():
            add_json(workspace, servers.path, (*keys, name), value)


def connected_agent(workspace: Workspace, connection: Connection) -> str:
    """Return the agent's name if the client is connected already, or else ""."""
    servers = connection.servers[0]
    key = "args" if servers.has_args_key else "command"
    arguments = _setting_in(workspace, servers.path, servers.key, PROGRAM, key)
    if not servers.is_shared and isinstance(arguments, list) and "--agent" in arguments[:-1]:
        return str(arguments[arguments.index("--agent") + 1])
    return connection.agent_in_hook(workspace.content)


# The hooks


def _add_hooks(workspace: Workspace, hooks: Hooks, agent: str, guard: bool) -> None:
    """Give each of the client's files the same commands. A client runs equal commands only once."""
    start = f"{hooks.command} start --agent {agent} {hooks.start_options}".rstrip()
    start = _existing_command(workspace, hooks, hooks.start_event, "start") or start
    guard_command = _existing_command(workspace, hooks, hooks.guard_event, "guard")
    if guard and not guard_command:
        guard_command = f"{hooks.command} guard"
    for path in hooks.paths:
        if not calls_hook(workspace.content(path), "start"):
            add_json(workspace, path, ("hooks", hooks.start_event), [_hook_entry(hooks, start)])
        if guard_command and not calls_hook(workspace.content(path), "guard"):
            entry = {"matcher": hooks.editing_tools, **_hook_entry(hooks, guard_command)}
            add_json(workspace, path, ("hooks", hooks.guard_event), [entry])


def _hook_entry(hooks: Hooks, command: str) -> Mapping[str, object]:
    entry = {"type": "command", "command": command}
    return {"hooks": [entry]} if hooks.has_groups else entry


def _existing_command(workspace: Workspace, hooks: Hooks, event: str, name: str) -> str:
    for path in hooks.paths:
        for command in _commands_in(_setting_in(workspace, path, "hooks", event)):
            if calls_hook(command, name):
                return command
    return ""


def _commands_in(entries: object) -> Iterator[str]:
    """Yield the commands in a list of hooks, or of groups of hooks."""
    if not isinstance(entries, list):
        return
    for entry in entries:
        if isinstance(entry, dict):
            yield str(entry.get("command", ""))
            yield from _commands_in(entry.get("hooks"))


def keep_out_of_git(workspace: Workspace, context: StoreContext, path: str) -> None:
    """List a personal file in the `.gitignore` beside it, unless git already ignores or tracks it."""
    if context.history.unshared([path]) or context.history.is_tracked(path):
        return
    folder, name = posixpath.split(path)
    gitignore = f"{folder}/.gitignore"
    if f"/{name}" not in workspace.content(gitignore).split():
        workspace.append(gitignore, f"/{name}")


# The instructions


def instructions_path(workspace: Workspace, instructions: Instructions, profile: Profile | None) -> str:
    """Return the file for the instructions: the usual one, or the one that the client loads in its place."""
    if not instructions.has_other_names or not profile or _HEADING in workspace.content(instructions.path):
        return instructions.path
    at_root = [file.path for file in profile.files if file.layer is Layer.POLICY and "/" not in file.path]
    if at_root and instructions.path not in at_root:
        return at_root[0]
    return instructions.path


def file_hidden_by(workspace: Workspace, instructions: Instructions, path: str) -> str:
    """Return a file that some client would stop reading if `path` were created, or ""."""
    if not instructions.hides or workspace.exists(path):
        return ""
    if workspace.exists(instructions.hides):
        return instructions.hides
    return next(iter(workspace.project().find(instructions.hides)), "")


def write_instructions(workspace: Workspace, instructions: Instructions, path: str, agent: str) -> None:
    if _HEADING not in workspace.content(path):
        text = instructions.text.format(agent="NAME" if agent in CONNECTIONS else agent)
        workspace.append(path, f"{_HEADING}\n\n{text}", instructions.header)
