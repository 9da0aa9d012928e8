import click

from memtui.actions.inbox.incidents import ProposeRule
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.INBOX, "memtui incident propose charged-twice-again")
@click.argument("name", metavar="ID")
@click.option("--title", default="", help="The lesson's title. By default the rule's first sentence.")
@write_options
def incident_propose_verb(name: str, title: str, flags: WriteFlags) -> None:
    """Propose an incident's permanent rule as a lesson.

    The root cause becomes the lesson's reason.
    """
    perform(open_store(), ProposeRule(name, title), flags, ask_first=False)
