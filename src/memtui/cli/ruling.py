"""A person's verbs. Each shows its change and asks first."""

import re
from typing import Any

import click

from memtui.actions.governance.undo import Redo, Undo
from memtui.actions.lifecycle.edit import Rewrite, editable
from memtui.actions.lifecycle.excerpt import Excerpt
from memtui.actions.lifecycle.promote import Move
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.hold import Hold
from memtui.actions.queue.reject import Reject
from memtui.cli.asking import confirm
from memtui.cli.editing import perform_edit
from memtui.cli.flags import text_or_stdin, writing_options
from memtui.cli.options import (
    expect_option,
    ids_argument,
    move_options,
    one_each,
    open_store,
    person_options,
    take_move_options,
    to_option,
    warn_unused,
)
from memtui.cli.output import print_json, say
from memtui.cli.perform import WriteFlags, perform
from memtui.errors import Refused, UsageError
from memtui.model.layer import Direction, Layer
from memtui.queries.lookup import find_anything
from memtui.text.display import counted


@click.command("approve")
@click.argument("names", metavar="ID...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every proposal that is not held, as one change.")
@to_option(required=False, help="File it in this layer instead of the one that it asks for.")
@expect_option
@move_options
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
    perform(
        curator,
        Approve(names, take_move_options(options), to, one_each(expect, names)),
        WriteFlags(**options),
    )


@click.command("reject")
@ids_argument
@click.option(
    "--tell-author", is_flag=True, help="Append the reason to the history of the agent that wrote it."
)
@person_options
def reject_verb(names: tuple[str, ...], tell_author: bool, reason: str, **flags: Any) -> None:
    """Reject proposals. Their text stays in the audit entry."""
    perform(open_store(), Reject(names, reason, tell_author), WriteFlags(**flags))


@click.command("hold")
@ids_argument
@person_options
def hold_verb(names: tuple[str, ...], reason: str, **flags: Any) -> None:
    """Leave proposals for later, where no tool will merge them."""
    perform(open_store(), Hold(names, True, reason), WriteFlags(**flags))


@click.command("release")
@ids_argument
@person_options
def release_verb(names: tuple[str, ...], reason: str, **flags: Any) -> None:
    """Put held proposals back where they were."""
    perform(open_store(), Hold(names, False, reason), WriteFlags(**flags))


@click.command("promote")
@ids_argument
@to_option(required=True, help="The layer that it moves to.")
@click.option(
    "--lines", metavar="FIRST-LAST", help="Only these lines of its file, as a new memory. It stays whole."
)
@click.option("--title", default="", help="With --lines, the new memory's title.")
@expect_option
@move_options
def promote_verb(
    names: tuple[str, ...], to: Layer, lines: str | None, title: str, expect: tuple[str, ...], **options: Any
) -> None:
    """Move memories to another layer, with no proposal."""
    ruling, expect = take_move_options(options), one_each(expect, names)
    direction = Direction.DOWN if click.get_current_context().info_name == "demote" else Direction.UP
    if lines is None:
        warn_unused(title, "--title", "--lines")
        perform(open_store(), Move(names, to, ruling, expect, direction), WriteFlags(**options))
        return
    span = re.fullmatch(r"(\d{1,9})(?:[-–:,](\d{1,9}))?", lines.replace(" ", ""))
    if not span or len(names) > 1:
        raise UsageError("--lines takes one ID and a range such as 12-18")
    first, last = int(span[1]), int(span[2] or span[1])
    perform(
        open_store(),
        Excerpt(names[0], first, last, to, title, ruling, expect, direction),
        WriteFlags(**options),
    )


demote_verb = click.Command(
    "demote",
    params=promote_verb.params,
    callback=promote_verb.callback,
    help="Move memories to a lower layer.",
)


@click.command("edit")
@click.argument("name", metavar="ID")
@click.option(
    "--text", help="The whole new text, or - for standard input. Without it, $VISUAL or $EDITOR opens."
)
@click.option("--expect", default="", metavar="HASH", help="The text that the edit started from.")
@person_options
def edit_verb(name: str, text: str | None, expect: str, reason: str, **flags: Any) -> None:
    """Change the text of a memory, a proposal, an incident or a task."""
    curator = open_store()
    if text is not None:
        perform(curator, Rewrite(name, text_or_stdin(text), expect, reason), WriteFlags(**flags))
        return
    original = editable(find_anything(curator.snapshot, name))
    perform_edit(
        curator,
        original.title,
        original.text,
        lambda draft: Rewrite(name, draft.text, expect, reason, since=draft.since),
        WriteFlags(**flags),
    )


@click.command("undo")
@click.argument("entry", default="")
@person_options
def undo_verb(entry: str, reason: str, **flags: Any) -> None:
    """Take back your latest change, or the audit entry ENTRY."""
    perform(open_store(), Undo(entry, reason), WriteFlags(**flags))


@click.command("redo")
@click.argument("entry", default="")
@person_options
def redo_verb(entry: str, reason: str, **flags: Any) -> None:
    """Make again the change that you last undid, or ENTRY."""
    perform(open_store(), Redo(entry, reason), WriteFlags(**flags))


@click.command("commit")
@click.option("--reason", default="", help="The commit's subject line.")
@writing_options
def commit_verb(reason: str, **options: Any) -> None:
    """Commit the audited changes to git, and nothing else."""
    curator, flags = open_store(), WriteFlags(**options)
    plan = curator.plan_commit(reason)
    will_ask = bool(plan.files) and not flags.dry_run and (curator.needs_person_confirmed or not flags.yes)
    if plan.files and (will_ask or (flags.dry_run and not flags.as_json)):
        say("\n".join([plan.message, "", *plan.real_paths]), err=will_ask)
    if will_ask:
        confirm(curator, "Commit?")
    sha = "" if flags.dry_run else curator.commit(plan)
    if flags.as_json:
        entries = [entry.id for entry in plan.entries]
        newest = entries[-1] if entries else None
        print_json({"id": newest, "commit": sha or None, "entries": entries, "files": list(plan.files)})
    elif sha:
        say(f"{sha[:7]}  {counted(len(plan.entries), 'change')} in {counted(len(plan.files), 'file')}")
    elif not plan.files:
        say("Nothing to commit.")
