"""Choose a filter for the Layers, Inbox or Audit tab, and the order of the Layers tab."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar

from memtui.queries.governance.audit_log import AuditFilter
from memtui.queries.inbox.messages import InboxFilter, day_of, states_of
from memtui.queries.search.filters import Filter
from memtui.ui.action import Action, AppScreen, Topic
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.features.governance.audit import AuditView
from memtui.ui.features.inbox.view import InboxView
from memtui.ui.features.layers.view import LayersView
from memtui.ui.view_names import AUDIT, INBOX, LAYERS

AnyFilter = TypeVar("AnyFilter", Filter, InboxFilter, AuditFilter)

_DAYS_IN_PERIOD = {"the last day": 1, "the last week": 7, "the last 30 days": 30}


async def choose_filter(screen: AppScreen) -> None:
    view = screen.view
    if isinstance(view, AuditView):
        view.set_filter(await _ask_for_filter(screen, view.filter, _audit_options(view)))
    elif isinstance(view, InboxView):
        view.set_filter(await _ask_for_filter(screen, view.messages.filter, _inbox_options(view)))
    elif isinstance(view, LayersView):
        view.set_filter(await _ask_for_filter(screen, view.filter, _memory_options(view)))


async def _ask_for_filter(
    screen: AppScreen, current: AnyFilter, options: list[Option[AnyFilter]]
) -> AnyFilter:
    no_filter = type(current)()
    if current != no_filter:
        options.insert(0, Option("clear all", no_filter))
    chosen = await screen.ask(Picker("Show only", options))
    return chosen.value if chosen else current


def _memory_options(view: LayersView) -> list[Option[Filter]]:
    memories = view.snapshot.memories
    return [
        *_field_options(view.filter, "status", (memory.status for memory in memories)),
        *_field_options(view.filter, "load", (memory.load for memory in memories)),
        *_field_options(view.filter, "workstream", (memory.workstream for memory in memories)),
        *_field_options(view.filter, "author", (memory.author for memory in memories)),
    ]


def _inbox_options(view: InboxView) -> list[Option[InboxFilter]]:
    current = view.messages.filter
    states = [state for row in view.loaded.rows for state in states_of(row)]
    messages = [row.message for row in view.loaded.rows]
    days = [str(day_of(message) or "") for message in messages]
    return [
        *_field_options(current, "state", states),
        *_field_options(current, "priority", (message.priority for message in messages)),
        *_field_options(current, "sender", (message.author for message in messages)),
        *reversed(_field_options(current, "day", days)),
    ]


def _audit_options(view: AuditView) -> list[Option[AuditFilter]]:
    now = view.snapshot.context.now
    entries = view.snapshot.context.audit.entries
    periods = [
        Option(f"period: {period}", replace(view.filter, since=now - timedelta(days)))
        for period, days in _DAYS_IN_PERIOD.items()
    ]
    memory_ids = [subject.id for entry in entries for subject in entry.subjects]
    return [
        *periods,
        *_field_options(view.filter, "actor", (entry.actor for entry in entries), label="person"),
        *_field_options(view.filter, "action", (entry.action for entry in entries)),
        *_field_options(view.filter, "memory", memory_ids),
    ]


def _field_options(
    current: AnyFilter, field: str, values: Iterable[Any], label: str = ""
) -> list[Option[AnyFilter]]:
    """Return an option for each value of one of the filter's fields. The one that is on turns it off."""
    values = [value for value in values if value]
    values_by_key = {value.casefold(): value for value in values}
    counts = Counter(value.casefold() for value in values)
    current_key = (getattr(current, field) or "").casefold()
    off_value = getattr(type(current)(), field)
    options = []
    for key, value in sorted(values_by_key.items()):
        text = f"{label or field}: {value}"
        if key == current_key:
            options.append(Option(text, replace(current, **{field: off_value}), "✓ on"))
        else:
            options.append(Option(text, replace(current, **{field: value}), str(counts[key])))
    return options


def toggle_order(screen: AppScreen) -> None:
    view = screen.get_view(LayersView)
    view.sorts_by_use = not view.sorts_by_use
    view.rebuild()
    screen.tell("Most opened first." if view.sorts_by_use else "Back in the usual order.")


def needs_sessions(screen: AppScreen) -> str:
    return "" if screen.snapshot.context.sessions.all else "no transcripts of this project have been read"


ACTIONS = [
    Action(name="filter", keys="f", description="Filter the list", footer="filter",
           group=Topic.VIEW, order=60, views=(LAYERS, INBOX, AUDIT), run=choose_filter),
    Action(name="sort-by-use", keys="O", description="Order by how many sessions opened each note",
           group=Topic.VIEW, order=63, views=(LAYERS,), run=toggle_order, why_not=needs_sessions),
]  # fmt: skip
