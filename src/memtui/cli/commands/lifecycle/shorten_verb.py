import click

from memtui.actions.engine.moving import MoveOptions
from memtui.cli.commands.lifecycle.superseding import new_text_option, perform_supersede
from memtui.cli.move_options import expect_option, move_options
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.CHANGE, 'memtui shorten vat-rounding --text "# Round VAT per line"')
@click.argument("name", metavar="ID")
@new_text_option
@expect_option
@move_options
@write_options
def shorten_verb(
    name: str, text: str | None, expect: tuple[str, ...], options: MoveOptions, flags: WriteFlags
) -> None:
    """Replace a memory with a shorter text.

    The original is kept in the archive.
    """
    perform_supersede((name,), (), text, expect, options, flags)
