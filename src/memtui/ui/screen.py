"""The main screen. It holds the views and the bars, and runs actions. `AppScreen` documents what they use."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding, BindingsMap
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widget import AwaitMount

from memtui.errors import MemtuiError
from memtui.model.snapshot import Snapshot
from memtui.text.display import shorten, visible
from memtui.ui import bars, keymap
from memtui.ui.action import Action, Answer, SomeView, Target
from memtui.ui.availability import why_unavailable
from memtui.ui.backend import Backend, Coalescer, Loaded, hold_keys_until
from memtui.ui.features.inbox.alarms import describe_new_alarms
from memtui.ui.features.layers.view import LayersView
from memtui.ui.features.navigation.tabs import TAB_VIEWS, TABS_WITH_BADGES
from memtui.ui.gatherer import Gatherer
from memtui.ui.guard import guard_of
from memtui.ui.key_hints import set_key_hints
from memtui.ui.late import LateModule, import_late_modules
from memtui.ui.progress import Progress, Work
from memtui.ui.render.parts import source_lines
from memtui.ui.styles import secret_mask
from memtui.ui.view import View
from memtui.ui.widgets.bar import Bar

if TYPE_CHECKING:
    from memtui.actions.engine.plan import Intent, Plan
    from memtui.curator.curator import Applied
    from memtui.curator.editor import DraftFile
    from memtui.ui import applying
    from memtui.ui.dialogs import dialog as dialogs, review as forms
    from memtui.ui.dialogs.dialog import Dialog
    from memtui.ui.dialogs.review import Field, ReviewDialog, Values
    from memtui.ui.features.changes.view import ChangesView
    from memtui.ui.features.setup import consent
else:
    applying = LateModule("memtui.ui.applying")
    dialogs = LateModule("memtui.ui.dialogs.dialog")
    forms = LateModule("memtui.ui.dialogs.review")
    consent = LateModule("memtui.ui.features.setup.consent")

Flow = Awaitable[Action | None]
"""An action that is still running, because it waits for a dialog or for the disk."""

_SECONDS_FOR_WATCHER = 5
_LONGEST_TOAST = 240
_ROW_CHANGED = "The row changed just before your key. Check that this is the one you meant."


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""

    @dataclass
    class DiskChanged(Message):
        paths: set[str] | None
        """None if any file may have changed."""

    def __init__(self, backend: Backend, loaded: Loaded, theme_error: str) -> None:
        super().__init__()
        self.backend = backend
        self.loaded = loaded
        self.drafts: dict[str, DraftFile] = {}
        self.actions: Mapping[str, Action] = {}
        self._settings_errors = self._bind_keys()
        if theme_error:
            self._settings_errors.insert(0, theme_error)
        secret_mask.is_revealed = False

        self._layers = LayersView(backend, loaded)
        self._views: dict[str, View] = {self._layers.label: self._layers}
        """The views that have been needed so far, by their labels."""
        self._mounts: dict[View, AwaitMount] = {}
        self.tab: View = self._layers
        self.view: View = self.tab
        self._way_back: list[View] = []

        self._progress = Progress(self, self._redraw_footer)
        self._footer = Bar(lambda width: bars.footer_parts(self, self._progress.text(), width), id="footer")
        self._flow_work = Work("")
        self._in_flow = False
        self._form_notice = ""
        self._takes_keys = asyncio.Event()
        self._refresh_from_disk = Coalescer(self, self._reload_changed_paths)
        self._gatherer: Gatherer | None = None
        self._changed_paths: set[str] | None = set()
        self._has_reloaded = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield Bar(lambda width: bars.header_parts(self, self._badges(), width), id="header")
        yield Bar(partial(bars.meter_parts, self), id="meter")
        yield self._layers
        yield self._footer

    def on_mount(self) -> None:
        self._layers.show(self.loaded, by_others=False)
        self.open_view(self._layers)
        if self._settings_errors:
            self._alarm("\n".join(self._settings_errors))

    async def finish_opening(self) -> None:
        """Do what the first screen did not need. The app takes keys meanwhile."""
        self.backend.watch(lambda paths: self.post_message(self.DiskChanged(paths)))
        # The watcher begins by having the store read again. Work that began before would be done twice.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_reloaded.wait(), _SECONDS_FOR_WATCHER)
        chores = self.backend.chores
        await chores.run(lambda: import_late_modules(chores.give_way))
        for label in TABS_WITH_BADGES:
            await chores.until_quiet()
            self._view(label, TAB_VIEWS[label])
        self._redraw_bars()
        self._layers.start.begin_checking()
        self._gatherer = Gatherer(self, self, partial(self._show, by_others=True))
        await chores.run(partial(self._layers.prepare_search, chores.give_way_to_keys))

    # Reading the store

    @property
    def snapshot(self) -> Snapshot:
        return self.loaded.snapshot

    def on_main_screen_disk_changed(self, event: DiskChanged) -> None:
        if self._changed_paths is None or event.paths is None:
            self._changed_paths = None
        else:
            self._changed_paths |= event.paths
        self._refresh_from_disk.request()

    async def _reload_changed_paths(self) -> None:
        paths = self._changed_paths
        self._changed_paths = set()
        await self.reload(changed_paths=paths)
        self._has_reloaded.set()

    async def reload(self, by_others: bool = True, changed_paths: set[str] | None = None) -> None:
        loaded = await self.backend.load(by_others, changed_paths)
        if loaded:
            self._show(loaded, by_others)

    def _show(self, loaded: Loaded, by_others: bool) -> None:
        before = self.loaded
        self.loaded = loaded
        if by_others:
            # The watcher's first look nearly always finds the same files, and must not hold back a key.
            if self._has_reloaded.is_set() or loaded.snapshot.parsed_files != before.snapshot.parsed_files:
                guard_of(self).note_outside_change(self)
            if message := describe_new_alarms(before, loaded):
                self._alarm(message)
        else:
            guard_of(self).note_own_write(self)
        for view in self._views.values():
            view.show(loaded, by_others)
        self._redraw_bars()
        if self._gatherer:
            self._gatherer.request()

    def on_changes_view_found(self, event: ChangesView.Found) -> None:
        self._layers.start.show_changes(event.news)

    # Views

    def get_view(self, view_type: type[SomeView]) -> SomeView:
        view = self._view(view_type.label, view_type)
        assert isinstance(view, view_type)
        return view

    def _view(self, label: str, make: Callable[[Backend, Loaded], View]) -> View:
        if label not in self._views:
            view = self._views[label] = make(self.backend, self.loaded)
            view.display = False
            self._mounts[view] = self.mount(view)
            view.show(self.loaded, by_others=False)
        return self._views[label]

    def _badges(self) -> dict[str, str]:
        return {label: self._views[label].badge if label in self._views else "" for label in TAB_VIEWS}

    def open_tab(self, label: str) -> None:
        self.open_view(self._view(label, TAB_VIEWS[label]))

    def open_view(self, view: View) -> None:
        if view.label in TAB_VIEWS:
            self.tab = view
            self._way_back = []
        else:
            self._way_back = [earlier for earlier in (*self._way_back, self.view) if earlier is not view]
        self.view = view
        for other in self._views.values():
            other.display = other is view
        view.opened()
        self.set_focus(view.detail if view.has_class("zoomed") else view.rows)
        self._redraw_bars()

    def leave_view(self) -> None:
        if self._way_back:
            *earlier, previous = self._way_back
            self.open_view(previous)
            self._way_back = earlier
            previous.rebuild()

    def _redraw_bars(self) -> None:
        for bar in self.query_children(Bar):
            bar.refresh_if_changed()

    on_view_changed = on_descendant_focus = _redraw_bars

    def _redraw_footer(self) -> None:
        self._footer.refresh_if_changed()

    def working(self, label: str) -> AbstractContextManager[Work]:
        return self._progress.working(label)

    # Keys and actions

    @property
    def subject(self) -> object:
        """What a key that writes would act on. See `guard.py`."""
        subject = self.view.subject
        return None if subject is None else (self.view.context, subject)

    def _bind_keys(self) -> list[str]:
        """Bind every action's keys, and return the errors in the person's key settings."""
        self.actions, errors = keymap.action_table()
        set_key_hints({name: action.hint for name, action in self.actions.items()})
        # Priority bindings are handled strictly in order, so keys typed ahead reach the right place.
        self._bindings = BindingsMap(
            Binding(action.keys, f"do('{name}')", priority=True)
            for name, action in self.actions.items()
            if action.keys
        )
        return errors

    def rebind(self, name: str, keys: str | None) -> Action:
        action = keymap.rebind(name, keys)
        self._bind_keys()
        self._redraw_bars()
        return action

    async def on_bar_clicked(self, event: Bar.Clicked) -> None:
        guard_of(self).note_input(event.clicked_at)
        await self.action_do(event.name)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Tell Textual whether a binding applies now."""
        if action != "do":
            return True
        row = self.actions[str(parameters[0])]
        return self.view.context in row.views and (row.while_typing or not self.view.is_typing)

    async def action_do(self, name: str) -> None:
        """Run an action. Later keys wait until it has finished, or has a dialog ready for them."""
        if self._in_flow and name != "quit":
            guard_of(self).drop_key(self)
        elif flow := self._start_action(self.actions[name]):
            await self._start_flow(flow)

    async def ask_opening_questions(self) -> None:
        if self.snapshot.folders_to_ask_about:
            await self._start_flow(consent.ask_about_folders(self))

    def _start_action(self, action: Action) -> Flow | None:
        """Run an action, or say why it cannot run. If it is async, return it to be awaited."""
        guard = guard_of(self)
        rows = self.view.rows
        if action.target in (Target.ONE_ROW, Target.ONE_TEXT) and len(rows.marked) == 1:
            rows.select(*rows.marked)
        if reason := why_unavailable(action, self):
            self.tell(f"{action.description}: {reason}.", severity="warning")
            guard.distrust_next_keys()
            return None
        if action.writes_at_once(self) and not guard.may_write(self):
            return None
        row_changed = action.target is not Target.NO_ROW and guard.changed_just_now(self)
        self._form_notice = _ROW_CHANGED if row_changed else ""
        return action.run(self)

    async def _start_flow(self, flow: Flow) -> None:
        self._in_flow = True
        self.run_worker(self._run_flow(flow), group="flow")
        self._takes_keys.clear()
        await hold_keys_until(self._takes_keys)

    async def _run_flow(self, flow: Flow) -> None:
        try:
            with self.working("Working") as self._flow_work:
                next_action = await flow
                # The palette's choice runs in the same flow, so that keys also wait for its form.
                if next_action and (next_flow := self._start_action(next_action)):
                    await next_flow
        except MemtuiError as error:
            guard_of(self).distrust_next_keys()
            await self._show_error(str(error))
        finally:
            self._in_flow = False
            self._takes_keys.set()

    async def until_ready_for_keys(self) -> None:
        """Wait for a flow that is between dialogs. It may open another, or change what the keys mean."""
        if self._in_flow:
            if self.app.screen is self:
                self._takes_keys.clear()
            if not self._takes_keys.is_set():
                await hold_keys_until(self._takes_keys)
        if self.view in self._mounts and not self.view.is_mounted:  # a key cannot reach its list yet
            await self._mounts[self.view]

    # Messages and dialogs

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        self.app.clear_notifications()
        self.notify(_toast_text(message), severity=severity, markup=False, timeout=4)

    def _alarm(self, message: str) -> None:
        self.app.bell()
        self.notify(_toast_text(message), severity="error", markup=False, timeout=20)

    async def _show_error(self, message: str) -> None:
        first_word = message.partition(" ")[0]
        if first_word.isalpha():  # a path or an id keeps its case
            message = message[0].upper() + message[1:]
        if "\n" in message or len(message) > _LONGEST_TOAST:
            await self.ask(dialogs.TextDialog("Not done", lambda: source_lines(message)))
        else:
            self.tell(message, severity="warning")

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        answer: asyncio.Future[Answer | None] = asyncio.Future()
        self.app.clear_notifications()
        self._takes_keys.clear()
        await self.app.push_screen(dialog, answer.set_result)
        self._takes_keys.set()
        self._flow_work.label = ""  # now the app waits for the person
        result = await answer
        self._flow_work.start_again("Working")
        return result

    # Writing

    async def review(
        self,
        verb: str,
        build: Callable[[Values], Intent],
        fields: Sequence[Field] = (),
        notice: str = "",
        form: Callable[..., ReviewDialog] | None = None,
    ) -> Applied | None:
        form = form or forms.ReviewDialog
        dialog = form(self.backend, partial(applying.write, self), verb, build, fields)
        dialog.notice = notice or self._form_notice
        with self.working("Preparing the preview"):
            await dialog.prepare()
        applied = await self.ask(dialog)
        if applied:
            await applying.report(self, applied)
        return applied

    async def perform(self, verb: str, intent: Intent) -> Applied | None:
        with self.working("Checking the change"):
            plan = await self.backend.run(lambda curator: curator.plan(intent))
        if plan.must_be_seen:
            return await self.review(verb, lambda _: intent)
        return await self.apply(plan)

    async def apply(self, plan: Plan) -> Applied:
        with self.working("Writing"):
            applied = await applying.write(self, plan)
        await applying.report(self, applied)
        return applied


def _toast_text(message: str) -> str:
    return visible(shorten(secret_mask(message), _LONGEST_TOAST))
