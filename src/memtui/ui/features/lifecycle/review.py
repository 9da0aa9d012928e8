"""The Review view: step through what changed in a workstream since its last review."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.lifecycle.review import MarkReviewed, Revert
from memtui.errors import NotFound
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.lifecycle.differences import Attribution, Difference, Event
from memtui.queries.lifecycle.review import Review, last_mark, review_of, unreviewed_count
from memtui.text.display import counted, shorten
from memtui.ui.action import Action, AppScreen, Target, Topic, always
from memtui.ui.availability import needs_row
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.review import Values
from memtui.ui.forms import REASON
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.parts import Divider, fact_lines, labelled, source_lines
from memtui.ui.styles import line
from memtui.ui.view import SubView, with_headings
from memtui.ui.view_names import LAYERS, REVIEW, START
from memtui.ui.widgets.row_list import Group

_GLYPHS_AND_STYLES = {
    Event.ADDED: ("+", "added"),
    Event.CHANGED: ("~", "warning"),
    Event.REMOVED: ("-", "removed"),
    Event.UNCHANGED: ("=", "muted"),
}


def _identity(difference: Difference) -> tuple[str, str]:
    """Identify a change by its text too, so that one that changes after it was kept is shown again."""
    return difference.id, difference.after


def _heading(difference: Difference) -> str:
    return difference.kind if difference.kind in ("state", "log") else "memory"


class ReviewView(SubView[Difference]):
    label = REVIEW
    legend = "+ added  ~ changed  - removed  = unchanged"

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.rows.empty_text = "Nothing has changed since its last review. Esc goes back."
        self.workstream = ""
        self.review: Review | None = None
        self._kept: set[tuple[str, str]] = set()
        self._authors: dict[tuple[str, str], str] = {}
        self._author_loader = Coalescer(self, self._load_author)

    @property
    def memory(self) -> Memory | None:
        current = self.rows.current
        return current.memory if current and current.event is not Event.REMOVED else None

    @property
    def memories(self) -> list[Memory]:
        present = [row for row in self.rows.chosen if row.event is not Event.REMOVED]
        return [row.memory for row in present if row.memory]

    @property
    def row_id(self) -> str:
        if self.rows.current and not self.memory:
            return self.rows.current.id
        return super().row_id

    @property
    def subject(self) -> object:
        return [_identity(difference) for difference in self.rows.chosen]

    @property
    def badge(self) -> str:
        return shorten(self.workstream, 16)

    @property
    def remaining(self) -> list[Difference]:
        """The changes that the person has not kept yet."""
        if not self.review:
            return []
        return [change for change in self.review.changes if _identity(change) not in self._kept]

    def row_key(self, item: Difference) -> str:
        return f"{item.event is Event.REMOVED} {item.id}"

    def draw_row(self, item: Difference) -> tuple[Text, Text]:
        glyph, style = _GLYPHS_AND_STYLES[item.event]
        left = Text.assemble((f"{glyph} ", style), line(shorten(item.title, 200)))
        if _identity(item) in self._kept:
            return left, Text("✓ kept", "met")
        if item.event is Event.UNCHANGED:
            return left, Text()
        return left, Text(item.event, "muted")

    def start(self, workstream: str) -> None:
        self.workstream = workstream
        self.rows.clear_marks()
        self.rows.set_rows([])
        self.rebuild()

    def build_rows(self) -> Sequence[Difference | Group]:
        try:
            self.review = review_of(self.snapshot, self.workstream)
        except NotFound:  # its last memory has just gone, and it was never reviewed
            self.review = None
            return []
        return with_headings(self.review.differences, _heading)

    def keep_current(self) -> None:
        """Keep the change under the cursor, and move to the next that is not kept."""
        if self.rows.current:
            self._kept.add(_identity(self.rows.current))
        remaining = {_identity(change) for change in self.remaining}
        positions = [
            position
            for position, row in enumerate(self.rows.rows)
            if isinstance(row, Difference) and _identity(row) in remaining
        ]
        below = [position for position in positions if position > self.rows.cursor]
        choices = below or positions or [self.rows.cursor]
        self.rows.move_to(choices[0])

    def show_detail(self) -> None:
        review = self.review
        if review:
            since = f"since {review.mark.time:%m-%d}" if review.mark else "first review"
            self.rows.set_title(f"{len(self.remaining)} of {len(review.changes)} to go · {since}")
        super().show_detail()
        if self.rows.current and _identity(self.rows.current) not in self._authors:
            self._author_loader.request()

    async def _load_author(self) -> None:
        current, review, snapshot = self.rows.current, self.review, self.snapshot
        if current and review and _identity(current) not in self._authors:
            author = await self.backend.run(lambda _: Attribution(snapshot, review.since).describe(current))
            self._authors[_identity(current)] = author
            self.show_detail()

    def detail_title(self, item: Difference) -> str:
        return item.title

    def detail_page(self, item: Difference) -> Iterator[RenderableType]:
        memory = item.memory
        author = self._authors.get(_identity(item))
        _, style = _GLYPHS_AND_STYLES[item.event]
        yield line(f"{item.event} by {author}" if author else item.event, style)
        yield line(item.path, "muted")
        if memory and item.event is Event.REMOVED:
            state = memory.status if memory.is_archived else memory.layer
            yield labelled("now", f"{state}, in {memory.path}")
        if memory and item.event is not Event.REMOVED:
            yield from fact_lines(self.snapshot.context.sessions.facts(memory))
        if item.was and item.before is None:
            yield Text("Its reviewed text is private to another clone.", "muted")
        yield Divider()
        if item.event is not Event.UNCHANGED:
            is_unfolded = self.is_unfolded or item.kind == "state"
            yield from comparison_page(item.before or "", item.after, self.is_side_by_side, is_unfolded)
        elif memory:
            yield from source_lines(memory.body)


def needs_workstream(screen: AppScreen) -> str:
    return "" if screen.snapshot.workstreams else "there are no workstreams yet"


async def choose_workstream(screen: AppScreen, question: str) -> str:
    """Ask for a workstream, and offer the one under the cursor first. Return "" if none is chosen."""
    memory = screen.view.memory
    at_cursor = memory.workstream if memory else ""
    names = sorted(screen.snapshot.workstreams, key=lambda name: name != at_cursor)
    options = [Option(name, name, _review_status(screen.snapshot, name)) for name in names]
    chosen = await screen.ask(Picker(question, options))
    return chosen.value if chosen else ""


def _review_status(snapshot: Snapshot, workstream: str) -> str:
    mark = last_mark(snapshot, workstream)
    if not mark:
        return "never reviewed"
    new_count = unreviewed_count(snapshot, workstream, snapshot.members(workstream))
    return f"{new_count} new since {mark.time:%Y-%m-%d}"


async def open_review(screen: AppScreen) -> None:
    workstream = await choose_workstream(screen, "Review which workstream?")
    if workstream:
        view = screen.get_view(ReviewView)
        view.start(workstream)
        screen.open_view(view)


async def keep(screen: AppScreen) -> None:
    view = screen.get_view(ReviewView)
    view.keep_current()
    if not view.remaining:
        await mark_reviewed(screen)


def needs_change(screen: AppScreen) -> str:
    current = screen.get_view(ReviewView).rows.current
    return "" if current and current.event is not Event.UNCHANGED else "there is no change under the cursor"


async def revert(screen: AppScreen) -> None:
    view = screen.get_view(ReviewView)
    change = view.rows.current
    assert change
    await screen.review(
        "revert", lambda values: Revert(view.workstream, change.id, values["reason"]), [REASON]
    )


async def mark_reviewed(screen: AppScreen) -> None:
    view = screen.get_view(ReviewView)
    shown_hash = view.review.hash if view.review else ""
    notice = ""
    if view.remaining:
        notice = f"You have not kept {counted(len(view.remaining), 'change')} yet."

    def build(values: Values) -> MarkReviewed:
        return MarkReviewed(view.workstream, reason=values["reason"], expect=shown_hash)

    if await screen.review("mark reviewed", build, [REASON], notice):
        screen.leave_view()


ACTIONS = [
    Action(name="review", keys="w", description="Review a workstream", footer="review",
           group=Topic.REVIEW, order=20, views=(LAYERS, START), run=open_review, why_not=needs_workstream),
    Action(name="keep", keys="a", description="Keep this change, and go to the next", footer="keep",
           group=Topic.STEPS, order=10, views=(REVIEW,), target=Target.ONE_ROW,
           run=keep, why_not=needs_row, writes_at_once=always),
    Action(name="revert", keys="r", description="Revert it to how it was at the last review", footer="revert",
           group=Topic.STEPS, order=20, views=(REVIEW,), target=Target.ONE_ROW,
           run=revert, why_not=needs_change),
    Action(name="mark", keys="w", description="Mark the workstream as reviewed", footer="reviewed",
           group=Topic.STEPS, order=30, views=(REVIEW,), run=mark_reviewed),
]  # fmt: skip
