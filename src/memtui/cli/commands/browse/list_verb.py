import sys

import click

from memtui.cli.commands.browse.listing import (
    facts_of,
    filter_options,
    print_memories,
    print_memories_as_json,
)
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, json_option, warn_unused
from memtui.cli.output import print_findings, warn
from memtui.cli.verbs import HelpGroup, verb
from memtui.queries.search.facts import COLUMNS, NUMERIC_COLUMNS
from memtui.queries.search.filters import Filter, in_reading_order
from memtui.queries.search.ranking import Searcher
from memtui.queries.search.sorting import Sort


@verb(HelpGroup.READ, "memtui list retry --layer decision", is_common=True)
@click.argument("query", nargs=-1)
@filter_options
@click.option("--exact", is_flag=True, help="List nothing if no memory has every word as it is typed.")
@click.option(
    "--sort",
    "column",
    type=OneOf(*COLUMNS, "use"),
    help="Sort by this: the largest, newest or most opened first, or from A to Z. `use` is `opened`.",
)
@click.option("--reverse", is_flag=True, help="Sort the other way.")
@json_option
def list_verb(
    query: tuple[str, ...], wanted: Filter, exact: bool, column: str | None, reverse: bool, as_json: bool
) -> None:
    """List memories, or those that have certain words.

    Archived memories are included. If no memory has every word as it is typed, other forms of the words
    count, and a sentence gets its closest matches. A script that changes what is listed should pass --exact.
    """
    snapshot = open_store().snapshot
    if column == "use":
        column = "opened"
    facts = facts_of(snapshot, with_dates=wanted.needs_dates or column in ("changed", "author", "status"))
    memories = in_reading_order(wanted.select(facts, snapshot.memories))
    results = None
    if query:
        searcher = Searcher(snapshot, memories)
        find = searcher.find_exact if exact else searcher.find_strictest
        results = find(" ".join(query))
        memories = results.memories
    if column:
        sort = Sort(column, descending=column in NUMERIC_COLUMNS)
        memories = facts.in_order(memories, sort.reversed if reverse else sort)
    elif reverse:
        warn_unused("--reverse", "--sort")
    if column == "opened" and not facts.sessions.all:
        warn(f"Use is {facts.sessions.gap}.")
    print_findings(snapshot.findings)
    if results and results.partial:
        warn("These are the closest matches, and some words are missing. --exact leaves them out.")
    if as_json:
        print_memories_as_json(facts, memories, results)
    else:
        # A script reads one memory from each line, so only a terminal gets the matching lines.
        extra_column = column if column in ("changed", "author", "type", "status") else ""
        print_memories(facts, memories, results if sys.stdout.isatty() else None, extra_column)
