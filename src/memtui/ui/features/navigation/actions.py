"""This feature's rows of the action table. Their functions are imported on first use."""

from typing import TYPE_CHECKING

from memtui.ui.action import Action, Topic
from memtui.ui.availability import needs_columns
from memtui.ui.late import LateModule
from memtui.ui.view_names import (
    AUDIT,
    BUDGET,
    CHANGES_VIEWS,
    HEALTH_VIEWS,
    INBOX,
    INCIDENTS,
    LAYERS,
    START,
    TASKS,
    WEIGHTS,
)

if TYPE_CHECKING:
    from memtui.ui.features.navigation import filters, help
else:
    filters = LateModule("memtui.ui.features.navigation.filters")
    help = LateModule("memtui.ui.features.navigation.help")

_VIEWS_WITH_FILTERS = (START, WEIGHTS, *CHANGES_VIEWS, LAYERS, INBOX, *HEALTH_VIEWS, AUDIT)
_VIEWS_WITH_COLUMNS = (*CHANGES_VIEWS, INBOX, INCIDENTS, TASKS, START, LAYERS, WEIGHTS, BUDGET, AUDIT)

ACTIONS = [
    Action(name="filter", keys="f", description="Filter the list", footer="filter",
           group=Topic.VIEW, order=60, views=_VIEWS_WITH_FILTERS, run=filters.choose_filter),
    Action(name="sort", keys="o", description="Order the list by a column", footer="order",
           group=Topic.VIEW, order=61, views=_VIEWS_WITH_COLUMNS,
           run=filters.choose_sort, why_not=needs_columns),
    Action(name="sort-by-use", keys="", description="Order by how many sessions opened each note",
           group=Topic.VIEW, order=63, views=(LAYERS, START),
           run=filters.toggle_order, why_not=filters.needs_sessions),
    Action(name="symbols", keys="", description="Explain the symbols and the keys",
           group=Topic.MORE, order=55, run=help.show_symbols),
    Action(name="palette", keys="colon,ctrl+p", description="Find any action by name",
           group=Topic.MORE, order=60, while_typing=True, run=help.show_palette),
    Action(name="help", keys="question_mark", description="Open the menu of what applies here",
           group=Topic.MORE, order=70, while_typing=True, run=help.show_menu),
]  # fmt: skip
