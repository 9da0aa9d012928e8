"""`memtui inbox`, and its verbs."""

from typing import Any

import click

from memtui.actions.inbox.messages import Acknowledge, Send
from memtui.cli.desk_shapes import message_shape
from memtui.cli.flags import choice_of, json_option, priority_option, text_or_stdin, writing_options
from memtui.cli.options import open_store, person_options
from memtui.cli.output import print_findings, print_json, say, warn
from memtui.cli.perform import WriteFlags, perform
from memtui.errors import UsageError
from memtui.model.inbox import Priority
from memtui.queries.governance.audit_log import parse_moment
from memtui.queries.inbox.messages import InboxFilter, InboxRow, MessageState, as_read_by, read_inbox, threads
from memtui.queries.lookup import find_work_item
from memtui.text.display import one_line, shorten, visible_line


@click.group("inbox", invoke_without_command=True)
@click.option("--from", "sender", default="", metavar="NAME")
@click.option("--to", default="", metavar="NAME", help="Those for this reader, or for everyone.")
@priority_option
@click.option("--day", default="", metavar="DAY", help="In UTC; a date, today or yesterday.")
@click.option("--state", type=choice_of(*MessageState))
@click.option("--unread", is_flag=True, help="The same as --state unread.")
@json_option
@click.pass_context
def inbox_verb(
    context: click.Context,
    /,
    sender: str,
    to: str,
    priority: Priority | None,
    day: str,
    state: str | None,
    unread: bool,
    as_json: bool,
) -> None:
    """List messages: unread critical first, then the newest."""
    if context.invoked_subcommand:
        return
    snapshot = open_store().snapshot
    moment = parse_moment(day, snapshot.context.now)
    chosen_state = MessageState.UNREAD if unread else MessageState(state) if state else None
    wanted = InboxFilter(sender, priority, str(moment.date()) if moment else "", chosen_state, to)
    mails = read_inbox(snapshot)
    if to:
        mails = as_read_by(snapshot, mails, to)
    inbox = f"{snapshot.context.folder_for('inbox')}/inbox/"
    print_findings(
        f for f in snapshot.findings if f.path.startswith(inbox) or f in snapshot.blocking_findings
    )
    if as_json:
        print_json([message_shape(mail) for mail in mails if wanted.admits(mail)])
        return
    found = threads(mails, wanted)
    for thread in found:
        print_message(thread.head, f" ×{len(thread.copies)}" * (len(thread.copies) > 1))
        for reply in thread.replies:
            print_message(reply, indent="    ")
    if not found:
        warn("No message matches." if mails else "The inbox is empty.")


def print_message(mail: InboxRow, count: str = "", indent: str = "") -> None:
    message = mail.message
    when = f"{message.time:%Y-%m-%d %H:%M}" if message.time else "undated"
    said = f"[{message.priority}] {message.author or 'unsigned'}: {shorten(one_line(message.body), 300)}"
    say(
        indent + visible_line(f"{'●' if mail.is_unread else '✓'} {when} {said}{count}"),
        "red" if mail.is_alarm else None,
    )
    notes = [message.id, message.to and f"to {message.to}", message.need and f"need: {message.need}"]
    notes += [
        f"evidence: {', '.join(message.evidence)}"
        if message.evidence
        else ""
        if message.says_ack
        else "unverified"
    ]
    say(f"{indent}  " + visible_line(" · ".join(filter(None, notes))))
    if mail.tampering:
        say(f"{indent}  " + visible_line(f"⚠ {message.path}:{message.line}: {mail.tampering}"), "yellow")


@inbox_verb.command("send")
@click.argument("text")
@priority_option
@click.option("--to", default="", metavar="NAME")
@click.option("--need", default="", help="What the reader should do.")
@click.option("--evidence", multiple=True, help="A log, a commit, a command's output. May be repeated.")
@click.option(
    "--re", "replies_to", multiple=True, metavar="ID", help="The whole id of a message that it answers."
)
@writing_options
def send_verb(
    text: str,
    priority: Priority | None,
    to: str,
    need: str,
    evidence: tuple[str, ...],
    replies_to: tuple[str, ...],
    **flags: Any,
) -> None:
    """Add one message. TEXT may be - for standard input."""
    send = Send(text_or_stdin(text), priority or Priority.NORMAL, to, need, evidence, replies_to)
    perform(open_store(), send, WriteFlags(**flags), asks=False)


@inbox_verb.command("ack")
@click.argument("names", metavar="ID...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every unread message.")
@person_options
def ack_verb(names: tuple[str, ...], everything: bool, reason: str, **flags: Any) -> None:
    """Acknowledge messages, by adding one that says so."""
    if everything == bool(names):
        raise UsageError("give either the ID of a message or --all; `memtui inbox` lists them")
    curator = open_store()
    names = names or tuple(mail.message.id for mail in read_inbox(curator.snapshot) if mail.is_unread)
    perform(curator, Acknowledge(names, None, reason), WriteFlags(**flags))


@inbox_verb.command("reply")
@click.argument("name", metavar="ID")
@click.argument("text")
@writing_options
def reply_verb(name: str, text: str, **flags: Any) -> None:
    """Answer a message. A person's answer also acknowledges it."""
    curator, text = open_store(), text_or_stdin(text)
    if not curator.actor.is_agent and not curator.needs_person_confirmed:
        perform(curator, Acknowledge((name,), text), WriteFlags(**flags), asks=False)
        return
    message = find_work_item(curator.snapshot.messages, name, "message")
    perform(curator, Send(text, to=message.author, replies_to=(message.id,)), WriteFlags(**flags), asks=False)
