import click

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.inbox.incident_rule import promote_rule
from memtui.cli.commands.inbox.options import rule_options
from memtui.cli.move_options import relocation_options
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.inbox import Section
from memtui.model.layer import Layer
from memtui.queries.lookup import find_work_item


@verb(HelpGroup.INBOX, 'memtui incident promote charged-twice-again --cause "No key" --rule "Send a key."')
@click.argument("name", metavar="ID")
@rule_options
@relocation_options
@write_options
def incident_promote_verb(
    name: str,
    title: str,
    to: Layer | None,
    sections: dict[Section, str],
    options: MoveOptions,
    flags: WriteFlags,
) -> None:
    """Put an incident's permanent rule in force.

    A rule that is proposed is approved, and one that is a decision becomes a policy. If a second person
    must approve it, it is proposed instead.
    """
    curator = open_store()
    incident = find_work_item(curator.snapshot.incidents, name, "incident")
    intent = promote_rule(curator.snapshot, curator.actor, incident, sections, to, options, title)
    perform(curator, intent, flags)
