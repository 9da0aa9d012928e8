"""Gather dates and use in the background, and show each step's evidence as it comes."""

from collections.abc import Callable
from functools import partial

from textual.dom import DOMNode

from memtui.curator.gathering import SECONDS_BETWEEN_GATHERINGS, Evidence, gather
from memtui.curator.sessions import in_words
from memtui.ui.action import AppScreen
from memtui.ui.backend import Coalescer, Loaded
from memtui.ui.background import in_background


class Gatherer:
    def __init__(self, screen: AppScreen, owner: DOMNode, show_store: Callable[[Loaded], None]) -> None:
        """Start gathering. `show_store` is given the store once it has learnt of new sessions."""
        self._screen = screen
        self._backend = screen.backend
        self._show_store = show_store
        self._runs = Coalescer(owner, self._gather)
        owner.set_interval(SECONDS_BETWEEN_GATHERINGS, self.request)
        self.request()

    def request(self) -> None:
        self._runs.request()

    async def _gather(self) -> None:
        await self._backend.chores.until_quiet()
        with self._screen.working("") as work:
            tell = in_words(partial(setattr, work, "label"))

            def progress(done: int, total: int) -> None:
                tell(done, total)
                self._backend.chores.give_way()

            # It is not a chore, because it mostly waits for git.
            steps = gather(
                self._screen.snapshot, self._backend.evidence, progress, self._backend.chores.give_way
            )
            while evidence := await in_background(lambda: next(steps, None)):
                work.label = ""
                await self._backend.chores.until_quiet()
                await self._show_evidence(evidence)

    async def _show_evidence(self, evidence: Evidence) -> None:
        before = self._backend.evidence
        self._backend.evidence = evidence
        if evidence.dates is not before.dates and self._screen.view.shows_evidence:
            self._screen.view.show_evidence()
        if evidence.sessions is not before.sessions:
            loaded = await self._backend.learn_sessions(evidence.sessions)
            if loaded:
                self._show_store(loaded)
