"""The verbs of a memory's lifecycle."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from memtui.actions.engine.plan import Intent
from memtui.actions.lifecycle.archive import Archive
from memtui.actions.lifecycle.dates import Confirm, Extend, Pin, Schedule
from memtui.cli.options import ids_argument, open_store, person_options
from memtui.cli.perform import WriteFlags, perform


def _verb(name: str, help: str, intent: Callable[..., Intent], *options: click.Option) -> click.Command:
    @click.command(name, help=help, params=list(options))
    @ids_argument
    @person_options
    def verb(as_json: bool, dry_run: bool, yes: bool, **values: Any) -> None:
        perform(open_store(), intent(**values), WriteFlags(as_json, dry_run, yes))

    return verb


confirm_verb = _verb("confirm", "Say that memories are still true.", Confirm)
extend_verb = _verb(
    "extend",
    "Put off the expiry or the review, whichever comes first.",
    Extend,
    click.Option(["--days"], type=click.IntRange(min=0), default=0, help="By default, as the config says."),
)
pin_verb = _verb("pin", "Keep memories from ever expiring.", Pin)
unpin_verb = _verb("unpin", "Let pinned memories age again.", partial(Pin, pinned=False))
schedule_verb = _verb(
    "schedule",
    "Set when memories expire or are to be reviewed: a date, a number of days, or none.",
    Schedule,
    click.Option(["--expires"], default="", metavar="WHEN"),
    click.Option(["--review"], default="", metavar="WHEN"),
)
archive_verb = _verb("archive", "Move memories to the archive, where they are found but not loaded.", Archive)
