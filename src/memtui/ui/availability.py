"""Why an action cannot be used just now. Each gives an empty string if it can."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from memtui.model.inbox import Task, WorkItem
from memtui.model.memory import Memory
from memtui.model.profile import Cut
from memtui.model.proposal import ProposalKind
from memtui.queries.governance.unreviewed_changes import unreviewed_changes
from memtui.queries.inbox.incidents import why_rule_not_proposable
from memtui.queries.lifecycle.availability import why_unmovable
from memtui.queries.lifecycle.differences import Event
from memtui.text.display import counted
from memtui.ui.action import Action, Target

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


def why_unavailable(action: Action, screen: "MainScreen") -> str:
    """Check the selection, then the action's own condition."""
    rows = screen.view.rows
    if action.target is not Target.NO_ROW and (hidden := screen.view.hidden_selection):
        return f"{counted(hidden, 'selected row is', 'selected rows are')} not in this list; esc unselects"
    if action.target is Target.ONE_ROW and len(rows.marked) > 1:
        return f"it takes one row, and {len(rows.marked)} are selected; esc unselects"
    return action.why_not(screen)


def needs_row(screen: "MainScreen") -> str:
    return "" if screen.view.rows.current else "there is nothing under the cursor"


def needs_memory(screen: "MainScreen") -> str:
    return "" if screen.view.memory else "there is no memory under the cursor"


def needs_memories(screen: "MainScreen") -> str:
    if screen.view.rows.marked:
        return "" if screen.view.memories else "no selected row is a memory"
    return needs_memory(screen)


def needs_text(screen: "MainScreen") -> str:
    is_text = screen.view is screen.queue_view or isinstance(screen.view.rows.current, WorkItem)
    return needs_row(screen) if is_text else needs_memory(screen)


def needs_workstream(screen: "MainScreen") -> str:
    return "" if screen.snapshot.workstreams else "there are no workstreams yet"


def needs_change(screen: "MainScreen") -> str:
    current = screen.review_view.rows.current
    return "" if current and current.event is not Event.UNCHANGED else "there is no change under the cursor"


def needs_unread(screen: "MainScreen") -> str:
    is_unread = any(thread.unread for thread in screen.inbox_view.rows.chosen)
    return needs_row(screen) or ("" if is_unread else "it is acknowledged already")


def needs_task(screen: "MainScreen") -> str:
    return "" if isinstance(screen.view.rows.current, Task) else "there is no task under the cursor"


def can_resolve(screen: "MainScreen") -> str:
    incident = screen.incidents_view.rows.current
    return needs_row(screen) or ("" if incident and incident.is_open else "it is resolved already")


def can_propose_rule(screen: "MainScreen") -> str:
    incident = screen.incidents_view.rows.current
    return why_rule_not_proposable(screen.snapshot, incident) if incident else needs_row(screen)


def unless(objection: Callable[[Memory], str]) -> Callable[["MainScreen"], str]:
    return lambda screen: (
        needs_memories(screen) or next(filter(None, map(objection, screen.view.memories)), "")
    )


def can_move(upward: bool) -> Callable[["MainScreen"], str]:
    return lambda screen: needs_memories(screen) or why_unmovable(screen.view.memories, upward)


def can_file_lower(screen: "MainScreen") -> str:
    has_lower = all(
        proposal.to and proposal.to.rank > 0 and proposal.kind is not ProposalKind.UNREVIEWED
        for proposal in screen.queue_view.proposals
    )
    return needs_row(screen) or ("" if has_lower else "there is no layer below the one that it asks for")


def needs_profile(screen: "MainScreen") -> str:
    return "" if screen.profile else "nothing loads at start-up yet"


def needs_line(screen: "MainScreen") -> str:
    return "" if isinstance(screen.view.rows.current, Cut) else needs_memory(screen)


def needs_finding(screen: "MainScreen") -> str:
    return needs_row(screen) or ("it is dismissed already" if screen.health_view.shows_dismissed else "")


def can_fix(screen: "MainScreen") -> str:
    is_fixable = any(finding.is_fixable for finding in screen.health_view.rows.chosen)
    return needs_finding(screen) or (
        "" if is_fixable else "this one needs a judgement; e edits it, r dismisses it"
    )


def needs_group(screen: "MainScreen") -> str:
    item = screen.queue_view.rows.current
    return "" if item and item.group else "no other proposal says the same"


def can_accept(screen: "MainScreen") -> str:
    is_watching = screen.snapshot.context.approvals.is_watching
    return (
        "nothing has changed outside memtui"
        if is_watching and not unreviewed_changes(screen.snapshot)
        else ""
    )
