"""The verbs that anyone may use, agents included."""

from typing import Any

import click

from memtui.cli.options import grounds_options, open_store, text_or_stdin, to_option, writing_options
from memtui.cli.perform import Manner, perform
from memtui.curator.intents import Add, Propose
from memtui.model.memory import Grounds, Layer


@click.command("add")
@click.argument("title")
@click.option("--body", default="", help="The text, or - to read it from standard input.")
@click.option("--workstream", default="", help="Put it in this workstream instead of scratch.")
@writing_options
def add_verb(title: str, body: str, workstream: str, **manner: Any) -> None:
    """Write a new memory."""
    perform(open_store(), Add(title, text_or_stdin(body), workstream), Manner(**manner), asks=False)


@click.command("propose")
@click.argument("name", metavar="ID")
@to_option(required=True, help="The layer that it should move to.")
@grounds_options
@writing_options
def propose_verb(
    name: str, to: Layer, workstream: str, sources: tuple[str, ...], why: str, enforced_by: str, **manner: Any
) -> None:
    """Ask a person to move a memory to another layer."""
    grounds = Grounds(workstream, sources, why, enforced_by)
    perform(open_store(), Propose(name, to, grounds), Manner(**manner), asks=False)
