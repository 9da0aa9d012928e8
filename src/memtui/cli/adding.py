"""The verbs that anyone may use, agents included."""

from typing import Any

import click

from memtui.actions.lifecycle.add import Add
from memtui.actions.lifecycle.state_and_log import AppendLog, SetState
from memtui.actions.lifecycle.use import RecordUse
from memtui.actions.queue.propose import Propose
from memtui.cli.flags import choice_of, text_or_stdin, writing_options
from memtui.cli.options import justification_options, open_store, take_justification, to_option
from memtui.cli.perform import WriteFlags, perform
from memtui.model.layer import KINDS, Layer


@click.command("add")
@click.argument("title", default="")
@click.option("--body", default="", help="The text, or - to read it from standard input.")
@click.option("--workstream", default="", help="Put it in this workstream instead of scratch.")
@click.option("--kind", type=choice_of(*KINDS))
@click.option("--source", "sources", multiple=True, help="Where it comes from. May be repeated.")
@click.option("--from", "origin", default="", metavar="ID", help="A message to cite and quote.")
@click.option("--commit", metavar="REV", help="Keep it as a git note on this commit.")
@click.option("--anyway", is_flag=True, help="Even if a memory says nearly the same.")
@click.option("--held", is_flag=True, help="You have just applied it; record that as its first use.")
@writing_options
def add_verb(
    anyway: bool,
    held: bool,
    commit: str | None,
    title: str,
    body: str,
    workstream: str,
    kind: str | None,
    sources: tuple[str, ...],
    origin: str,
    **flags: Any,
) -> None:
    """Write a new memory; or name the one that says nearly the same."""
    add = Add(title, text_or_stdin(body), workstream, kind or "", sources, origin, anyway, held)
    perform(open_store(), add if commit is None else add.on_commit(commit), WriteFlags(**flags), asks=False)


@click.command("state")
@click.argument("workstream")
@click.option("--body", required=True, help="Where things stand, or - for standard input.")
@writing_options
def state_verb(workstream: str, body: str, **flags: Any) -> None:
    """Replace a workstream's state."""
    perform(open_store(), SetState(workstream, text_or_stdin(body)), WriteFlags(**flags), asks=False)


@click.command("jot")
@click.argument("text")
@click.option("--workstream", default="", help="Its log, instead of the shared one.")
@writing_options
def jot_verb(text: str, workstream: str, **flags: Any) -> None:
    """Add a line to today's log. TEXT may be - for standard input."""
    perform(open_store(), AppendLog(text_or_stdin(text), workstream), WriteFlags(**flags), asks=False)


@click.command("propose")
@click.argument("name", metavar="ID")
@to_option(required=False, help="The layer that it should move to.")
@click.option("--text", default="", help="Its new text, for an edit; or - for standard input.")
@justification_options
@writing_options
def propose_verb(name: str, to: Layer | None, text: str, **options: Any) -> None:
    """Ask a person to move a memory to another layer, to edit it, or to let it supersede others."""
    perform(
        open_store(),
        Propose(name, to, take_justification(options), text=text_or_stdin(text)),
        WriteFlags(**options),
        asks=False,
    )


@click.command("used")
@click.argument("name", metavar="ID")
@click.option("--failed", is_flag=True, help="It proved wrong.")
@click.option("--workstream", default="", help="Where it was applied.")
@click.option("--project", default="", help="Where it was applied, if not in this project.")
@click.option("--note", default="", help="What happened.")
@writing_options
def used_verb(name: str, failed: bool, workstream: str, project: str, note: str, **flags: Any) -> None:
    """Record that a memory was applied, and whether it held."""
    perform(open_store(), RecordUse(name, failed, workstream, project, note), WriteFlags(**flags), asks=False)
