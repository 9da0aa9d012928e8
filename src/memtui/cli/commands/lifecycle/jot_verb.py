import click

from memtui.actions.lifecycle.state_and_log import AppendLog
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.AGENTS, 'memtui jot "Sent the first credit note" --workstream billing')
@click.argument("text")
@click.option("--workstream", default="", help="Write to this workstream's log instead of the shared one.")
@write_options
def jot_verb(text: str, workstream: str, flags: WriteFlags) -> None:
    """Add a line to today's log.

    TEXT may be - for standard input.
    """
    perform(open_store(), AppendLog(text_or_stdin(text), workstream), flags, ask_first=False)
