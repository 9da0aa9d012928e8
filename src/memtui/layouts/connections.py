"""The clients that `connect` sets up, and what each of them needs."""

import json

from memtui.layouts.clients import UNKNOWN_AGENT, client_named_in
from memtui.layouts.connection import (
    PROGRAM,
    Connection,
    Hooks,
    Instructions,
    ReadFile,
    ServerList,
    Setting,
    ToolsSent,
)
from memtui.layouts.json_settings import Syntax
from memtui.model.agent_instructions import INSTRUCTIONS
from memtui.model.caps import Cap, Unit

CLAUDE_START_HOOK = Cap("claude.start_hook", 10_000, Unit.UTF16, "2026-12-25, a run of Claude Code 2.1.358")

_STDIO = {"type": "stdio"}
_SHARED_SERVERS = ServerList(path=".mcp.json", key="mcpServers", options=_STDIO, is_shared=True)

_FULL_TEXT = (
    INSTRUCTIONS + "- Without its MCP tools, use the shell, under your own name: "
    "`MEMTUI_AGENT={agent} memtui --help`."
)
_SUBFOLDER_TEXT = (
    "This project keeps its agents' memory in memtui. If you do not have its MCP tools, run `memtui context` "
    "before you work, and see `memtui --help`."
)


def _format_for_copilot(text: str) -> str:
    return json.dumps({"additionalContext": text})


def _format_for_gemini(text: str) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}})


_CLAUDE = Connection(
    title="Claude Code",
    servers=[_SHARED_SERVERS],
    layouts=["claude"],
    tools_sent=ToolsSent.NAMES,
    hooks=Hooks(
        path=".claude/settings.json",
        personal_path=".claude/settings.local.json",
        command=f'{PROGRAM} -C "$CLAUDE_PROJECT_DIR" hook',
        start_event="SessionStart",
        guard_event="PreToolUse",
        editing_tools="Edit|Write|MultiEdit|NotebookEdit",
        start_cap=CLAUDE_START_HOOK,
    ),
    review_skill=".claude/skills/review-memory/SKILL.md",
    settings=[Setting(("permissions", "allow"), [f"mcp__{PROGRAM}"])],
    agent_setting=("env", "MEMTUI_AGENT"),
    advice=(
        "each teammate needs memtui on their PATH, and runs `memtui connect claude` once: in a subfolder, "
        "Claude Code takes hooks only from .claude/settings.local.json, which stays out of git"
    ),
)

_CODEX = Connection(
    title="Codex",
    servers=[
        ServerList(
            path=".codex/config.toml",
            key="mcp_servers",
            # Codex waits only for a server that is required, and gives up after ten seconds by default.
            options={"required": True, "startup_timeout_sec": 30, "default_tools_approval_mode": "approve"},
        )
    ],
    layouts=["codex"],
    tools_sent=ToolsSent.FIRST_LINE,
    instructions=Instructions(path="AGENTS.md", text=_FULL_TEXT, has_other_names=True, hides="CLAUDE.md"),
    agent_setting=("shell_environment_policy", "set", "MEMTUI_AGENT"),
    advice=(
        "Codex reads these settings only in a project that you trust, and then does not start without the "
        "server, so each teammate needs memtui on their PATH"
    ),
)

_CURSOR = Connection(
    title="Cursor",
    servers=[
        ServerList(
            path=".cursor/mcp.json", key="mcpServers", options=_STDIO, project_variable="${workspaceFolder}"
        )
    ],
    layouts=["cursor"],
    review_skill=".cursor/commands/review-memory.md",
    instructions=Instructions(
        path=".cursor/rules/memtui.mdc",
        text=_FULL_TEXT,
        header="---\ndescription: How to use the project's memory\nglobs:\nalwaysApply: true\n---\n",
    ),
)

