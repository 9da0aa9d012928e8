from importlib.util import find_spec

import click

from memtui.actions.setup.connect import TOOL_NAMES, Connect
from memtui.cli.commands.setup.options import agent_option
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, reason_option, write_options
from memtui.cli.output import warn
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.SETUP, f"memtui connect {TOOL_NAMES[0]}", is_common=True)
@click.argument("tool", type=OneOf(*TOOL_NAMES))
@click.option(
    "--guard",
    is_flag=True,
    help="Add a hook that refuses an agent's direct edits of policy files, if the tool has hooks.",
)
@click.option(
    "--review-skill/--no-review-skill",
    default=None,
    help="Add, or remove, a skill with which the agent reviews this project's memory and proposes changes.",
)
@agent_option
@reason_option
@write_options
def connect_verb(
    tool: str, guard: bool, review_skill: bool | None, agent_name: str, reason: str, flags: WriteFlags
) -> None:
    """Set up an agent's tool to use this memory.

    It adds memtui's MCP server to the tool's settings, and tells the agent how to use it.
    """
    perform(open_store(), Connect(tool, guard, agent_name, reason, review_skill), flags)
    if not find_spec("mcp"):
        warn("The server needs the mcp extra, which is not installed here.")
