"""Move the cursor and the focus, select rows, and change how the detail pane looks."""

from functools import partial

from memtui.ui.action import Action, AppScreen, Target, Topic
from memtui.ui.availability import needs_row
from memtui.ui.clipboard import copy
from memtui.ui.view import DiffListing
from memtui.ui.view_names import (
    CHANGES_VIEWS,
    CLOSE,
    HEALTH_VIEWS,
    HISTORY,
    INBOX,
    INCIDENTS,
    LAYERS,
    OUTLINE,
    PAIRS,
    QUEUE,
    TIDY,
    WEIGHTS,
)
from memtui.ui.widgets.line_view import LineView

_VIEWS_WITH_SELECTION = (
    LAYERS,
    QUEUE,
    INBOX,
    INCIDENTS,
    *CHANGES_VIEWS,
    WEIGHTS,
    *HEALTH_VIEWS,
    TIDY,
    CLOSE,
    OUTLINE,
    PAIRS,
)
_VIEWS_WITH_DIFFS = (HISTORY, *CHANGES_VIEWS, PAIRS)


def _focused_pane(screen: AppScreen) -> LineView:
    focused = screen.view.screen.focused
    return focused if isinstance(focused, LineView) else screen.view.rows


def step(screen: AppScreen, lines: int) -> None:
    _focused_pane(screen).step(lines)


def turn_page(screen: AppScreen, direction: int) -> None:
    pane = _focused_pane(screen)
    pane.step(direction * pane.page)


def jump(screen: AppScreen, to_end: bool) -> None:
    _focused_pane(screen).jump(to_end)


def scroll_detail(screen: AppScreen, direction: int) -> None:
    half_page = max(1, screen.view.detail.page // 2)
    screen.view.detail.step(direction * half_page)


def select_all(screen: AppScreen) -> None:
    rows = screen.view.rows
    rows.mark_all(len(rows.marked) < len(rows.items))


def toggle_side_by_side(screen: AppScreen) -> None:
    assert isinstance(screen.view, DiffListing)
    screen.view.toggle_side_by_side()


def toggle_folds(screen: AppScreen) -> None:
    assert isinstance(screen.view, DiffListing)
    screen.view.toggle_folds()


def needs_id(screen: AppScreen) -> str:
    if screen.view.row_id:
        return ""
    return needs_row(screen) or "this row has no id"


def copy_id(screen: AppScreen) -> None:
    copy(screen.app, screen.view.row_id)
    screen.tell(f"Sent to the clipboard: {screen.view.row_id}")


ACTIONS = [
    Action(name="select", keys="space", description="Select or unselect this row",
           group=Topic.CHANGE, order=150, views=_VIEWS_WITH_SELECTION,
           run=lambda screen: screen.view.rows.toggle_mark(), why_not=needs_row),
    Action(name="select-all", keys="A", description="Select all, or none",
           group=Topic.CHANGE, order=170, views=_VIEWS_WITH_SELECTION, run=select_all, why_not=needs_row),
    Action(name="sides", keys="t", description="Show the diff side by side, or in one column",
           footer="layout", group=Topic.VIEW, order=10, views=_VIEWS_WITH_DIFFS, run=toggle_side_by_side),
    Action(name="folds", keys="", description="Show or hide the unchanged text",
           group=Topic.VIEW, order=20, views=_VIEWS_WITH_DIFFS, run=toggle_folds),
    Action(name="zoom", keys="plus", description="Enlarge the detail pane",
           group=Topic.VIEW, order=110, run=lambda screen: screen.view.toggle_zoom()),
    Action(name="copy", keys="y", description="Copy the id",
           group=Topic.VIEW, order=120, target=Target.ONE_ROW, run=copy_id, why_not=needs_id),
    Action(name="down", keys="j,down", description="Down",
           group=Topic.MOVE, order=10, while_typing=True, run=partial(step, lines=1)),
    Action(name="up", keys="k,up", description="Up",
           group=Topic.MOVE, order=20, while_typing=True, run=partial(step, lines=-1)),
    Action(name="page-down", keys="pagedown", description="A page down",
           group=Topic.MOVE, order=30, while_typing=True, run=partial(turn_page, direction=1)),
    Action(name="page-up", keys="pageup", description="A page up",
           group=Topic.MOVE, order=40, while_typing=True, run=partial(turn_page, direction=-1)),
    Action(name="top", keys="g,home", description="To the top",
           group=Topic.MOVE, order=50, run=partial(jump, to_end=False)),
    Action(name="bottom", keys="G,end", description="To the bottom",
           group=Topic.MOVE, order=60, run=partial(jump, to_end=True)),
    Action(name="detail-down", keys="ctrl+d,J", description="Scroll the detail pane down",
           group=Topic.MOVE, order=70, run=partial(scroll_detail, direction=1)),
    Action(name="detail-up", keys="ctrl+u,K", description="Scroll the detail pane up",
           group=Topic.MOVE, order=80, run=partial(scroll_detail, direction=-1)),
    Action(name="next-pane", keys="tab,right", description="Next pane",
           group=Topic.MOVE, order=90, run=lambda screen: screen.view.cycle_panes(1)),
    Action(name="previous-pane", keys="shift+tab,left", description="Previous pane",
           group=Topic.MOVE, order=100, run=lambda screen: screen.view.cycle_panes(-1)),
]  # fmt: skip
