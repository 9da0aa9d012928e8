"""The action table, collected from the features. It feeds the keys, the footer, help and the palette."""

from memtui.ui.action import Action, Topic
from memtui.ui.features.budget import actions as budget
from memtui.ui.features.changes import actions as changes
from memtui.ui.features.drafting import actions as drafting
from memtui.ui.features.governance import actions as governance
from memtui.ui.features.health import actions as health
from memtui.ui.features.inbox import actions as inbox
from memtui.ui.features.layers import actions as layers
from memtui.ui.features.lifecycle import actions as lifecycle
from memtui.ui.features.navigation import actions as navigation, cursor, tabs
from memtui.ui.features.queue import actions as queue
from memtui.ui.features.setup import actions as setup

_MODULES = (
    budget,
    changes,
    drafting,
    governance,
    health,
    inbox,
    layers,
    lifecycle,
    navigation,
    queue,
    setup,
    cursor,
    tabs,
)


def _collect_actions() -> dict[str, Action]:
    actions: list[Action] = []
    for module in _MODULES:
        actions += module.ACTIONS
    topics = list(Topic)
    actions.sort(key=lambda action: (topics.index(action.group), action.order))
    return {action.name: action for action in actions}


ACTIONS = _collect_actions()
