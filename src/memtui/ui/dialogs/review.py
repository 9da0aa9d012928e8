"""The dialog that shows a form above a live preview of its change, and applies the change."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label, TextArea

from memtui.actions.engine.plan import Intent, Plan
from memtui.curator.curator import Applied
from memtui.errors import MemtuiError, Stale
from memtui.frozen import frozen
from memtui.text.display import shorten_quote, visible_line
from memtui.ui.backend import Backend, Coalescer, hold_keys_until
from memtui.ui.dialogs.dialog import Dialog
from memtui.ui.guard import guard_of
from memtui.ui.render.parts import marked
from memtui.ui.render.plan import plan_page
from memtui.ui.widgets.bar import Part, hint
from memtui.ui.widgets.choice import Choice
from memtui.ui.widgets.text_view import TextView

Values = Mapping[str, str]
"""What a form holds, by the name of each field."""
_Control = Input | Choice | TextArea

_TITLE_MARGINS = 6

CHANGED = "This changed after it was shown. Nothing was written; here it is as it is now."


@frozen
class Field:
    """One field of a form: a choice if it has `options`, or else a text box."""

    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    options: Sequence[str] = ()
    suggestions: Sequence[str] = ()
    lines: int = 1
    """The greatest height of its text box. With more than one, enter starts a new line."""
    only_if_asked: bool = False
    """Whether to hide the field until the plan asks for it."""
    applies: Callable[[Values], bool] | None = None
    """Whether it matters, given the other fields. If not, it is hidden and its value is empty."""

    def make_control(self) -> _Control:
        if self.options:
            return Choice(self.options, self.value, id=self.name)
        if self.lines > 1:
            box = TextArea(self.value, compact=True, placeholder=self.placeholder, id=self.name)
            box.styles.height = "auto"
            box.styles.max_height = self.lines
            return box
        suggester = SuggestFromList(map(visible_line, self.suggestions), case_sensitive=False)
        return Input(self.value, self.placeholder, suggester=suggester, compact=True, id=self.name)


class ReviewDialog(Dialog[Applied]):
    """Plans again whenever a field changes, and asks for what the gates still need."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit('enter')", priority=True),
        Binding("ctrl+s", "submit", priority=True),
        Binding("tab", "app.focus_next", priority=True),
        Binding("shift+tab", "app.focus_previous", priority=True),
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
    ]

    text: TextView

    def __init__(
        self,
        backend: Backend,
        apply: Callable[[Plan], Awaitable[Applied]],
        verb: str,
        build: Callable[[Values], Intent],
        fields: Sequence[Field] = (),
    ) -> None:
        # This dialog writes before it answers, so it asks the guard itself.
        super().__init__(verb.capitalize(), writes=False)
        self._backend = backend
        self._apply = apply
        self._verb = verb
        self._build = build
        self._fields = fields
        self._controls = {field.name: field.make_control() for field in fields}
        self.text = TextView()
        self.text.can_focus = False
        self.notice = ""
        self._plan: Plan | None = None
        self._planned_values: Values | None = None
        self._asked_for: frozenset[str] = frozenset()
        """What the last plan that could be made asks for."""
        self._previewed: object = None
        self._is_submitted = False
        self._default_place = ""
        """The value that the plan chose for the "into" field."""
        self._default_place_layer: str | None = ""
        """The value of the "to" field when it did so."""
        self._update = Coalescer(self, self._replan_and_submit)

    @property
    def values(self) -> Values:
        values = {}
        for name, control in self._controls.items():
            values[name] = control.text if isinstance(control, TextArea) else control.value
        if "into" in values:
            # An empty value lets the plan choose the place, until the person chooses one in this layer.
            is_other_layer = values.get("to") != self._default_place_layer
            if is_other_layer or values["into"] == self._default_place:
                values["into"] = ""
        for field in self._fields:
            if field.applies and not field.applies(values):
                values[field.name] = ""
        return values

    @property
    def subject(self) -> object:
        return self._previewed

    @property
    def _ready_plan(self) -> Plan | None:
        """The plan, if it has something to do and nothing blocks it."""
        if self._plan is None or self._plan.blockers or self._plan.is_empty:
            return None
        return self._plan

    def _describe_preview(self) -> object:
        """Return a value that changes whenever the person must look at the preview again."""
        if self._plan is None or self._planned_values is None:
            return self.notice
        # The reason is left out: the person who types it knows what it says.
        values = {name: value for name, value in self._planned_values.items() if name != "reason"}
        paths = [edit.path for edit in self._plan.change.edits]
        return values, paths, self._plan.checks, self._plan.reviewed, self.notice

    async def prepare(self) -> None:
        """Make the plan, or raise if there can be none. Call it before opening, to open with a preview."""
        values = self.values
        self._planned_values = values
        self._plan = await self._backend.run(lambda curator: curator.plan(self._build(values)))

    def body(self) -> ComposeResult:
        for field in self._fields:
            row = Horizontal(Label(Content(field.label)), self._controls[field.name], classes="field")
            if field.lines > 1:
                row.styles.height = "auto"
            yield row
        yield self.text.set_class(bool(self._fields), "below-fields")

    def hints(self) -> Sequence[Part]:
        submit_key = "ctrl+s" if isinstance(self.focused, TextArea) else "enter"
        hints = [hint(submit_key, self._verb, "submit", is_available=self._ready_plan is not None)]
        if len(self._fields) > 1:
            hints.append(hint("tab", "next field", "app.focus_next"))
        return [*hints, hint("pgdn", "scroll", "scroll_text(1)"), hint("esc", "cancel", "cancel")]

    def on_mount(self) -> None:
        self._show_plan()
        self.set_focus(self._first_needed_control() or self._first_visible_control())

    def on_descendant_focus(self) -> None:
        for label, control in zip(self.query(Label), self._controls.values(), strict=True):
            label.set_class(control is self.focused, "current")
        self.key_bar.refresh()

    def _first_needed_control(self) -> _Control | None:
        """Return the first control in which the person can fix a blocker."""
        if self._plan is None:
            return None
        needed = [check.needs for check in self._plan.blockers]
        for name, control in self._controls.items():
            if name in needed and control.parent and control.parent.display:
                return control
        return None

    def _first_visible_control(self) -> _Control | None:
        for control in self._controls.values():
            if control.parent and control.parent.display:
                return control
        return None

    def _show_plan(self) -> None:
        values = self.values
        if self._plan:
            self._asked_for = self._plan.asks_for
            self._offer_places(self._plan, values)
            summary = visible_line(self._plan.change.summary)
            self.frame.border_title = Content(shorten_quote(summary, self.app.size.width - _TITLE_MARGINS))
        self._show_fields(values)
        self.text.show("", self._page, subject=self)
        self._previewed = self._describe_preview()
        self.key_bar.refresh()

    def _offer_places(self, plan: Plan, values: Values) -> None:
        """Fill the "into" field with the places where the plan can put the memory."""
        control = self._controls.get("into")
        if plan.destinations and isinstance(control, Choice):
            self._default_place = plan.destinations[0]
            self._default_place_layer = values.get("to")
            control.value = values["into"]
            control.set_options(plan.destinations)

    def _show_fields(self, values: Values) -> None:
        """Hide each optional field that neither the plan nor the person uses, and show the others."""
        for field in self._fields:
            control = self._controls[field.name]
            defaults = ("", field.value, *field.options[:1])
            is_in_use = control is self.focused or values[field.name] not in defaults
            is_wanted = not field.only_if_asked or is_in_use or field.name in self._asked_for
            if control.parent:
                control.parent.display = is_wanted and (field.applies is None or field.applies(values))

    def _page(self) -> Iterator[RenderableType]:
        if self.notice:
            yield marked("⚠", "warning", self.notice)
            yield Text()
        if self._plan:
            yield from self._plan_page(self._plan)

    def _plan_page(self, plan: Plan) -> Iterator[RenderableType]:
        has_tall_form = any(field.lines > 1 for field in self._fields)
        return plan_page(plan, is_brief=has_tall_form)

    def on_input_changed(self) -> None:
        self._update.request()

    on_choice_changed = on_text_area_changed = on_input_changed

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if parameters == ("enter",) and isinstance(self.focused, TextArea):
            return False  # there, enter starts a new line
        return super().check_action(action, parameters)

    async def action_submit(self, _key: str = "") -> None:
        await self.wait_for_earlier_keys()
        self._is_submitted = True
        self._update.request()
        await hold_keys_until(self._update.idle)

    def action_cancel(self) -> None:
        self._is_submitted = False
        if not self.has_class("applying"):
            super().action_cancel()

    def action_step(self, direction: int) -> None:
        if not self.focused:
            self.text.step(direction)
        elif direction > 0:
            self.focus_next()
        else:
            self.focus_previous()

    async def _replan_and_submit(self) -> None:
        if self.values != self._planned_values:
            await self._replan()
        # If a field changed during the planning, another run follows, and that one submits.
        if not self._is_submitted or self.values != self._planned_values:
            return
        self._is_submitted = False
        plan = self._ready_plan
        if plan is None or not self.is_active:
            self._point_at_blocker()
        elif guard_of(self).may_write(self):
            await self._submit(plan)

    def _point_at_blocker(self) -> None:
        control = self._first_needed_control()
        if control:
            self.set_focus(control)
        else:
            self.app.bell()

    async def _replan(self) -> None:
        previous = self._plan
        try:
            with self.progress.working("Updating the preview"):
                await self.prepare()
        except MemtuiError as error:
            self._plan = None
            self.notice = str(error)
        else:
            if previous is None:
                self.notice = ""
            elif self._plan and self._plan.reviewed != previous.reviewed:
                self.notice = CHANGED
                self._is_submitted = False
        self._show_plan()

    async def _submit(self, plan: Plan) -> None:
        self.add_class("applying")
        try:
            with self.progress.working("Writing"):
                applied = await self._apply(plan)
            self.answer(applied)
        except MemtuiError as error:
            self.notice = CHANGED if isinstance(error, Stale) else str(error)
            await self._replan()
        finally:
            self.remove_class("applying")
