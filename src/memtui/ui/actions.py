"""The action table. Keys, the footer, help and the palette all come from it."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from memtui.curator.questions import why_unmovable
from memtui.model.profile import Profile
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.flows import browsing, history, rulings, writing
from memtui.ui.pages.memory import LOAD_GLYPHS
from memtui.ui.pages.parts import Divider, Hanging
from memtui.ui.widgets.line_view import LineView

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen

LAYERS, QUEUE, AUDIT = "Layers", "Queue", "Audit"
EVERYWHERE = (LAYERS, QUEUE, AUDIT)

_KEY_NAMES = {
    "slash": "/",
    "question_mark": "?",
    "exclamation_mark": "!",
    "plus": "+",
    "colon": ":",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "escape": "esc",
    "down": "↓",
    "up": "↑",
    "pagedown": "pgdn",
    "pageup": "pgup",
}


@dataclass(frozen=True)
class Action:
    name: str
    keys: str
    """Textual's names, with commas between. The first is the one that is advertised."""
    description: str
    run: Callable[["MainScreen"], Awaitable[None] | None]
    views: tuple[str, ...] = EVERYWHERE
    footer: str = ""
    """Its word in the footer, if it has a place there. As many as fit are shown, in the table's order."""
    why_not: Callable[["MainScreen"], str] = lambda screen: ""
    while_typing: bool = False
    needs_store: bool = True

    @property
    def key_names(self) -> list[str]:
        return [_KEY_NAMES.get(key, key) for key in self.keys.split(",")]


def _needs_row(screen: "MainScreen") -> str:
    return "" if screen.view.rows.current else "there is nothing under the cursor"


def _needs_memory(screen: "MainScreen") -> str:
    return "" if screen.layers_view.memory else "there is no memory under the cursor"


def _needs_text(screen: "MainScreen") -> str:
    return _needs_memory(screen) if screen.view is screen.layers_view else _needs_row(screen)


def _why_no_promotion(screen: "MainScreen") -> str:
    return _needs_memory(screen) or why_unmovable(screen.layers_view.memories, upward=True)


def _why_no_demotion(screen: "MainScreen") -> str:
    return _needs_memory(screen) or why_unmovable(screen.layers_view.memories, upward=False)


def _why_no_filing(screen: "MainScreen") -> str:
    has_lower = all(proposal.to and proposal.to.rank > 0 for proposal in screen.queue_view.proposals)
    return _needs_row(screen) or ("" if has_lower else "there is no layer below the one that it asks for")


def _focused(screen: "MainScreen") -> LineView:
    return screen.focused if isinstance(screen.focused, LineView) else screen.view.rows


def _step(lines: int) -> Callable[["MainScreen"], None]:
    return lambda screen: _focused(screen).step(lines)


def _turn_page(pages: int) -> Callable[["MainScreen"], None]:
    return lambda screen: _focused(screen).step(pages * _focused(screen).page)


