"""Open the Changes tab with a filter, and set the marks that a team shares."""

from memtui.actions.changes.mark_read import MarkRead
from memtui.actions.governance.accept import Accept
from memtui.actions.lifecycle.review import MarkReviewed
from memtui.model.layer import Layer
from memtui.queries.changes.rows import ChangeFilter
from memtui.queries.governance.unreviewed_changes import unreviewed_changes
from memtui.queries.lifecycle.review import review_of
from memtui.queries.lifecycle.review_marks import last_mark
from memtui.text.display import counted
from memtui.ui.action import AppScreen
from memtui.ui.dialogs.picker import Option, Picker
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.dialogs.review import Values
from memtui.ui.features.changes.view import PERIOD_QUESTION, ChangesView
from memtui.ui.forms import REASON


def open_changes(screen: AppScreen, only: ChangeFilter | None = None) -> None:
    view = screen.get_view(ChangesView)
    view.set_filter(only or ChangeFilter())
    screen.open_view(view)


def needs_workstream(screen: AppScreen) -> str:
    return "" if screen.snapshot.workstreams else "there are no workstreams yet"


async def choose_workstream(screen: AppScreen, question: str) -> str:
    """Ask for a workstream: the one under the cursor first, then by latest change. Esc gives ""."""
    memory, news = screen.view.memory, screen.get_view(ChangesView).news
    changed = [row.workstream for row in news.rows] if news else []
    names = dict.fromkeys([memory.workstream if memory else "", *changed, *screen.snapshot.workstreams])
    options = []
    for name in names:
        if name not in screen.snapshot.workstreams:
            continue
        mark = last_mark(screen.snapshot, name)
        notes = [f"reviewed {mark.time:%Y-%m-%d}" if mark else "never reviewed"]
        if name in changed:
            notes.insert(0, f"{changed.count(name):,} new")
        options.append(Option(name, name, " · ".join(notes)))
    chosen = await screen.ask(Picker(question, options))
    return chosen.value if chosen else ""


async def open_review(screen: AppScreen) -> None:
    workstream = await choose_workstream(screen, "Review which workstream?")
    if workstream:
        open_changes(screen, ChangeFilter(workstream=workstream))


async def open_drift(screen: AppScreen) -> None:
    since = await screen.ask(Prompt(PERIOD_QUESTION, "30d"))
    if since and since.strip():
        open_changes(screen, ChangeFilter(layer=Layer.POLICY, period=since.strip()))


async def offer_to_mark(screen: AppScreen) -> None:
    """Once nothing is left of the workstream that the person is going through, ask to mark it reviewed."""
    view = screen.get_view(ChangesView)
    is_whole_workstream = view.filter == ChangeFilter(workstream=view.filter.workstream)
    if is_whole_workstream and view.filter.workstream in screen.snapshot.workstreams and not view.rows.items:
        await mark_reviewed(screen)


async def mark_reviewed(screen: AppScreen) -> None:
    view = screen.get_view(ChangesView)
    workstream = view.filter.workstream or await choose_workstream(screen, "Mark which workstream reviewed?")
    if not workstream:
        return
    shown_hash = review_of(screen.snapshot, workstream).hash
    left = sum(row.workstream == workstream for row in view.news.rows) if view.news else 0
    notice = f"You have not kept {counted(left, 'change')} yet." if left else ""

    def build(values: Values) -> MarkReviewed:
        return MarkReviewed(workstream, reason=values["reason"], expect=shown_hash)

    if await screen.review("mark reviewed", build, [REASON], notice):
        view.clear_filters()


async def mark_read(screen: AppScreen) -> None:
    news = screen.get_view(ChangesView).news
    if news:
        await screen.perform("mark read", MarkRead(news.after))


def needs_something_to_accept(screen: AppScreen) -> str:
    approvals = screen.snapshot.context.approvals
    if approvals.is_watching and not approvals.is_narrow and not unreviewed_changes(screen.snapshot):
        return "nothing has changed outside memtui"
    return ""


async def accept(screen: AppScreen) -> None:
    await screen.review("accept", lambda values: Accept((), values["reason"]), [REASON])
