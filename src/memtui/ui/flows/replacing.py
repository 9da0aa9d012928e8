"""Supersede, merge, split and shorten; and promote a passage."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from memtui.actions.lifecycle.excerpt import Excerpt, passage_of
from memtui.actions.lifecycle.supersede import Supersede, starting_text
from memtui.actions.queue.approve import Approve
from memtui.curator.curator import Applied
from memtui.model.layer import LADDER, Layer, Status
from memtui.model.memory import Memory
from memtui.queries.lifecycle.availability import why_not_archivable
from memtui.queries.lookup import find_memory
from memtui.queries.similarity.scores import by_likeness
from memtui.text.display import shorten
from memtui.ui.dialogs.passage import PassageDialog
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.review import Field, Values
from memtui.ui.flows.drafting import compose
from memtui.ui.flows.rulings import ruling_fields, ruling_of
from memtui.ui.flows.writing import reveal_result

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


_WORTH_SAYING = 20
_WRITE = {
    "Write its successor…": "Write the successor",
    "Shorten it, and archive the original…": "Shorten it",
    "Split it…": "Each line that starts with # begins a memory",
}
_MERGE = {"Merge them into a new one…": "Write the merged memory"}


async def _alike(
    screen: "MainScreen", memory: Memory, others: Sequence[Memory]
) -> list[Option[Memory | str]]:
    ranked = await screen.backend.run(lambda _: by_likeness(memory, others))
    return [
        Option(shorten(other.title, 200), other, f"{share}% · " * (share >= _WORTH_SAYING) + other.layer)
        for other, share in ranked
    ]


def _others(screen: "MainScreen", chosen: Sequence[Memory]) -> list[Memory]:
    refs = {memory.ref for memory in chosen}
    return [m for m in screen.snapshot.memories if m.ref not in refs and m.layer is not Layer.INDEX]


async def supersede(screen: "MainScreen") -> None:
    olds = screen.view.memories
    names, pins = tuple(old.ref for old in olds), tuple(old.hash for old in olds)
    ways = _MERGE if len(olds) > 1 else _WRITE
    options: list[Option[Memory | str]] = [Option(label, title) for label, title in ways.items()]
    if not any(old.is_essential for old in olds):
        options += await _alike(
            screen, olds[0], [m for m in _others(screen, olds) if m.status is Status.ACTIVE]
        )
    chosen = await screen.ask(Picker(f"What replaces {'them' if olds[1:] else 'it'}?", options))
    if not chosen:
        return

    async def review(intent: Supersede) -> Applied | None:
        fields = ruling_fields(screen)
        return await screen.review("supersede", lambda v: replace(intent, options=ruling_of(v)), fields)

    if isinstance(chosen.value, Memory):
        applied = await review(Supersede(names, successors=(chosen.value.ref,), expect=pins))
    else:
        # The store may have changed while the picker was open.
        start = starting_text([find_memory(screen.snapshot, name) for name in names])
        applied = await compose(
            screen,
            f"successor {names}",
            chosen.value,
            start,
            lambda draft: review(Supersede(names, text=draft.text, since=draft.since)),
        )
    if applied:
        reveal_result(screen, applied)


async def approve_as_successor(screen: "MainScreen") -> None:
    proposal, subject = screen.queue_view.proposal, screen.view.memory
    assert proposal and subject
    options = await _alike(
        screen, subject, [m for m in _others(screen, [subject]) if not why_not_archivable(m)]
    )
    chosen = await screen.ask(Picker("What does it supersede?", options))
    if not chosen or not isinstance(old := chosen.value, Memory):
        return

    def build(values: Values) -> Approve:
        ruling = ruling_of(values)
        justification = replace(ruling.justification, supersedes=(old.ref,))
        return Approve((proposal.id,), replace(ruling, justification=justification), is_shown=True)

    await screen.review("approve", build, ruling_fields(screen))


async def promote_passage(screen: "MainScreen") -> None:
    source = screen.view.memory
    assert source
    span = await screen.ask(PassageDialog(source))
    if not span:
        return
    first, last = span

    def build(values: Values) -> Excerpt:
        to, ruling = Layer(values["to"]), ruling_of(values)
        return Excerpt(source.ref, first, last, to, values["title"], ruling, (source.hash,))

    title = Field("title", "Title", passage_of(source, first, last)[0])
    if applied := await screen.review("promote", build, [title, *ruling_fields(screen, LADDER[1:])]):
        reveal_result(screen, applied)
