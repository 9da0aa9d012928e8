"""What the header, the meter and the footer say."""

from typing import TYPE_CHECKING

from rich.text import Text

from memtui.queries.governance.unreviewed_changes import is_unwatched
from memtui.text.display import counted, shorten
from memtui.ui.availability import why_unavailable
from memtui.ui.render.profile import meter
from memtui.ui.styles import line
from memtui.ui.widgets.bar import Part, hint

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen
    from memtui.ui.views.view import View


def _width(parts: list[Part]) -> int:
    return sum(text.cell_len for text, _ in parts)


def header_parts(screen: "MainScreen", width: int) -> list[Part]:
    """On a narrow terminal the store's name goes first, then the tabs' names, from the right."""
    alert, brand = _alert(screen), (Text(" memtui ", "key"), "")
    for named in range(len(screen.tabs), -1, -1):
        tabs = [_tab(screen, view, position < named) for position, view in enumerate(screen.tabs)]
        if screen.view not in screen.tabs:
            tabs.append(
                (Text.assemble(" ", line(f"{screen.view.label} {screen.view.badge}"), " ", style="tab"), "")
            )
        room = width - _width(tabs) - alert.cell_len
        if room >= 0:
            break
    branch = screen.loaded.branch
    place = " · ".join(filter(None, [screen.backend.curator.root.name, branch]))
    name = (Text.assemble(line(shorten(place, max(1, room - 11)), "muted"), "  "), "")
    parts = [*([brand, name] if room >= 18 else [brand] if room >= 8 else []), *tabs]
    return [*parts, (Text(" " * (width - _width(parts) - alert.cell_len)), ""), (alert, "problems")]


def _tab(screen: "MainScreen", view: "View", is_named: bool) -> Part:
    name = view.label.lower()
    key, badge = screen.key_of(name), view.badge
    if view is screen.view:
        return Text(f" {key} {view.label}{badge and ' '}{badge} ", "tab"), name
    label = f" {view.label}" if is_named else ""
    count = (f"{' ' if is_named else ':'}{badge}" if badge else "", "blocked" if "!" in badge else "muted")
    return Text.assemble(" ", (key, "key"), label, count, " "), name


def _alert(screen: "MainScreen") -> Text:
    findings = screen.snapshot.blocking_findings
    if not findings:
        return Text()
    words = counted(len(findings), "problem")
    return Text.assemble(
        ("! ", "key"), ("read-only" if screen.snapshot.context.read_only else words, "error"), " "
    )


def meter_parts(screen: "MainScreen", width: int) -> list[Part]:
    if profile := screen.profile:
        return [(meter(profile, screen.snapshot.context.config.budgets, width), "meter")]
    return [(Text(" Nothing loads at start-up yet.", "muted"), "")]


def footer_parts(screen: "MainScreen", width: int) -> list[Part]:
    if screen.is_typing:
        return [
            hint("enter", "to the matches", "open"),
            hint("↑↓", "move"),
            hint("esc", "end search", "back"),
        ]
    parts, last = [], hint(screen.key_of("help"), "help", "help")
    for action in (action for action in screen.actions if action.footer):
        parts.append(
            hint(action.key_names[0], action.footer, action.name, not why_unavailable(action, screen))
        )
    if screen.view in screen.tabs and is_unwatched(screen.snapshot):
        parts.insert(0, hint(screen.key_of("accept"), "accept the rules", "accept"))
    if screen.view not in screen.tabs:
        parts.insert(0, hint("esc", "back", "back"))
    while parts and _width([*parts, last]) > width:
        parts.pop()
    return [*parts, last]
