"""Checks that several features share. Each returns why an action cannot run, or an empty string."""

from collections.abc import Callable

from memtui.model.memory import Memory
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.text.display import counted
from memtui.ui.action import Action, AppScreen, Target
from memtui.ui.key_hints import key_for


def why_unavailable(action: Action, screen: AppScreen) -> str:
    """Check the selection, then the action's own condition."""
    hidden = screen.view.hidden_selection
    if hidden and action.target is not Target.NO_ROW:
        rows_are = counted(hidden, "selected row is", "selected rows are")
        return f"{rows_are} not in this list; {key_for('back')} unselects"
    selected = len(screen.view.rows.marked)
    is_one_text = len(screen.view.memories) == selected and len(screen.view.joined_refs) == 1
    takes_one = action.target is Target.ONE_ROW or (action.target is Target.ONE_TEXT and not is_one_text)
    if selected > 1 and takes_one:
        return f"it takes one row, and {selected} are selected; {key_for('back')} unselects"
    return action.why_not(screen)


def needs_row(screen: AppScreen) -> str:
    return "" if screen.view.rows.current else "there is nothing under the cursor"


def needs_columns(screen: AppScreen) -> str:
    return "" if screen.view.sort_columns() else "there is nothing to sort"


def needs_memory(screen: AppScreen) -> str:
    return "" if screen.view.memory else "there is no memory under the cursor"


def needs_memories(screen: AppScreen) -> str:
    if not screen.view.rows.marked:
        return needs_memory(screen)
    return "" if screen.view.memories else "no selected row is a memory"


def check_memories(screen: AppScreen, why_not: Callable[[Memory], str]) -> str:
    """Return the first reason that `why_not` gives for a chosen memory."""
    for memory in screen.view.memories:
        if reason := why_not(memory):
            return reason
    return needs_memories(screen)


def needs_memories_in_use(screen: AppScreen) -> str:
    return check_memories(screen, why_not_in_use)
