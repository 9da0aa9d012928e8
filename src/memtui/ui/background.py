"""Run slow work that only reads, so that it delays keys as little as it can.

Python gives each busy thread an equal share of one core. So chores, which nobody has asked for, run one at a
time, and stop between their steps while the person is typing or waiting for the curator.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")

QUIET_SECONDS = 0.25
"""How long after a key the chores go on."""
_POLL_SECONDS = 0.02


class Chores:
    def __init__(self, is_curator_busy: Callable[[], bool]) -> None:
        self._is_curator_busy = is_curator_busy
        self._turn = asyncio.Lock()
        self._quiet_from = 0.0

    def note_key(self) -> None:
        self._quiet_from = time.monotonic() + QUIET_SECONDS

    @property
    def _must_wait(self) -> bool:
        return self._is_curator_busy() or time.monotonic() < self._quiet_from

    async def until_quiet(self) -> None:
        while self._must_wait:
            await asyncio.sleep(_POLL_SECONDS)

    def give_way(self) -> None:
        """Block while the person is busy. A long job calls this between its steps, on its own thread."""
        while self._must_wait:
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
