"""A form above the live preview of its Change. It asks for whatever the gates still lack."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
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
from memtui.text.display import visible_line
from memtui.ui.backend import Backend, Coalescer, hold_keys_until
from memtui.ui.dialogs.dialog import Dialog
from memtui.ui.guard import guard_of
from memtui.ui.render.parts import marked
from memtui.ui.render.plan import plan_page
from memtui.ui.widgets.bar import Part, hint
from memtui.ui.widgets.choice import Choice
from memtui.ui.widgets.text_view import TextView

Values = Mapping[str, str]

CHANGED = "This changed after it was shown. Nothing was written; here it is as it is now."


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    options: Sequence[str] = ()
    suggestions: Sequence[str] = ()
    is_multiline: bool = False
    only_if_asked: bool = False
    """Hidden until the plan has a use for it."""

    def control(self) -> Input | Choice | TextArea:
        if self.options:
            return Choice(self.options, self.value, id=self.name)
        if self.is_multiline:
            return TextArea(self.value, compact=True, placeholder=self.placeholder, id=self.name)
        suggester = SuggestFromList(map(visible_line, self.suggestions), case_sensitive=False)
        return Input(self.value, self.placeholder, suggester=suggester, compact=True, id=self.name)


class ReviewDialog(Dialog[Applied]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit('enter')", priority=True),
        Binding("ctrl+s", "submit", priority=True),
        Binding("tab", "app.focus_next", priority=True),
        Binding("shift+tab", "app.focus_previous", priority=True),
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
    ]

    def __init__(
        self,
        backend: Backend,
        apply: Callable[[Plan], Awaitable[Applied]],
        verb: str,
        build: Callable[[Values], Intent],
        fields: Sequence[Field] = (),
    ) -> None:
        # It writes before it answers, so it asks the guard itself.
        super().__init__(verb.capitalize(), writes=False)
        self._backend, self._apply, self._verb, self._build = backend, apply, verb, build
        self._fields = fields
        self._controls = {field.name: field.control() for field in fields}
        self.text = TextView()
        self.text.can_focus = False
        self.notice = ""
        self._plan: Plan | None = None
        self._planned_for: Values | None = None
        self._previewed: object = None
        self._is_submitted = False
        self._usual_place: tuple[str | None, str] = ("", "")
        self._update = Coalescer(self, self._replan_and_submit)

    @property
    def values(self) -> Values:
        values = {name: c.text if isinstance(c, TextArea) else c.value for name, c in self._controls.items()}
        if "into" in values:  # until the person chooses, the plan does
            layer, usual = self._usual_place
            values["into"] = values["into"] if layer == values.get("to") and values["into"] != usual else ""
        return values

    @property
    def subject(self) -> object:
        return self._previewed

    def _describe_preview(self) -> object:
        """What the preview stands for. More words in the reason are no news to the person who types them."""
        if self._plan is None or self._planned_for is None:
            return self.notice
        values = {name: value for name, value in self._planned_for.items() if name != "reason"}
        paths = [edit.path for edit in self._plan.change.edits]
        return values, paths, self._plan.checks, self._plan.reviewed, self.notice

    async def prepare(self) -> None:
        """Plan before it opens, so that it opens whole. Raises if there is nothing to review."""
        values = self._planned_for = self.values
        self._plan = await self._backend.run(lambda curator: curator.plan(self._build(values)))

    def body(self) -> ComposeResult:
        for field in self._fields:
            classes = "field multiline" if field.is_multiline else "field"
            yield Horizontal(Label(Content(field.label)), self._controls[field.name], classes=classes)
        assert self.text
        yield self.text.set_class(bool(self._fields), "below-fields")

    def hints(self) -> Sequence[Part]:
        is_clear = self._plan is not None and not self._plan.blockers and not self._plan.is_empty
        key = "ctrl+s" if isinstance(self.focused, TextArea) else "enter"
        fields = [hint("tab", "next field", "app.focus_next")] if len(self._fields) > 1 else []
        submit = hint(key, self._verb, "submit", is_clear)
        return [submit, *fields, hint("pgdn", "scroll", "scroll_text(1)"), hint("esc", "cancel", "cancel")]

    def on_mount(self) -> None:
        self._show()
        if not self._focus_missing():
            self.set_focus(next((c for c in self._controls.values() if c.parent and c.parent.display), None))

    def on_descendant_focus(self) -> None:
        for label, control in zip(self.query(Label), self._controls.values(), strict=True):
            label.set_class(control is self.focused, "current")
        self.key_bar.refresh()

    def _focus_missing(self) -> bool:
        needs = [check.needs for check in self._plan.blockers] if self._plan else []
        control = next((control for name, control in self._controls.items() if name in needs), None)
        if control:
            self.set_focus(control)
        return control is not None

    def _show(self) -> None:
        plan, values = self._plan, self.values
        if plan and plan.destinations and isinstance(places := self._controls.get("into"), Choice):
            self._usual_place = (values.get("to"), plan.destinations[0])
            places.value = values["into"]
            places.offer(plan.destinations)
        for field in self._fields:
            control = self._controls[field.name]
            is_in_use = control is self.focused or values[field.name] not in (
                "",
                field.value,
                *field.options[:1],
            )
            if control.parent and plan:
                control.parent.display = not field.only_if_asked or is_in_use or field.name in plan.asks_for
        if plan:
            self.frame.border_title = Content(visible_line(plan.change.summary))
        assert self.text
        self.text.show("", self._page, self)
        self._previewed = self._describe_preview()
        self.key_bar.refresh()

    def _page(self) -> Iterator[RenderableType]:
        if self.notice:
            yield marked("⚠", "warning", self.notice)
            yield Text()
        if self._plan:
            yield from plan_page(self._plan)

    def on_input_changed(self) -> None:
        self._update.request()

    on_choice_changed = on_text_area_changed = on_input_changed

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_new_line = parameters == ("enter",) and isinstance(self.focused, TextArea)
        return not is_new_line and super().check_action(action, parameters)

    async def action_submit(self, _key: str = "") -> None:
        await self.catch_up()
        self._is_submitted = True
        self._update.request()
        await hold_keys_until(self._update.at_rest)

    def action_cancel(self) -> None:
        self._is_submitted = False
        if not self.has_class("applying"):
            super().action_cancel()

    def action_step(self, direction: int) -> None:
        if self.focused:
            self.focus_next() if direction > 0 else self.focus_previous()
        elif self.text:
            self.text.step(direction)

    async def _replan_and_submit(self) -> None:
        if self.values != self._planned_for:
            await self._replan()
        if self._is_submitted and self.values == self._planned_for:
            self._is_submitted = False
            if self._plan and not self._plan.blockers and not self._plan.is_empty and self.is_active:
                if guard_of(self).may_write(self):
                    await self._submit(self._plan)
            elif not self._focus_missing():
                self.app.bell()

    async def _replan(self) -> None:
        shown = self._plan
        try:
            await self.prepare()
        except MemtuiError as error:
            self._plan, self.notice = None, str(error)
        else:
            if shown is None:
                self.notice = ""
            elif self._plan and self._plan.reviewed != shown.reviewed:
                self.notice, self._is_submitted = CHANGED, False
        self._show()

    async def _submit(self, plan: Plan) -> None:
        self.add_class("applying")
        try:
            self.answer(await self._apply(plan))
        except MemtuiError as error:
            self.notice = CHANGED if isinstance(error, Stale) else str(error)
            await self._replan()
        finally:
            self.remove_class("applying")
