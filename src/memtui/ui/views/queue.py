"""The proposals that wait for a person, beside the exact Change that approval would make."""

from itertools import groupby

from rich.text import Text
from textual.app import ComposeResult

from memtui.actions.engine.plan import Plan
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.checklist import QueueItem
from memtui.errors import MemtuiError
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.render.parts import age
from memtui.ui.render.plan import destination, proposal_page, queue_row, route, unplanned_page
from memtui.ui.views.view import View
from memtui.ui.widgets.row_list import Group, RowList

_PATIENCE = 0.1
_WHEN_EMPTY = "Nothing is waiting. Proposals arrive here from `memtui propose` and from agents' own inboxes."


def _group(item: QueueItem) -> str:
    if item.proposal.held:
        return "held for later"
    if item.proposal.kind is ProposalKind.UNREVIEWED and (
        item.proposal.to is Layer.POLICY or not item.is_risky
    ):
        return f"unreviewed {item.proposal.to}"
    return "look closely" if item.is_risky else f"→ {destination(item.proposal)}"


class QueueView(View):
    label = "Queue"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._list: RowList[QueueItem] = RowList(lambda item: item.proposal.id, self._draw, id="proposals")
        self._list.empty_text = _WHEN_EMPTY
        self._previewed: tuple[QueueItem, Plan | str] | None = None
        self._preview = Coalescer(self, self._plan_current)
        self.notice = ""
        """Set if what is under the cursor changed by itself, and may not have been read."""

    def compose(self) -> ComposeResult:
        yield self._list.add_class("lists")
        yield self.detail

    @property
    def rows(self) -> RowList[QueueItem]:
        return self._list

    @property
    def proposal(self) -> Proposal | None:
        return self._list.current.proposal if self._list.current else None

    @property
    def memory(self) -> Memory | None:
        return self.proposal.subject if self.proposal and self.proposal.layout else None

    @property
    def proposals(self) -> list[Proposal]:
        return [item.proposal for item in self._list.chosen]

    @property
    def shown_plan(self) -> Plan | None:
        """The approval that is on screen, if it is of the proposal under the cursor."""
        item, preview = self._previewed or (None, "")
        is_current = item and self.proposal and (item.proposal.id, item.proposal.hash) == self._identity
        return preview if is_current and isinstance(preview, Plan) else None

    @property
    def subject(self) -> object:
        chosen = [(proposal.id, proposal.hash) for proposal in self.proposals]
        if self._list.marked or not chosen:
            return chosen
        if self._previewed is None:
            return None
        item, preview = self._previewed
        if (item.proposal.id, item.proposal.hash) != self._identity:
            return None
        return chosen, preview.reviewed if isinstance(preview, Plan) else preview

    @property
    def _identity(self) -> tuple[str, str] | None:
        return (self.proposal.id, self.proposal.hash) if self.proposal else None

    @property
    def badge(self) -> str:
        waiting = sum(not item.proposal.held for item in self._list.items)
        return str(waiting or "")

    def _draw(self, item: QueueItem) -> tuple[Text, Text]:
        assert self.loaded
        return queue_row(item, self.loaded.snapshot.context.today)

    def show(self, loaded: Loaded, by_others: bool) -> None:
        before = self._identity
        super().show(loaded, by_others)
        if not by_others:
            self.notice = ""
        elif self.display and before and self._identity and before != self._identity:
            is_same = before[0] == self._identity[0]
            self.notice = "This changed while it was open." if is_same else "The one you had open has gone."

    def rebuild(self) -> None:
        assert self.loaded
        rows: list[QueueItem | Group] = []
        for title, items in groupby(self.loaded.queue, _group):
            rows += [Group(title), *items]
        self._list.set_rows(rows)
        self.describe()

    def describe(self) -> None:
        if not self.loaded:
            return
        days = [item.proposal.created for item in self.loaded.queue if item.proposal.created]
        oldest = f" · oldest {age(min(days), self.loaded.snapshot.context.today)}" if days else ""
        selected = f" · {len(self._list.marked)} selected" if self._list.marked else ""
        held = sum(item.proposal.held for item in self.loaded.queue)
        self._list.set_title(f"Queue {self.badge or 0}{f' + {held} held' * bool(held)}{selected or oldest}")
        self._preview.request()

    async def _plan_current(self) -> None:
        item = self._list.current
        if item is None:
            self._previewed = None
            self.detail.show("", tuple)
            return
        intent = Approve((item.proposal.id,), expect=(item.proposal.hash,))
        stand_in = self.set_timer(_PATIENCE, self._show_unplanned)
        try:
            preview: Plan | str = await self.backend.run(lambda curator: curator.plan(intent))
        except MemtuiError as error:
            preview = str(error)
        stand_in.stop()
        if item is self._list.current:
            self._previewed = (item, preview)
            proposal = item.proposal
            self.detail.show(route(proposal), lambda: proposal_page(item, preview, self.notice), proposal.id)

    def _show_unplanned(self) -> None:
        """Or the last item's preview would stand beside the cursor of the next."""
        if (proposal := self.proposal) and not (
            self._previewed and self._previewed[0].proposal.id == proposal.id
        ):
            self.detail.show(route(proposal), lambda: unplanned_page(proposal), proposal.id)

    def select_group(self) -> None:
        group = self._list.current.group if self._list.current else ""
        self._list.marked = {item.proposal.id for item in self._list.items if item.group == group}
        self._list.step(0)

    def on_row_list_moved(self) -> None:
        self.notice = ""
