"""The main screen: the tabs, the bars around them, and the running of actions."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingsMap
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widgets import Input

from memtui.actions.engine.plan import Intent, Plan
from memtui.curator.curator import Applied
from memtui.curator.editor import DraftFile
from memtui.curator.glimpse import remember_rows
from memtui.errors import MemtuiError
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.governance.unreviewed_changes import is_unwatched
from memtui.text.display import shorten, visible
from memtui.ui import bars
from memtui.ui.action import Action, Target
from memtui.ui.availability import why_unavailable
from memtui.ui.backend import Backend, Coalescer, Loaded, hold_keys_until
from memtui.ui.dialogs.dialog import Dialog, TextDialog
from memtui.ui.dialogs.review import Field, ReviewDialog, Values
from memtui.ui.flows import consent, desk
from memtui.ui.guard import guard_of
from memtui.ui.keymap import action_table
from memtui.ui.render.parts import source_lines
from memtui.ui.styles import secret_mask
from memtui.ui.terminal import with_terminal
from memtui.ui.views.audit import AuditView
from memtui.ui.views.brief import BriefView
from memtui.ui.views.budget import BudgetView, WeightsView
from memtui.ui.views.desk import InboxView, IncidentsView, TasksView
from memtui.ui.views.drift import DriftView
from memtui.ui.views.fit import FitView
from memtui.ui.views.health import HealthView
from memtui.ui.views.history import HistoryView
from memtui.ui.views.layers import LayersView
from memtui.ui.views.queue import QueueView
from memtui.ui.views.review import ReviewView
from memtui.ui.views.sweep import CloseView, TidyView
from memtui.ui.views.view import View
from memtui.ui.widgets.bar import Bar

Answer = TypeVar("Answer")

_LONGEST_TOAST = 240
_ROW_CHANGED = "The row changed just before your key. Check that this is the one you meant."


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""

    @dataclass
    class DiskChanged(Message):
        paths: set[str] | None

    def __init__(self, backend: Backend, loaded: Loaded, theme_error: str) -> None:
        super().__init__()
        self.backend, self.loaded = backend, loaded
        self._faults = [*filter(None, [theme_error]), *self.bind_keys()]
        secret_mask.is_lifted = False
        self.drift_view: DriftView = DriftView(self.backend)
        self.layers_view: LayersView = LayersView(self.backend)
        self.queue_view: QueueView = QueueView(self.backend)
        self.audit_view = AuditView(self.backend)
        self.inbox_view: InboxView = InboxView(self.backend)
        self.incidents_view: IncidentsView = IncidentsView(self.backend)
        self.tasks_view: TasksView = TasksView(self.backend)
        self.health_view: HealthView = HealthView(self.backend)
        self.budget_view: BudgetView = BudgetView(self.backend)
        self.weights_view: WeightsView = WeightsView(self.backend)
        self.fit_view: FitView = FitView(self.backend)
        self.tabs: list[View] = [
            self.layers_view,
            self.queue_view,
            self.inbox_view,
            self.incidents_view,
            self.health_view,
            self.budget_view,
            self.audit_view,
            self.tasks_view,
        ]
        self.brief_view: BriefView = BriefView(self.backend)
        self.history_view: HistoryView = HistoryView(self.backend)
        self.review_view: ReviewView = ReviewView(self.backend)
        self.tidy_view: TidyView = TidyView(self.backend)
        self.close_view: CloseView = CloseView(self.backend)
        self.views: list[View] = [
            *self.tabs,
            self.history_view,
            self.review_view,
            self.tidy_view,
            self.close_view,
            self.brief_view,
            self.weights_view,
            self.fit_view,
            self.drift_view,
        ]
        self.view: View = self.layers_view
        self._way_back: list[View] = []
        self.draft_files: dict[str, DraftFile] = {}
        self.drafts: dict[str, str] = {}
        self.after_flow: Action | None = None
        self._in_flow = False
        self._form_notice = ""
        self._takes_keys = asyncio.Event()
        self._refresh_from_disk = Coalescer(self, self._reload_changed)
        self._changed: set[str] | None = set()

    def compose(self) -> ComposeResult:
        yield Bar(partial(bars.header_parts, self), id="header")
        yield Bar(partial(bars.meter_parts, self), id="meter")
        yield from self.views
        yield Bar(partial(bars.footer_parts, self), id="footer")

    def on_mount(self) -> None:
        self.open_view(self.layers_view)
        for view in self.views:
            view.show(self.loaded, by_others=False)
        self.backend.watch(lambda paths: self.post_message(self.DiskChanged(paths)))
        remember_rows(self.backend.curator.root, self.layers_view.first_rows())
        if self._faults:
            self.alarm("\n".join(self._faults))
        elif is_unwatched(self.snapshot) and not self.snapshot.context.audit.entries:
            self.tell(
                f"{self.key_of('accept')} accepts the rules as they are; later edits then wait in the queue."
            )

    def bind_keys(self) -> list[str]:
        """Returns what is wrong with the person's own."""
        self.table, faults = action_table()
        # With priority, keys are taken strictly in order, so what is typed ahead reaches the right place.
        self._bindings = BindingsMap(
            Binding(action.keys, f"do('{name}')", priority=True) for name, action in self.table.items()
        )
        return faults

    def key_of(self, name: str) -> str:
        return self.table[name].key_names[0]

    def on_main_screen_disk_changed(self, event: DiskChanged) -> None:
        self._changed = None if self._changed is None or event.paths is None else self._changed | event.paths
        self._refresh_from_disk.request()

    async def _reload_changed(self) -> None:
        changed, self._changed = self._changed, set()
        await self.reload(changed=changed)

    async def reload(self, by_others: bool = True, changed: set[str] | None = None) -> None:
        if not (loaded := await self.backend.load(by_others, changed)):
            return
        before, self.loaded = self.loaded, loaded
        if by_others:
            guard_of(self).note_outside_change(self)
            desk.announce_alarms(self, before.mails, self.loaded.mails)
        else:
            guard_of(self).note_own_write(self)
        for view in self.views:
            view.show(self.loaded, by_others)
        self._redraw_bars()

    @property
    def snapshot(self) -> Snapshot:
        return self.loaded.snapshot

    @property
    def subject(self) -> object:
        """What a key that writes would act on. See `guard.py`."""
        subject = self.view.subject
        return None if subject is None else (self.view.label, subject)

    @property
    def profile(self) -> Profile | None:
        """The one in the meter."""
        return self.view.profile or self.layers_view.profile

    @property
    def is_typing(self) -> bool:
        return isinstance(self.focused, Input)

    def open_view(self, view: View) -> None:
        self._way_back = (
            [] if view in self.tabs else [v for v in (*self._way_back, self.view) if v is not view]
        )
        self.view = view
        for other in self.views:
            other.display = other is view
        view.opened()
        self.set_focus(view.detail if view.has_class("zoomed") else view.rows)
        self._redraw_bars()

    def turn_view(self, direction: int) -> None:
        tab = self._way_back[0] if self._way_back else self.view
        self.open_view(self.tabs[(self.tabs.index(tab) + direction) % len(self.tabs)])

    def leave_walk(self) -> None:
        if self._way_back:
            *earlier, last = self._way_back
            self.open_view(last)
            self._way_back = earlier
            last.rebuild()

    @property
    def actions(self) -> list[Action]:
        return [action for action in self.table.values() if self.view.label in action.views]

    def _redraw_bars(self) -> None:
        for bar in self.query_children(Bar):
            bar.keep_up()

    on_view_changed = on_descendant_focus = _redraw_bars

    async def on_bar_clicked(self, event: Bar.Clicked) -> None:
        guard_of(self).note_input(event.clicked_at)
        await self.action_do(event.name)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "do":
            return True
        wanted = self.table[str(parameters[0])]
        return self.view.label in wanted.views and (wanted.while_typing or not self.is_typing)

    async def action_do(self, name: str) -> None:
        """Holds back further keys until the action has finished, or has a dialog ready for them."""
        action = self.table[name]
        if self._in_flow and name != "quit":
            guard_of(self).drop_key(self)
        elif flow := self._start(action):
            await self._begin(flow)

    async def ask_opening_questions(self) -> None:
        if self.snapshot.folders_to_ask_about:
            await self._begin(consent.ask_about_folders(self))

    async def _begin(self, flow: Awaitable[None]) -> None:
        self._in_flow = True
        self.run_worker(self._follow(flow), group="flow")
        self._takes_keys.clear()
        await hold_keys_until(self._takes_keys)

    def _start(self, action: Action) -> Awaitable[None] | None:
        """Run an action, or say why it cannot run. Returns the rest of it, if it has to wait."""
        guard, rows = guard_of(self), self.view.rows
        if action.target is Target.ONE_ROW and len(rows.marked) == 1:
            rows.select(*rows.marked)
        if reason := why_unavailable(action, self):
            self.tell(f"{action.description}: {reason}.", is_warning=True)
            guard.distrust_next_keys()
            return None
        if action.writes(self) and not guard.may_write(self):
            return None
        is_in_doubt = action.target is not Target.NO_ROW and guard.changed_just_now(self)
        self._form_notice = _ROW_CHANGED if is_in_doubt else ""
        return action.run(self)

    async def until_ready_for_keys(self) -> None:
        """Wait for a flow that is between dialogs. It may open another, or change what the keys mean."""
        if not self._in_flow:
            return
        if self.app.screen is self:
            self._takes_keys.clear()
        if not self._takes_keys.is_set():
            await hold_keys_until(self._takes_keys)

    async def _follow(self, flow: Awaitable[None]) -> None:
        try:
            await flow
            # The palette's choice is part of this flow, so that keys also wait for its form.
            action, self.after_flow = self.after_flow, None
            if action and (rest := self._start(action)):
                await rest
        except MemtuiError as error:
            guard_of(self).distrust_next_keys()
            await self._explain(str(error))
        finally:
            self._in_flow = False
            self._takes_keys.set()

    async def _explain(self, message: str) -> None:
        message = message[:1].upper() + message[1:] if message.partition(" ")[0].isalpha() else message
        if "\n" in message or len(message) > _LONGEST_TOAST:
            await self.ask(TextDialog("Nothing was changed", lambda: source_lines(message)))
        else:
            self.tell(message, is_warning=True)

    def tell(self, message: str, is_warning: bool = False) -> None:
        self.app.clear_notifications()
        severity: SeverityLevel = "warning" if is_warning else "information"
        self.notify(
            visible(shorten(secret_mask(message), _LONGEST_TOAST)), severity=severity, markup=False, timeout=4
        )

    def alarm(self, message: str) -> None:
        self.app.bell()
        self.notify(
            visible(shorten(secret_mask(message), _LONGEST_TOAST)), severity="error", markup=False, timeout=20
        )

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        answer: asyncio.Future[Answer | None] = asyncio.Future()
        self.app.clear_notifications()
        self._takes_keys.clear()
        await self.app.push_screen(dialog, answer.set_result)
        self._takes_keys.set()
        return await answer

    async def apply(self, plan: Plan) -> Applied:
        if await self.backend.run(lambda curator: curator.applying_may_prompt(plan)):
            return with_terminal(
                self.app, lambda: self.backend.run_blocking(lambda curator: curator.apply(plan))
            )
        return await self.backend.run(lambda curator: curator.apply(plan))

    async def report(self, applied: Applied) -> None:
        self.view.rows.clear_marks()
        await self.reload(by_others=False)
        change = applied.plan.change
        self.tell(
            change.summary
            if change.undoes or not applied.entry
            else f"{change.summary}. {self.key_of('undo')} undoes it."
        )
        if applied.commit_failure:
            await self.ask(
                TextDialog("Written, but not committed", lambda: source_lines(applied.commit_failure))
            )

    async def review(
        self, verb: str, build: Callable[[Values], Intent], fields: Sequence[Field] = (), notice: str = ""
    ) -> Applied | None:
        dialog = ReviewDialog(self.backend, self.apply, verb, build, fields)
        dialog.notice = notice or self._form_notice
        await dialog.prepare()
        if applied := await self.ask(dialog):
            await self.report(applied)
        return applied

    async def perform(self, verb: str, intent: Intent) -> Applied | None:
        """At once, unless the plan is one that asks again."""
        plan = await self.backend.run(lambda curator: curator.plan(intent))
        if plan.must_be_seen:
            return await self.review(verb, lambda _: intent)
        applied = await self.apply(plan)
        await self.report(applied)
        return applied
