import click

from memtui.actions.inbox.incident_rule import ProposeRule
from memtui.cli.commands.inbox.options import rule_options
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import Section
from memtui.model.layer import Layer


@verb(HelpGroup.INBOX, "memtui incident propose charged-twice-again")
@click.argument("name", metavar="ID")
@rule_options
@write_options
def incident_propose_verb(
    name: str, title: str, to: Layer | None, sections: dict[Section, str], flags: WriteFlags
) -> None:
    """Propose an incident's permanent rule as a lesson.

    The root cause becomes the lesson's reason.
    """
    perform(open_store(), ProposeRule(name, title, sections, to), flags, ask_first=False)
