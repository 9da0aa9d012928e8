"""The Fit view: tick what should leave, so that a profile fits a limit. The meter shows the result."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.budget.fit import Fit
from memtui.errors import UsageError
from memtui.model.memory import Memory
from memtui.model.profile import Profile, parse_amount
from memtui.queries.budget.fit import FitPlan
from memtui.queries.budget.obstacles import obstacles
from memtui.queries.budget.slimming.step import Step, Way
from memtui.queries.budget.slimming.tree import Branch, weight_tree
from memtui.queries.start.saving import opening_fit
from memtui.snapshot.profiles import profile_from
from memtui.text.display import counted
from memtui.ui.action import AppScreen
from memtui.ui.backend import Backend, Loaded
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.dialogs.review import Values
from memtui.ui.features.budget.meter import meter_profile
from memtui.ui.features.layers.view import LayersView
from memtui.ui.forms import REASON
from memtui.ui.render.fit import FIT_LEGEND, fit_page, fit_row
from memtui.ui.render.parts import marked
from memtui.ui.view import SubView
from memtui.ui.view_names import FIT


class FitView(SubView[Branch]):
    label = FIT
    legend = FIT_LEGEND

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.plan: FitPlan | None = None
        self.moves: dict[str, Way] = {}
        """The way that each ticked step goes, by its ref."""
        self._unfolded: set[str] = set()

    @property
    def profile(self) -> Profile | None:
        return next(iter(self.plan.projected(self.moves)), None) if self.plan else None

    @property
    def step(self) -> Step | None:
        return self.rows.current.step if self.rows.current else None

    @property
    def memory(self) -> Memory | None:
        return self.step.memory if self.step else None

    def start(self, plan: FitPlan, moves: dict[str, Way]) -> None:
        self.plan, self.moves = plan, moves
        self.rows.set_rows([])
        self.rebuild()

    def row_key(self, item: Branch) -> str:
        return item.key

    def draw_row(self, item: Branch) -> tuple[Text, Text]:
        return fit_row(item, self.moves, item.key in self._unfolded)

    def build_rows(self) -> Sequence[Branch]:
        assert self.plan
        if self.plan.snapshot is not self.snapshot:
            self._replan(self.plan)
        self.rows.empty_text = "Nothing loads at start-up."
        return list(self._visible(weight_tree(self.plan.profiles, self.plan.steps)))

    def _visible(self, branches: Sequence[Branch]) -> Iterator[Branch]:
        for branch in branches:
            yield branch
            if branch.file or branch.key in self._unfolded:
                yield from self._visible(branch.children)

    @property
    def can_fold(self) -> bool:
        branch = self.rows.current
        return branch is not None and bool(branch.children) and not branch.file and not self.detail.has_focus

    def toggle_fold(self) -> None:
        assert self.rows.current
        self._unfolded ^= {self.rows.current.key}
        self.rebuild()

    def _replan(self, old_plan: FitPlan) -> None:
        """Plan again after the store has changed, and untick each step whose text has changed."""
        name, folder = old_plan.profile_name, old_plan.folder
        if name and not profile_from(self.snapshot, name, folder):
            name = ""
        self.plan = FitPlan(self.snapshot, name, old_plan.limit, folder)
        self.plan.order_by_age(old_plan.git_days)
        self.moves = {
            ref: way
            for ref, way in self.moves.items()
            if (step := self.plan.by_ref.get(ref))
            and step.memory.hash == old_plan.by_ref[ref].memory.hash
            and way in step.savings
        }

    def tick(self, steps: Sequence[Step]) -> None:
        """Tick them all, or untick them if all are ticked."""
        if all(step.ref in self.moves for step in steps):
            refs = {step.ref for step in steps}
            self.moves = {ref: way for ref, way in self.moves.items() if ref not in refs}
        else:
            self.moves = {step.ref: step.default for step in steps} | self.moves
        self.redraw()

    def redraw(self) -> None:
        self.rows.move_to(self.rows.cursor)  # this redraws the rows, the detail pane and the meter

    def show_detail(self) -> None:
        profile = self.profile
        if self.plan and profile:
            room = profile.limit - profile.tokens
            result = f"{room:,} to spare" if room >= 0 else f"{-room:,} over"
            if room >= 0 and profile.cut_policy:
                result = "Still cut off"
            rules = sum(self.plan.by_ref[ref].rules_leaving for ref in self.moves)
            moving = f"{counted(rules, 'rule')} moving" if rules else "all rules stay"
            title = f"{result} · {moving}"
            self.rows.set_title(title if self.plan.profile_name else f"All · {title}")
        super().show_detail()

    def detail_title(self, item: Branch) -> str:
        return item.title

    def detail_page(self, item: Branch) -> Iterator[RenderableType]:
        assert self.plan
        profile = self.profile
        if item.file and profile and profile.is_over_limit:
            loaded = next(old for old in self.plan.profiles if old.name == profile.name)
            reasons = obstacles(self.snapshot, loaded, offer="policy text that can be ticked")
            yield marked("✗", "blocked", f"{profile.label} is over {profile.limit:,}. {reasons}")
        yield from fit_page(self.plan, item, self.moves)


async def _show_plan(screen: AppScreen, profile_name: str, limit: int, folder: str) -> None:
    snapshot = screen.snapshot
    fitting = await screen.backend.run(lambda _: opening_fit(snapshot, profile_name, limit, folder))
    view = screen.get_view(FitView)
    if screen.view is not view:
        screen.open_view(view)
    view.start(fitting.plan, fitting.moves)


def _plan_of(screen: AppScreen) -> FitPlan:
    plan = screen.get_view(FitView).plan
    assert plan
    return plan


async def open_fit(screen: AppScreen) -> None:
    profile = meter_profile(screen)
    assert profile
    await _show_plan(screen, profile.name, 0, profile.start_folder)


async def set_target(screen: AppScreen) -> None:
    plan = _plan_of(screen)
    name = plan.profile_name
    answer = await screen.ask(Prompt(f"Fit {name or 'each profile'} to how many tokens?"))
    if answer is None:
        return
    limit = parse_amount(answer)
    if not limit:
        raise UsageError("give a number of tokens, such as 10000 or 10k")
    await _show_plan(screen, name, limit, plan.folder)


async def switch_profiles(screen: AppScreen) -> None:
    plan = _plan_of(screen)
    profile = meter_profile(screen)
    assert profile
    await _show_plan(screen, "" if plan.profile_name else profile.name, plan.limit, plan.folder)


def toggle_tick(screen: AppScreen) -> None:
    view = screen.get_view(FitView)
    branch = view.rows.current
    assert branch
    if branch.step:
        view.tick(branch.steps)
        view.rows.step(1)
    else:  # a step that puts text out of reach must be ticked on its own row
        view.tick([step for step in branch.steps if not step.loses_text])


def _policy_steps(screen: AppScreen) -> list[Step]:
    return [step for step in _plan_of(screen).steps if step.reason.is_policy]


def tick_policy(screen: AppScreen) -> None:
    screen.get_view(FitView).tick(_policy_steps(screen))


def switch_way(screen: AppScreen) -> None:
    view = screen.get_view(FitView)
    step = view.step
    assert step
    others = (way for way in step.savings if way is not view.moves.get(step.ref))
    view.moves[step.ref] = next(others, step.default)
    view.redraw()


def needs_steps(screen: AppScreen) -> str:
    branch = screen.get_view(FitView).rows.current
    return "" if branch and branch.steps else "nothing here can move"


def needs_step(screen: AppScreen) -> str:
    return "" if screen.get_view(FitView).step else "go to a single entry first"


def needs_policy_steps(screen: AppScreen) -> str:
    plan = screen.get_view(FitView).plan
    return "" if plan and _policy_steps(screen) else "the policy files hold nothing but rules"


def needs_ticks(screen: AppScreen) -> str:
    return "" if screen.get_view(FitView).moves else "nothing is ticked"


async def apply_fit(screen: AppScreen) -> None:
    plan = _plan_of(screen)
    moves = dict(screen.get_view(FitView).moves)

    def build(values: Values) -> Fit:
        return Fit(
            plan.profile_name, plan.limit, moves, reason=values["reason"], is_partial=True, folder=plan.folder
        )

    if await screen.review("fit", build, [REASON]):
        if plan.profile_name and not plan.folder:
            # Another profile may be the heaviest now, and the meter should show the result.
            screen.get_view(LayersView).profile_name = plan.profile_name
        screen.leave_view()
