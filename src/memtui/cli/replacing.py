"""The verbs that supersede. Each takes its successors by name, as text, or from the person's editor."""

from typing import Any

import click

from memtui.actions.lifecycle.supersede import Supersede, starting_text
from memtui.cli.editing import perform_edit
from memtui.cli.flags import text_or_stdin, together
from memtui.cli.options import (
    expect_option,
    ids_argument,
    move_options,
    one_each,
    open_store,
    take_move_options,
)
from memtui.cli.perform import WriteFlags, perform
from memtui.queries.lookup import find_memory

_options = together(
    click.option(
        "--text",
        help="The new text, or - for standard input; each `# Title` starts a memory. With neither this nor a "
        "successor, $VISUAL or $EDITOR opens.",
    ),
    expect_option,
    move_options,
)


def _replace(olds: tuple[str, ...], news: tuple[str, ...], options: dict[str, Any]) -> None:
    text, expect, ruling = (
        options.pop("text"),
        one_each(options.pop("expect"), olds),
        take_move_options(options),
    )
    curator, flags = open_store(), WriteFlags(**options)
    olds += ruling.justification.supersedes
    if news or text is not None:
        perform(curator, Supersede(olds, news, text_or_stdin(text or ""), ruling, expect), flags)
        return
    memories = [find_memory(curator.snapshot, name) for name in olds]
    perform_edit(
        curator,
        memories[0].title,
        starting_text(memories),
        lambda draft: Supersede(olds, text=draft.text, options=ruling, expect=expect, since=draft.since),
        flags,
    )


@click.command("supersede")
@click.argument("old")
@click.argument("new", required=False)
@_options
def supersede_verb(old: str, new: str | None, **options: Any) -> None:
    """Replace OLD with NEW: link the two, and archive OLD."""
    _replace((old,), (new,) if new else (), options)


@click.command("merge")
@ids_argument
@click.option("--by", "successor", metavar="ID", help="The memory that replaces them all.")
@_options
def merge_verb(names: tuple[str, ...], successor: str | None, **options: Any) -> None:
    """Replace several memories with one."""
    _replace(names, (successor,) if successor else (), options)


@click.command("split")
@click.argument("name", metavar="ID")
@click.option(
    "--by", "successor", metavar="ID", multiple=True, help="A memory that replaces a part. May be repeated."
)
@_options
def split_verb(name: str, successor: tuple[str, ...], **options: Any) -> None:
    """Replace one memory with several."""
    _replace((name,), successor, options)


@click.command("shorten")
@click.argument("name", metavar="ID")
@_options
def shorten_verb(name: str, **options: Any) -> None:
    """Replace a memory with a shorter text, and archive the original."""
    _replace((name,), (), options)
