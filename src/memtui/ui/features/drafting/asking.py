"""Choose who drafts, show what will be sent, and send it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from memtui.curator import drafters
from memtui.curator.drafting import DraftJob
from memtui.model.drafting import Drafted, DraftRequest
from memtui.ui.backend import Backend
from memtui.ui.dialogs.dialog import Dialog, TextDialog
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.render.parts import Divider, marked, source_lines
from memtui.ui.styles import block

Ask = Callable[[Dialog[Any]], Awaitable[Any]]
"""Opens a dialog, and returns its answer."""


async def choose_drafter(ask: Ask) -> bool:
    """Ask who drafts from now on, and save the answer. Return False if there was none."""
    chosen = await ask(Picker("Who drafts? Nothing is sent yet", list(_options()), writes=True))
    if not chosen:
        return False
    command = ""
    if chosen.value == drafters.OWN_COMMAND:
        title = "A command that reads a request and prints a text"
        command = await ask(Prompt(title, drafters.own_command(), "such as ollama run MODEL", writes=True))
        if not command:
            return False
    drafters.choose(chosen.value, command)
    return True


def _options() -> Iterator[Option[str]]:
    installed = [name for name in drafters.CLIENT_TITLES if drafters.is_installed(name)]
    for name in installed:
        yield Option(drafters.CLIENT_TITLES[name], name, "under your own account")
    yield Option("A command of your own…", drafters.OWN_COMMAND, "such as a local model")
    yield Option("Nobody; drafts are off", drafters.OFF)
    for name, title in drafters.CLIENT_TITLES.items():
        if name not in installed:
            yield Option(title, name, "not on your PATH", is_available=False)


async def agreed_job(
    backend: Backend, ask: Ask, make_request: Callable[[], DraftRequest], always_shows: bool = False
) -> DraftJob | None:
    """Return a job that may be run, or None if the person has said no."""
    request = await backend.run(lambda _: make_request())
    if drafters.current_choice() == drafters.OFF:
        await choose_drafter(ask)
    if drafters.current_choice() == drafters.OFF:
        return None
    job = await backend.run(lambda curator: DraftJob(curator, drafters.chosen_drafter(), request))
    if job.needs_consent or always_shows:
        page = partial(_consent_page, job, asks_again=always_shows)
        if not await ask(TextDialog(f"Send this to {job.drafter.name}?", page, "send")):
            return None
        job.agree()
    return job


def _consent_page(job: DraftJob, asks_again: bool) -> Iterator[RenderableType]:
    yield from map(block, job.notes)
    for warning in job.request.warnings:
        yield marked("⚠", "warning", warning)
    if not asks_again:
        yield Text("In this store, later requests for a draft are sent without asking.", "muted")
    yield Divider("all that memtui sends")
    yield from source_lines(job.text)


async def run_job(job: DraftJob) -> Drafted:
    """Wait for the answer. If the wait is cancelled, the drafting program is stopped too."""
    try:
        return await asyncio.to_thread(job.run)
    finally:
        job.cancel()
