"""The verbs that go through many memories: an owner's review, closing a workstream, and a tidy."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.lifecycle.review import MarkReviewed, Revert
from memtui.actions.lifecycle.tidy import Close, Tidy
from memtui.actions.setup.import_table import Import
from memtui.cli.comparing import masked_comparison, print_comparison
from memtui.cli.flags import Verb, together
from memtui.cli.options import (
    move_options,
    open_store,
    person_options,
    take_move_options,
    to_option,
    warn_unused,
)
from memtui.cli.output import print_json, print_table, say, warn
from memtui.cli.perform import WriteFlags, perform
from memtui.cli.shapes import comparison_shape, tidy_item_shape
from memtui.curator.curator import Curator
from memtui.errors import UsageError
from memtui.model.layer import Layer
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.differences import Attribution, Event
from memtui.queries.lifecycle.review import Review, review_of
from memtui.queries.lifecycle.tidy import TidyAction, TidyItem, closing_items, tidy_items
from memtui.queries.lookup import find_memory
from memtui.text.display import counted, shorten, visible_line

_list_option = click.option("--list", "only_list", is_flag=True, help="List what it would rule on, and stop.")


def _fate_options(*fates: TidyAction) -> Callable[[Verb], Verb]:
    return together(
        *(
            click.option(f"--{fate}", multiple=True, metavar="ID", help=f"{fate.capitalize()} this one.")
            for fate in fates
        )
    )


def _take_fates(options: dict[str, Any]) -> dict[str, TidyAction]:
    return {name: fate for fate in TidyAction for name in options.pop(fate.value, ())}


def _print_chores(chores: Sequence[TidyItem], as_json: bool) -> None:
    if as_json:
        print_json(list(map(tidy_item_shape, chores)))
    else:
        print_table((c.reason, c.action, shorten(c.memory.title, 50), c.memory.id) for c in chores)


@click.command("tidy")
@_list_option
@_fate_options(TidyAction.ARCHIVE, TidyAction.CONFIRM, TidyAction.EXTEND, TidyAction.PIN, TidyAction.LEAVE)
@person_options
def tidy_verb(only_list: bool, reason: str, **options: Any) -> None:
    """Archive what has expired, and roll old logs into one file a month.

    What is due for review, doubted or undated is left until you rule on it.
    """
    curator, fates = open_store(), _take_fates(options)
    flags, chores = WriteFlags(**options), tidy_items(curator.snapshot)
    if only_list:
        _print_chores(chores, flags.as_json)
        return
    ruled = {find_memory(curator.snapshot, name).ref for name in fates}
    waiting = [
        chore for chore in chores if chore.action is TidyAction.LEAVE and chore.memory.ref not in ruled
    ]
    perform(
        curator,
        Tidy(fates, MoveOptions(reason=reason)),
        flags,
        extra={"waiting": list(map(tidy_item_shape, waiting))},
    )
    if waiting and not flags.as_json:
        warn(f"{counted(len(waiting), 'memory needs', 'memories need')} a ruling; see `memtui tidy --list`.")


@click.command("close")
@click.argument("name", metavar="WORKSTREAM")
@_list_option
@_fate_options(TidyAction.PROMOTE, TidyAction.LEAVE)
@to_option(required=False, help="Where those that rise go. The default is decision.")
@move_options
def close_verb(name: str, only_list: bool, to: Layer | None, **options: Any) -> None:
    """Close a workstream: promote the memories named, and archive the rest."""
    curator, fates, ruling = open_store(), _take_fates(options), take_move_options(options)
    if only_list:
        _print_chores(closing_items(curator.snapshot, name), options["as_json"])
    else:
        perform(curator, Close(name, fates, ruling, to or Layer.DECISION), WriteFlags(**options))


@click.command("review")
@click.argument("name", metavar="[WORKSTREAM]", default="")
@click.option("--mark", is_flag=True, help="Mark it reviewed, as it is now.")
@click.option("--expect", default="", metavar="HASH", help="With --mark, the review's hash as it was read.")
@person_options
def review_verb(name: str, mark: bool, expect: str, reason: str, **flags: Any) -> None:
    """Show what has changed in a workstream since its last review; with no name, in which ones."""
    curator = open_store()
    warn_unused(expect and not mark, "--expect", "--mark")
    if mark and not name:
        raise UsageError("name the workstream to mark reviewed")
    if mark:
        perform(curator, MarkReviewed(name, reason, expect), WriteFlags(**flags))
        return
    snapshot = curator.snapshot
    reviews = [review_of(snapshot, stream) for stream in ([name] if name else snapshot.workstreams)]
    if flags["as_json"]:
        print_json(_review_shape(snapshot, reviews[0]) if name else list(map(_summary_shape, reviews)))
    elif name:
        _print_review(snapshot, reviews[0])
    else:
        print_table((r.workstream, counted(len(r.changes), "change"), _last_reviewed(r)) for r in reviews)


def _last_reviewed(review: Review) -> str:
    return (
        f"reviewed by {review.mark.actor_name} on {review.mark.time:%Y-%m-%d}"
        if review.mark
        else "never reviewed"
    )


def _summary_shape(review: Review) -> dict[str, object]:
    return {
        "workstream": review.workstream,
        "reviewed": review.mark and review.mark.time.isoformat(),
        "reviewed_by": review.mark and review.mark.actor,
        "count": len(review.changes),
        "hash": review.hash,
    }


def _review_shape(snapshot: Snapshot, review: Review) -> dict[str, object]:
    attribution = Attribution(snapshot, review.since)
    changes = [
        {
            "id": change.id,
            "title": change.title,
            "event": change.event,
            "by": attribution.describe(change),
            "path": change.path,
            **comparison_shape(masked_comparison(change.before or "", change.after)),
        }
        for change in review.changes
    ]
    return _summary_shape(review) | {"changes": changes}


def _print_review(snapshot: Snapshot, review: Review) -> None:
    name, attribution = visible_line(review.workstream), Attribution(snapshot, review.since)
    say(
        f"{name}: {counted(len(review.changes), 'change')}; {_last_reviewed(review)}; hash {review.hash[:12]}"
    )
    for change in review.differences:
        who = attribution.describe(change)
        is_state = change.event is Event.UNCHANGED
        say(
            "\n"
            + visible_line(f"{'state' if is_state else change.event} {change.id}" + (who and f", by {who}")),
            "yellow",
        )
        print_comparison(masked_comparison(change.before or "", change.after), full=change.kind == "state")


@click.command("revert")
@click.argument("workstream")
@click.argument("name", metavar="ID")
@person_options
def revert_verb(workstream: str, name: str, reason: str, **flags: Any) -> None:
    """Make a memory what it was at its workstream's last review."""
    perform(open_store(), Revert(workstream, name, reason), WriteFlags(**flags))


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--table", default="", help="In a database that has several.")
@click.option("--key", default="", metavar="COLUMN", help="By default key, id, name, path, slug or title.")
@click.option(
    "--content", default="", metavar="COLUMN", help="By default content, markdown, body, text or value."
)
@click.option("--workstream", default="", help="For the rows whose keys name none. The default is imported.")
@person_options
def import_verb(
    file: Path, table: str, key: str, content: str, workstream: str, reason: str, **flags: Any
) -> None:
    """Read a table of keys and Markdown (SQLite, CSV or JSON Lines) into the native layout."""
    perform(
        open_store(),
        Import(Curator.read_table(file, table, key, content), workstream, reason),
        WriteFlags(**flags),
    )
