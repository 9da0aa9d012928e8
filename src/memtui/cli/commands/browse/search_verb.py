import click

from memtui.cli.commands.browse.listing import (
    facts_of,
    filter_options,
    print_memories,
    print_memories_as_json,
)
from memtui.cli.open_store import open_store
from memtui.cli.options import json_option
from memtui.cli.output import print_findings, warn
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import UsageError
from memtui.queries.search.filters import Filter, in_reading_order
from memtui.queries.search.ranking import Searcher


@verb(HelpGroup.READ, 'memtui search "why was a customer charged twice"')
@click.argument("query", nargs=-1, required=True)
@filter_options
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="How many to print.")
@json_option
def search_verb(query: tuple[str, ...], wanted: Filter, limit: int, as_json: bool) -> None:
    """Find the memories that best answer a question.

    Each comes with its matching line. A phrase in double quotes must be there as it is written.
    Archived memories are included.
    """
    text = " ".join(query)
    if not text.strip():
        raise UsageError("the query is empty; give some words or a question")
    snapshot = open_store().snapshot
    facts = facts_of(snapshot, with_dates=wanted.needs_dates)
    results = Searcher(snapshot, in_reading_order(wanted.select(facts, snapshot.memories))).find(text)
    print_findings(snapshot.findings)
    if results.are_all_partial:
        warn("No memory has every word. These are the closest.")
    show = print_memories_as_json if as_json else print_memories
    show(facts, results.memories[:limit], results)
    if len(results.memories) > limit:
        warn(f"{len(results.memories) - limit:,} more; add a word, or raise --limit.")
