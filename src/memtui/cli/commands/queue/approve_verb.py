import click

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.approve_condensed import ApproveCondensed
from memtui.cli.commands.queue.groups import whole_groups
from memtui.cli.move_options import expect_option, move_options, require_hash_for_each
from memtui.cli.options import OneOf, WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.sessions import open_store_with_sessions
from memtui.cli.short_form import short_form_option, typed_short_form
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import Refused, UsageError
from memtui.model.layer import LADDER, Layer


@verb(HelpGroup.QUEUE, "memtui approve p-keys", is_common=True)
@click.argument("names", metavar="ID...", nargs=-1)
@click.option(
    "--all", "approve_all", is_flag=True, help="Approve every proposal that is not held, as one change."
)
@click.option("--group", is_flag=True, help="Approve each ID with the rest of its group, as one change.")
@click.option("--keep-other", is_flag=True, help="Of two passages, keep the one that it would archive.")
@click.option("--to", type=OneOf(*LADDER), help="Put it in this layer instead of the one that it asks for.")
@click.option("--condense", is_flag=True, help="Approve a short form, and keep the whole text on demand.")
@short_form_option
@expect_option
@move_options
@write_options
def approve_verb(
    names: tuple[str, ...],
    approve_all: bool,
    group: bool,
    keep_other: bool,
    to: Layer | None,
    condense: bool,
    text: str | None,
    expect: tuple[str, ...],
    options: MoveOptions,
    flags: WriteFlags,
) -> None:
    """Approve proposals, and make the changes they ask for."""
    if approve_all == bool(names):
        raise UsageError("give either the ID of a proposal or --all; `memtui queue` lists them")
    if text is not None and not condense:
        raise UsageError("--text gives the short form, so it needs --condense")
    form = typed_short_form(text)
    curator = open_store_with_sessions()
    if approve_all:
        names = tuple(item.proposal.id for item in curator.queue() if not item.proposal.held)
    elif group:
        names = whole_groups(curator, names)
    if not names:
        raise Refused("nothing is waiting in the queue")
    require_hash_for_each(names, expect)
    if condense:
        perform(curator, ApproveCondensed(names, options, to, expect, form=form), flags)
    else:
        perform(curator, Approve(names, options, to, expect, keeps_other=keep_other), flags)
