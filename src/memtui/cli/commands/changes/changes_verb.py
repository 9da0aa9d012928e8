from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from memtui.cli.asking import confirm_person
from memtui.cli.comparison import compare_masked, comparison_shape, print_comparison
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.output import format_table, print_findings, print_json, say, warn
from memtui.cli.shapes import Shape, timestamp
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator.curator import Curator
from memtui.errors import UsageError
from memtui.model.layer import Layer
from memtui.queries.changes.authors import with_authors
from memtui.queries.changes.rows import ChangeFilter, ChangeRow, Changes, Happening
from memtui.queries.changes.wording import (
    describe_author,
    describe_event,
    describe_unreached,
    headline,
    why_lost,
)
from memtui.text.display import counted, shorten, visible_line


@verb(HelpGroup.READ, "memtui changes --since 2w", is_common=True)
@click.argument("names", nargs=-1, metavar="[KEY]...")
@click.option("--since", default="", metavar="WHEN", help="A time ago such as 2w, a date, or a git ref.")
@click.option("--workstream", default="", metavar="NAME", help="Only this workstream's changes.")
@click.option("--layer", type=click.Choice([layer.value for layer in Layer]), help="Only this layer's.")
@click.option("--author", default="", metavar="NAME", help="Only this author's.")
@click.option("--keep", is_flag=True, help="Take them off the list. With no KEY, all but retired text.")
@click.option("--revert", "--restore", "revert", is_flag=True, help="Take them back, or restore lost rules.")
@reason_option
@write_options
def changes_verb(
    names: tuple[str, ...],
    since: str,
    workstream: str,
    layer: str | None,
    author: str,
    keep: bool,
    revert: bool,
    reason: str,
    flags: WriteFlags,
) -> None:
    """Show what has changed since your last look.

    Retired text that is back comes first, then rules that no longer load. A KEY is the first column of the
    list, or a memory's id or path. With KEYs, it shows their diffs.
    """
    if keep and revert:
        raise UsageError("give --keep or --revert, not both")
    if revert and not names:
        raise UsageError("name the changes to revert; `memtui changes` lists their keys")
    curator = open_store()
    print_findings(curator.snapshot.serious_findings)
    changes = curator.last_look.changes(curator.snapshot, since)
    if author or not (keep or revert):
        changes = with_authors(changes)
    wanted = ChangeFilter(workstream, layer or "", author)
    rows = [row for row in changes.named(names) if wanted.matches(row)]
    if keep:
        _keep(curator, changes, rows, bool(names), flags)
    elif revert:
        _revert(curator, changes, rows, reason, flags)
    elif flags.as_json:
        print_json(_changes_shape(replace(changes, rows=rows)))
    elif names:
        _print_diffs(changes, rows)
    else:
        _print_list(replace(changes, rows=rows))


def _keep(
    curator: Curator, changes: Changes, listed: Sequence[ChangeRow], are_named: bool, flags: WriteFlags
) -> None:
    from memtui.actions.changes.keep import kept_together, shared_marks  # late: a list needs no planner

    rows = kept_together(listed, are_named)
    if len(rows) < len(listed):
        warn("Retired text that is back stays on the list. Name its key to keep it, or to revert it.")
    keys = [row.key for row in rows]
    plans = [curator.plan(intent) for intent in shared_marks(changes.after, rows)]
    # Keeping is private. Approving a text for the team is not, so a script must ask for that.
    plans = [plan for plan in plans if not plan.blockers and (flags.yes or not plan.must_be_seen)]
    entries = []
    if not flags.dry_run:
        confirm_person(curator)
        entries = [curator.apply(plan).entry for plan in plans]
        curator.keep_changes(changes, keys)
    if flags.as_json:
        print_json(
            {"kept": keys, "entries": [entry.id for entry in entries if entry], "dry_run": flags.dry_run}
        )
        return
    say(f"{'Would keep' if flags.dry_run else 'Kept'} {counted(len(keys), 'change')}.")
    for plan in plans:
        say(visible_line(plan.change.summary))


def _revert(
    curator: Curator, changes: Changes, rows: Sequence[ChangeRow], reason: str, flags: WriteFlags
) -> None:
    from memtui.actions.changes.revert import reverting  # late: a list needs no planner
    from memtui.cli.perform import perform

    intents = reverting(changes, rows, reason)
    if not intents:
        raise UsageError("none of those changes matches the filters")
    if len(intents) > 1:
        raise UsageError("retired text that is back and other changes are reverted separately; name one kind")
    perform(curator, intents[0], flags)


def _print_list(changes: Changes) -> None:
    say(headline(changes))
    for row, line in zip(changes.rows, format_table(map(_cells, changes.rows)), strict=True):
        say(line)
        for note in _notes_on(changes, row):
            say(f"    {visible_line(note)}")
    if changes.earlier.gap:
        warn(changes.earlier.gap)


def _cells(row: ChangeRow) -> tuple[object, ...]:
    place = row.workstream or row.layer
    return row.key, row.happening, place, row.by.who, row.by.day or "", shorten(row.title, 80)


def _notes_on(changes: Changes, row: ChangeRow) -> Iterator[str]:
    if row.returned:
        yield row.returned.story
    unreached = describe_unreached(changes, row)
    if unreached:
        yield unreached


def _print_diffs(changes: Changes, rows: Sequence[ChangeRow]) -> None:
    for row in rows:
        say(visible_line(f"{row.key}  {row.title} ({row.path})"), "yellow")
        say(visible_line(f"{describe_event(row)} {describe_author(row)}".rstrip()))
        for rule in row.lost:
            say(visible_line(f"✗ {rule.shift.sentence}"), "red")
        if row.happening is Happening.LOST:
            say(visible_line(why_lost(changes, row.lost[0])))
        else:
            print_comparison(compare_masked(row.before, row.after, row.layer is Layer.POLICY))


def _changes_shape(changes: Changes) -> Shape:
    earlier = changes.earlier
    return {
        "headline": headline(changes),
        "since": timestamp(earlier.time),
        "basis": earlier.basis,
        "gap": earlier.gap or None,
        "changes": [_row_shape(row) for row in changes.rows],
    }


def _row_shape(row: ChangeRow) -> Shape:
    has_diff = row.happening is not Happening.LOST and not row.lacks_earlier_text
    comparison = compare_masked(row.before, row.after, row.layer is Layer.POLICY) if has_diff else None
    return {
        "key": row.key,
        "event": row.happening,
        "id": row.id,
        "title": row.title,
        "layer": row.layer,
        "workstream": row.workstream or None,
        "path": row.path,
        "old_path": row.was.path if row.was and row.was.path != row.path else None,
        "by": row.by.who or None,
        "how": row.by.how or None,
        "date": row.by.day,
        "lost_rules": [
            {"text": rule.shift.sentence, "reach": rule.shift.after, "profiles": rule.readers}
            for rule in row.lost
        ],
        "retired": row.returned.story if row.returned else None,
        "diff": comparison_shape(comparison) if comparison else None,
    }
