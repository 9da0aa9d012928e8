"""The verbs that connect agents: the MCP server, the hooks, and what sets them up."""

import json
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from memtui.actions.setup.connect import TOOL_NAMES, Connect
from memtui.cli.flags import choice_of, json_option
from memtui.cli.options import open_store, person_options
from memtui.cli.output import print_json, say, warn
from memtui.cli.perform import WriteFlags, perform
from memtui.curator import environment
from memtui.curator.curator import Curator
from memtui.errors import MemtuiError, NoStore, UsageError
from memtui.model.agent_tools import INSTRUCTIONS
from memtui.model.change import Actor
from memtui.queries.budget.start_up_text import context_of, reader_profile
from memtui.queries.queue.outcomes import outcomes
from memtui.text.display import one_line, visible_line

_agent_option = click.option("--agent", default="", metavar="NAME", help="The author of what it writes.")
_TURNED_AWAY = 2
"""The exit code at which Claude Code stops a tool, and shows the agent why."""


def _agent_called(name: str) -> Actor:
    return (
        Actor(one_line(name), is_agent=True)
        if name.strip()
        else environment.agent() or Actor("agent", is_agent=True)
    )


@click.command("mcp")
@_agent_option
def mcp_verb(agent: str) -> None:
    """Serve an agent's tools over standard input and output."""
    try:
        from memtui.mcp.server import serve
    except ImportError:
        raise UsageError(
            "this needs the mcp extra; install memtui again as 'memtui[mcp]', or from a clone as '.[mcp]'"
        ) from None
    with Curator(open_store().root, _agent_called(agent)) as curator:
        serve(curator)


@click.command("connect")
@click.argument("host", type=choice_of(*TOOL_NAMES))
@click.option("--guard", is_flag=True, help="For claude: turn away direct edits of policy files.")
@_agent_option
@person_options
def connect_verb(host: str, guard: bool, agent: str, reason: str, **flags: Any) -> None:
    """Give an agent's tool the MCP server, and tell it how to use the memory."""
    perform(open_store(), Connect(host, guard, agent, reason), WriteFlags(**flags))
    if not find_spec("mcp"):
        warn("The server needs the mcp extra, which is not installed here.")


@click.group("hook")
def hook_verb() -> None:
    """What Claude Code's hooks run."""


@hook_verb.command("start")
@_agent_option
@click.pass_obj
def start_verb(start: Path, agent: str) -> None:
    """Print the instructions, and the start-up read that Claude Code does not load by itself."""
    with suppress(NoStore), Curator.open(start) as curator:
        profile = reader_profile(curator.snapshot, "native", "", _agent_called(agent).name)
        say(f"{INSTRUCTIONS}\n{context_of(curator.snapshot, profile, (), profile.limit).text}".rstrip())


@hook_verb.command("guard")
@click.pass_obj
def guard_verb(start: Path) -> int:
    """Read a tool call from standard input, and refuse it if it would edit a policy file."""
    # A hook that fails must not stop every other edit.
    with (
        suppress(MemtuiError, ValueError, LookupError, TypeError, AttributeError),
        Curator.open(start) as curator,
    ):
        call = json.loads(sys.stdin.buffer.read())
        edited = call["tool_input"].get("file_path") or call["tool_input"]["notebook_path"]
        if curator.protects(Path(call.get("cwd") or start, edited)):
            warn(
                f"{edited} governs agents, so a person must approve a change to it. Use "
                f"memtui's propose tool with the new text, or run `memtui propose ID --text -`."
            )
            return _TURNED_AWAY
    return 0


@click.command("proposals")
@click.option("--author", help="By default the agent that asks; for a person, everyone.")
@json_option
def proposals_verb(author: str | None, as_json: bool) -> None:
    """Show what became of one's proposals, and why."""
    agent = environment.agent()
    found = outcomes(open_store().snapshot, author or (agent.name if agent else ""))
    if as_json:
        print_json(
            [
                {
                    "id": one.id,
                    "title": one.title,
                    "status": one.status,
                    "by": one.entry and one.entry.actor,
                    "time": one.entry and one.entry.time.isoformat(),
                    "reason": one.entry and one.entry.reason,
                }
                for one in found
            ]
        )
        return
    for one in found:
        say(visible_line(str(one)))
    if not found:
        warn("There are none.")
