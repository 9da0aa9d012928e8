"""Read the process's environment: the time, and whether an agent is calling."""

import os
import secrets
import sys
from datetime import datetime
from pathlib import Path

from memtui.errors import UsageError
from memtui.layouts.clients import RunningClient, running_client, session_id
from memtui.model.change import Actor
from memtui.text.content import text_sha256
from memtui.text.display import one_line


def now() -> datetime:
    """Return the time, with its zone. MEMTUI_NOW overrides the clock."""
    override = os.environ.get("MEMTUI_NOW", "").strip()
    try:
        moment = datetime.fromisoformat(override) if override else datetime.now()
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError):
        raise UsageError(
            f"MEMTUI_NOW is {override}; write it as ISO 8601, such as 2030-01-31T09:00Z"
        ) from None


def has_terminal() -> bool:
    """Tell whether someone can be asked. /dev/tty would not do: an agent's shell shares its client's."""
    return sys.stdin is not None and sys.stdin.isatty()


def agent() -> Actor | None:
    """Return the agent that is calling: one that names itself, or a client's shell with no terminal."""
    name = one_line(os.environ.get("MEMTUI_AGENT", ""))
    if name:
        return Actor(name, is_agent=True, run=session_run())
    client = running_client(os.environ)
    if client and not has_terminal():
        return Actor(client.name, is_agent=True, client_variable=client.variable, run=session_run())
    return None


def new_run() -> str:
    """Return an id for a run that starts now. The proposals of one run form a group."""
    return f"r-{secrets.token_hex(4)}"


def session_run() -> str:
    """Return the run of the client's session, or "". It is a hash, since proposals are committed."""
    session = session_id(os.environ)
    return f"r-{text_sha256(session)[:8]}" if session else ""


def possible_agent() -> RunningClient | None:
    """Return the client whose variable is set on a terminal. The caller may be a person, or its agent."""
    if agent():
        return None
    return running_client(os.environ)


def display_path(path: Path) -> str:
    """Format a path for a message, with ~ for the home folder."""
    home = Path(os.path.expanduser("~"))
    if home in path.parents:
        return f"~/{path.relative_to(home).as_posix()}"
    return str(path)
