"""The verbs that show a memory's past, and how two texts differ."""

import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

import click

from memtui.cli.flags import json_option
from memtui.cli.options import open_store
from memtui.cli.output import print_json, print_table, say
from memtui.cli.shapes import comparison_shape, version_shape
from memtui.errors import NotFound
from memtui.model.snapshot import Snapshot
from memtui.queries.compare import Comparison, Fold, ParagraphPair, Words, compare
from memtui.queries.lifecycle.versions import Version, chain_of, find_version, history_of
from memtui.queries.lookup import find_memory
from memtui.text.display import counted, shorten, visible, visible_line
from memtui.text.secrets.detection import masked_text


@click.command("history")
@click.argument("name", metavar="ID")
@json_option
def history_verb(name: str, as_json: bool) -> None:
    """Show what a memory replaced and what replaced it, and each text that it has had."""
    snapshot = open_store().snapshot
    memory = find_memory(snapshot, name)
    timelines = {"chain": chain_of(snapshot, memory), "versions": history_of(snapshot, memory)}
    if as_json:
        print_json({key: list(map(version_shape, versions)) for key, versions in timelines.items()})
        return
    for key, versions in timelines.items():
        if versions:
            say(f"{key.capitalize()}:", "yellow")
            print_table(map(_timeline_row, versions))


def _timeline_row(version: Version) -> Sequence[object]:
    name = version.title if version.text is None else version.memory.id if version.memory else version.name
    return ("", version.day or "", version.who, version.what, name, shorten(version.why, 90))


@click.command("diff")
@click.argument("first", metavar="A")
@click.argument("second", metavar="[B]", required=False)
@click.option("--side-by-side", is_flag=True)
@click.option("--full", is_flag=True, help="Do not fold what is the same.")
@json_option
def diff_verb(first: str, second: str | None, side_by_side: bool, full: bool, as_json: bool) -> None:
    """Compare two memories, word by word. ID@N is the Nth text that one has had.

    With A alone: A and its successor, or else what came before A and A.
    """
    snapshot = open_store().snapshot
    old = find_version(snapshot, first)
    old, new = (old, find_version(snapshot, second)) if second else _neighbours(snapshot, old)
    comparison = masked_comparison(old.text or "", new.text or "", old.is_policy)
    if as_json:
        print_json({"old": version_shape(old), "new": version_shape(new), **comparison_shape(comparison)})
        return
    for mark, version in (("---", old), ("+++", new)):
        say(f"{mark} {visible_line(version.memory.id if version.memory else version.name)}")
    print_comparison(comparison, side_by_side, full)


def masked_comparison(old: str, new: str, is_policy: bool = False) -> Comparison:
    """Mask first: the marks of a word diff would split a secret from its label."""
    return compare(masked_text(old), masked_text(new), is_policy)


def _neighbours(snapshot: Snapshot, version: Version) -> tuple[Version, Version]:
    if memory := version.memory:
        chain = {link.name: link for link in chain_of(snapshot, memory)}
        if successor := next((link for link in chain.values() if link.follows == memory.ref), None):
            return version, successor
        if memory.ref in chain and chain[memory.ref].follows:
            return chain[chain[memory.ref].follows], version
        *earlier, latest = history_of(snapshot, memory)
        if earlier:
            return earlier[-1], latest
    raise NotFound(f"nothing is known to come before or after {version.name}; name a second memory")


def print_comparison(comparison: Comparison, side_by_side: bool = False, full: bool = False) -> None:
    for key, old, new in comparison.metadata:
        say(visible_line(f"~ {key}: {old or '(none)'} → {new or '(none)'}"), "yellow")
    for what in comparison.loosens:
        say(visible_line(f"⚠ loosens: {what}"), "yellow")
    if comparison.verdict and not full:
        say(comparison.verdict)
        return
    for row in comparison.rows if full else comparison.folded():
        if isinstance(row, Fold):
            say(f"  ⋯ {counted(row.rows, 'paragraph')} the same", "cyan")
        elif side_by_side:
            _print_sides(row)
        elif row.is_same:
            say(f"  {_spelt(row.new, '')}")
        else:
            if row.old is not None:
                say(f"- {_spelt(row.old, '[-{}-]')}", "red")
            if row.new is not None:
                say(f"+ {_spelt(row.new, '{{+{}+}}')}", "green")


def _spelt(words: Words | None, form: str) -> str:
    return "".join(form.format(text) if is_changed else text for text, is_changed in words or ())


def _print_sides(row: ParagraphPair) -> None:
    width = max(20, (shutil.get_terminal_size((120, 0)).columns - 3) // 2)
    sides = (_spelt(row.old, "[-{}-]"), _spelt(row.new, "{{+{}+}}"))
    mark = " " if row.is_same else ">" if row.old is None else "<" if row.new is None else "|"
    for left, right in zip_longest(*(textwrap.wrap(visible(side), width) for side in sides), fillvalue=""):
        say(f"{left:<{width}} {mark} {right}".rstrip())
