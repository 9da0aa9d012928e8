"""The curator, on a thread of its own, so that no key waits for the disk."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Thread
from typing import TypeVar

from textual.dom import DOMNode
from textual.worker import Worker

from memtui.actions.queue.checklist import QueueItem
from memtui.curator.curator import Curator
from memtui.model.snapshot import Snapshot
from memtui.queries.inbox.messages import InboxRow, read_inbox

Result = TypeVar("Result")
_KEYS_HELD_FOR = 15.0


@dataclass(frozen=True)
class Loaded:
    snapshot: Snapshot
    queue: list[QueueItem]
    branch: str
    mails: list[InboxRow]


def _loaded(curator: Curator, snapshot: Snapshot, asks_git: bool = True) -> Loaded:
    return Loaded(snapshot, curator.queue(), curator.branch(), read_inbox(snapshot, asks_git))


class Backend:
    """Jobs run one at a time and in order, so a write is never cancelled or overtaken."""

    def __init__(self, curator: Curator) -> None:
        self.curator = curator
        self.pending = 0
        self._executor = ThreadPoolExecutor(1, "curator")
        self._stop = Event()
        self._watcher: Thread | None = None

    async def run(self, job: Callable[[Curator], Result]) -> Result:
        self.pending += 1
        try:
            return await asyncio.wrap_future(self._executor.submit(job, self.curator))
        finally:
            self.pending -= 1

    def run_blocking(self, job: Callable[[Curator], Result]) -> Result:
        """For while the app is suspended."""
        return self._executor.submit(job, self.curator).result()

    async def open(self, progress: Callable[[int, int], None]) -> Loaded:
        def report(done: int, total: int) -> None:
            if self._stop.is_set():  # the person has quit
                raise CancelledError
            progress(done, total)

        # Git can be slow to say which messages were rewritten, so the first rows do not wait for it.
        return await self.run(lambda curator: _loaded(curator, curator.refresh(report), asks_git=False))

    async def load(self, refresh: bool, changed: Collection[str] | None = None) -> Loaded | None:
        """None if what the watcher reported is known already, as it is after one's own write."""

        def job(curator: Curator) -> Loaded | None:
            if changed is not None and curator.knows(changed):
                return None
            return _loaded(curator, curator.refresh(None, changed) if refresh else curator.snapshot)

        return await self.run(job)

    def watch(self, on_change: Callable[[set[str] | None], object]) -> None:
        """`on_change` is called on the watcher's thread."""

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
            self._watcher.join(2)


async def hold_keys_until(event: asyncio.Event) -> None:
    """In a priority binding's action, this keeps later keys waiting; but never for long."""
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), _KEYS_HELD_FOR)


class Coalescer:
    """Runs `job` on request. Requests that arrive while it runs become one more run."""

    def __init__(self, owner: DOMNode, job: Callable[[], Awaitable[None]]) -> None:
        self._owner, self._job = owner, job
        self._is_wanted = False
        self.at_rest = asyncio.Event()
        self.at_rest.set()

    def request(self) -> None:
        self._is_wanted = True
        if self.at_rest.is_set():
            self.at_rest.clear()
            _: Worker[None] = self._owner.run_worker(self._drain, group="latest")

    async def _drain(self) -> None:
        try:
            while self._is_wanted:
                self._is_wanted = False
                await self._job()
        finally:
            self.at_rest.set()
