"""Render a branch of a fit's tree as a row, and as a page."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from memtui.model.layer import Load
from memtui.model.profile import LoadedAs
from memtui.model.reach import Reach
from memtui.queries.budget.fit import FitPlan
from memtui.queries.budget.slimming.sharing import shared_pointer
from memtui.queries.budget.slimming.step import Moves, Step, Way
from memtui.queries.budget.slimming.tree import Branch
from memtui.text.display import counted, format_token_count, shorten
from memtui.ui.render.memory import body_lines
from memtui.ui.render.memory_row import LOAD_GLYPHS, REACH_GLYPHS
from memtui.ui.render.outline import RULE_MARK
from memtui.ui.render.parts import Divider, marked, slow_if_long
from memtui.ui.styles import line

_GLYPHS = {
    Way.ARCHIVE: LOAD_GLYPHS[Load.ARCHIVE],
    Way.ON_DEMAND: LOAD_GLYPHS[Load.ON_DEMAND],
    Way.SCOPED: REACH_GLYPHS[Reach.SCOPED],
}
FIT_LEGEND = "  ".join(
    [*(f"{glyph} {way}" for way, glyph in _GLYPHS.items()), f"{RULE_MARK} moves rules", "? check its bounds"]
)


def fit_row(branch: Branch, moves: Moves, is_unfolded: bool) -> tuple[Text, Text]:
    ticked = [step for step in branch.steps if step.ref in moves]
    if not branch.steps:
        box = " ·  "
    elif not ticked:
        box = "[ ] "
    elif len(ticked) == len(branch.steps):
        box = "[x] "
    else:
        box = "[-] "
    title = shorten(branch.title, 200)
    folder = ""
    style = "" if ticked else "muted"
    if branch.file:
        style = "strong"
        if branch.file.role is LoadedAs.FILE:
            folder, _, title = title.rpartition("/")
    elif branch.children:
        title = f"{'-' if is_unfolded else '+'} {title} ({len(branch.steps)})"
    left = Text.assemble(" " * branch.depth, (box, "key" if ticked else "faint"), line(title, style))
    if folder:
        left.append_text(Text.assemble(" ", line(folder, "faint")))

    right = Text()
    step = branch.step
    if step and step.memory.boundary_doubt:
        right.append("? ", "warning")
    if step and step.rules_leaving:
        right.append(f"{RULE_MARK}{step.rules_leaving} ", "warning" if ticked else "muted")
    right.append(format_token_count(branch.tokens).rjust(5) + " ", "muted")
    right.append(_GLYPHS[moves[step.ref]] if step and ticked else " ", "met")
    return left, right


def fit_page(plan: FitPlan, branch: Branch, moves: Moves) -> Iterator[RenderableType]:
    if branch.step:
        yield from _step_page(branch.step, moves.get(branch.step.ref))
        return
    if not branch.steps:
        if branch.file and branch.file.is_vendors:
            yield marked("·", "faint", "It is a vendor's own prompt, so it is a fixed cost.")
        else:
            yield marked("·", "faint", "Nothing in it can move.")
        return
    ticked = {step.ref: moves[step.ref] for step in branch.steps if step.ref in moves}
    saved = sum(plan.saved_by_file(ticked).values())
    yield marked(
        "→", "key", f"{len(ticked)} of {len(branch.steps)} move, which saves {max(0, saved):,} tokens."
    )
    if not branch.file:
        for steps in plan.shared_groups(ticked):
            pointer = shared_pointer(plan.snapshot, steps)
            yield Divider("One pointer stays")
            yield line(f"{pointer.title} — {pointer.when}" if pointer.when else pointer.title)
    yield Divider("In it")
    for child in branch.children:
        yield marked("·", "faint", line(f"{child.tokens:,}  {shorten(child.title, 200)}"))


def _step_page(step: Step, way: Way | None) -> Iterator[RenderableType]:
    memory = step.memory
    shown_way = way or step.default
    outcome = f"{'Goes' if way else 'Would go'} {_outcome(step, shown_way)}"
    yield marked("→", "key", line(outcome, "strong"))
    yield marked("·", "faint", line(f"It saves {step.savings[shown_way]:,} tokens. Why: {step.why}."))
    if step.rules_leaving:
        yield marked(
            RULE_MARK, "warning", f"{counted(step.rules_leaving, 'rule')} would no longer load at start."
        )
    if memory.boundary_doubt:
        yield marked("?", "warning", f"Check where it starts and ends: {memory.boundary_doubt}.")
    yield from slow_if_long(memory.text)
    if step.stays and shown_way is Way.ON_DEMAND:
        yield Divider("What stays at start")
        yield from body_lines(step.stays, as_source=False)
    yield Divider("All of it")
    yield from body_lines(memory.body, as_source=False)


def _outcome(step: Step, way: Way) -> str:
    if way is Way.ARCHIVE:
        return "to the archive"
    if way is Way.SCOPED:
        return f"to a rule for {', '.join(step.globs)}"
    if step.destination:
        return f"to {step.destination}"
    return "on demand, with a shared pointer" if step.shared_title else "on demand"
