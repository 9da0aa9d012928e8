import click

from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, json_option
from memtui.cli.output import print_json
from memtui.cli.verbs import HelpGroup, ParentVerb, verb
from memtui.model.inbox import Priority
from memtui.queries.inbox.messages import InboxFilter, MessageState, as_read_by, read_inbox


@verb(
    HelpGroup.INBOX,
    "memtui inbox --unread --priority critical",
    is_common=True,
    cls=ParentVerb,
    invoke_without_command=True,
)
@click.option("--from", "sender", default="", metavar="NAME", help="Only messages from this sender.")
@click.option("--to", default="", metavar="NAME", help="Only messages for this reader or for everyone.")
@click.option("--priority", type=OneOf(*Priority), help="Only messages of this priority.")
@click.option(
    "--day", default="", metavar="DAY", help="Only messages of this day in UTC: a date, today or yesterday."
)
@click.option("--state", type=OneOf(*MessageState), help="Only messages in this state.")
@click.option("--unread", is_flag=True, help="The same as --state unread.")
@click.option(
    "--needs-answer", is_flag=True, help="Only the questions and requests that wait for your answer."
)
@json_option
def inbox_verb(
    sender: str,
    to: str,
    priority: Priority | None,
    day: str,
    state: MessageState | None,
    unread: bool,
    needs_answer: bool,
    as_json: bool,
) -> None:
    """List the messages from agents and people.

    Unread critical messages come first, then the newest.
    """
    if click.get_current_context().invoked_subcommand:
        return
    # Late: `inbox send` imports this module too.
    from memtui.cli.commands.inbox.listing import message_shapes, print_threads
    from memtui.cli.commands.inbox.output import print_findings_in
    from memtui.queries.governance.audit_log import parse_moment
    from memtui.queries.inbox.answers import mark_needs_answer

    curator = open_store()
    snapshot = curator.snapshot
    now = snapshot.context.now
    moment = parse_moment(day, now)
    if unread:
        state = MessageState.UNREAD
    day = str(moment.date()) if moment else ""
    wanted = InboxFilter(sender, priority, day=day, state=state, to=to, needs_answer=needs_answer)
    rows = mark_needs_answer(snapshot, read_inbox(snapshot), curator.actor)
    if to:
        rows = as_read_by(snapshot, rows, to)
    print_findings_in(snapshot, f"{snapshot.context.folder_for('inbox')}/inbox/")
    if as_json:
        print_json(message_shapes(rows, wanted, now))
    else:
        print_threads(rows, wanted, now)
