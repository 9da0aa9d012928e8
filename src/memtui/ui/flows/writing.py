"""Write a new memory, and edit one."""

import os
from typing import TYPE_CHECKING

from memtui.actions.engine.plan import Intent
from memtui.actions.lifecycle.add import Add
from memtui.actions.lifecycle.edit import Rewrite, editable
from memtui.actions.lifecycle.state_and_log import AppendLog
from memtui.actions.setup.import_table import Import
from memtui.curator.curator import Applied, Curator
from memtui.curator.editor import DraftFile
from memtui.errors import Stale
from memtui.model.import_table import Table
from memtui.model.inbox import WorkItem
from memtui.model.layer import KINDS, Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal
from memtui.queries.lookup import find_anything
from memtui.text.content import with_lf
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.flows.drafting import compose, keep_form_text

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
        kind = values["kind"].removeprefix(KINDS[0])
        add = Add(values["title"], values["body"], values["workstream"], kind, anyway=True)
        commit = values["commit"].strip()
        return add.on_commit(commit) if commit else add

    try:
        applied = await screen.review("save", build, fields)
        if applied:
            drafts.clear()
            reveal_result(screen, applied)
    finally:  # also when the app quits with the form open
        parts = (drafts.get("new title", ""), drafts.get("new body", ""))
        keep_form_text(screen, "new memory", "\n\n".join(parts).strip())


def reveal_result(screen: "MainScreen", applied: Applied) -> None:
    """Put the cursor on the first memory that the Change has left in use."""
    places = {
        (memory.path, memory.id): memory for memory in screen.snapshot.memories if not memory.is_archived
    }
    found = (places.get((subject.path, subject.id)) for subject in applied.plan.change.subjects)
    if (memory := next(filter(None, found), None)) and screen.view is screen.layers_view:
        screen.layers_view.reveal(memory)


async def edit(screen: "MainScreen") -> None:
    row = screen.queue_view.proposal if screen.view is screen.queue_view else screen.view.rows.current
    item = row if isinstance(row, Proposal | WorkItem) else screen.view.memory
    assert item
    name = item.ref if isinstance(item, Memory) else item.id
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

    await compose(screen, f"edit {name}", original.path, original.text, save)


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
            Curator.read_table(path, values["table"], values["key"], values["content"]), values["workstream"]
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
