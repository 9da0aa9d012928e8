"""The few rows below a proposal that say what approving it would do, and what stands in the way."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.strip import Strip

from memtui.actions.engine.budget_checks import OVER_BUDGET
from memtui.actions.engine.plan import Plan
from memtui.actions.queue.approve import LONG
from memtui.actions.queue.checklist import QueueItem
from memtui.frozen import frozen
from memtui.model.change import Check, Verdict
from memtui.queries.queue.condensing import short_form_tokens, why_not_lower
from memtui.queries.reach.wording import Tone, describe_growth, describe_losses
from memtui.text.display import counted, quoted
from memtui.ui.key_hints import key_for
from memtui.ui.render.parts import Hanging, marked
from memtui.ui.render.plan import TONE_STYLES, is_about_store, problem_line, worst_first
from memtui.ui.styles import block, line
from memtui.ui.widgets.line_view import LineView

_BORDER_ROWS = 2
_SCREEN_ROWS_PER_ROW = 4
"""The summary may take a quarter of the screen, so that the text keeps the rest."""
_FEWEST_ROWS = 3


@frozen
class _Line:
    content: Hanging
    name: str = ""
    """The few words that name it if there is no room to show it."""
    may_wrap: bool = True


class Summary(LineView, can_focus=False):
    """The pane below a proposal's text. It does not scroll, so that a blocker stays in view."""

    def __init__(self) -> None:
        super().__init__(id="queue-summary")
        self._lines: Sequence[_Line] = ()
        self._rows: Sequence[Text] = ()
        self._is_waiting = False
        self.is_complete = True
        """False if something about this proposal had to be cut or left out."""

    def show(self, item: QueueItem, preview: Plan | str | None, notice: str) -> None:
        """Sum up an item. `preview` is the plan to approve it, or an error, or None until it is known."""
        checks = preview.checks if isinstance(preview, Plan) else item.checks
        self._is_waiting = preview is None
        self._lines = list(_summary_lines(item, preview, notice))
        self.border_title = _checklist(checks)
        self._lay_out()

    def _lay_out(self) -> None:
        width = self.size.width
        if not width:
            return
        room = max(_FEWEST_ROWS, self.screen.size.height // _SCREEN_ROWS_PER_ROW)
        previous_height = len(self._rows)
        self._rows = self._fit(width, room)
        if self._is_waiting:  # the next plan is probably as tall as the last, and the border should not jump
            self._rows += [Text()] * (min(room, previous_height) - len(self._rows))
        self.styles.height = len(self._rows) + _BORDER_ROWS
        self.refresh()

    def _fit(self, width: int, room: int) -> list[Text]:
        """Give each line a row, and the spare rows to the first lines that need them."""
        lines = self._lines
        left_out: Sequence[_Line] = ()
        if len(lines) > room:
            lines, left_out = lines[: room - 1], lines[room - 1 :]
        spare = max(0, room - len(self._lines))
        self.is_complete = not left_out
        rows: list[Text] = []
        for each in lines:
            wrapped = list(each.content.rows(self.console, width))
            count = min(len(wrapped), 1 + spare) if each.may_wrap else 1
            spare -= count - 1
            rows += wrapped[:count]
            if count < len(wrapped):
                self.is_complete = self.is_complete and not each.may_wrap
                rows[-1] = Text.assemble(rows[-1][: len(rows[-1].plain.rstrip())], " ", wrapped[count][2:])
                rows[-1].truncate(width - 1, overflow="crop")
                rows[-1].append("…")
        if left_out:
            names = ", ".join(dict.fromkeys(each.name for each in left_out if each.name))
            rows.append(line(f"⚠ {key_for('proposal-diff')} shows {len(left_out)} more: {names}", "warning"))
        return rows

    def render_line(self, y: int) -> Strip:
        return self.to_strip(self._rows[y] if y < len(self._rows) else Text())

    def on_resize(self) -> None:
        self._lay_out()


def _checklist(checks: Sequence[Check]) -> str:
    """Return the checklist in one line. It has only the checks' own names, so it is safe as markup."""
    parts = []
    kinds = [(Verdict.BLOCKED, "blocker", "$error"), (Verdict.WARNING, "warning", "$warning")]
    for verdict, noun, colour in kinds:
        count = sum(check.verdict is verdict for check in worst_first(checks))
        if count:
            parts.append(f"[{colour}]{verdict.glyph} {counted(count, noun)}[/]")
    passed = dict.fromkeys(check.name for check in checks if check.verdict is Verdict.MET)
    parts += [f"[$success]{Verdict.MET.glyph}[/] {name}" for name in passed]
    return "  ".join(parts)


def _summary_lines(item: QueueItem, preview: Plan | str | None, notice: str) -> Iterator[_Line]:
    """Yield the most serious first: blockers, losses, warnings, and then the effect."""
    if notice:
        yield _Line(marked("⚠", "warning", Text(notice, "overridden")))
    if isinstance(preview, str):
        yield _Line(marked("✗", "blocked", preview))
        return
    checks = worst_first(preview.checks if preview else item.checks)
    for check in checks:
        if check.verdict is Verdict.BLOCKED:
            yield _Line(problem_line(check), check.name)
    if preview:
        yield from _loss_lines(preview)
    for check in checks:
        if check.name == LONG:
            yield _Line(_advice_on_length(item), check.name)
        elif check.verdict not in (Verdict.BLOCKED, Verdict.MET) and check.name != OVER_BUDGET:
            yield _Line(problem_line(check), check.name, may_wrap=not is_about_store(check, preview))
    if item.replaces and not any(check.name == "supersedes" for check in checks):
        titles = ", ".join(quoted(old.title, 60) for old in item.replaces)
        yield _Line(marked("→", "muted", f"replaces {titles}"), "what it replaces")
    yield _effect_line(preview)


def _loss_lines(plan: Plan) -> Iterator[_Line]:
    for tone, text in describe_losses(plan.effects or ()):
        mark, _, words = text.partition(" ")
        name = "a lost rule" if tone is Tone.RULE_LOSS else "a loss"
        yield _Line(marked(mark, TONE_STYLES[tone], block(words, TONE_STYLES[tone])), name)


def _advice_on_length(item: QueueItem) -> Hanging:
    assert item.proposal.subject
    tokens = short_form_tokens(item.proposal.subject)
    advice = Text.assemble(
        ("long ", "warning"), (key_for("approve-condensed"), "key"), f" condenses it to ≈{tokens:,} tokens"
    )
    if not why_not_lower(item.proposal):
        advice = Text.assemble(advice, "; ", (key_for("file"), "key"), " files it lower")
    return marked(Verdict.WARNING.glyph, "warning", advice)


def _effect_line(plan: Plan | None) -> _Line:
    if plan is None:
        return _Line(marked("≈", "faint", Text("Working out the effect…", "faint")))
    growth = line(describe_growth(plan.effects or ()))
    if any(check.name == OVER_BUDGET for check in plan.checks):
        return _Line(
            marked("⚠", "warning", Text.assemble((f"{OVER_BUDGET} ", "warning"), growth)), OVER_BUDGET
        )
    return _Line(marked("≈", "muted", growth), "the effect")
