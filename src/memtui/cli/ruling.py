"""A person's verbs. Each shows its change and asks first."""

from typing import Any

import click

from memtui.cli.options import (
    choice_of,
    grounds_options,
    open_store,
    reason_option,
    text_or_stdin,
    to_option,
    together,
    writing_options,
)
from memtui.cli.output import is_terminal, print_json, say
from memtui.cli.perform import Manner, perform
from memtui.curator.editor import edit_text, editor_command, keep_draft
from memtui.curator.intents import Approve, Hold, Move, Redo, Reject, Rewrite, Ruling, Undo, editable
from memtui.curator.questions import find_item
from memtui.model.errors import Refused, UsageError
from memtui.model.memory import Grounds, Layer, Load
from memtui.model.text import counted

_ids = click.argument("names", metavar="ID...", nargs=-1, required=True)
_person = together(reason_option, writing_options)
_ruling_options = together(
    grounds_options,
    click.option(
        "--load", type=choice_of(Load.ALWAYS, Load.ON_DEMAND), help="How it loads in its new place."
    ),
    click.option("--override", is_flag=True, help="Pass the gates that are not met. Needs --reason."),
    click.option(
        "--expect", multiple=True, metavar="HASH", help="The text that was reviewed; one for each ID."
    ),
    _person,
)


def _take_ruling(options: dict[str, Any]) -> Ruling:
    grounds = Grounds(*(options.pop(name) for name in ("workstream", "sources", "why", "enforced_by")))
    load = options.pop("load")
    return Ruling(grounds, options.pop("reason"), options.pop("override"), Load(load) if load else None)


def _one_each(expect: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    if expect and (len(expect) != len(names) or not all(expect)):
        raise UsageError("give one --expect HASH for each ID, in the same order")
    return expect


@click.command("approve")
@click.argument("names", metavar="ID...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every proposal that is not held, as one change.")
@to_option(required=False, help="File it in this layer instead of the one that it asks for.")
@_ruling_options
def approve_verb(
    names: tuple[str, ...], everything: bool, to: Layer | None, expect: tuple[str, ...], **options: Any
) -> None:
    """Approve proposals."""
    if everything == bool(names):
        raise UsageError("give either the ID of a proposal or --all; `memtui queue` lists them")
    curator = open_store()
    names = names or tuple(item.proposal.id for item in curator.queue() if not item.proposal.held)
    if not names:
        raise Refused("nothing is waiting in the queue")
    perform(curator, Approve(names, _take_ruling(options), to, _one_each(expect, names)), Manner(**options))


@click.command("reject")
@_ids
@click.option(
    "--tell-author", is_flag=True, help="Append the reason to the history of the agent that wrote it."
)
@_person
def reject_verb(names: tuple[str, ...], tell_author: bool, reason: str, **manner: Any) -> None:
    """Reject proposals. Their text stays in the audit entry."""
    perform(open_store(), Reject(names, reason, tell_author), Manner(**manner))


@click.command("hold")
@_ids
@_person
def hold_verb(names: tuple[str, ...], reason: str, **manner: Any) -> None:
    """Leave proposals for later, where no tool will merge them."""
    perform(open_store(), Hold(names, True, reason), Manner(**manner))


@click.command("release")
@_ids
@_person
def release_verb(names: tuple[str, ...], reason: str, **manner: Any) -> None:
    """Put held proposals back where they were."""
    perform(open_store(), Hold(names, False, reason), Manner(**manner))


@click.command("promote")
@_ids
@to_option(required=True, help="The layer that it moves to.")
@_ruling_options
def promote_verb(names: tuple[str, ...], to: Layer, expect: tuple[str, ...], **options: Any) -> None:
    """Move memories to another layer, with no proposal."""
    perform(open_store(), Move(names, to, _take_ruling(options), _one_each(expect, names)), Manner(**options))


demote_verb = click.Command(
    "demote",
    params=promote_verb.params,
    callback=promote_verb.callback,
    help="The same as promote, downward.",
)


@click.command("edit")
@click.argument("name", metavar="ID")
@click.option(
    "--text", help="The whole new text, or - for standard input. Without it, $VISUAL or $EDITOR opens."
)
@click.option("--expect", default="", metavar="HASH", help="The text that the edit started from.")
@_person
def edit_verb(name: str, text: str | None, expect: str, reason: str, **manner: Any) -> None:
    """Change the text of a memory or a proposal."""
    curator = open_store()
    if text is not None:
        perform(curator, Rewrite(name, text_or_stdin(text), expect, reason), Manner(**manner))
        return
    if not is_terminal() or not (command := editor_command()):
        raise UsageError("give --text, or set $VISUAL or $EDITOR and run this on a terminal")
    original = editable(find_item(curator.snapshot, name))
    edited = edit_text(command, original.text)
    try:
        perform(curator, Rewrite(name, edited, expect or original.hash, reason), Manner(**manner))
    except Refused as error:
        if edited == original.text:
            raise
        raise type(error)(f"{error}\nYour text is in {keep_draft(edited)}") from None


@click.command("undo")
@click.argument("entry", default="")
@_person
def undo_verb(entry: str, reason: str, **manner: Any) -> None:
    """Take back your latest change, or the audit entry ENTRY."""
    perform(open_store(), Undo(entry, reason), Manner(**manner))


@click.command("redo")
@click.argument("entry", default="")
@_person
def redo_verb(entry: str, reason: str, **manner: Any) -> None:
    """Make again the change that you last undid, or ENTRY."""
    perform(open_store(), Redo(entry, reason), Manner(**manner))


@click.command("commit")
@click.option("--reason", default="", help="The commit's subject line.")
@writing_options
def commit_verb(reason: str, **options: Any) -> None:
    """Commit the audited changes to git, and nothing else."""
    curator, manner = open_store(), Manner(**options)
    plan = curator.plan_commit(reason)
    will_ask = bool(plan.files) and not manner.yes and not manner.dry_run
    if plan.files and (will_ask or (manner.dry_run and not manner.as_json)):
        say("\n".join([plan.message, "", *plan.files]), err=will_ask)
    if will_ask:
        manner.confirm("Commit?")
    sha = "" if manner.dry_run else curator.commit(plan)
    if manner.as_json:
        entries = [entry.id for entry in plan.entries]
        newest = entries[-1] if entries else None
        print_json({"id": newest, "commit": sha or None, "entries": entries, "files": list(plan.files)})
    elif sha:
        say(f"{sha[:7]}  {counted(len(plan.entries), 'change')} in {counted(len(plan.files), 'file')}")
    elif not plan.files:
        say("Nothing to commit.")
