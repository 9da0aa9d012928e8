import click

from memtui.actions.inbox.messages import Acknowledge, Send
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.lookup import find_work_item


@verb(HelpGroup.INBOX, 'memtui inbox reply MESSAGE "Restarted it"')
@click.argument("name", metavar="ID")
@click.argument("text")
@write_options
def inbox_reply_verb(name: str, text: str, flags: WriteFlags) -> None:
    """Answer a message.

    A person's answer also acknowledges the message. TEXT may be - for standard input.
    """
    curator = open_store()
    text = text_or_stdin(text)
    if curator.actor.is_agent or curator.needs_person_confirmed:
        message = find_work_item(curator.snapshot.messages, name, "message")
        perform(curator, Send(text, to=message.author, replies_to=(message.id,)), flags, ask_first=False)
    else:
        perform(curator, Acknowledge((name,), reply=text), flags, ask_first=False)