def _scroll_detail(halves: int) -> Callable[["MainScreen"], None]:
    return lambda screen: screen.view.detail.step(halves * max(1, screen.view.detail.page // 2))


def _open(screen: "MainScreen") -> None:
    row = screen.view.rows.current
    if isinstance(row, Profile):
        screen.layers_view.profile_name = row.name
        screen.layers_view.rebuild()
    else:
        screen.set_focus(screen.view.rows if screen.is_typing else screen.view.detail)


def _select_all(screen: "MainScreen") -> None:
    rows = screen.view.rows
    rows.mark_all(len(rows.marked) < len(rows.items))


def _search(screen: "MainScreen") -> None:
    screen.open_view(screen.layers_view)
    screen.layers_view.start_search()


def _help_page(view: str) -> Iterator[RenderableType]:
    listed = [
        (group, action) for group, actions in GROUPS.items() for action in actions if view in action.views
    ]
    for group, members in groupby(listed, lambda pair: pair[0]):
        yield Divider(group)
        for _, action in members:
            yield Hanging(Text(f"{' '.join(action.key_names):<17}", "key"), Text(action.description))
    marks = {
        LAYERS: "  ".join(f"{glyph} {load}" for load, glyph in LOAD_GLYPHS.items()),
        QUEUE: "! risky  ✗ a gate is not met  ✓ ready",
    }
    yield Divider("Marks")
    yield Text(f"{marks.get(view, '')}\n≈ Tokens are an estimate.".strip())


async def _help(screen: "MainScreen") -> None:
    view = screen.view.label
    await screen.ask(TextDialog(f"Keys in {view}", lambda: _help_page(view)))


async def _palette(screen: "MainScreen") -> None:
    options = [
        Option(action.description, action, action.key_names[0], not screen.why_not(action))
        for action in actions_in(screen.view.label)
        if action.name != "palette"
    ]
    if chosen := await screen.ask(Picker("Do what?", options)):
        screen.after_flow = chosen.value


def _go_to(position: int, label: str) -> Action:
    def run(screen: "MainScreen") -> None:
        screen.open_view(screen.views[position])

    return Action(label.lower(), str(position + 1), f"Go to {label}", run, needs_store=False)


# fmt: off
GROUPS: dict[str, Sequence[Action]] = {
    "Rule": [
        Action("approve", "a", "Approve", rulings.approve, (QUEUE,), "approve", _needs_row),
        Action("reject", "r", "Reject, with a reason", rulings.reject, (QUEUE,), "reject", _needs_row),
        Action("promote", "p", "Promote to a higher layer", rulings.promote, (LAYERS,), "promote",
               _why_no_promotion),
        Action("demote", "P", "Demote to a lower layer", rulings.demote, (LAYERS,), "demote",
               _why_no_demotion),
        Action("edit", "e", "Edit the text", writing.edit, (LAYERS, QUEUE), "edit", _needs_text),
        Action("file", "P", "File it in a lower layer instead", rulings.file_lower, (QUEUE,), "lower",
               _why_no_filing),
        Action("later", "l", "Leave for later, or bring back", rulings.leave_for_later, (QUEUE,), "later",
               _needs_row),
        Action("new", "n", "Write a new memory", writing.write_new, (LAYERS,), "new"),
        Action("select", "space", "Select, to act on many", lambda s: s.view.rows.toggle_mark(),
               (LAYERS, QUEUE), "select", _needs_row),
        Action("select-all", "A", "Select all, or none", _select_all, (LAYERS, QUEUE), "", _needs_row),
        Action("undo", "z,u", "Undo your latest change; in Audit, this one", history.undo, footer="undo"),
    ],
    "Look": [
        Action("search", "slash", "Search titles and text, archives included", _search, footer="search"),
        Action("filter", "f", "Filter", browsing.choose_filter, (LAYERS, AUDIT), "filter"),
        Action("source", "t", "Show the source, or rendered text", lambda s: s.layers_view.toggle_source(),
               (LAYERS,), "source", _needs_memory),
        Action("history", "H", "Show this memory's audit entries", browsing.show_history, (LAYERS,),
               "history", _needs_memory),
        Action("meter", "m", "Choose the meter's profile", browsing.choose_profile, footer="meter",
               why_not=lambda s: "" if s.snapshot.profiles else "nothing loads at start-up yet"),
        Action("problems", "exclamation_mark", "List the problems in this store", browsing.show_problems,
               why_not=lambda s: "" if s.snapshot.findings else "none has been found"),
        Action("zoom", "plus", "Enlarge the detail pane", lambda s: s.view.zoom()),
        Action("copy", "y", "Copy the id", browsing.copy_id, why_not=_needs_row),
    ],
    "Move": [
        Action("down", "j,down", "Down", _step(1), while_typing=True),
        Action("up", "k,up", "Up", _step(-1), while_typing=True),
        Action("page-down", "pagedown", "A page down", _turn_page(1), while_typing=True),
        Action("page-up", "pageup", "A page up", _turn_page(-1), while_typing=True),
        Action("top", "g,home", "To the top", lambda s: _focused(s).jump(to_end=False)),
        Action("bottom", "G,end", "To the bottom", lambda s: _focused(s).jump(to_end=True)),
        Action("detail-down", "ctrl+d,J", "Scroll the detail pane down", _scroll_detail(1)),
        Action("detail-up", "ctrl+u,K", "Scroll the detail pane up", _scroll_detail(-1)),
        Action("next-pane", "tab,right", "Next pane", lambda s: s.view.cycle(1)),
        Action("previous-pane", "shift+tab,left", "Previous pane", lambda s: s.view.cycle(-1)),
        Action("open", "enter", "Go into the detail pane; on a profile, meter it", _open, while_typing=True),
        Action("back", "escape", "Back: leave the detail, selection, search or filter",
               lambda s: s.view.back(), while_typing=True),
        *(_go_to(position, label) for position, label in enumerate(EVERYWHERE)),
        Action("next-tab", "right_square_bracket", "Next tab", lambda s: s.turn_view(1)),
        Action("previous-tab", "left_square_bracket", "Previous tab", lambda s: s.turn_view(-1)),
    ],
    "More": [
        Action("redo", "Z", "Redo", history.redo, footer="redo"),
        Action("commit", "c", "Commit the audited changes to git", history.commit, footer="commit"),
        Action("palette", "ctrl+p,colon", "Find an action by name", _palette, while_typing=True),
        Action("help", "question_mark,f1", "Show the keys", _help, while_typing=True, needs_store=False),
        Action("quit", "q,ctrl+c", "Quit", lambda s: s.app.exit(), needs_store=False),
    ],
}
# fmt: on
ACTIONS = {action.name: action for actions in GROUPS.values() for action in actions}


def actions_in(view: str) -> list[Action]:
    return [action for action in ACTIONS.values() if view in action.views]
