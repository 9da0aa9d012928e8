"""How one client is told about memtui: where it looks for MCP servers, hooks and instructions."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from enum import Enum, auto

from memtui.frozen import frozen
from memtui.model.caps import Cap
from memtui.text.regex import Regex

PROGRAM = "memtui"
"""The command that clients run, and the name of its MCP server."""

_SERVER_ENTRY = Regex(rf'"{PROGRAM}"\s*:\s*\{{|mcp_servers\.{PROGRAM}\b')
_AGENT_IN_HOOK = Regex(r" hook start --agent ([\w.-]+)")

ReadFile = Callable[[str], str | None]


class ToolsSent(Enum):
    """What a client sends to its model at start-up, of all that an MCP server offers."""

    ALL = auto()
    """The tools' definitions and the server's instructions."""
    DEFINITIONS = auto()
    NAMES = auto()
    """The tools' names and the server's instructions. The model asks for a definition when it needs one."""
    FIRST_LINE = auto()
    """Only the first line of the server's instructions."""


@frozen(kw_only=True)
class ServerList:
    """A JSON or TOML settings file that lists MCP servers."""

    path: str
    key: str
    options: Mapping[str, object] = field(default_factory=dict)
    """What memtui's entry has besides its command."""
    has_args_key: bool = True
    """If not, the program and its arguments are one list."""
    project_variable: str = ""
    """How the file names the project's folder, if the server may be started in another folder."""
    is_shared: bool = False
    """Several clients read it."""

    def names_memtui(self, read: ReadFile) -> bool:
        return _SERVER_ENTRY.search(read(self.path) or "") is not None


@frozen(kw_only=True)
class Hooks:
    """How a client runs a command when a session starts, and before it edits a file."""

    path: str
    personal_path: str = ""
    """A second file, kept out of git. A client that has one reads only that one in a subfolder."""
    command: str
    """The command line as far as `hook`."""
    start_options: str = ""
    start_event: str
    guard_event: str
    editing_tools: str
    has_groups: bool = True
    """An event lists groups, which list the commands. If not, it lists the commands."""
    start_cap: Cap | None = None
    format_start: Callable[[str], str] = str
    """Puts the start-up text into the form that the client reads."""

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, self.personal_path) if self.personal_path else (self.path,)


@frozen(kw_only=True)
class Instructions:
    """A section in a file that the client loads, which tells its agent how to use memtui."""

    path: str
    text: str
    """`{agent}` stands for the name that a person chose, or else NAME, as others may read the file."""
    header: str = ""
    """What a new file starts with."""
    has_other_names: bool = False
    """The client may be set to load a file of another name in its place."""
    hides: str = ""
    """The name of the files that some client reads only while this file does not exist."""


@frozen
class Setting:
    """One more value that a client needs. A list is added to the list that is there."""

    keys: tuple[str, ...]
    value: object


@frozen(kw_only=True)
class Connection:
    title: str
    servers: Sequence[ServerList]
    layouts: Sequence[str]
    """The layouts whose profiles get the server's tools. The first is the client's own."""
    tools_sent: ToolsSent = ToolsSent.ALL
    hooks: Hooks | None = None
    instructions: Instructions | None = None
    review_skill: str = ".agents/skills/review-memory/SKILL.md"
    """Where it finds the skill, or else the command, that reviews the project's memory."""
    settings: Sequence[Setting] = ()
    agent_setting: tuple[str, ...] = ()
    """The keys of the setting that gives the agent's shell MEMTUI_AGENT."""
    works_in_subfolders: bool = True
    advice: str = ""
    """What the person and their teammates have to know or do after connecting."""

    @property
    def own_files(self) -> tuple[str, ...]:
        """The files that take `settings` and `agent_setting`."""
        return self.hooks.paths if self.hooks else (self.servers[0].path,)

    @property
    def files(self) -> tuple[str, ...]:
        """All its settings files."""
        return tuple(dict.fromkeys([*(server.path for server in self.servers), *self.own_files]))

    def shares_servers(self, other: "Connection") -> bool:
        return other is not self and any(servers in other.servers for servers in self.servers)

    def agent_in_hook(self, read: ReadFile) -> str:
        """Return the agent's name in the start hook's command, or ""."""
        match = _AGENT_IN_HOOK.search(read(self.hooks.path) or "") if self.hooks else None
        return match[1] if match else ""

    def is_connected(self, read: ReadFile) -> bool:
        """Tell whether `connect` has set up this very client, and not only another that shares a file."""
        return self.runs_start_hook(read) if self.hooks else self.starts_server(read)

    def starts_server(self, read: ReadFile, start_folder: str = "") -> bool:
        """Tell whether the client finds memtui's server when it is started in that folder."""
        if start_folder and not self.works_in_subfolders:
            return False
        return any(server.names_memtui(read) for server in self.servers)

    def runs_start_hook(self, read: ReadFile, start_folder: str = "") -> bool:
        """Tell whether the client runs memtui's start hook when it is started in that folder."""
        if not self.hooks or (start_folder and not self.works_in_subfolders):
            return False
        paths = self.hooks.paths
        if start_folder and self.hooks.personal_path:
            paths = (self.hooks.personal_path,)
        return any(calls_hook(read(path) or "", "start") for path in paths)


def calls_hook(text: str, name: str) -> bool:
    """Tell whether a command, or a file of commands, calls memtui's hook of this name."""
    return re.search(rf"{PROGRAM}[^\n]* hook {name}\b", text) is not None
