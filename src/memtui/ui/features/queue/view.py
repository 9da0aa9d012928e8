"""The proposals that wait for a person: each one's text, and what approving it would do."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from memtui.actions.engine.plan import Plan
from memtui.actions.queue.approve import Approve
from memtui.actions.queue.checklist import QueueItem
from memtui.errors import MemtuiError
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.proposal import Proposal, ProposalKind
from memtui.queries.queue.condensing import LONG_TOKENS, proposed_tokens
from memtui.text.display import format_token_count
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.features.queue.summary import Summary
from memtui.ui.key_hints import key_for
from memtui.ui.render.parts import age, marked
from memtui.ui.render.plan import plan_page
from memtui.ui.render.proposal import destination, page_title, proposal_page, queue_row
from memtui.ui.view import Listing, with_headings
from memtui.ui.view_names import QUEUE
from memtui.ui.widgets.row_list import Group
from memtui.ui.widgets.table import Column

_SIDE_BY_SIDE_WIDTH = 120
"""In a narrower window the list goes above the text, so that both have room for their words."""


def _size_cell(item: QueueItem) -> Text:
    tokens = proposed_tokens(item.proposal)
    return Text(format_token_count(tokens), "warning" if tokens >= LONG_TOKENS else "muted")


def _heading(item: QueueItem) -> str:
    proposal = item.proposal
    if proposal.held:
        return "held for later"
    if item.is_of_run:
        who = proposal.drafted_by or proposal.author
        return f"{item.group_size} from one run of {who}; {key_for('select-group')} selects them"
    if proposal.curation and not item.is_risky:
        return "clean-up"
    if proposal.kind is ProposalKind.UNREVIEWED and (proposal.to is Layer.POLICY or not item.is_risky):
        return f"unreviewed {proposal.to}"
    if item.is_risky:
        return "look closely"
    return f"→ {destination(proposal)}"


class QueueView(Listing[QueueItem]):
    label = QUEUE
    legend = "! risky  ✗ blocked  ↳ a rewording of the one above"

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.rows.empty_text = (
            "Nothing is waiting. Proposals arrive here from `memtui propose` and from agents' own inboxes."
        )
        self.notice = ""
        """A warning that another program changed the row under the cursor, so it may not have been read."""
        self._previewed: Proposal | None = None
        self._preview: Plan | str = ""
        """The plan for approving `_previewed`, or the error that planning gave."""
        self._planner = Coalescer(self, self._plan_approval)
        self._shows_diff = False
        self._shows_source = False
        self.summary = Summary()

    def compose(self) -> ComposeResult:
        yield self.rows.add_class("lists")
        yield Vertical(self.detail, self.summary)

    @property
    def proposal(self) -> Proposal | None:
        return self.rows.current.proposal if self.rows.current else None

    @property
    def proposals(self) -> list[Proposal]:
        return [item.proposal for item in self.rows.chosen]

    @property
    def proposal_ids(self) -> tuple[str, ...]:
        return tuple(proposal.id for proposal in self.proposals)

    @property
    def memory(self) -> Memory | None:
        return self.proposal.subject if self.proposal and self.proposal.layout else None

    @property
    def row_id(self) -> str:
        return self.proposal.id if self.proposal else ""

    @property
    def row_path(self) -> str:
        return self.proposal.path if self.proposal else ""

    @property
    def editable_name(self) -> str:
        return self.row_id

    @property
    def _is_preview_current(self) -> bool:
        previewed, current = self._previewed, self.proposal
        if previewed is None or current is None:
            return False
        return previewed.id == current.id and previewed.hash == current.hash

    @property
    def _current_preview(self) -> Plan | str | None:
        return self._preview if self._is_preview_current else None

    @property
    def shown_plan(self) -> Plan | None:
        """The plan that is on screen, if it is for the proposal under the cursor."""
        preview = self._current_preview
        return preview if isinstance(preview, Plan) else None

    @property
    def subject(self) -> object:
        chosen = [(proposal.id, proposal.hash) for proposal in self.proposals]
        if self.rows.marked or not chosen:
            return chosen
        if not self._is_preview_current:
            return None
        if isinstance(self._preview, Plan):
            return chosen, self._preview.reviewed
        return chosen, self._preview

    @property
    def badge(self) -> str:
        waiting = sum(not item.proposal.held for item in self.rows.items)
        return str(waiting or "")

    def row_key(self, item: QueueItem) -> str:
        return item.proposal.id

    def draw_row(self, item: QueueItem) -> tuple[Text, Text]:
        return queue_row(item)

    def columns(self) -> Sequence[Column[QueueItem]]:
        return [
            Column("title", lambda item: item.proposal.title, is_drawn=False),
            Column(
                "tokens",
                lambda item: proposed_tokens(item.proposal) or None,
                _size_cell,
                priority=3,
                is_numeric=True,
            ),
            Column("author", lambda item: item.proposal.author, width=11, priority=2),
            Column(
                "age",
                lambda item: item.proposal.created,
                lambda item: Text(age(item.proposal.created, self.snapshot.context.today), "muted"),
                width=5,
                is_numeric=True,
                orders=("oldest first", "newest first"),
            ),
        ]

    def build_rows(self) -> Sequence[QueueItem | Group]:
        headings = {_heading(item) for item in self.loaded.queue}
        if len(headings) == 1 and headings.pop().startswith("→"):  # the page's title says that too
            return self.loaded.queue
        return with_headings(self.loaded.queue, _heading)

    def show(self, loaded: Loaded, by_others: bool) -> None:
        before = self.proposal
        super().show(loaded, by_others)
        after = self.proposal
        if not by_others:
            self.notice = ""
        elif self.display and before and after:
            if before.id != after.id:
                self.notice = "The proposal that you had open is gone."
            elif before.hash != after.hash:
                self.notice = "This changed while it was open."

    def on_resize(self) -> None:
        self.set_class(self.size.width < _SIDE_BY_SIDE_WIDTH, "stacked")

    def opened(self) -> None:
        self.show_detail()

    def toggle_diff(self) -> None:
        self._shows_diff = not self._shows_diff
        self.show_detail()

    def toggle_source(self) -> None:
        """Switch between source and rendered text. From the diff, go to the source."""
        self._shows_source = self._shows_diff or not self._shows_source
        self._shows_diff = False
        self.show_detail()

    def back(self) -> bool:
        if not self._shows_diff:
            return super().back()
        self.toggle_diff()
        return True

    def show_detail(self) -> None:
        """Show the text at once. The plan follows."""
        self.rows.set_title(self._list_title())
        if self.display:
            self._show_page()
            self._show_summary()
            self._planner.request()

    def _list_title(self) -> str:
        title = f"Queue {self.badge or 0}"
        held_count = sum(item.proposal.held for item in self.loaded.queue)
        if held_count:
            title += f" + {held_count} held"
        return title

    def _show_page(self) -> None:
        item = self.rows.current
        if item is None:
            self.clear_detail()
            return
        title = page_title(item.proposal)
        subject = (item.proposal.id, self._shows_diff)
        if self._shows_diff:
            preview = self._current_preview
            self.detail.show(f"checklist and diff · {title}", lambda: _diff_page(preview), subject)
        else:
            as_source = self._shows_source
            self.detail.show(title, lambda: proposal_page(item, as_source), subject)

    def _show_summary(self) -> None:
        item = self.rows.current
        is_shown = item is not None and (not self._shows_diff or bool(self.notice))
        self.set_class(is_shown, "with-summary")
        if item:
            self.summary.show(item, self._current_preview, self.notice)

    async def _plan_approval(self) -> None:
        item = self.rows.current
        if item is None:
            self._previewed = None
            return
        proposal = item.proposal
        intent = Approve((proposal.id,), expect=(proposal.hash,))
        try:
            preview: Plan | str = await self.backend.run(lambda curator: curator.plan(intent))
        except MemtuiError as error:
            preview = str(error)
        if item is self.rows.current:
            self._previewed = proposal
            self._preview = preview
            self._show_summary()
            if self._shows_diff:
                self._show_page()

    def on_row_list_moved(self) -> None:
        self.notice = ""


def _diff_page(preview: Plan | str | None) -> Iterable[RenderableType]:
    if preview is None:
        return [Text("Working out the change…", "muted")]
    if isinstance(preview, str):
        return [marked("✗", "blocked", preview)]
    return plan_page(preview)