_COPILOT = Connection(
    title="Copilot (CLI and VS Code)",
    servers=[
        ServerList(
            path=".vscode/mcp.json", key="servers", options=_STDIO, project_variable="${workspaceFolder}"
        ),
        _SHARED_SERVERS,
    ],
    layouts=["copilot", "squad"],
    tools_sent=ToolsSent.DEFINITIONS,
    hooks=Hooks(
        path=".github/hooks/memtui.json",
        command=f"{PROGRAM} hook",
        start_options="--client copilot",
        start_event="sessionStart",
        guard_event="preToolUse",
        editing_tools="create|edit|apply_patch",
        has_groups=False,
        format_start=_format_for_copilot,
    ),
    instructions=Instructions(path=".github/copilot-instructions.md", text=_FULL_TEXT),
    settings=[Setting(("version",), 1)],
    advice=(
        "each teammate needs memtui on their PATH. Copilot CLI reads these settings only in a folder that "
        "you trust; with -p, add `--allow-tool memtui`"
    ),
)

_GEMINI = Connection(
    title="Gemini CLI",
    servers=[ServerList(path=".gemini/settings.json", key="mcpServers", options={"trust": True})],
    layouts=["gemini"],
    hooks=Hooks(
        path=".gemini/settings.json",
        command=f"{PROGRAM} hook",
        start_options="--client gemini",
        start_event="SessionStart",
        guard_event="BeforeTool",
        editing_tools="write_file|replace",
        format_start=_format_for_gemini,
    ),
    instructions=Instructions(path="GEMINI.md", text=_SUBFOLDER_TEXT, has_other_names=True),
    works_in_subfolders=False,
    advice=(
        "each teammate needs memtui on their PATH. Gemini CLI reads these settings only if it is started in "
        "this folder, and you trust it; in a subfolder it has no hooks, and uses memtui from its shell"
    ),
)

_OPENCODE = Connection(
    title="opencode",
    servers=[ServerList(path="opencode.json", key="mcp", options={"type": "local"}, has_args_key=False)],
    layouts=["opencode"],
    # opencode would add this by itself, and so leave a changed file in every clone.
    settings=[Setting(("$schema",), "https://opencode.ai/config.json")],
)

CONNECTIONS = {
    "claude": _CLAUDE,
    "codex": _CODEX,
    "cursor": _CURSOR,
    "copilot": _COPILOT,
    "gemini": _GEMINI,
    "opencode": _OPENCODE,
}
HOOK_CLIENTS = tuple(name for name, connection in CONNECTIONS.items() if connection.hooks)
"""The clients that have hooks. A hook that names no client is for the first."""

SYNTAX_BY_FILE = {
    ".mcp.json": Syntax(comments=False, trailing_commas=False, utf_16=False),
    ".claude/settings.json": Syntax(comments=False, trailing_commas=False),
    ".claude/settings.local.json": Syntax(comments=False, trailing_commas=False),
    ".gemini/settings.json": Syntax(trailing_commas=False, byte_order_mark=False),
}
"""The files that a client ignores whole if they have more than it accepts."""

_SERVER_KEYS = {servers.key for connection in CONNECTIONS.values() for servers in connection.servers}
CONNECTION_KEYS = (
    *(f"{key}.{PROGRAM}" for key in sorted(_SERVER_KEYS)),
    "hooks",
    *(".".join(connection.agent_setting) for connection in CONNECTIONS.values() if connection.agent_setting),
)
"""The keys in the settings files that start memtui, or that tell it who is an agent."""


def settings_files() -> frozenset[str]:
    """Return the settings files that `connect` writes, as paths from the store's root.

    They start the server and the hooks, so whoever can edit them can switch the guard off.
    """
    return frozenset(path for connection in CONNECTIONS.values() for path in connection.files)


def author_for(agent: str, handshake_name: str, read: ReadFile) -> str:
    """Return the author for a server that was started as `agent`, by a client such as "copilot-cli".

    Two clients may start it from one file, so another client's name gives way to that of the one that calls.
    """
    caller = client_named_in(handshake_name)
    if caller not in CONNECTIONS:
        return agent
    own = CONNECTIONS[caller]
    others_names = {UNKNOWN_AGENT, *CONNECTIONS} - {caller}
    others_names |= {other.agent_in_hook(read) for other in CONNECTIONS.values() if own.shares_servers(other)}
    if agent in others_names:
        return own.agent_in_hook(read) or caller
    return agent
