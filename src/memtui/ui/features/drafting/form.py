"""A form in which one key asks for a model's draft."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from memtui.actions.engine.plan import Intent, Plan
from memtui.curator.curator import Applied
from memtui.errors import MemtuiError
from memtui.model.drafting import Drafted, DraftRequest
from memtui.ui.backend import Backend
from memtui.ui.dialogs.review import Field, ReviewDialog, Values
from memtui.ui.features.drafting.asking import agreed_job, run_job
from memtui.ui.features.drafting.waiting import is_waiting, start_waiting, stop_waiting
from memtui.ui.forms import DRAFTED_BY
from memtui.ui.guard import guard_of
from memtui.ui.render.parts import marked
from memtui.ui.render.plan import plan_page
from memtui.ui.widgets.bar import Part, hint


@dataclass
class Drafting:
    """What a form asks a model for, and where the answer goes. Pass `form` to `AppScreen.review`."""

    request: Callable[[], DraftRequest]
    fill: Callable[[str], Values]
    """Returns the values that a draft gives to the fields."""
    asks_at_once: bool = False
    drafted_by: str = ""
    """The program that drafted the text with which the form opens, if any."""
    opened: "DraftForm | None" = None

    def form(
        self,
        backend: Backend,
        apply: Callable[[Plan], Awaitable[Applied]],
        verb: str,
        build: Callable[[Values], Intent],
        fields: Sequence[Field],
    ) -> "DraftForm":
        form = self.opened = DraftForm(backend, apply, verb, build, fields)
        form.drafting = self
        form.drafted_by = self.drafted_by
        return form


class DraftForm(ReviewDialog):
    """A form whose fields a model can fill. Its values include DRAFTED_BY, which then names the program."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+g", "draft", priority=True),
        Binding("ctrl+z", "take_back", priority=True),
    ]

    drafting: Drafting
    drafted_by = ""
    _draft: Values | None = None
    """The fields that the last draft filled, as it filled them."""
    _before_draft: Values | None = None
    _status: Sequence[RenderableType] = ()

    @property
    def values(self) -> Values:
        return {**super().values, DRAFTED_BY: self.drafted_by}

    @property
    def _shows_untouched_draft(self) -> bool:
        return self._draft is not None and self._draft.items() <= self.values.items()

    async def prepare(self) -> None:
        try:
            await super().prepare()
        except MemtuiError:
            # The unchanged original cannot be planned, but the form must open to wait for the draft.
            if self.is_mounted or not self.drafting.asks_at_once:
                raise

    def on_mount(self) -> None:
        if self.drafting.asks_at_once:
            self.call_after_refresh(self.action_draft)

    @property
    def typed_values(self) -> Values:
        """The values as the person wrote them, without a model's draft that they have not edited."""
        if self._before_draft and self._shows_untouched_draft:
            return self._before_draft
        return self.values

    def hints(self) -> Sequence[Part]:
        submit, *others, cancel = super().hints()
        if is_waiting(self):
            return [submit, *others, hint("esc", "stop it", "cancel")]
        if self._shows_untouched_draft:
            return [submit, hint("ctrl+z", "undo", "take_back"), *others, cancel]
        return [submit, hint("ctrl+g", "draft", "draft"), *others, cancel]

    def _page(self) -> Iterator[RenderableType]:
        yield from self._status
        yield from super()._page()

    def _plan_page(self, plan: Plan) -> Iterator[RenderableType]:
        if not self.drafted_by:
            return super()._plan_page(plan)
        # What a draft lacks or invents must be in view, also on a small screen.
        return plan_page(plan, is_brief=True, leads_with_checks=True)

    def _show_status(self, *lines: RenderableType) -> None:
        self._status = lines
        self._show_plan()
        self.text.scroll_home(animate=False, immediate=True, force=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "take_back":
            return self._shows_untouched_draft  # until then, the key undoes typing
        return super().check_action(action, parameters)

    def action_draft(self) -> None:
        if not is_waiting(self):
            start_waiting(self, self._ask_for_draft())

    def action_cancel(self) -> None:
        if is_waiting(self):
            stop_waiting(self)
            self._show_status(Text("The request was cancelled.", "muted"))
        else:
            super().action_cancel()

    def action_take_back(self) -> None:
        assert self._draft and self._before_draft
        self._set_fields({name: self._before_draft[name] for name in self._draft})
        self.drafted_by = self._before_draft[DRAFTED_BY]
        self._draft = self._before_draft = None
        self._show_status()

    async def _ask_for_draft(self) -> None:
        try:
            job = await agreed_job(self._backend, self.app.push_screen_wait, self.drafting.request)
            if job:
                waiting = marked("…", "key", f"Waiting for {job.drafter.name}. Its draft will go here.")
                self._show_status(waiting, *(marked("⚠", "warning", text) for text in job.request.warnings))
                self._take(await run_job(job))
            else:
                self._show_status(Text("Nothing was sent.", "muted"))
        except MemtuiError as error:
            self._show_status(marked("✗", "blocked", f"No draft: {error}"))

    def _take(self, drafted: Drafted) -> None:
        self._before_draft = self.typed_values
        self._draft = self.drafting.fill(drafted.text)
        self.drafted_by = drafted.by
        guard_of(self).note_outside_change(self)  # a key that is on its way must not apply it
        self._set_fields(self._draft)
        self._show_status(marked("⚠", "warning", f"Model-drafted by {drafted.by}. Read it before you agree."))

    def _set_fields(self, values: Values) -> None:
        for name, value in values.items():
            control = self._controls[name]
            if isinstance(control, TextArea):
                control.text = value
            else:
                control.value = value
        self._update.request()
