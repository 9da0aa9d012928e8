"""Choose what is shown: filters, the meter's profile, and the list of problems."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from memtui.curator.questions import Filter, TrailFilter
from memtui.model.profile import rounded
from memtui.ui.clipboard import copy
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.pages.parts import finding_lines

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen

AnyFilter = TypeVar("AnyFilter", Filter, TrailFilter)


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
    current, memories = screen.layers_view.filter, screen.snapshot.memories
    options = [Option("clear all", Filter())] if current != Filter() else []
    for field in ("status", "load", "workstream", "author"):
        options += _facet(current, field, field, (getattr(memory, field) for memory in memories))
    if chosen := await screen.ask(Picker("Show only", options)):
        screen.layers_view.set_filter(chosen.value)


async def _filter_audit(screen: "MainScreen") -> None:
    current, entries = screen.audit_view.filter, screen.snapshot.setting.audit.entries
    options = [Option("clear all", TrailFilter())] if current != TrailFilter() else []
    options += _facet(current, "actor", "person", (entry.actor for entry in entries))
    options += _facet(current, "action", "action", (entry.action for entry in entries))
    options += _facet(current, "memory", "memory", (s.id for entry in entries for s in entry.subjects))
    if chosen := await screen.ask(Picker("Show only", options)):
        screen.audit_view.set_filter(chosen.value)


def show_history(screen: "MainScreen") -> None:
    assert screen.layers_view.memory
    screen.audit_view.set_filter(TrailFilter(memory=screen.layers_view.memory.id))
    screen.open_view(screen.audit_view)


async def choose_profile(screen: "MainScreen") -> None:
    options = [Option("whichever is heaviest", "")]
    options += [Option(p.name, p.name, f"≈{rounded(p.tokens)}") for p in screen.snapshot.profiles]
    if chosen := await screen.ask(Picker("Show in the meter", options)):
        screen.layers_view.profile_name = chosen.value
        screen.layers_view.rebuild()


async def show_problems(screen: "MainScreen") -> None:
    findings = screen.snapshot.findings
    await screen.ask(TextDialog("Problems in this store", lambda: finding_lines(findings)))


def copy_id(screen: "MainScreen") -> None:
    row = (
        screen.queue_view.proposal
        if screen.view is screen.queue_view
        else screen.view.memory or screen.view.rows.current
    )
    name = getattr(row, "id", "") or getattr(row, "name", "")
    copy(screen.app, name)
    screen.tell(f"Sent to the clipboard: {name}")
