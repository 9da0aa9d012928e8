"""Run the curator on a thread of its own, so that no key waits for the disk."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from threading import Event, Thread
from typing import TYPE_CHECKING, TypeVar

from textual.dom import DOMNode
from textual.worker import Worker

from memtui.curator.curator import Curator
from memtui.curator.gathering import Evidence
from memtui.frozen import frozen
from memtui.model.change import Actor
from memtui.model.finding import Finding
from memtui.model.sessions import Sessions
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.answers import mark_needs_answer
from memtui.queries.inbox.messages import InboxRow, read_inbox
from memtui.ui.background import Chores

if TYPE_CHECKING:
    from memtui.actions.queue.checklist import QueueItem

Result = TypeVar("Result")
_MAX_KEY_WAIT_SECONDS = 15.0


@frozen
class Loaded:
    """What the views show, from one reading of the store."""

    snapshot: Snapshot
    actor: Actor
    branch: str
    rows: list[InboxRow]
    find_queue: Callable[[], list["QueueItem"]]

    @property
    def queue(self) -> list["QueueItem"]:
        return self.find_queue()


def _build_queue(
    snapshot: Snapshot, actor: Actor, pause: Callable[[], None] = lambda: None
) -> list["QueueItem"]:
    from memtui.actions.queue.checklist import build_queue  # late: the first screen has no queue

    return build_queue(snapshot, actor, pause)


def _load_quickly(curator: Curator, snapshot: Snapshot, asks_git: bool) -> Loaded:
    rows = mark_needs_answer(snapshot, read_inbox(snapshot, asks_git), curator.actor)
    find_queue = cache(partial(_build_queue, snapshot, curator.actor))
    return Loaded(snapshot, curator.actor, curator.branch(), rows, find_queue)


def _load(curator: Curator, snapshot: Snapshot, pause: Callable[[], None] = lambda: None) -> Loaded:
    queue = _build_queue(snapshot, curator.actor, pause)  # here, and not on the thread that takes keys
    return replace(_load_quickly(curator, snapshot, asks_git=True), find_queue=lambda: queue)


class Backend:
    """Runs jobs one at a time and in order, so a write is never cancelled or overtaken."""

    def __init__(self, curator: Curator) -> None:
        self.curator = curator
        self.evidence = Evidence()
        """What has been gathered so far. Just after a change, it is still that of the store before."""
        self.chores = Chores()
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="curator")
        self._stop = Event()
        self._watcher: Thread | None = None

    async def run(self, job: Callable[[Curator], Result]) -> Result:
        with self.chores.curator_job():
            return await asyncio.wrap_future(self._executor.submit(job, self.curator))

    def run_blocking(self, job: Callable[[Curator], Result]) -> Result:
        """Run a job and block until it ends. Use it only while the app is suspended."""
        return self._executor.submit(job, self.curator).result()

    async def open(self, progress: Callable[[int, int], None]) -> Loaded:
        """Read the store for the first time. `progress` is given the files done and the total."""

        def report(done: int, total: int) -> None:
            if self._stop.is_set():  # the person has quit
                raise CancelledError
            progress(done, total)

        # Git can be slow to say which messages were rewritten, so the first rows do not wait for it.
        return await self.run(lambda curator: _load_quickly(curator, curator.refresh(report), asks_git=False))

    async def load(self, refresh: bool, changed: Collection[str] | None = None) -> Loaded | None:
        """Load the store again. Return None if the `changed` files hold nothing new, as after our write."""

        def job(curator: Curator) -> Loaded | None:
            if changed is not None and curator.knows(changed):
                return None
            before = curator.snapshot
            after = curator.refresh(None, changed) if refresh else before
            if refresh and after.parsed_files == before.parsed_files:  # the screen is not out of date
                return _load(curator, after, self.chores.give_way_to_keys)
            return _load(curator, after)

        return await self.run(job)

    async def learn_sessions(self, sessions: Sessions) -> Loaded | None:
        """Load the store with these sessions, as the queue depends on them. Return None if none is new."""

        def job(curator: Curator) -> Loaded | None:
            before = curator.snapshot
            after = curator.learn_sessions(sessions)
            return None if after is before else _load(curator, after, self.chores.give_way_to_keys)

        return await self.run(job)

    async def findings(self, snapshot: Snapshot) -> list[Finding]:
        """Run the default health check as a chore. Only the cache uses the curator's thread."""
        from memtui.queries.health.rules import findings_of  # late: the first screen does not wait for it

        saved = await self.run(Curator.recall_findings)
        findings = await self.chores.run(lambda: findings_of(snapshot, pause=self.chores.give_way))

        def save(curator: Curator) -> None:
            # A later write may have redacted a secret that these findings quote.
            if curator.snapshot.context.audit.heads == snapshot.context.audit.heads:
                saved.save()

        await self.run(save)
        return findings

    def watch(self, on_change: Callable[[set[str] | None], object]) -> None:
        """Start watching the store's files. `on_change` is called on the watcher's thread."""

        def listen() -> None:
            for changed in self.curator.watch(self._stop):
                on_change(changed)

        self._watcher = Thread(target=listen, name="watcher", daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._stop.set()
        self._executor.submit(self.curator.close)
        self._executor.shutdown()
        if self._watcher:
            self._watcher.join(timeout=2)


async def hold_keys_until(event: asyncio.Event) -> None:
    """Wait for an event, with a timeout. In a priority binding's action, later keys wait too."""
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), _MAX_KEY_WAIT_SECONDS)


class Coalescer:
    """Runs `job` on request. Requests that arrive while it runs become one more run."""

    def __init__(self, owner: DOMNode, job: Callable[[], Awaitable[None]]) -> None:
        self._owner = owner
        self._job = job
        self._is_requested = False
        self.idle = asyncio.Event()
        self.idle.set()

    def request(self) -> None:
        self._is_requested = True
        if self.idle.is_set():
            self.idle.clear()
            _: Worker[None] = self._owner.run_worker(self._run_while_requested, group="coalescer")

    async def _run_while_requested(self) -> None:
        try:
            while self._is_requested:
                self._is_requested = False
                await self._job()
        finally:
            self.idle.set()
