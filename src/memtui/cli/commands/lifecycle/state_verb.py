import click

from memtui.actions.lifecycle.state_and_log import SetState
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.AGENTS, 'memtui state billing --body "Credit notes are live."')
@click.argument("workstream")
@click.option("--body", required=True, help="Where the work stands, or - for standard input.")
@write_options
def state_verb(workstream: str, body: str, flags: WriteFlags) -> None:
    """Replace the note that says where a workstream stands."""
    perform(open_store(), SetState(workstream, text_or_stdin(body)), flags, ask_first=False)
