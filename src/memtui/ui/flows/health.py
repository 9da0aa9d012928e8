"""Mend and dismiss findings."""

from typing import TYPE_CHECKING

from memtui.actions.health.fix import Dismiss, Fix
from memtui.ui.flows.rulings import REASON

if TYPE_CHECKING:
    from memtui.ui.main_screen import MainScreen


def _chosen(screen: "MainScreen") -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Their rules, and their ids."""
    findings = screen.health_view.rows.chosen
    return tuple(sorted({finding.rule for finding in findings})), screen.health_view.names_of(findings)


async def fix(screen: "MainScreen") -> None:
    """Like an approval, it is not asked about again if its preview is on screen."""
    intent, view = Fix(*_chosen(screen)), screen.health_view
    if view.shown_plan and not view.shown_plan.is_empty and not view.rows.marked:
        await screen.perform("fix", intent)
    else:
        await screen.review("fix", lambda _: intent)


async def fix_rule(screen: "MainScreen") -> None:
    rules, _ = _chosen(screen)
    await screen.review("fix", lambda values: Fix(rules, (), values["reason"]), [REASON])


async def dismiss(screen: "MainScreen") -> None:
    rules, names = _chosen(screen)
    await screen.review("dismiss", lambda values: Dismiss(names, values["reason"], rules), [REASON])
