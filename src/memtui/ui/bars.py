"""The contents of the header, the meter and the footer."""

from collections.abc import Mapping

from rich.text import Text

from memtui.model.snapshot import Snapshot
from memtui.text.display import counted, shorten
from memtui.ui.action import AppScreen, actions_in_view
from memtui.ui.availability import why_unavailable
from memtui.ui.features.budget.meter import meter_profile
from memtui.ui.key_hints import key_for
from memtui.ui.late import are_late_modules_imported
from memtui.ui.render.meter import meter
from memtui.ui.styles import line
from memtui.ui.widgets.bar import Part, hint

_BRAND = " memtui "
_ROOM_FOR_STORE_NAME = 18


def _width(parts: list[Part]) -> int:
    return sum(text.cell_len for text, _ in parts)


def header_parts(screen: AppScreen, tabs: Mapping[str, str], width: int) -> list[Part]:
    """Lay out the header. When room is short, drop the store's name, then tabs' names from the right.

    `tabs` has each tab's label and its badge.
    """
    alert = _problem_alert(screen.snapshot)
    for named_count in range(len(tabs), -1, -1):
        tab_parts = _tab_parts(screen, tabs, named_count)
        room = width - _width(tab_parts) - alert.cell_len
        if room >= 0:
            break
    parts: list[Part] = []
    if room >= len(_BRAND):
        parts.append((Text(_BRAND, "key"), ""))
    if room >= _ROOM_FOR_STORE_NAME:
        name = shorten(_store_name(screen), room - len(_BRAND) - 3)
        parts.append((Text.assemble(line(name, "muted"), "  "), ""))
    parts += tab_parts
    padding = " " * (width - _width(parts) - alert.cell_len)
    return [*parts, (Text(padding), ""), (alert, "problems")]


def _store_name(screen: AppScreen) -> str:
    names = [screen.backend.curator.root.name, screen.view.loaded.branch]
    return " · ".join(name for name in names if name)


def _tab_parts(screen: AppScreen, tabs: Mapping[str, str], named_count: int) -> list[Part]:
    parts = [
        _tab_part(screen, label, tabs[label], position < named_count) for position, label in enumerate(tabs)
    ]
    view = screen.view
    if view is not screen.tab:
        parts.append((Text.assemble(" ", line(f"{view.label} {view.badge}"), " ", style="tab"), ""))
    return parts


def _tab_part(screen: AppScreen, label: str, badge: str, is_named: bool) -> Part:
    action = screen.actions[label.lower()]
    if label == screen.view.label:
        title = f"{action.main_key} {label} {badge}".rstrip()
        return Text(f" {title} ", "tab"), action.name
    text = Text.assemble(" ", (action.main_key, "key"))
    if is_named:
        text.append(f" {label}")
    if badge:
        separator = " " if is_named else ":"
        text.append(separator + badge, "blocked" if "!" in badge else "muted")
    text.append(" ")
    return text, action.name


def _problem_alert(snapshot: Snapshot) -> Text:
    findings = snapshot.serious_findings
    if not findings:
        return Text()
    message = "read-only" if snapshot.context.read_only else counted(len(findings), "problem")
    return Text.assemble(("! ", "key"), (message, "error"), " ")


def meter_parts(screen: AppScreen, width: int) -> list[Part]:
    if profile := meter_profile(screen):
        return [(meter(profile, screen.snapshot.context.config.budgets, width), "meter")]
    return [(Text(" Nothing loads at start-up yet.", "muted"), "")]


def footer_parts(screen: AppScreen, progress: Text, width: int) -> list[Part]:
    """Lay out the key hints, with the progress of any long work at the right."""
    progress.truncate(width // 2, overflow="ellipsis")
    room = width - progress.cell_len
    parts = _key_hints(screen, room)
    return [*parts, (Text(" " * (room - _width(parts))), ""), (progress, "")]


def _key_hints(screen: AppScreen, width: int) -> list[Part]:
    """Lay out as many key hints as fit. The hint for the menu is always the last."""
    if screen.view.is_typing:
        return [
            hint(key_for("open"), "to the matches", "open"),
            hint("↑↓", "move"),
            hint(key_for("back"), "end search", "back"),
        ]
    parts = []
    if screen.view is not screen.tab:
        parts.append(hint(key_for("back"), "back", "back"))
    for action in actions_in_view(screen):
        if action.footer and action.keys:
            # To ask would import the action, so no hint is dimmed in the first moment.
            is_available = not are_late_modules_imported() or not why_unavailable(action, screen)
            parts.append(hint(action.main_key, action.footer, action.name, is_available))
    help_hint = hint(key_for("help"), "more", "help")
    while parts and _width([*parts, help_hint]) > width:
        parts.pop()
    return [*parts, help_hint]
