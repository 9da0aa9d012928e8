from contextlib import suppress
from pathlib import Path

import click

from memtui.cli.commands.setup.options import agent_named, agent_option
from memtui.cli.options import OneOf
from memtui.cli.output import say
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator.curator import Curator
from memtui.errors import NoStore
from memtui.queries.budget.start_hook_answer import HOOK_CLIENTS, start_hook_answer


@verb(HelpGroup.AGENTS, "memtui hook start")
@agent_option
@click.option(
    "--client",
    type=OneOf(*HOOK_CLIENTS),
    default=HOOK_CLIENTS[0],
    help="The agent's tool. It decides the form of the text, and how long it may be.",
)
@click.pass_obj
def hook_start_verb(start: Path, agent_name: str, client: str) -> None:
    """Print an agent's start-up memory.

    It prints the memory that the tool does not load by itself, and names what has no room. Outside a store
    it prints nothing.
    """
    with suppress(NoStore), Curator.open(start) as curator:
        snapshot = curator.read_for_start_up()
        answer = start_hook_answer(snapshot, client, agent_named(agent_name).name, _folder(curator, start))
        if answer:
            say(answer, reveal_secrets=True)  # they are masked already, and masking again could break JSON


def _folder(curator: Curator, start: Path) -> str:
    """Return the subfolder of the store in which the tool was started, or ""."""
    folder = start.resolve()
    return folder.relative_to(curator.root).as_posix() if curator.root in folder.parents else ""
