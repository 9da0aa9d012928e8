import click

from memtui.actions.lifecycle.use import RecordUse
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.AGENTS, "memtui used real-queries --workstream billing")
@click.argument("name", metavar="ID")
@click.option("--failed", is_flag=True, help="The memory proved wrong.")
@click.option("--workstream", default="", help="The workstream in which it was applied.")
@click.option("--project", default="", help="The project in which it was applied, if not this one.")
@click.option("--note", default="", help="What happened.")
@write_options
def used_verb(name: str, failed: bool, workstream: str, project: str, note: str, flags: WriteFlags) -> None:
    """Record that a memory was applied, and whether it worked."""
    intent = RecordUse(name, failed=failed, workstream=workstream, project=project, note=note)
    perform(open_store(), intent, flags, ask_first=False)
