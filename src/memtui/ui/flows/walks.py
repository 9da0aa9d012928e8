"""Open and finish the walks: a memory's history, an owner's review, a tidy, and closing a workstream."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from memtui.actions.inbox.mark_read import MarkRead
from memtui.actions.lifecycle.review import MarkReviewed, Revert
from memtui.queries.lifecycle.review import last_mark, unreviewed_count
from memtui.queries.lifecycle.tidy import TidyAction
from memtui.text.display import counted
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.flows.rulings import REASON, ruling_fields, ruling_of
from memtui.ui.views.sweep import TidyView
from memtui.ui.views.view import Walk

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


def open_history(screen: "MainScreen") -> None:
    memory = screen.view.memory
    assert memory
    screen.open_view(screen.history_view)
    screen.history_view.start(memory)


def toggle_sides(screen: "MainScreen") -> None:
    assert isinstance(screen.view, Walk)
    screen.view.toggle_sides()


def toggle_folds(screen: "MainScreen") -> None:
    assert isinstance(screen.view, Walk)
    screen.view.toggle_folds()


async def _choose_workstream(screen: "MainScreen", question: str) -> str:
    """That of the memory under the cursor comes first."""
    snapshot, near = screen.snapshot, screen.view.memory

    def option(name: str) -> Option[str]:
        mark, fresh = last_mark(snapshot, name), unreviewed_count(snapshot, name, snapshot.members(name))
        return Option(name, name, f"{fresh} new since {mark.time:%Y-%m-%d}" if mark else "never reviewed")

    names = sorted(snapshot.workstreams, key=lambda name: not near or name != near.workstream)
    chosen = await screen.ask(Picker(question, list(map(option, names))))
    return chosen.value if chosen else ""


async def open_review(screen: "MainScreen") -> None:
    if name := await _choose_workstream(screen, "Review which workstream?"):
        screen.review_view.start(name)
        screen.open_view(screen.review_view)


async def keep(screen: "MainScreen") -> None:
    screen.review_view.keep()
    if not screen.review_view.unseen:
        await mark_reviewed(screen)


async def revert(screen: "MainScreen") -> None:
    view = screen.review_view
    change = view.rows.current
    assert change
    await screen.review(
        "revert", lambda values: Revert(view.workstream, change.id, values["reason"]), [REASON]
    )


async def mark_reviewed(screen: "MainScreen") -> None:
    view = screen.review_view
    pin = view.review.hash if view.review else ""
    notice = f"You have not kept {counted(len(view.unseen), 'change')} yet." if view.unseen else ""
    if await screen.review(
        "mark reviewed", lambda v: MarkReviewed(view.workstream, v["reason"], pin), [REASON], notice
    ):
        screen.leave_walk()


def open_tidy(screen: "MainScreen") -> None:
    screen.tidy_view.rows.clear_marks()
    screen.tidy_view.rebuild()
    screen.open_view(screen.tidy_view)


async def open_close(screen: "MainScreen") -> None:
    if name := await _choose_workstream(screen, "Close which workstream?"):
        screen.close_view.workstream = name
        screen.close_view.rows.clear_marks()
        screen.close_view.rebuild()
        screen.open_view(screen.close_view)


def rule(fate: TidyAction) -> Callable[["MainScreen"], None]:
    def run(screen: "MainScreen") -> None:
        assert isinstance(screen.view, TidyView)
        screen.view.rule(fate)

    return run


async def sweep(screen: "MainScreen") -> None:
    view = screen.view
    assert isinstance(view, TidyView)
    intent = view.intent()
    if (await screen.backend.run(lambda curator: curator.plan(intent))).is_empty:
        screen.tell("Nothing would change. Rule on something first, or Esc to go back.")
    elif await screen.review(
        view.label.lower(), lambda v: replace(intent, options=ruling_of(v)), ruling_fields(screen)
    ):
        view.forget_rulings()
        screen.leave_walk()


def open_brief(screen: "MainScreen") -> None:
    screen.open_view(screen.brief_view)
    screen.brief_view.rebuild()


async def mark_read(screen: "MainScreen") -> None:
    if brief := screen.brief_view.brief:
        await screen.perform("mark read", MarkRead(brief.snapshot))
