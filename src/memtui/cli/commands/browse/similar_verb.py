import click

from memtui.cli.commands.browse.shapes import brief_shape
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import TITLE_WIDTH, print_findings, print_json, print_table, warn
from memtui.cli.shapes import Shape
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.similarity.similar_pairs import MIN_PAIR_PERCENT, Pair, similar_pairs
from memtui.text.display import shorten


@verb(HelpGroup.READ, "memtui similar --limit 5")
@click.option(
    "--min", "least", type=click.IntRange(1, 100), default=MIN_PAIR_PERCENT, show_default=True,
    metavar="PERCENT", help="Only pairs that are at least this alike.",
)  # fmt: skip
@click.option("--limit", type=click.IntRange(min=1), default=20, show_default=True, help="How many to print.")
@json_option
def similar_verb(least: int, limit: int, as_json: bool) -> None:
    """List the pairs of memories that are most alike.

    They share their rarer words, so they may repeat or contradict each other. `memtui diff A B` compares
    a pair, and `merge`, `supersede` or `archive` settles it.
    """
    snapshot = open_store().snapshot
    pairs = similar_pairs(snapshot, least)
    print_findings(snapshot.findings)
    if as_json:
        print_json([_pair_shape(pair) for pair in pairs[:limit]])
    elif pairs:
        print_table(row for pair in pairs[:limit] for row in _table_rows(pair))
    else:
        warn(f"No two memories are {least}% alike.")
    if len(pairs) > limit:
        warn(f"{len(pairs) - limit:,} more; raise --limit to see them.")


def _pair_shape(pair: Pair) -> Shape:
    return {"percent": pair.percent, "first": brief_shape(pair.first), "second": brief_shape(pair.second)}


def _table_rows(pair: Pair) -> list[tuple[object, ...]]:
    labelled = [(f"{pair.percent}%", pair.first), ("", pair.second)]
    return [
        (label, memory.layer, shorten(memory.title, TITLE_WIDTH), memory.id) for label, memory in labelled
    ]
