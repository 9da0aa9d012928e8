from contextlib import suppress
from pathlib import Path

import click

from memtui.cli.commands.setup.options import agent_named, agent_option
from memtui.cli.output import say
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator.curator import Curator
from memtui.errors import NoStore
from memtui.model.agent_instructions import INSTRUCTIONS
from memtui.queries.budget.start_up_text import reader_profile, start_up_text_of


@verb(HelpGroup.AGENTS, "memtui hook start")
@agent_option
@click.pass_obj
def hook_start_verb(start: Path, agent_name: str) -> None:
    """Print an agent's instructions and start-up memory.

    It prints the memory that the tool does not load by itself. Outside a store it prints nothing.
    """
    with suppress(NoStore), Curator.open(start) as curator:
        profile = reader_profile(curator.snapshot, "native", "", agent_named(agent_name).name)
        context = start_up_text_of(curator.snapshot, profile, (), profile.limit)
        say(f"{INSTRUCTIONS}\n{context.text}".rstrip())
