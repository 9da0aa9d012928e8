import click

from memtui.cli.commands.lifecycle.shapes import version_id, version_shape
from memtui.cli.comparison import compare_masked, comparison_shape, print_comparison
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_json, say
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import NotFound
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.versions import Version, chain_of, find_version, history_of
from memtui.text.display import visible_line


@verb(HelpGroup.READ, "memtui diff retry-backoff retry-with-jitter")
@click.argument("first", metavar="A")
@click.argument("second", metavar="[B]", required=False)
@click.option("--side-by-side", is_flag=True, help="Print the two texts in two columns.")
@click.option("--full", is_flag=True, help="Also print the paragraphs that are the same.")
@json_option
def diff_verb(first: str, second: str | None, side_by_side: bool, full: bool, as_json: bool) -> None:
    """Compare two memories, word by word.

    ID@N names the Nth text that a memory has had. With A alone, it compares A with the memory that
    replaced it, or else with what came before A.
    """
    snapshot = open_store().snapshot
    old = find_version(snapshot, first)
    if second:
        new = find_version(snapshot, second)
    else:
        old, new = _pair_with_neighbour(snapshot, old)
    comparison = compare_masked(old.text or "", new.text or "", old.is_policy)
    if as_json:
        print_json({"old": version_shape(old), "new": version_shape(new), **comparison_shape(comparison)})
        return
    say(f"--- {visible_line(version_id(old))}")
    say(f"+++ {visible_line(version_id(new))}")
    print_comparison(comparison, side_by_side, full)


def _pair_with_neighbour(snapshot: Snapshot, version: Version) -> tuple[Version, Version]:
    """Return (older, newer): the version with its successor, its predecessor, or its previous text."""
    memory = version.memory
    if memory:
        chain = {link.name: link for link in chain_of(snapshot, memory)}
        for link in chain.values():
            if link.follows == memory.ref:
                return version, link
        own_link = chain.get(memory.ref)
        if own_link and own_link.follows:
            return chain[own_link.follows], version
        texts = history_of(snapshot, memory)
        if len(texts) > 1:
            return texts[-2], texts[-1]
    raise NotFound(f"nothing is known to come before or after {version.name}; name a second memory")
