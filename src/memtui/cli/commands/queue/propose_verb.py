import click

from memtui.actions.queue.proposal_request import proposal_for
from memtui.cli.move_options import justification_options
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, ids_argument, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.curation import CurationAction
from memtui.model.destination import Destination
from memtui.model.layer import LADDER, Layer
from memtui.model.proposal import Justification


@verb(HelpGroup.AGENTS, "memtui propose slow-stock-query --to workstream --workstream search", is_common=True)
@ids_argument
@click.option("--to", type=OneOf(*LADDER), help="The layer that it should move to.")
@click.option("--text", default="", help="The new text that it should have, or - for standard input.")
@click.option("--action", type=OneOf(*CurationAction), help="Another change to ask for. It needs --why.")
@click.option("--into", default="", metavar="PLACE", help="For a move: a place, as for `memtui move`.")
@click.option("--file", default="", metavar="PATH", help="For a move: a Markdown file of the project.")
@click.option("--when", default="", metavar="TEXT", help="For a move: when an agent should read it.")
@click.option("--section", default="", metavar="HEADING", help="For a move: the section that takes it.")
@click.option("--paths", multiple=True, metavar="GLOB", help="For a move: the files to which it applies.")
@justification_options
@write_options
def propose_verb(
    names: tuple[str, ...],
    to: Layer | None,
    text: str,
    action: CurationAction | None,
    into: str,
    file: str,
    when: str,
    section: str,
    paths: tuple[str, ...],
    justification: Justification,
    flags: WriteFlags,
) -> None:
    """Ask a person to promote, edit or clean up a memory.

    Give --to for a move to another layer, --text for an edit, or --supersedes to let ID replace others.
    --action asks to archive, move, merge or shorten. Then an ID may be a block, such as notes.md:12, and
    there may be several.
    The proposals of one agent's session form a group.
    """
    destination = Destination(to=to, into=into, paths=paths, file=file, when=when, section=section)
    intent = proposal_for(names, action, destination, text_or_stdin(text), justification)
    perform(open_store(), intent, flags, ask_first=False)
