"""The action table, collected from the features. It feeds the keys, the footer, help and the palette."""

from memtui.ui.action import Action, Topic
from memtui.ui.features.budget import fit, folding, profiles, weights
from memtui.ui.features.changes import deciding as changes, marks
from memtui.ui.features.governance import audit, secrets
from memtui.ui.features.health import fixing
from memtui.ui.features.inbox import incidents, messages, tasks
from memtui.ui.features.layers import browsing, outline, pairs
from memtui.ui.features.lifecycle import history, moving, relocating, supersede, tidy, upkeep, writing
from memtui.ui.features.navigation import cursor, filters, help, tabs
from memtui.ui.features.queue import condensing, deciding
from memtui.ui.features.setup import personal, store

_MODULES = (
    fit,
    folding,
    profiles,
    weights,
    audit,
    changes,
    marks,
    secrets,
    fixing,
    incidents,
    messages,
    tasks,
    browsing,
    outline,
    pairs,
    history,
    moving,
    relocating,
    supersede,
    tidy,
    upkeep,
    writing,
    cursor,
    filters,
    help,
    tabs,
    condensing,
    deciding,
    personal,
    store,
)


def _collect_actions() -> dict[str, Action]:
    actions: list[Action] = []
    for module in _MODULES:
        actions += module.ACTIONS
    topics = list(Topic)
    actions.sort(key=lambda action: (topics.index(action.group), action.order))
    return {action.name: action for action in actions}


ACTIONS = _collect_actions()
