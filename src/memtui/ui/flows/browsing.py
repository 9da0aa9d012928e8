"""Choose what is shown: filters, and the meter's profile."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeVar

from memtui.curator.editor import save_export
from memtui.queries.governance.audit_log import AuditFilter
from memtui.queries.inbox.markdown_export import log_markdown
from memtui.queries.inbox.messages import InboxFilter, Thread, day_of, states_of
from memtui.queries.search import Filter
from memtui.text.display import counted, rounded
from memtui.ui.clipboard import copy
from memtui.ui.dialogs.picker import Option, Picker

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen

AnyFilter = TypeVar("AnyFilter", Filter, InboxFilter, AuditFilter)
_PERIODS = {"the last day": 1, "the last week": 7, "the last 30 days": 30}


def _facet(current: AnyFilter, field: str, label: str, values: Iterable[Any]) -> list[Option[AnyFilter]]:
    """Choosing a value sets it, or clears it if it is set."""
    present = [value for value in values if value]
    spellings, counts = {v.casefold(): v for v in present}, Counter(v.casefold() for v in present)
    options = []
    for folded, value in sorted(spellings.items()):
        is_set = folded == (getattr(current, field) or "").casefold()
        wanted = replace(current, **{field: getattr(type(current)(), field) if is_set else value})
        options.append(Option(f"{label}: {value}", wanted, "✓ on" if is_set else str(counts[folded])))
    return options


async def choose_filter(screen: "MainScreen") -> None:
    if screen.view is screen.audit_view:
        await _filter_audit(screen)
        return
    if screen.view is screen.inbox_view:
        await _filter_inbox(screen)
        return
    current, memories = screen.layers_view.filter, screen.snapshot.memories
    options = [Option("clear all", Filter())] if current != Filter() else []
    for field in ("status", "load", "workstream", "author"):
        options += _facet(current, field, field, (getattr(memory, field) for memory in memories))
    if chosen := await screen.ask(Picker("Show only", options)):
        screen.layers_view.set_filter(chosen.value)


async def _filter_inbox(screen: "MainScreen") -> None:
    current, mails = screen.inbox_view.filter, screen.inbox_view.mails
    options = [Option("clear all", InboxFilter())] if current != InboxFilter() else []
    options += _facet(current, "state", "state", (state for mail in mails for state in states_of(mail)))
    options += _facet(current, "priority", "priority", (mail.message.priority for mail in mails))
    options += _facet(current, "sender", "sender", (mail.message.author for mail in mails))
    options += _facet(current, "day", "day", (str(day_of(mail.message) or "") for mail in mails))[::-1]
    if chosen := await screen.ask(Picker("Show only", options)):
        screen.inbox_view.set_filter(chosen.value)


def export_audit(screen: "MainScreen") -> None:
    view = screen.audit_view
    report = log_markdown(screen.snapshot.context.audit, view.rows.items, view.filter, with_diffs=True)
    path = save_export(report, "audit")
    copy(screen.app, path)
    screen.tell(f"Exported {counted(len(view.rows.items), 'entry', 'entries')} to {path}")


async def _filter_audit(screen: "MainScreen") -> None:
    current, entries = screen.audit_view.filter, screen.snapshot.context.audit.entries
    options = [Option("clear all", AuditFilter())] if current != AuditFilter() else []
    now = screen.snapshot.context.now
    options += [
        Option(f"period: {words}", replace(current, since=now - timedelta(days)))
        for words, days in _PERIODS.items()
    ]
    options += _facet(current, "actor", "person", (entry.actor for entry in entries))
    options += _facet(current, "action", "action", (entry.action for entry in entries))
    options += _facet(current, "memory", "memory", (s.id for entry in entries for s in entry.subjects))
    if chosen := await screen.ask(Picker("Show only", options)):
        screen.audit_view.set_filter(chosen.value)


def show_history(screen: "MainScreen") -> None:
    assert screen.layers_view.memory
    screen.audit_view.set_filter(AuditFilter(memory=screen.layers_view.memory.id))
    screen.open_view(screen.audit_view)


async def choose_profile(screen: "MainScreen") -> None:
    options = [Option("whichever is heaviest", "")]
    options += [Option(p.name, p.name, f"≈{rounded(p.tokens)}") for p in screen.snapshot.profiles]
    if chosen := await screen.ask(Picker("Show in the meter", options)):
        screen.layers_view.profile_name = chosen.value
        screen.layers_view.rebuild()


def copy_id(screen: "MainScreen") -> None:
    row = (
        screen.queue_view.proposal
        if screen.view is screen.queue_view
        else screen.view.memory or screen.view.rows.current
    )
    row = row.head.message if isinstance(row, Thread) else row
    name = getattr(row, "id", "") or getattr(row, "name", "")
    copy(screen.app, name)
    screen.tell(f"Sent to the clipboard: {name}")
