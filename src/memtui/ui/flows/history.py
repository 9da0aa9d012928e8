"""Undo, redo and commit."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType

from memtui.actions.governance.undo import Redo, Undo
from memtui.text.display import counted
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.flows.rulings import REASON
from memtui.ui.render.parts import Divider, source_lines
from memtui.ui.terminal import with_terminal

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


async def undo(screen: "MainScreen") -> None:
    """In the audit log, the entry under the cursor; elsewhere, the person's latest change."""
    entry = screen.audit_view.rows.current if screen.view is screen.audit_view else None
    await screen.review("undo", lambda values: Undo(entry.id if entry else "", values["reason"]), [REASON])


async def redo(screen: "MainScreen") -> None:
    entry, log = screen.audit_view.rows.current, screen.snapshot.context.audit
    name = entry.id if entry and screen.view is screen.audit_view and log.is_undone(log.origin(entry)) else ""
    await screen.review("redo", lambda values: Redo(name, values["reason"]), [REASON])


async def commit(screen: "MainScreen") -> None:
    plan = await screen.backend.run(lambda curator: curator.plan_commit())
    if not plan.files:
        screen.tell("Nothing to commit: every audited change is in git.")
        return

    def page() -> Iterator[RenderableType]:
        yield from source_lines(plan.message)
        yield Divider(counted(len(plan.files), "file"))
        yield from source_lines("\n".join(plan.real_paths))

    if await screen.ask(TextDialog("Commit to git", page, "commit")):
        # A hook or a signing key may ask for something.
        sha = with_terminal(screen.app, lambda: screen.backend.run_blocking(lambda c: c.commit(plan)))
        screen.tell(f"Committed {counted(len(plan.entries), 'change')} as {sha[:7]}.")
        await screen.reload(by_others=False)
