"""The programs that agents run in, and where each is told of an MCP server and of how to behave."""

import re
from dataclasses import dataclass

from memtui.model.snapshot import StoreContext

SERVER = "memtui"


@dataclass(frozen=True)
class Connection:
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


CONNECTIONS = {
    "claude": Connection("Claude Code", ".mcp.json", "mcpServers", "claude"),
    "codex": Connection("Codex", ".codex/config.toml", "mcp_servers", "codex", "AGENTS.md"),
    "cursor": Connection(
        "Cursor",
        ".cursor/mcp.json",
        "mcpServers",
        "cursor",
        ".cursor/rules/memtui.mdc",
        "---\ndescription: How to use the project's memory\nglobs:\nalwaysApply: true\n---\n",
        "${workspaceFolder}",
    ),
    "copilot": Connection(
        "Copilot in VS Code",
        ".vscode/mcp.json",
        "servers",
        "squad",
        ".github/copilot-instructions.md",
        project="${workspaceFolder}",
    ),
}


def is_connected(context: StoreContext, host: Connection) -> bool:
    return (
        re.search(rf'"{SERVER}"\s*:\s*\{{|mcp_servers\.{SERVER}\b', context.content(host.servers_file) or "")
        is not None
    )
