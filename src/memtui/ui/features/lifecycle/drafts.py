"""Let the person write a text in an editor, and keep it until it is applied."""

from collections.abc import Awaitable, Callable

from memtui.curator.curator import Applied
from memtui.curator.editor import DraftFile, editor_command
from memtui.errors import Conflict, MemtuiError, Refused
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.dialogs.editor import EditorDialog
from memtui.ui.render.parts import source_lines
from memtui.ui.terminal import with_terminal

Apply = Callable[[DraftFile], Awaitable[Applied | None]]


async def edit_draft(
    screen: AppScreen,
    key: str,
    title: str,
    start: str,
    apply: Apply,
    ask_model: Apply | None = None,
    skips_editor: bool = False,
    line: int = 1,
) -> Applied | None:
    """Open an editor on `start`, and hand the saved draft to `apply`, or to `ask_model` if the person asks.

    A draft that is not applied stays on disk. The next call with the same `key` opens it again.
    """
    draft = screen.drafts.get(key)
    if draft is None or not draft.path.exists():
        draft = screen.drafts[key] = DraftFile(title, start, screen.snapshot)
    draft.line = line
    try:
        next_step = apply if skips_editor else await _run_editor(screen, title, draft, apply, ask_model)
        if not next_step:
            if draft.has_changes:
                screen.tell(
                    "Your draft is kept. Open it again to go on; memtui names its file when you quit."
                )
            return None
        await screen.reload()  # an agent may have written while the editor was open
        applied = await next_step(draft)
        if applied:
            draft.discard()
        elif draft.has_changes:
            message = f"{draft.location_message}\n\nOpen the editor again to go on with it."
            await screen.ask(TextDialog("Nothing was changed", lambda: source_lines(message)))
        return applied
    except MemtuiError as error:
        if not draft.has_changes:
            raise
        message = f"{error}\n\n{draft.location_message}"
        if isinstance(error, Conflict):
            # It can never be applied as it is, so the next edit starts from the present text.
            screen.drafts[str(draft.path)] = screen.drafts.pop(key)
            message += "\n\nThe next edit starts from the present text. Copy your lines from that file."
        raise Refused(message) from None
    finally:
        if not draft.has_changes:
            draft.discard()
            del screen.drafts[key]


def keep_form_text(screen: AppScreen, title: str, text: str) -> None:
    """Keep what was typed in a form as a draft. An empty text removes the draft."""
    if text:
        if title not in screen.drafts:
            screen.drafts[title] = DraftFile(title, "", screen.snapshot)
        screen.drafts[title].save(text + "\n")
    elif title in screen.drafts:
        screen.drafts.pop(title).discard()


async def _run_editor(
    screen: AppScreen, title: str, draft: DraftFile, apply: Apply, ask_model: Apply | None
) -> Apply | None:
    """Run the person's editor or the built-in one. Return the step that they chose, if any."""
    command = editor_command()
    if command:
        with_terminal(screen.app, lambda: draft.edit(command))
        return apply
    dialog = EditorDialog(title, draft, offers_model=ask_model is not None)
    try:
        if await screen.ask(dialog) is None:
            return None
        return ask_model if dialog.asks_model else apply
    finally:  # also when the app quits with the dialog open
        dialog.save_draft()
