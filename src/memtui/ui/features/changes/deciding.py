"""Keep or revert the rows of the Changes tab."""

from functools import partial

from memtui.actions.changes.keep import kept_together, shared_marks
from memtui.actions.changes.retire_again import RetireAgain
from memtui.actions.changes.revert import reverting
from memtui.actions.governance.undo import Undo
from memtui.curator.curator import Curator
from memtui.errors import Stale
from memtui.queries.changes.rows import ChangeRow, Changes
from memtui.text.display import counted, quoted
from memtui.ui.action import AppScreen
from memtui.ui.features.changes.marks import offer_to_mark
from memtui.ui.features.changes.view import ChangesView, Kept
from memtui.ui.key_hints import key_for


async def _chosen(view: ChangesView) -> tuple[Changes, list[ChangeRow]]:
    """Return the rows that the person chose, from the list of the store as it is now."""
    keys = view.rows.chosen_keys
    changes = await view.current_changes()
    rows = [row for row in changes.rows if row.key in keys] if changes else []
    if not changes or len(rows) < len(keys):
        raise Stale("it has changed since it was shown; look at it again")
    return changes, rows


async def keep(screen: AppScreen) -> None:
    view = screen.get_view(ChangesView)
    changes, chosen = await _chosen(view)
    rows = kept_together(chosen, are_named=all(row.returned for row in chosen))
    entries = []
    is_left_to_owner = False
    for intent in shared_marks(changes.after, rows):
        plan = await screen.backend.run(partial(Curator.plan, intent=intent))
        if plan.blockers and not any(row.returned for row in rows):
            is_left_to_owner = True
            continue
        applied = await screen.perform("keep", intent)
        if not applied:
            return
        if applied.entry:
            entries.append(applied.entry.id)

    keys = frozenset(row.key for row in rows)
    step = await screen.backend.run(lambda curator: curator.keep_changes(changes, keys))
    view.kept.append(Kept(step, keys, _last_entry(screen), tuple(entries)))
    view.hide(keys)
    if len(rows) < len(chosen):
        screen.tell(f"Kept {counted(len(rows), 'change')}. Retired text needs a decision of its own.")
    elif is_left_to_owner:
        screen.tell("Kept. The change to a policy or a decision still waits in the queue, for its approval.")
    else:
        what = quoted(rows[0].title, 40) if len(rows) == 1 else counted(len(rows), "change")
        screen.tell(f"Kept {what}. {key_for('undo')} undoes it.")
    await offer_to_mark(screen)


def _last_entry(screen: AppScreen) -> str:
    entries = screen.snapshot.context.audit.in_effect
    return entries[-1].id if entries else ""


async def take_back_keep(screen: AppScreen) -> bool:
    """If keeping rows on this tab is what the person did last, undo that. Return whether it was."""
    view = screen.view
    if not isinstance(view, ChangesView) or not view.kept or view.kept[-1].last_entry != _last_entry(screen):
        return False
    kept = view.kept.pop()
    await screen.backend.run(lambda curator: curator.last_look.take_back(curator.snapshot, kept.step))
    for entry_id in reversed(kept.entries):
        await screen.perform("undo", Undo(entry_id))
    await view.show_again(kept.keys)
    screen.tell(f"{counted(len(kept.keys), 'change is', 'changes are')} on the list again.")
    return True


async def revert(screen: AppScreen) -> None:
    view = screen.get_view(ChangesView)
    changes, rows = await _chosen(view)
    for intent in reverting(changes, rows):
        if not await screen.perform("retire again" if isinstance(intent, RetireAgain) else "revert", intent):
            return
        await view.current_changes()


def needs_returned_text(screen: AppScreen) -> str:
    rows = screen.get_view(ChangesView).rows.chosen
    return "" if all(row.returned for row in rows) else "select only retired texts, or only other changes"
