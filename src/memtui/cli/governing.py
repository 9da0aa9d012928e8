"""The verbs that keep watch on policy: accept, restore, drift and redact."""

from typing import Any

import click

from memtui.actions.governance.accept import Accept, restoring
from memtui.actions.governance.redact import Redact
from memtui.cli.comparing import print_comparison
from memtui.cli.flags import json_option, text_or_stdin
from memtui.cli.options import ids_argument, open_store, person_options
from memtui.cli.output import print_json, say
from memtui.cli.perform import WriteFlags, perform
from memtui.cli.shapes import comparison_shape
from memtui.queries.compare import comparison_of
from memtui.queries.governance.policy_changes import drift_since
from memtui.text.display import counted, visible_line


@click.command("accept")
@click.argument("names", metavar="[ID]...", nargs=-1)
@person_options
def accept_verb(names: tuple[str, ...], reason: str, **flags: Any) -> None:
    """Record the policies and decisions as reviewed, as they are now; or just those named."""
    perform(open_store(), Accept(names, reason), WriteFlags(**flags))


@click.command("restore")
@ids_argument
@person_options
def restore_verb(names: tuple[str, ...], reason: str, **flags: Any) -> None:
    """Put back the text that was approved, or bring memories back from the archive."""
    curator = open_store()
    perform(curator, restoring(curator.snapshot, names, reason), WriteFlags(**flags))


@click.command("drift")
@click.option(
    "--since", default="30d", metavar="WHEN", help="A git ref, a date, or 12h, 3d, 2w. By default 30d."
)
@json_option
def drift_verb(since: str, as_json: bool) -> None:
    """Show the sum of all changes to policy since a date or a ref, and what they loosen."""
    snapshot = open_store().snapshot
    drift = drift_since(snapshot, since)
    compared = [(change, comparison_of(snapshot, change)) for change in drift.changes]
    if as_json:
        shapes = [
            {
                "id": c.id.partition(":")[2],
                "title": c.title,
                "path": c.path,
                "event": c.event,
                "steps": drift.steps[c.id],
                **comparison_shape(comparison),
            }
            for c, comparison in compared
        ]
        print_json({"basis": drift.basis, "changes": shapes})
        return
    say(f"{counted(len(compared), 'change')} to policy since {drift.basis}.")
    for change, comparison in compared:
        say("\n" + visible_line(f"{change.event}: {change.title} ({change.path})"), "yellow")
        for step in drift.steps[change.id]:
            say(f"  {visible_line(step)}")
        print_comparison(comparison)


@click.command("redact")
@click.argument("name", metavar="ID")
@click.option(
    "--text", "values", multiple=True, help="A secret that no pattern finds, or - for standard input."
)
@person_options
def redact_verb(name: str, values: tuple[str, ...], reason: str, **flags: Any) -> None:
    """Take the secrets in ID out of every memory, audit entry, private diff and cache."""
    perform(open_store(), Redact(name, tuple(map(text_or_stdin, values)), reason), WriteFlags(**flags))
