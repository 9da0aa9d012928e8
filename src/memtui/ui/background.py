"""Run slow work that only reads, so that it delays keys as little as it can.

Python gives each busy thread an equal share of one core. So chores, which nobody has asked for, run one at a
time, and stop between their steps while the person is typing or waiting for the curator.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")

QUIET_SECONDS = 0.25
"""How long after a key, and after the work that it starts, the chores go on."""
_POLL_SECONDS = 0.02


class Chores:
    def __init__(self) -> None:
        self.job_count = 0
        """The number of the curator's jobs that are running or waiting."""
        self._turn = asyncio.Lock()
        self._quiet_from = 0.0

    def note_key(self) -> None:
        self._quiet_from = time.monotonic() + QUIET_SECONDS

    @contextmanager
    def curator_job(self) -> Iterator[None]:
        """Hold the chores back. One key may start several jobs in a row, and no chore may get in between."""
        follows_key = time.monotonic() < self._quiet_from
        self.job_count += 1
        try:
            yield
        finally:
            self.job_count -= 1
            if follows_key:
                self.note_key()

    @property
    def _must_wait(self) -> bool:
        return self.job_count > 0 or time.monotonic() < self._quiet_from

    async def until_quiet(self) -> None:
        while self._must_wait:
            await asyncio.sleep(_POLL_SECONDS)

    def give_way(self) -> None:
        """Block while the person is busy. A long job calls this between its steps, on its own thread."""
        while self._must_wait:
            time.sleep(_POLL_SECONDS)

    def give_way_to_keys(self) -> None:
        """Block only while keys come, for work that others may have to wait for.

        That is a job of the curator's, or one that holds a lock. It goes on at once if jobs queue up.
        """
        while self.job_count <= 1 and time.monotonic() < self._quiet_from:
            time.sleep(_POLL_SECONDS)

    async def run(self, job: Callable[[], Result]) -> Result:
        """Run a job that only reads, after the chores that came before it."""
        async with self._turn:
            await self.until_quiet()
            return await in_background(job)


async def in_background(job: Callable[[], Result]) -> Result:
    """Run a slow job that only reads, on a thread of its own. No key, write or exit waits for it."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, name="background", daemon=True).start()
    return await asyncio.wrap_future(future)
