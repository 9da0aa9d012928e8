"""Show a memory in the detail pane, and add what is slow to find out: its readers, commits and relatives."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from memtui.model.memory import Memory
from memtui.model.ports import Commit
from memtui.ui.backend import Coalescer
from memtui.ui.background import in_background
from memtui.ui.late import LateModule
from memtui.ui.view import View

if TYPE_CHECKING:
    from memtui.queries.reach import routes
    from memtui.queries.similarity import related as relatives
    from memtui.ui.render import memory as memory_pages
else:
    routes = LateModule("memtui.queries.reach.routes")
    relatives = LateModule("memtui.queries.similarity.related")
    memory_pages = LateModule("memtui.ui.render.memory")

REST_SECONDS = 0.2
"""The slow facts compete with painting, so they wait until the cursor has rested for this long."""


class MemoryPreview:
    def __init__(self, view: View) -> None:
        self._view = view
        self._commits_by_path: dict[str, Sequence[Commit]] = {}
        self._related_by_ref: dict[str, list[relatives.Related]] = {}
        self._reader_loader = Coalescer(view, self._load_readers)
        self._commit_loader = Coalescer(view, self._load_commits)
        self._related_loader = Coalescer(view, self._load_related)

    def forget(self) -> None:
        """Drop what was found out, as the store has changed."""
        self._commits_by_path = {}
        self._related_by_ref = {}

    def show(self, memory: Memory, as_source: bool) -> None:
        view = self._view
        commits = self._commits_by_path.get(memory.path, ())
        dates = view.evidence.dates_of(memory)
        related = self._related_by_ref.get(memory.ref, ())
        page = partial(memory_pages.memory_page, view.snapshot, memory, dates, as_source, commits, related)
        view.detail.show(memory.title, page, memory.ref)
        if not routes.reach_of(view.snapshot).is_ready:
            self._reader_loader.request()
        if memory.path not in self._commits_by_path:
            self._commit_loader.request()
        if memory.ref not in self._related_by_ref:
            self._related_loader.request()

    async def _load_readers(self) -> None:
        """Work out who gets each memory."""
        reach = routes.reach_of(self._view.snapshot)
        if not reach.is_ready:
            await in_background(lambda: reach.routes)
        self._view.show_detail()

    async def _rested_on(self) -> Memory | None:
        """Wait a moment. Return the memory under the cursor, if that has not moved meanwhile."""
        memory = self._view.memory
        await asyncio.sleep(REST_SECONDS)
        return memory if self._view.memory is memory else None

    async def _load_commits(self) -> None:
        view = self._view
        memory = await self._rested_on()
        if memory is None or memory.path in self._commits_by_path:
            return
        commits = await in_background(lambda: view.backend.curator.commits(memory.path))
        self._commits_by_path[memory.path] = commits
        if commits and view.row_path == memory.path:
            view.show_detail()

    async def _load_related(self) -> None:
        view = self._view
        memory = await self._rested_on()
        if memory is None or memory.ref in self._related_by_ref:
            return
        await view.backend.chores.until_quiet()  # with two busy threads, a key takes three times as long
        snapshot = view.snapshot
        pause = view.backend.chores.give_way_to_keys
        related = await in_background(lambda: relatives.related_to(snapshot, memory, pause))
        if snapshot is view.snapshot:
            self._related_by_ref[memory.ref] = related
            if related and view.memory is memory:
                view.show_detail()
