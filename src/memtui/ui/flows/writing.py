"""Write a new memory, and edit one."""

import os
from typing import TYPE_CHECKING

from memtui.curator.curator import Applied
from memtui.curator.editor import edit_text, editor_command, keep_draft
from memtui.curator.intents import Add, AddNote, AppendLog, Import, Intent, Rewrite, editable, read_table
from memtui.model.desk import Paper
from memtui.model.errors import MemtuiError, Refused
from memtui.model.layer import KINDS, Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal
from memtui.model.table import Table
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
        Field("kind", "Kind", options=KINDS),
        Field("body", "Text", drafts.get("new body", ""), is_multiline=True),
        Field("commit", "On commit", placeholder="such as HEAD: it is kept as a git note"),
    ]

    def build(values: Values) -> Intent:
        drafts.update({"new title": values["title"], "new body": values["body"]})
        if values["commit"].strip():
            return AddNote(values["commit"].strip(), values["title"], values["body"])
        return Add(
            values["title"],
            values["body"],
            values["workstream"],
            values["kind"].removeprefix(KINDS[0]),
            anyway=True,
        )

    if applied := await screen.review("save", build, fields):
        del drafts["new title"], drafts["new body"]
        reveal_result(screen, applied)


def reveal_result(screen: "MainScreen", applied: Applied) -> None:
    """Put the cursor on the first memory that the Change has left in use."""
    places = {
        (memory.path, memory.id): memory for memory in screen.snapshot.memories if not memory.is_shelved
    }
    found = (places.get((subject.path, subject.id)) for subject in applied.plan.change.subjects)
    if (memory := next(filter(None, found), None)) and screen.view is screen.layers_view:
        screen.layers_view.reveal(memory)


async def compose(screen: "MainScreen", key: str, title: str, text: str) -> str | None:
    """None if it was not saved. What is not applied is offered again, so closing the editor loses nothing."""
    start = screen.drafts.get(key, text)
    if command := editor_command():
        edited, is_saved = with_terminal(screen.app, lambda: edit_text(command, start)), True
    else:
        dialog = EditorDialog(title, start)
        is_saved = await screen.ask(dialog) is not None
        edited = dialog.edited
    screen.drafts[key] = edited
    return edited if is_saved else None


async def edit(screen: "MainScreen") -> None:
    row = screen.queue_view.proposal if screen.view is screen.queue_view else screen.view.rows.current
    item = row if isinstance(row, Proposal | Paper) else screen.view.memory
    assert item
    original = editable(item)
    edited = await compose(screen, original.hash, original.path, original.text)
    if edited is None or with_lf(edited) == with_lf(original.text):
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


async def import_table(screen: "MainScreen") -> None:
    fields = [
        Field("file", "File", placeholder="SQLite, CSV or JSON Lines"),
        Field("table", "Table", placeholder="if the database has several"),
        Field("key", "Key", placeholder="its column, if not key or id"),
        Field("content", "Content", placeholder="its column, if not content or body"),
        Field("workstream", "Workstream", placeholder="imported"),
    ]

    def build(values: Values) -> Import:
        path = screen.backend.curator.root / os.path.expanduser(values["file"].strip())
        if not values["file"].strip():
            return Import(Table("a table", ()))
        return Import(
            read_table(path, values["table"], values["key"], values["content"]), values["workstream"]
        )

    await screen.review("import", build, fields)


async def jot(screen: "MainScreen") -> None:
    near = screen.view.memory
    own = near.workstream if near and near.layer is Layer.WORKSTREAM else ""
    fields = [
        Field("text", "Line"),
        Field("workstream", "Workstream", own, "none: the shared log", (), screen.snapshot.workstreams),
    ]
    await screen.review("add", lambda values: AppendLog(values["text"], values["workstream"]), fields)
