"""What `list` and `search` share: their filters, and how they print memories."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from memtui.cli.commands.browse.shapes import dates_shape, memory_shape
from memtui.cli.options import OneOf
from memtui.cli.output import TITLE_WIDTH, format_table, print_json, say, warn
from memtui.cli.sessions import sessions_of, use_cells, use_shape
from memtui.cli.shapes import Shape
from memtui.curator import environment
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.profile import parse_amount
from memtui.model.snapshot import Snapshot
from memtui.queries.evidence.dates import dates_of
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.search.facts import Facts
from memtui.queries.search.filters import Filter
from memtui.queries.search.matching_line import matching_line
from memtui.queries.search.ranking import Results
from memtui.text.dates import parse_when
from memtui.text.display import shorten, visible_line

_LINE_WIDTH = 100
_JSON_LINE_WIDTH = 300


def _days_since(_context: click.Context, _option: click.Parameter, written: str | None) -> int | None:
    if written is None:
        return None
    now = environment.now()
    try:
        return (now.date() - parse_when(written, now).date()).days
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _token_count(_context: click.Context, _option: click.Parameter, written: str | None) -> int | None:
    if written is None:
        return None
    amount = parse_amount(written)
    if amount is None:
        raise click.BadParameter("give a number of tokens, such as 500 or 2k")
    return amount


def _age_option(flag: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(flag, metavar="WHEN", callback=_days_since, help=help)


def _size_option(flag: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(flag, metavar="N", callback=_token_count, help=help)


def filter_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose memories. The verb gets them as `wanted`."""

    @click.option("--layer", type=OneOf(*Layer), help="Only memories in this layer.")
    @click.option("--workstream", default="", help="Only memories of this workstream.")
    @click.option("--author", default="", help="Only memories by this author.")
    @click.option("--status", type=OneOf(*Status), help="Only memories with this status.")
    @click.option("--load", type=OneOf(*Load), help="Only memories that load in this way.")
    @click.option("--type", default="", help="Only memories of this type, such as feedback or lesson.")
    @click.option("--committer", default="", help="Only memories that this person first committed.")
    @click.option("--work", type=OneOf("open", "done"), help="Only notes that label their work so.")
    @_age_option("--older-than", "Only memories last changed before this, such as 90d or 2030-01-31.")
    @_age_option("--newer-than", "Only memories changed since this, such as 2w or 2030-01-31.")
    @_size_option("--min-tokens", "Only memories of at least this size.")
    @_size_option("--max-tokens", "Only memories of at most this size.")
    @click.option("--unreachable", is_flag=True, help="Only memories that no agent loads or is led to.")
    @wraps(function)
    def with_filter(**values: Any) -> None:
        chosen = {field.name: values.pop(field.name) for field in fields(Filter)}
        chosen["work"] = chosen["work"] or ""
        function(wanted=Filter(**chosen), **values)

    return with_filter


def facts_of(snapshot: Snapshot, with_dates: bool) -> Facts:
    """Gather what the filters and the sorts need. Dates are slow to get from git, so they are optional."""
    dates = dates_of(snapshot, snapshot.memories) if with_dates else {}
    return Facts(snapshot, dates, sessions_of(snapshot))


def print_memories_as_json(facts: Facts, memories: Sequence[Memory], results: Results | None) -> None:
    snapshot, sessions = facts.snapshot, facts.sessions
    dates = facts.dates or dates_of(snapshot, memories)
    shapes = []
    for memory in memories:
        shape = memory_shape(snapshot, memory) | dates_shape(dates[memory.ref]) | use_shape(sessions, memory)
        shape |= {"type": facts.type(memory) or None, "work": facts.work(memory) or None}
        if results:
            shape["match"] = _match_shape(results, memory)
        shapes.append(shape)
    print_json(shapes)


def _match_shape(results: Results, memory: Memory) -> Shape:
    line = matching_line(memory, results.terms)
    return {
        "partial": memory.ref in results.partial,
        "line": line.number if line else None,
        "text": line.excerpt(_JSON_LINE_WIDTH) if line else None,
    }


def print_memories(
    facts: Facts, memories: Sequence[Memory], results: Results | None, extra_column: str = ""
) -> None:
    """Print a row for each memory. With `results`, its matching line is below it."""
    snapshot = facts.snapshot
    if not snapshot.memories:
        warn("No memory yet. `memtui add TITLE` writes one.")
    elif not memories:
        warn("No memory matches.")
    rows = format_table(_table_row(facts, memory, extra_column) for memory in memories)
    for memory, row in zip(memories, rows, strict=True):
        say(row)
        line = matching_line(memory, results.terms) if results else None
        if line:
            say(f"    {line.number}: {visible_line(line.excerpt(_LINE_WIDTH))}", "cyan")


def _table_row(facts: Facts, memory: Memory, extra_column: str) -> tuple[object, ...]:
    snapshot = facts.snapshot
    if memory.doubted:
        state = "doubted"
    elif memory.is_due(snapshot.context.today):
        state = "review due"
    else:
        state = memory.status
    name = memory.id
    successors = lineage_of(snapshot).latest(memory)
    if successors:
        name += " → " + ", ".join(successor.id for successor in successors)
    title = shorten(memory.title, TITLE_WIDTH)
    cells = use_cells(facts.sessions, memory)
    if extra_column:
        cells.append(str(facts.value_of(extra_column)(memory) or "-"))
    return (memory.layer, state, memory.load, memory.tokens, *cells, title, name)
