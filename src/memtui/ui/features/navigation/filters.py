"""Filter and sort a list. Each view offers its own filters, and each list its own columns."""

from dataclasses import replace

from memtui.queries.search.sorting import Sort
from memtui.ui.action import AppScreen
from memtui.ui.background import in_background
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.filtering import FilterOption


async def choose_filter(screen: AppScreen) -> None:
    view = screen.view
    offered = await in_background(view.filter_options)
    options = [Option(each.label, each, each.note) for each in offered]
    no_filter = type(view.filter)()
    if view.filter != no_filter:
        options.insert(0, Option("clear all", FilterOption("", no_filter)))
    chosen = await screen.ask(Picker("Show only", options))
    if not chosen:
        return
    if not chosen.value.asks:
        view.set_filter(chosen.value.filter)
        return
    field, question = chosen.value.asks
    answer = await screen.ask(Prompt(question, getattr(view.filter, field)))
    if answer is not None:
        view.set_filter(replace(chosen.value.filter, **{field: answer.strip()}))


async def choose_sort(screen: AppScreen) -> None:
    """Offer each column in its usual direction, then in the other. The present order is left out."""
    view = screen.view
    columns = view.sort_columns()
    sorts = [(column, column.first_sort) for column in columns]
    sorts += [(column, sort.reversed) for column, sort in sorts]
    options: list[Option[Sort | None]] = [
        Option(f"{column.title}: {column.describe(sort)}", sort)
        for column, sort in sorts
        if sort != view.rows.sort
    ]
    if view.rows.sort:
        options.insert(0, Option("the usual order", None))
    chosen = await screen.ask(Picker("Order by", options))
    if chosen:
        view.set_sort(chosen.value)


def toggle_order(screen: AppScreen) -> None:
    most_opened = Sort("opened", descending=True)
    was_sorted = screen.view.rows.sort == most_opened
    screen.view.set_sort(None if was_sorted else most_opened)
    screen.tell("Back in the usual order." if was_sorted else "Most opened first.")


def needs_sessions(screen: AppScreen) -> str:
    return "" if screen.snapshot.context.sessions.all else "no transcripts of this project have been read"
