"""Write a new memory, and edit one."""

from typing import TYPE_CHECKING

from memtui.curator.editor import edit_text, editor_command, keep_draft
from memtui.curator.intents import Add, Rewrite, editable
from memtui.model.errors import MemtuiError, Refused
from memtui.model.memory import Layer, Memory
from memtui.model.text import with_lf
from memtui.ui.dialogs.editor import EditorDialog
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.terminal import with_terminal

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


async def write_new(screen: "MainScreen") -> None:
    near, drafts = screen.layers_view.memory, screen.drafts
    workstream = near.workstream if near and near.layer is Layer.WORKSTREAM else ""
    fields = [
        Field("title", "Title", drafts.get("new title", "")),
        Field(
            "workstream",
            "Workstream",
            workstream,
            "none: it goes to scratch",
            (),
            screen.snapshot.workstreams,
        ),
        Field("body", "Text", drafts.get("new body", ""), is_multiline=True),
    ]

    def build(values: Values) -> Add:
        drafts.update({"new title": values["title"], "new body": values["body"]})
        return Add(values["title"], values["body"], values["workstream"])

    if applied := await screen.review("save", build, fields):
        del drafts["new title"], drafts["new body"]
        subject = applied.plan.change.subjects[0]
        made = (m for m in screen.snapshot.memories if (m.path, m.id) == (subject.path, subject.id))
        if memory := next(made, None):
            screen.open_view(screen.layers_view)
            screen.layers_view.reveal(memory.layer, memory.ref)


async def edit(screen: "MainScreen") -> None:
    """An edit that is not applied is offered again the next time, so closing the editor loses nothing."""
    item = screen.queue_view.proposal if screen.view is screen.queue_view else screen.layers_view.memory
    assert item
    original = editable(item)
    start = screen.drafts.get(original.hash, original.text)
    if command := editor_command():
        edited, is_saved = with_terminal(screen.app, lambda: edit_text(command, start)), True
    else:
        dialog = EditorDialog(original.path, start)
        is_saved = await screen.ask(dialog) is not None
        edited = dialog.edited
    screen.drafts[original.hash] = edited
    if not is_saved or with_lf(edited) == with_lf(original.text):
        return
    name = item.ref if isinstance(item, Memory) else item.id
    try:
        plan = await screen.backend.run(lambda curator: curator.plan(Rewrite(name, edited, original.hash)))
        plan.require_clear()
        if await screen.perform("save", plan.intent):
            del screen.drafts[original.hash]
    except MemtuiError as error:
        raise Refused(
            f"{error}\nYour text is in {keep_draft(edited)}" if edited.strip() else str(error)
        ) from None
