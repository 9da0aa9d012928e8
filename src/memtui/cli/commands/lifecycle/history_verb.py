from collections.abc import Sequence

import click

from memtui.cli.commands.lifecycle.shapes import version_id, version_shape
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_json, print_table, say
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.lifecycle.versions import Version, chain_of, history_of
from memtui.queries.lookup import find_memory
from memtui.text.display import shorten


@verb(HelpGroup.READ, "memtui history retry-with-jitter")
@click.argument("name", metavar="ID")
@json_option
def history_verb(name: str, as_json: bool) -> None:
    """Show how a memory has changed over time.

    It lists what the memory replaced, what replaced it, and each text that it has had.
    """
    snapshot = open_store().snapshot
    memory = find_memory(snapshot, name)
    chain = chain_of(snapshot, memory)
    versions = history_of(snapshot, memory)
    if as_json:
        print_json(
            {
                "chain": [version_shape(link) for link in chain],
                "versions": [version_shape(version) for version in versions],
            }
        )
    else:
        _print_timeline("Chain:", chain)
        _print_timeline("Versions:", versions)


def _print_timeline(heading: str, versions: Sequence[Version]) -> None:
    if versions:
        say(heading, "yellow")
        print_table(_table_row(version) for version in versions)


def _table_row(version: Version) -> tuple[object, ...]:
    name = version.title if version.text is None else version_id(version)
    return ("", version.day or "", version.who, version.what, name, shorten(version.why, 90))
