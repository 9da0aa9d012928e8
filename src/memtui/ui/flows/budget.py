"""Open a profile, fit it to a limit, and change what loads."""

from typing import TYPE_CHECKING

from memtui.actions.budget.fit import Fit
from memtui.actions.budget.loading import RaiseLine, SetLoad
from memtui.errors import UsageError
from memtui.model.layer import Load
from memtui.model.profile import Cut, Profile, amount_of
from memtui.queries.budget.fit import FitPlan
from memtui.ui.dialogs.prompt import Prompt
from memtui.ui.flows.rulings import REASON

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


def open_weights(screen: "MainScreen", profile: Profile) -> None:
    screen.weights_view.profile_name = profile.name
    screen.weights_view.rows.clear_marks()
    screen.weights_view.rows.set_rows([])
    screen.open_view(screen.weights_view)
    screen.weights_view.rebuild()


async def open_fit(screen: "MainScreen") -> None:
    profile, snapshot = screen.profile, screen.snapshot
    assert profile
    written = await screen.ask(Prompt(f"Fit {profile.name} to how many tokens?", str(profile.limit)))
    if written is None:
        return
    if not (limit := amount_of(written)):
        raise UsageError("give a number of tokens, such as 10000 or 10k")
    fitting = await screen.backend.run(lambda _: FitPlan(snapshot, profile, limit))
    moves = fitting.propose()
    screen.open_view(screen.fit_view)
    screen.fit_view.start(fitting, moves if fitting.is_met(moves) else {})


async def apply_fit(screen: "MainScreen") -> None:
    fitting, moves = screen.fit_view.fitting, dict(screen.fit_view.moves)
    assert fitting
    if await screen.review(
        "fit", lambda v: Fit(fitting.profile.name, fitting.limit, moves, v["reason"], True), [REASON]
    ):
        screen.leave_walk()


async def toggle_load(screen: "MainScreen") -> None:
    memories = screen.view.memories
    load = Load.ON_DEMAND if all(memory.loads_at_start for memory in memories) else Load.ALWAYS
    await screen.perform("change", SetLoad(tuple(memory.ref for memory in memories), load))


async def raise_line(screen: "MainScreen") -> None:
    row, memory = screen.view.rows.current, screen.view.memory
    await screen.perform(
        "move up",
        RaiseLine(memory.ref if memory else f"{row.path}:{row.line}" if isinstance(row, Cut) else ""),
    )
