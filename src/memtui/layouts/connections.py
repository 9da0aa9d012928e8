"""The programs that agents run in, and where each is told of an MCP server and of how to behave."""

import re
from dataclasses import dataclass

from memtui.model.snapshot import Setting

SERVER = "memtui"


@dataclass(frozen=True)
class Host:
    title: str
    servers_file: str
    servers_key: str
    layout: str
    """The one whose profiles get its tool definitions."""
    instructions_file: str = ""
    """Empty if a start-up hook gives them."""
    header: str = ""
    project: str = ""
    """How its settings name the project's folder, if a server may be started elsewhere."""


HOSTS = {
    "claude": Host("Claude Code", ".mcp.json", "mcpServers", "claude"),
    "codex": Host("Codex", ".codex/config.toml", "mcp_servers", "codex", "AGENTS.md"),
    "cursor": Host(
        "Cursor",
        ".cursor/mcp.json",
        "mcpServers",
        "cursor",
        ".cursor/rules/memtui.mdc",
        "---\ndescription: How to use the project's memory\nglobs:\nalwaysApply: true\n---\n",
        "${workspaceFolder}",
    ),
    "copilot": Host(
        "Copilot in VS Code",
        ".vscode/mcp.json",
        "servers",
        "squad",
        ".github/copilot-instructions.md",
        project="${workspaceFolder}",
    ),
}


def is_connected(setting: Setting, host: Host) -> bool:
    return (
        re.search(rf'"{SERVER}"\s*:\s*\{{|mcp_servers\.{SERVER}\b', setting.content(host.servers_file) or "")
        is not None
    )
