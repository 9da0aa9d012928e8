"""The action table. Keys, the footer, help and the palette all come from it."""

from collections.abc import Sequence
from dataclasses import replace

from memtui.curator.questions import Fate, why_not_archivable, why_not_in_use, why_not_restorable
from memtui.ui.action import AUDIT, CLOSE, HISTORY, LAYERS, QUEUE, REVIEW, TABS, TIDY, Action
from memtui.ui.availability import (
    can_file_lower,
    can_move,
    needs_change,
    needs_memory,
    needs_row,
    needs_text,
    needs_workstream,
    unless,
)
from memtui.ui.flows import ageing, browsing, help, history, navigation, replacing, rulings, walks, writing

_ON_MEMORY = (LAYERS, REVIEW)
_SWEEPS = (TIDY, CLOSE)
_LISTS = (LAYERS, QUEUE, *_SWEEPS)
_in_use = unless(why_not_in_use)

# fmt: off
_GROUPS: dict[str, Sequence[Action]] = {
    "Walk": [
        Action("keep", "a", "Keep it, and go to the next", walks.keep, (REVIEW,), "keep", needs_row),
        Action("revert", "r", "Revert it to the last review", walks.revert, (REVIEW,), "revert",
               needs_change),
        Action("mark", "w", "Mark the workstream reviewed", walks.mark_reviewed, (REVIEW,), "reviewed"),
        Action("sweep", "a", "Preview every ruling as one change", walks.sweep, _SWEEPS, "apply…"),
        Action("will-rise", "p", "It rises to a decision", walks.rule(Fate.PROMOTE), (CLOSE,), "rise",
               needs_row),
        Action("will-archive", "x", "It goes to the archive", walks.rule(Fate.ARCHIVE), _SWEEPS, "archive",
               unless(why_not_archivable)),
        Action("will-confirm", "v", "It is still true", walks.rule(Fate.CONFIRM), (TIDY,), "true", needs_row),
        Action("will-extend", "E", "It gets more time", walks.rule(Fate.EXTEND), (TIDY,), "extend",
               needs_row),
        Action("will-pin", "i", "It is pinned", walks.rule(Fate.PIN), (TIDY,), "pin", needs_row),
        Action("will-leave", "l", "It is left as it is", walks.rule(Fate.LEAVE), _SWEEPS, "leave", needs_row),
        Action("base", "space", "Compare the others with this version",
               lambda s: s.history_view.toggle_base(), (HISTORY,), "compare with", needs_row),
    ],
    "Rule": [
        Action("approve", "a", "Approve", rulings.approve, (QUEUE,), "approve", needs_row),
        Action("reject", "r", "Reject, with a reason", rulings.reject, (QUEUE,), "reject", needs_row),
        Action("promote", "p", "Promote to a higher layer", rulings.promote, _ON_MEMORY, "promote",
               can_move(upward=True)),
        Action("supersede", "s", "Supersede, merge, split or shorten", replacing.supersede, (LAYERS,),
               "supersede", _in_use),
        Action("edit", "e", "Edit the text", writing.edit, (*_ON_MEMORY, QUEUE), "edit", needs_text),
        Action("file", "P", "File it in a lower layer instead", rulings.file_lower, (QUEUE,), "lower",
               can_file_lower),
        Action("later", "l", "Leave for later, or bring back", rulings.leave_for_later, (QUEUE,), "later",
               needs_row),
        Action("approve-over", "s", "Approve it as another's successor", replacing.approve_as_successor,
               (QUEUE,), "supersede", needs_memory),
        Action("demote", "P", "Demote to a lower layer", rulings.demote, (LAYERS,), "",
               can_move(upward=False)),
        Action("passage", "V", "Promote a passage of it", replacing.promote_passage, _ON_MEMORY, "",
               needs_memory),
        Action("new", "n", "Write a new memory", writing.write_new, (LAYERS,)),
        Action("select", "space", "Select, to act on many", lambda s: s.view.rows.toggle_mark(), _LISTS, "",
               needs_row),
        Action("select-all", "A", "Select all, or none", navigation.select_all, _LISTS, "", needs_row),
    ],
    "Age": [
        Action("confirm", "v", "Confirm that it is still true", ageing.confirm, _ON_MEMORY, "true", _in_use),
        Action("archive", "x", "Archive", ageing.archive, _ON_MEMORY, "archive", unless(why_not_archivable)),
        Action("restore", "X", "Restore from the archive", ageing.restore, (LAYERS, HISTORY), "",
               unless(why_not_restorable)),
        Action("extend", "E", "Extend its expiry or review", ageing.extend, _ON_MEMORY, "", _in_use),
        Action("pin", "i", "Pin, or unpin", ageing.pin, _ON_MEMORY, "", _in_use),
        Action("dates", "D", "Set its expiry and review dates", ageing.schedule, _ON_MEMORY, "", _in_use),
        Action("used", "U", "Record that it held, or failed", ageing.record_use, _ON_MEMORY, "",
               needs_memory),
    ],
    "Look": [
        Action("sides", "t", "Side by side, or unified", walks.toggle_sides, (HISTORY, REVIEW), "layout"),
        Action("folds", "o", "Unfold, or fold, what is the same", walks.toggle_folds, (HISTORY, REVIEW),
               "unfold"),
        Action("search", "slash", "Search titles and text, archives included", navigation.search, TABS,
               "search"),
        Action("undo", "z,u", "Undo your latest change; in Audit, this one", history.undo, footer="undo"),
        Action("diff", "d", "Show its chain and versions, with diffs", walks.open_history,
               (*_ON_MEMORY, *_SWEEPS), "diff", needs_memory),
        Action("filter", "f", "Filter", browsing.choose_filter, (LAYERS, AUDIT), "filter"),
        Action("source", "t", "Show the source, or rendered text", lambda s: s.layers_view.toggle_source(),
               (LAYERS,), "", needs_memory),
        Action("entries", "H", "Show this memory's audit entries", browsing.show_history, (LAYERS,), "",
               needs_memory),
        Action("meter", "m", "Choose the meter's profile", browsing.choose_profile,
               why_not=lambda s: "" if s.snapshot.profiles else "nothing loads at start-up yet"),
        Action("problems", "exclamation_mark", "List the problems in this store", browsing.show_problems,
               why_not=lambda s: "" if s.snapshot.findings else "none has been found"),
        Action("zoom", "plus", "Enlarge the detail pane", lambda s: s.view.zoom()),
        Action("copy", "y", "Copy the id", browsing.copy_id, why_not=needs_row),
    ],
    "Go through": [
        Action("review", "w", "Review a workstream", walks.open_review, (LAYERS,), "review",
               needs_workstream),
        Action("close", "W", "Close a workstream", walks.open_close, (LAYERS,), "", needs_workstream),
        Action("tidy", "T", "Tidy: what has expired, is due or is old", walks.open_tidy, TABS, "tidy"),
    ],
    "Move": [
        Action("down", "j,down", "Down", navigation.step(1), while_typing=True),
        Action("up", "k,up", "Up", navigation.step(-1), while_typing=True),
        Action("page-down", "pagedown", "A page down", navigation.turn_page(1), while_typing=True),
        Action("page-up", "pageup", "A page up", navigation.turn_page(-1), while_typing=True),
        Action("top", "g,home", "To the top", navigation.jump(to_end=False)),
        Action("bottom", "G,end", "To the bottom", navigation.jump(to_end=True)),
        Action("detail-down", "ctrl+d,J", "Scroll the detail pane down", navigation.scroll_detail(1)),
        Action("detail-up", "ctrl+u,K", "Scroll the detail pane up", navigation.scroll_detail(-1)),
        Action("next-pane", "tab,right", "Next pane", lambda s: s.view.cycle(1)),
        Action("previous-pane", "shift+tab,left", "Previous pane", lambda s: s.view.cycle(-1)),
        Action("open", "enter", "Go into it", navigation.go_in, while_typing=True),
        Action("back", "escape", "Back: leave the detail, selection, search or filter", navigation.back,
               while_typing=True),
        *(Action(label.lower(), str(position + 1), f"Go to {label}", navigation.go_to(position),
                 needs_store=False) for position, label in enumerate(TABS)),
        Action("next-tab", "right_square_bracket", "Next tab", lambda s: s.turn_view(1)),
        Action("previous-tab", "left_square_bracket", "Previous tab", lambda s: s.turn_view(-1)),
    ],
    "More": [
        Action("redo", "Z", "Redo", history.redo),
        Action("commit", "c", "Commit the audited changes to git", history.commit, TABS, "commit"),
        Action("palette", "ctrl+p,colon", "Find an action by name", help.palette, while_typing=True),
        Action("help", "question_mark,f1", "Show the keys", help.show_help, while_typing=True,
               needs_store=False),
        Action("quit", "q,ctrl+c", "Quit", lambda s: s.app.exit(), needs_store=False),
    ],
}
# fmt: on
ACTIONS = {
    action.name: replace(action, group=group) for group, actions in _GROUPS.items() for action in actions
}


def actions_in(view: str) -> list[Action]:
    return [action for action in ACTIONS.values() if view in action.views]
