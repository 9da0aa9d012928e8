"""Tell an agent's client by the variables that it sets in its shell, or by the name that it gives."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_VARIABLES_BY_CLIENT = {
    "claude": ("CLAUDECODE", "CLAUDE_CODE_SESSION_ID"),
    "codex": ("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_CI", "CODEX_VERSION"),
    "gemini": ("GEMINI_CLI",),
    "copilot": ("COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"),
    "opencode": ("OPENCODE",),
}
_SESSION_VARIABLES = (
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT_SESSION_ID",
)
UNKNOWN_AGENT = "agent"
_OFF = ("", "0", "false")


class RunningClient(NamedTuple):
    name: str
    variable: str
    """The environment variable by which it was recognised."""


def running_client(environment: Mapping[str, str]) -> RunningClient | None:
    """Return the agent's client that this environment belongs to, if any."""

    def value(variable: str) -> str:
        return environment.get(variable, "").strip().lower()

    for name, variables in _VARIABLES_BY_CLIENT.items():
        for variable in variables:
            if value(variable) not in _OFF:
                return RunningClient(name, variable)
    if value("OPENCLAW_SHELL") == "exec":  # a person's shell in its app has tui-local
        return RunningClient("openclaw", "OPENCLAW_SHELL")
    if value("AI_AGENT") not in _OFF:  # such as claude-code_2-1-358_agent
        return RunningClient(client_named_in(value("AI_AGENT")) or UNKNOWN_AGENT, "AI_AGENT")
    if value("AGENT") == "1":  # with other values, it often names a build machine
        return RunningClient("opencode", "AGENT")
    return None


def session_id(environment: Mapping[str, str]) -> str:
    """Return the id that a client has given to the session of this shell, or ""."""
    return next((environment[name] for name in _SESSION_VARIABLES if environment.get(name)), "")


def client_named_in(text: str) -> str:
    """Return the client in a name such as "gemini-cli-mcp-client", or ""."""
    words = re.findall(r"[a-z]+", text.lower())
    return next((word for word in words if word in _VARIABLES_BY_CLIENT), "")


def without_session(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the environment without the variables that tell a client that it runs inside a session."""
    marks = {variable for variables in _VARIABLES_BY_CLIENT.values() for variable in variables}
    marks |= {"AI_AGENT", "AGENT", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT"}
    # Through these, Gemini CLI would ask an editor for its open files.
    marks |= {name for name in environment if name.startswith("GEMINI_CLI_IDE_")}
    return {name: value for name, value in environment.items() if name not in marks}
