"""How each client answers one prompt on standard input, with no tools and no project memory."""

import json
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import field
from typing import Any, NamedTuple

from memtui.frozen import frozen
from memtui.layouts.setting_values import value_at
from memtui.model.machine import Environment, MachineFiles


class Reply(NamedTuple):
    text: str | None = None
    """None if the output has no answer in the client's format."""
    error: str = ""


@frozen(kw_only=True)
class DraftingClient:
    title: str
    arguments: Sequence[str]
    read_reply: Callable[[str], Reply]
    variables: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)
    """JSON files for its otherwise empty folder, with what no flag can say."""
    servers_off: Callable[[Environment, MachineFiles], Sequence[str]] = lambda environment, files: ()
    """Returns the flags that stop the user's MCP servers, if each must be named."""
    escape: Callable[[str], str] = str
    """Keeps the client from taking a part of the request as a file to attach."""
    caveats: Sequence[str] = ()
    """What it adds to the request, or lets its model do, and no flag prevents."""


def _objects_in(output: str) -> Iterator[dict[str, Any]]:
    """Yield the JSON object that is the whole output, or else those that are its lines."""
    for text in (output, *output.split("\n")):
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
            if isinstance(value, dict):
                yield value
            elif isinstance(value, list):  # Claude Code prints a list if it is set to be verbose
                yield from (item for item in value if isinstance(item, dict))


def _text_at(value: object, *keys: str) -> str | None:
    value = value_at(value, *keys)
    return value if isinstance(value, str) else None


def _read_claude(output: str) -> Reply:
    for event in _objects_in(output):
        if event.get("is_error"):
            return Reply(error=_text_at(event, "result") or _text_at(event, "subtype") or "an error")
        if "result" in event:
            return Reply(_text_at(event, "result"))
    return Reply()


def _read_codex(output: str) -> Reply:
    reply = Reply()
    for event in _objects_in(output):
        if _text_at(event, "item", "type") == "agent_message":
            reply = Reply(_text_at(event, "item", "text"))
        elif event.get("type") in ("error", "turn.failed"):
            reply = Reply(error=_text_at(event, "error", "message") or _text_at(event, "message") or "")
    return reply


def _read_gemini(output: str) -> Reply:
    event = next(_objects_in(output), {})
    text = _text_at(event, "response")
    return Reply(text and text.replace("\\@", "@"), _text_at(event, "error", "message") or "")


def _read_copilot(output: str) -> Reply:
    reply = Reply()
    for event in _objects_in(output):
        if event.get("type") == "assistant.message":
            reply = Reply(_text_at(event, "data", "content"))
        elif event.get("type") == "session.error":
            reply = Reply(error=_text_at(event, "data", "message") or "")
    return reply


def _codex_servers_off(environment: Environment, files: MachineFiles) -> list[str]:
    """--ignore-user-config would stop them too, but would also change the provider that gets the text."""
    try:
        config = tomllib.loads(files.content(environment.folder("CODEX_HOME", ".codex") + "/config.toml"))
    except tomllib.TOMLDecodeError:
        return []  # Codex reports that itself
    servers = config.get("mcp_servers")
    if not isinstance(servers, dict):
        return []
    entries = ",".join(f"{json.dumps(name)}={{enabled=false}}" for name in servers)
    return [f"--config=mcp_servers={{{entries}}}"]


def _copilot_servers_off(environment: Environment, files: MachineFiles) -> list[str]:
    config = files.content(environment.folder("COPILOT_HOME", ".copilot") + "/mcp-config.json")
    servers = next(_objects_in(config), {}).get("mcpServers")
    if not isinstance(servers, dict):
        return []
    return [f"--disable-mcp-server={name}" for name in servers]


_CLAUDE = DraftingClient(
    title="Claude Code",
    arguments=(
        *("-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands"),
        *("--no-session-persistence", "--system-prompt", "You edit notes.", "--output-format", "json"),
    ),
    # Without this, an import such as @~/notes.md in the text would send that file too.
    variables={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
    read_reply=_read_claude,
)

_CODEX_FEATURES = (
    *("shell_tool", "hooks", "memories", "multi_agent", "view_image", "image_generation"),
    *("goals", "sleep_tool", "plugins", "apps", "code_mode_host"),
)
_CODEX_SETTINGS = (
    *("project_doc_max_bytes=0", "skills.include_instructions=false", "agents.enabled=false", "notify=[]"),
    *('approval_policy="never"', 'web_search="disabled"'),
    # --disable would fail in a version that does not know the feature.
    *(f"features.{feature}=false" for feature in _CODEX_FEATURES),
)
_CODEX = DraftingClient(
    title="Codex",
    arguments=(
        *("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"),
        *(f"--config={setting}" for setting in _CODEX_SETTINGS),
    ),
    servers_off=_codex_servers_off,
    read_reply=_read_codex,
    caveats=(
        "It adds your own AGENTS.md from its home folder, and a skill of yours that the text names as $NAME.",
        "It keeps a few tools on its list, but has no shell, and may write no file.",
    ),
)

_GEMINI = DraftingClient(
    title="Gemini CLI",
    arguments=("--output-format", "json", "--extensions", "none", "--allowed-mcp-server-names", "none"),
    variables={"GEMINI_CLI_TRUST_WORKSPACE": "true"},  # or it ignores the settings in its folder
    settings={
        ".gemini/settings.json": {
            "tools": {"core": []},
            "hooksConfig": {"enabled": False},
            "skills": {"enabled": False},
        }
    },
    escape=lambda text: text.replace("@", "\\@"),
    read_reply=_read_gemini,
    caveats=("It adds your own GEMINI.md from its home folder.",),
)

_COPILOT = DraftingClient(
    title="Copilot CLI",
    arguments=(
        *("--available-tools", "none", "--no-custom-instructions", "--disable-builtin-mcps"),
        *("--trust-folder", "--no-remote-export", "--stream", "off", "--output-format", "json"),
    ),
    settings={".github/copilot/settings.json": {"disableAllHooks": True}},
    servers_off=_copilot_servers_off,
    read_reply=_read_copilot,
)

DRAFTING_CLIENTS = {"claude": _CLAUDE, "codex": _CODEX, "gemini": _GEMINI, "copilot": _COPILOT}
"""By the name of each one's program."""
