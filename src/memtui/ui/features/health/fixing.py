"""The keys of the Health tab: fix, dismiss, and choose which findings are listed."""

from dataclasses import replace

from memtui.actions.changes.retire_again import KeepReturned
from memtui.actions.engine.losses import LOSES
from memtui.actions.health.fix import Dismiss, Fix
from memtui.ui.action import AppScreen
from memtui.ui.availability import needs_row
from memtui.ui.dialogs.review import Field
from memtui.ui.features.health.findings import HealthView
from memtui.ui.forms import NO_YES, REASON
from memtui.ui.key_hints import key_for


def needs_finding(screen: AppScreen) -> str:
    view = screen.get_view(HealthView)
    if view.rows.current and view.filter.dismissed:
        return "it is dismissed already"
    return needs_row(screen)


def needs_fixable(screen: AppScreen) -> str:
    reason = needs_finding(screen)
    if reason:
        return reason
    if any(finding.is_fixable for finding in screen.get_view(HealthView).chosen_findings):
        return ""
    return f"there is no automatic fix; {key_for('edit')} edits it, and {key_for('dismiss')} dismisses it"


def needs_retirable(screen: AppScreen) -> str:
    if any(finding.is_fixable for finding in screen.get_view(HealthView).chosen_findings):
        return ""
    return f"only a change to it was approved; {key_for('edit')} edits it"


def needs_group(screen: AppScreen) -> str:
    view = screen.get_view(HealthView)
    if view.can_fold or view.is_on_member:
        return ""
    return "no other finding has the same cause"


async def fix(screen: AppScreen) -> None:
    """Fix at once if the preview is on screen already. Otherwise show the preview first."""
    view = screen.get_view(HealthView)
    intent = Fix(view.chosen_rules, view.chosen_ids)
    plan = None if view.rows.marked else view.shown_plan
    if plan and any(check.name == LOSES for check in plan.blockers):
        field = Field("anyway", "Accept the loss", options=NO_YES)
        await screen.review("fix", lambda values: replace(intent, anyway=values["anyway"] == "yes"), [field])
    elif plan and not plan.is_empty:
        await screen.perform("fix", intent)
    else:
        await screen.review("fix", lambda _: intent)


async def fix_rule(screen: AppScreen) -> None:
    view = screen.get_view(HealthView)
    rules, ids = view.chosen_rules, view.ids_of_chosen_rules
    await screen.review("fix", lambda values: Fix(rules, ids, values["reason"]), [REASON])


async def dismiss(screen: AppScreen) -> None:
    view = screen.get_view(HealthView)
    ids, rules = view.chosen_ids, view.chosen_rules
    await screen.review("dismiss", lambda values: Dismiss(ids, values["reason"], rules), [REASON])


async def keep_in_use(screen: AppScreen) -> None:
    """Keep text that is back. It always asks first, since on other rows the same key applies a fix."""
    names = tuple(finding.other for finding in screen.get_view(HealthView).chosen_findings)
    await screen.review("keep", lambda values: KeepReturned(names, values["reason"]), [REASON])


def toggle_dismissed(screen: AppScreen) -> None:
    view = screen.get_view(HealthView)
    view.set_filter(replace(view.filter, dismissed=not view.filter.dismissed))


def toggle_all_rules(screen: AppScreen) -> None:
    view = screen.get_view(HealthView)
    view.set_filter(replace(view.filter, all_rules=not view.filter.all_rules))


def open_health(screen: AppScreen) -> None:
    screen.open_view(screen.get_view(HealthView))


def toggle_fold(screen: AppScreen) -> None:
    screen.get_view(HealthView).toggle_fold()
