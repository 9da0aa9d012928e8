"""Write a new memory or a line in the log, and edit a text."""

from memtui.actions.engine.plan import Intent
from memtui.actions.lifecycle.add import Add
from memtui.actions.lifecycle.edit import Rewrite, editable
from memtui.actions.lifecycle.state_and_log import AppendLog
from memtui.curator.curator import Applied
from memtui.curator.editor import DraftFile
from memtui.errors import Stale
from memtui.model.layer import KINDS, Layer
from memtui.queries.lookup import find_anything
from memtui.text.content import with_lf
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.features.layers.view import LayersView
from memtui.ui.features.lifecycle.drafts import edit_draft, keep_form_text
from memtui.ui.forms import workstream_field


def reveal_result(screen: AppScreen, applied: Applied) -> None:
    """Put the Layers tab's cursor on the first memory of the change that is not archived."""
    if not isinstance(screen.view, LayersView):
        return
    in_use = {
        (memory.path, memory.id): memory for memory in screen.snapshot.memories if not memory.is_archived
    }
    for subject in applied.plan.change.subjects:
        memory = in_use.get((subject.path, subject.id))
        if memory:
            screen.view.reveal(memory)
            return


def _workstream_at_cursor(screen: AppScreen) -> str:
    memory = screen.view.memory
    return memory.workstream if memory and memory.layer is Layer.WORKSTREAM else ""


async def write_memory(screen: AppScreen) -> None:
    unsaved = screen.get_view(LayersView).unsaved_form
    fields = [
        Field("title", "Title", value=unsaved.get("title", "")),
        workstream_field(screen.snapshot, _workstream_at_cursor(screen), "empty for a scratch note"),
        Field("kind", "Kind", options=KINDS),
        Field("body", "Text", value=unsaved.get("body", ""), lines=7),
        Field("commit", "On commit", placeholder="such as HEAD, to save it as a git note"),
    ]

    def build(values: Values) -> Intent:
        unsaved.update(title=values["title"], body=values["body"])
        kind = "" if values["kind"] == KINDS[0] else values["kind"]  # the default kind is not written
        add = Add(values["title"], values["body"], workstream=values["workstream"], kind=kind, anyway=True)
        commit = values["commit"].strip()
        return add.on_commit(commit) if commit else add

    try:
        applied = await screen.review("save", build, fields)
        if applied:
            unsaved.clear()
            reveal_result(screen, applied)
    finally:  # also when the app quits with the form open
        keep_form_text(screen, "new memory", "\n\n".join(unsaved.values()).strip())


async def add_log_line(screen: AppScreen) -> None:
    fields = [
        Field("text", "Line"),
        workstream_field(screen.snapshot, _workstream_at_cursor(screen), "empty for the shared log"),
    ]
    await screen.review("add", lambda values: AppendLog(values["text"], values["workstream"]), fields)


def needs_text(screen: AppScreen) -> str:
    return "" if screen.view.editable_name else "there is no text under the cursor"


async def edit(screen: AppScreen) -> None:
    name = screen.view.editable_name
    original = editable(find_anything(screen.snapshot, name))

    async def save(draft: DraftFile) -> Applied | None:
        if with_lf(draft.text) == with_lf(draft.start):
            return None
        intent = Rewrite(name, draft.text, since=draft.since)
        plan = await screen.backend.run(lambda curator: curator.plan(intent))
        plan.require_clear()
        try:
            return await screen.perform("save", intent)
        except Stale:  # it changed just before the write
            return await screen.review("save", lambda _: intent)

    await edit_draft(
        screen, f"edit {name}", original.path, original.text, save, line=screen.view.line_to_edit
    )
