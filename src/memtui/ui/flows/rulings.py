"""Rule on proposals, and move memories between layers."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memtui.actions.engine.moving import MoveOptions
from memtui.actions.governance.accept import PutBack
from memtui.actions.lifecycle.defaults import default_promotion
from memtui.actions.lifecycle.promote import Move
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.hold import Hold
from memtui.actions.queue.reject import Reject
from memtui.errors import Stale
from memtui.model.layer import LADDER, Layer, Load
from memtui.model.proposal import Justification, Placement, ProposalKind
from memtui.queries.lifecycle.availability import destinations
from memtui.ui.dialogs.review import CHANGED, Field, Values
from memtui.ui.styles import line

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen

NO_YES = ("no", "yes")
_LOADS = {"as usual": None, "on demand": Load.ON_DEMAND, "at every start": Load.ALWAYS}
REASON = Field("reason", "Reason", placeholder="kept in the audit entry")


def ruling_fields(
    screen: "MainScreen", layers: Sequence[Layer] = (), usual: tuple[Layer | None, str] = (None, "")
) -> list[Field]:
    workstreams = screen.snapshot.workstreams
    sections = [memory.title for memory in screen.snapshot.policies if memory.is_entry]
    known = ", ".join(workstreams[:4]) + ", …" * (len(workstreams) > 4) if workstreams else "a new name"
    return [
        *([Field("to", "To", usual[0] or "", options=[layer.value for layer in layers])] if layers else []),
        Field(
            "workstream",
            "Workstream",
            placeholder=line(known).plain,
            suggestions=workstreams,
            only_if_asked=True,
        ),
        Field("load", "Load", options=list(_LOADS), only_if_asked=True),
        Field("sources", "Source", placeholder="commit:4be21c0, incident:…, a link", only_if_asked=True),
        Field("why", "Why", placeholder="added to the text", only_if_asked=True),
        Field(
            "enforced_by",
            "Enforced by",
            usual[1],
            "a path such as tests/test_x.py, or review",
            only_if_asked=True,
        ),
        Field("into", "Into", options=[""], only_if_asked=True),
        Field(
            "paths", "Only for", placeholder="files such as src/**/*.ts; empty for always", only_if_asked=True
        ),
        Field(
            "section",
            "Section",
            placeholder="a heading; empty for one of its own",
            suggestions=sections,
            only_if_asked=True,
        ),
        Field(
            "line",
            "One line",
            placeholder="promote only this; the detail stays on demand",
            only_if_asked=True,
        ),
        REASON,
        Field("override", "Override", options=NO_YES, only_if_asked=True),
    ]


def ruling_of(values: Values) -> MoveOptions:
    sources = tuple(filter(None, map(str.strip, values["sources"].split(","))))
    justification = Justification(
        values["workstream"].strip(), sources, values["why"].strip(), values["enforced_by"].strip()
    )
    globs = tuple(re.findall(r"(?:\{[^}]*\}|[^,\s])+", values["paths"]))
    placement = Placement(values["into"], values["section"].strip(), globs, values["line"].strip())
    return MoveOptions(
        justification, values["reason"], values["override"] == "yes", _LOADS[values["load"]], placement
    )


def _chosen_ids(screen: "MainScreen") -> tuple[str, ...]:
    return tuple(proposal.id for proposal in screen.queue_view.proposals)


async def approve(screen: "MainScreen") -> None:
    """The preview is on screen already, so a plain approval is not asked about again."""
    names, plan, notice = _chosen_ids(screen), screen.queue_view.shown_plan, screen.queue_view.notice
    if plan and not (plan.blockers or plan.needs_confirmation or notice or screen.queue_view.rows.marked):
        try:
            await screen.report(await screen.apply(plan))
            return
        except Stale:
            await screen.reload()
            if names[0] not in (proposal.id for proposal in screen.snapshot.proposals):
                raise
            notice = CHANGED
    fields = ruling_fields(screen)
    await screen.review(
        "approve", lambda values: Approve(names, ruling_of(values), is_shown=True), fields, notice
    )


async def file_lower(screen: "MainScreen") -> None:
    names = _chosen_ids(screen)
    asked = min(proposal.to.rank for proposal in screen.queue_view.proposals if proposal.to)

    def build(values: Values) -> Approve:
        return Approve(names, ruling_of(values), Layer(values["to"]), is_shown=True)

    await screen.review("file it", build, ruling_fields(screen, LADDER[:asked][::-1]))


def reject_restores(screen: "MainScreen") -> bool:
    """Whether `reject` would put back the approved text, which needs no form."""
    return all(proposal.kind is ProposalKind.UNREVIEWED for proposal in screen.queue_view.proposals)


async def reject(screen: "MainScreen") -> None:
    names = _chosen_ids(screen)
    if reject_restores(screen):
        if screen.queue_view.notice:
            await screen.review("restore", lambda _: PutBack(names), notice=screen.queue_view.notice)
        else:
            await screen.perform("restore", PutBack(names))
        return
    fields = [REASON, Field("tell_author", "Tell author", options=NO_YES, only_if_asked=True)]
    await screen.review("reject", lambda v: Reject(names, v["reason"], v["tell_author"] == "yes"), fields)


async def leave_for_later(screen: "MainScreen") -> None:
    """On what is held already, it is the way back."""
    rows, hold = screen.queue_view.rows, not all(proposal.held for proposal in screen.queue_view.proposals)
    position = rows.cursor
    await screen.perform("hold" if hold else "release", Hold(_chosen_ids(screen), hold))
    rows.move_to(position)


async def _move(screen: "MainScreen", verb: str, layers: Sequence[Layer]) -> None:
    usual = default_promotion(screen.snapshot, screen.view.memories) if Layer.POLICY in layers else (None, "")
    names = tuple(memory.ref for memory in screen.view.memories)
    await screen.review(
        verb, lambda v: Move(names, Layer(v["to"]), ruling_of(v)), ruling_fields(screen, layers, usual)
    )


async def promote(screen: "MainScreen") -> None:
    await _move(screen, "promote", destinations(screen.view.memories, upward=True))


async def demote(screen: "MainScreen") -> None:
    await _move(screen, "demote", destinations(screen.view.memories, upward=False))
