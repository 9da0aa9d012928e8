from dataclasses import replace

import click

from memtui.actions.budget.relocate import Relocate
from memtui.actions.engine.moving import MoveOptions
from memtui.cli.move_options import expect_option, relocation_options, require_hash_for_each
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, ids_argument, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.destination import Destination
from memtui.model.layer import LADDER, Layer
from memtui.model.proposal import Placement


@verb(HelpGroup.CHANGE, 'memtui move vat-rounding --file docs/vat.md --when "you work on invoices"')
@ids_argument
@click.option("--to", type=OneOf(*LADDER), help="Another layer to move to.")
@click.option(
    "--file",
    default="",
    metavar="PATH",
    help="A Markdown file of the project, to which a pointer is left. With --into folder, the folder.",
)
@click.option(
    "--when", default="", metavar="TEXT", help="When an agent should read the file or use the skill."
)
@click.option("--title", default="", help="Its title in the new place. It also names a new rule or skill.")
@click.option("--text", help="A new wording for all that moves, or - for standard input.")
@expect_option
@relocation_options
@write_options
def move_verb(
    names: tuple[str, ...],
    to: Layer | None,
    file: str,
    when: str,
    title: str,
    text: str | None,
    expect: tuple[str, ...],
    options: MoveOptions,
    flags: WriteFlags,
) -> None:
    """Move memories or blocks to another place.

    --section alone moves them within their file, and --paths alone to a rule for those paths.
    --into takes skill (with --when), folder, on-demand, or a place of a tool; a wrong name lists them all.
    Only a move to another layer asks for a why or for enforcement.
    """
    require_hash_for_each(names, expect)
    placement = options.placement
    destination = Destination(
        to=to,
        into=placement.into,
        paths=placement.paths,
        file=file,
        when=when,
        section=placement.section,
        title=title,
    )
    new_text = None if text is None else text_or_stdin(text)
    options = replace(options, placement=Placement())
    perform(open_store(), Relocate(names, destination, new_text, options, expect), flags)
