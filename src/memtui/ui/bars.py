"""What the header, the meter and the footer say."""

from typing import TYPE_CHECKING

from rich.text import Text

from memtui.model.memory import Severity
from memtui.model.text import counted, shorten
from memtui.ui.actions import ACTIONS
from memtui.ui.ink import line
from memtui.ui.pages.profile import meter
from memtui.ui.widgets.bar import Part, hint

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen

_PROGRESS_WIDTH = 24


def _width(parts: list[Part]) -> int:
    return sum(text.cell_len for text, _ in parts)


def header_parts(screen: "MainScreen", width: int) -> list[Part]:
    tabs: list[Part] = []
    for view in screen.tabs:
        key, words = ACTIONS[view.label.lower()].key_names[0], f"{view.label} {view.badge}".strip()
        text = Text(f" {key} {words} ", "tab") if view is screen.view else hint(key, words)[0]
        tabs.append((text, view.label.lower()))
    if screen.view not in screen.tabs:
        tabs.append((line(f"{screen.view.label} {screen.view.badge}", "tab"), ""))
        tabs[-1][0].pad(1)
    alert = _alert(screen)
    branch = screen.loaded.branch if screen.loaded else ""
    place = " · ".join(filter(None, [screen.backend.curator.root.name, branch]))
    name = line(shorten(place, max(8, width - _width(tabs) - alert.cell_len - 13)), "muted")
    parts = [(Text.assemble((" memtui ", "key"), name, "   "), ""), *tabs]
    return [*parts, (Text(" " * (width - _width(parts) - alert.cell_len)), ""), (alert, "problems")]


def _alert(screen: "MainScreen") -> Text:
    findings = screen.snapshot.findings if screen.loaded else ()
    if not findings:
        return Text()
    worst = next(severity for severity in Severity if any(f.severity is severity for f in findings))
    words = counted(len(findings), "note" if worst is Severity.NOTE else "problem")
    return Text.assemble(
        ("! ", "key"), ("read-only" if screen.snapshot.setting.read_only else words, worst), " "
    )


def meter_parts(screen: "MainScreen", width: int) -> list[Part]:
    if not screen.loaded:
        done, total = screen.backend.progress
        filled = _PROGRESS_WIDTH * done // max(1, total)
        bar = Text.assemble(("█" * filled, "workstream"), ("·" * (_PROGRESS_WIDTH - filled), "faint"))
        return [(Text.assemble(" Reading ", bar, f" {done:,} of {total:,} files" if total else ""), "")]
    if profile := screen.layers_view.profile:
        return [(meter(profile, screen.snapshot.setting.config.budgets, width), "meter")]
    return [(Text(" Nothing loads at start-up yet.", "muted"), "")]


def footer_parts(screen: "MainScreen", width: int) -> list[Part]:
    if screen.is_typing:
        return [
            hint("enter", "to the matches", "open"),
            hint("↑↓", "move"),
            hint("esc", "end search", "back"),
        ]
    parts, last = [], hint(ACTIONS["help"].key_names[0], "help", "help")
    for action in (action for action in screen.actions if action.footer):
        parts.append(hint(action.key_names[0], action.footer, action.name, not screen.why_not(action)))
    if screen.view not in screen.tabs:
        parts.insert(0, hint("esc", "back", "back"))
    while parts and _width([*parts, last]) > width:
        parts.pop()
    return [*parts, last]
