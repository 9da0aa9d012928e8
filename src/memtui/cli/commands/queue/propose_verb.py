import click

from memtui.actions.queue.propose import Propose
from memtui.cli.move_options import justification_options
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.layer import LADDER, Layer
from memtui.model.proposal import Justification


@verb(HelpGroup.AGENTS, "memtui propose slow-stock-query --to workstream --workstream search", is_common=True)
@click.argument("name", metavar="ID")
@click.option("--to", type=OneOf(*LADDER), help="The layer that it should move to.")
@click.option("--text", default="", help="The new text that it should have, or - for standard input.")
@justification_options
@write_options
def propose_verb(
    name: str, to: Layer | None, text: str, justification: Justification, flags: WriteFlags
) -> None:
    """Ask a person to move, edit or replace a memory.

    Give --to for a move to another layer, --text for an edit, or --supersedes to let ID replace others.
    """
    curator = open_store()
    perform(curator, Propose(name, to, justification, text=text_or_stdin(text)), flags, ask_first=False)
