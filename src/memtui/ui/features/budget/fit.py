"""The Fit view: tick the memories to move so that a profile fits a limit. The meter shows the result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.budget.fit import Fit
from memtui.errors import UsageError
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.model.profile import Profile, parse_amount
from memtui.queries.budget.fit import Candidate, EvictTo, FitPlan, obstacles
from memtui.text.display import format_token_count, shorten
from memtui.ui.action import Action, AppScreen, Topic
from memtui.ui.availability import needs_row
from memtui.ui.backend import Backend, Loaded
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.dialogs.review import Values
from memtui.ui.features.budget.profiles import meter_profile, named_profile, needs_profile
from memtui.ui.forms import REASON
from memtui.ui.render.memory import LOAD_GLYPHS, memory_page
from memtui.ui.render.parts import marked
from memtui.ui.styles import line
from memtui.ui.view import SubView, with_headings
from memtui.ui.view_names import BUDGET, FIT, HEALTH, WEIGHTS
from memtui.ui.widgets.row_list import Group

_OUTCOMES = {EvictTo.ARCHIVE: "To the archive", EvictTo.ON_DEMAND: "On demand, with a pointer", None: "Stays"}


class FitView(SubView[Candidate]):
    label = FIT
    legend = "▫ to the archive  ○ on demand  ? check where it starts and ends"

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.plan: FitPlan | None = None
        self.moves: dict[str, EvictTo] = {}
        """Where each ticked memory goes, by its ref."""

    @property
    def profile(self) -> Profile | None:
        return self.plan.projected(self.moves) if self.plan else None

    @property
    def memory(self) -> Memory | None:
        return self.rows.current.memory if self.rows.current else None

    def start(self, plan: FitPlan) -> None:
        """Show a plan. Its suggested moves start ticked, if they meet the limit."""
        moves = plan.propose()
        self.plan = plan
        self.moves = moves if plan.is_met(moves) else {}
        self.rows.set_rows([])
        self.rebuild()

    def row_key(self, item: Candidate) -> str:
        return item.memory.ref

    def draw_row(self, item: Candidate) -> tuple[Text, Text]:
        destination = self.moves.get(item.memory.ref)
        title = shorten(item.memory.title, 200)
        doubt = Text("? " if item.memory.boundary_doubt else "", "warning")
        saving = format_token_count(item.savings[destination or item.default]).rjust(5)
        if destination:
            glyph = LOAD_GLYPHS[Load(destination)]
            return Text.assemble(("[x] ", "key"), doubt, line(title)), Text(f"{glyph}{saving}", "met")
        return Text.assemble(("[ ] ", "faint"), doubt, line(title, "muted")), Text(f" {saving}", "faint")

    def build_rows(self) -> Sequence[Candidate | Group]:
        assert self.plan
        if self.plan.snapshot is not self.snapshot:
            self._replan(self.plan)
        self.rows.empty_text = f"Nothing here can be moved. {obstacles(self.snapshot, self.plan.profile)}"
        return with_headings(self.plan.candidates, lambda candidate: candidate.reason)

    def _replan(self, old_plan: FitPlan) -> None:
        """Plan again after the store has changed, and untick each memory whose text has changed."""
        profile = named_profile(self.snapshot, old_plan.profile.name) or replace(old_plan.profile, files=())
        self.plan = FitPlan(self.snapshot, profile, old_plan.limit)
        old_texts = {(item.memory.ref, item.memory.hash) for item in old_plan.candidates}
        new_texts = {(item.memory.ref, item.memory.hash) for item in self.plan.candidates}
        unchanged = {ref for ref, _ in old_texts & new_texts}
        self.moves = {ref: destination for ref, destination in self.moves.items() if ref in unchanged}

    def show_detail(self) -> None:
        profile = self.profile
        if profile:
            room = profile.limit - profile.tokens
            result = f"{room:,} to spare" if room >= 0 else f"{-room:,} still over"
            self.rows.set_title(f"{len(self.moves)} of {len(self.rows.items)} move · {result}")
        super().show_detail()

    def detail_title(self, item: Candidate) -> str:
        return item.memory.title

    def detail_page(self, item: Candidate) -> Iterator[RenderableType]:
        assert self.plan
        archive_all = {candidate.memory.ref: EvictTo.ARCHIVE for candidate in self.plan.candidates}
        if not self.plan.is_met(archive_all):
            reasons = obstacles(self.snapshot, self.plan.profile)
            yield marked("✗", "blocked", f"The limit cannot be met. {reasons}")
        outcome = _OUTCOMES[self.moves.get(item.memory.ref)]
        yield marked("→", "key", Text.assemble((f"{outcome}: ", "strong"), line(item.why)))
        if item.memory.boundary_doubt:
            yield marked("?", "warning", f"Check where it starts and ends: {item.memory.boundary_doubt}.")
        yield from memory_page(self.snapshot, item.memory, as_source=False, commits=())


async def open_fit(screen: AppScreen) -> None:
    profile = meter_profile(screen)
    snapshot = screen.snapshot
    assert profile
    answer = await screen.ask(Prompt(f"Fit {profile.name} to how many tokens?", str(profile.limit)))
    if answer is None:
        return
    limit = parse_amount(answer)
    if not limit:
        raise UsageError("give a number of tokens, such as 10000 or 10k")
    plan = await screen.backend.run(lambda _: FitPlan(snapshot, profile, limit))
    view = screen.get_view(FitView)
    screen.open_view(view)
    view.start(plan)


def toggle_tick(screen: AppScreen) -> None:
    view = screen.get_view(FitView)
    item = view.rows.current
    assert item
    if item.memory.ref in view.moves:
        del view.moves[item.memory.ref]
    else:
        view.moves[item.memory.ref] = item.default
    view.rows.step(1)


def switch_destination(screen: AppScreen) -> None:
    view = screen.get_view(FitView)
    item = view.rows.current
    assert item
    current = view.moves.get(item.memory.ref)
    others = (destination for destination in item.savings if destination is not current)
    view.moves[item.memory.ref] = next(others, item.default)
    view.rows.move_to(view.rows.cursor)  # this redraws the row, the detail pane and the meter


def needs_ticks(screen: AppScreen) -> str:
    return "" if screen.get_view(FitView).moves else "nothing is ticked"


async def apply_fit(screen: AppScreen) -> None:
    view = screen.get_view(FitView)
    plan = view.plan
    moves = dict(view.moves)
    assert plan

    def build(values: Values) -> Fit:
        return Fit(plan.profile.name, plan.limit, moves, reason=values["reason"], is_partial=True)

    if await screen.review("fit", build, [REASON]):
        screen.leave_view()


ACTIONS = [
    Action(name="fit", keys="F", description="Fit the profile to a token limit", footer="fit",
           group=Topic.BUDGET, order=30, views=(BUDGET, WEIGHTS, HEALTH),
           run=open_fit, why_not=needs_profile),
    Action(name="tick", keys="space", description="Tick or untick", footer="tick",
           group=Topic.BUDGET, order=40, views=(FIT,), run=toggle_tick, why_not=needs_row),
    Action(name="way", keys="L", description="Switch between archiving and loading on demand",
           footer="archive/on demand",
           group=Topic.BUDGET, order=50, views=(FIT,), run=switch_destination, why_not=needs_row),
    Action(name="apply-fit", keys="a", description="Preview and apply the ticked moves", footer="apply…",
           group=Topic.BUDGET, order=60, views=(FIT,), run=apply_fit, why_not=needs_ticks),
]  # fmt: skip
