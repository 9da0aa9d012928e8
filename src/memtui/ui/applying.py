"""Write a plan from the app, and tell the person what was done."""

from memtui.actions.engine.plan import Plan
from memtui.curator.curator import Applied
from memtui.queries.reach.wording import describe_loss
from memtui.text.display import shorten_quote
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.key_hints import key_for
from memtui.ui.render.parts import source_lines
from memtui.ui.styles import secret_mask
from memtui.ui.terminal import with_terminal

_TOAST_MARGINS = 6


async def write(screen: AppScreen, plan: Plan) -> Applied:
    """Apply a plan. If that may ask for a passphrase, it is lent the terminal."""
    if await screen.backend.run(lambda curator: curator.applying_may_prompt(plan)):
        return with_terminal(
            screen.app, lambda: screen.backend.run_blocking(lambda curator: curator.apply(plan))
        )
    return await screen.backend.run(lambda curator: curator.apply(plan))


async def report(screen: AppScreen, applied: Applied) -> None:
    """Show the store after a write, and say what was done."""
    screen.view.rows.clear_marks()
    await screen.reload(by_others=False)
    change = applied.plan.change
    if applied.entry and not change.undoes:
        sentences = [
            f"{change.summary}.",
            describe_loss(applied.plan.effects or (), [edit.path for edit in change.edits]),
        ]
        message = " ".join(filter(None, [*sentences, f"{key_for('undo')} undoes it."]))
        # A toast of one row covers only a border, and not the next thing to read.
        screen.tell(shorten_quote(secret_mask(message), screen.app.size.width - _TOAST_MARGINS))
    else:
        screen.tell(change.summary)
    if applied.commit_failure:
        await screen.ask(
            TextDialog("Written, but not committed", lambda: source_lines(applied.commit_failure))
        )
