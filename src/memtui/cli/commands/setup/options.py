"""The option that the verbs for an agent's tool share."""

import click

from memtui.curator import environment
from memtui.model.change import Actor
from memtui.text.display import one_line

agent_option = click.option(
    "--agent",
    "agent_name",
    default="",
    metavar="NAME",
    help="The agent's name. It is the author of what it writes.",
)


def agent_named(name: str) -> Actor:
    """Return the agent with this name or, if the name is empty, the one that the environment names."""
    if name.strip():
        return Actor(one_line(name), is_agent=True)
    return environment.agent() or Actor("agent", is_agent=True)
