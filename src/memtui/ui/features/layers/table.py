"""The columns and the filters of a table of memories. Layers and Weights both use them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from rich.text import Text

from memtui.model.memory import Memory
from memtui.queries.search.facts import NUMERIC_COLUMNS, Facts
from memtui.queries.search.filters import Filter
from memtui.text.display import format_token_count
from memtui.ui.filtering import FilterOption, field_options, filter_option
from memtui.ui.render.memory_row import age_of_change, status_tag
from memtui.ui.styles import line
from memtui.ui.widgets.table import BY_TIME, Column

Item = TypeVar("Item")

_OLDER_THAN = (30, 90, 365)
_NEWER_THAN = (7, 30)
_MIN_TOKENS = (500, 2000)
_MAX_TOKENS = (100,)


def memory_columns(
    facts: Callable[[], Facts], memory_of: Callable[[Item], Memory | None], tokens_of: Callable[[Item], Any]
) -> list[Column[Item]]:
    """Return the columns. `facts` returns the latest facts, and `memory_of` a row's memory if it has one."""

    def column(title: str, cell: Callable[[Memory], Text] | None = None, **settings: Any) -> Column[Item]:
        def value(item: Item) -> object:
            memory = memory_of(item)
            return facts().value_of(title)(memory) if memory else None

        def values(items: Iterable[Item]) -> Iterable[object]:
            return map(facts().value_of(title), filter(None, map(memory_of, items)))

        def draw(item: Item) -> Text:
            memory = memory_of(item)
            return cell(memory) if cell and memory else line(str(value(item)), "muted")

        return Column(title, value, draw, is_numeric=title in NUMERIC_COLUMNS, values=values, **settings)

    def opened(memory: Memory) -> Text:
        return Text(facts().sessions.fraction(memory), "muted")

    def changed(memory: Memory) -> Text:
        return age_of_change(facts().dates[memory.ref], facts().snapshot.context.today)

    def tokens(item: Item) -> Text:
        return Text(format_token_count(tokens_of(item)), "muted")

    return [
        column("title", is_drawn=False),
        column("type", width=9),
        column("author", width=10, priority=1),
        column(
            "status", lambda memory: status_tag(facts().status(memory)), width=10, priority=2, is_tag=True
        ),
        column("opened", opened, priority=3, orders=("least first", "most first")),
        replace(column("tokens", priority=5), value=tokens_of, values=None, cell=tokens),
        column("changed", changed, priority=4, orders=BY_TIME),
    ]


def describe_tokens(counts: Sequence[int]) -> str:
    return f"{format_token_count(sum(counts))} tokens"


def memory_filter_options(current: Filter, facts: Facts, memories: Sequence[Memory]) -> list[FilterOption]:
    """Return each filter that has a match, with the number of rows that choosing it would leave."""

    def left_by_others(field: str) -> list[Memory]:
        others = replace(current, **{field: getattr(Filter(), field)})
        if field in ("status", "load"):  # these two can bring in what is archived
            return others.select(facts, memories)
        return listed(others, facts, memories)

    def by_value(field: str, value_of: Callable[[Memory], Any]) -> list[FilterOption]:
        return field_options(current, field, map(value_of, left_by_others(field)))

    def by_limit(topic: str, field: str, limits: Sequence[Any]) -> list[FilterOption]:
        others = left_by_others(field)
        options = []
        for limit in limits:
            alone = Filter(**{field: limit})
            count = len(alone.select(facts, others))
            if count or getattr(current, field) == limit:
                options.append(filter_option(current, f"{topic}: {alone}", count, **{field: limit}))
        return options

    return [
        *by_value("type", facts.type),
        *by_limit("age", "older_than", _OLDER_THAN),
        *by_limit("age", "newer_than", _NEWER_THAN),
        *by_limit("size", "min_tokens", _MIN_TOKENS),
        *by_limit("size", "max_tokens", _MAX_TOKENS),
        *by_limit("reach", "unreachable", [True]),
        *by_value("work", facts.work),
        *by_value("status", lambda memory: memory.status),
        *by_value("load", lambda memory: memory.load),
        *by_value("workstream", lambda memory: memory.workstream),
        *by_value("author", lambda memory: memory.author),
        *by_value("committer", facts.committer),
    ]


def listed(wanted: Filter, facts: Facts, memories: Sequence[Memory]) -> list[Memory]:
    """Return what the app lists. That leaves out what is archived, unless the filter asks for it."""
    if not wanted.wants_retired:
        memories = [memory for memory in memories if not memory.is_archived]
    return wanted.select(facts, memories)
