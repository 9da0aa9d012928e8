"""Search the memories, and switch between their source and their rendered text."""

from memtui.ui.action import Action, AppScreen, Topic
from memtui.ui.availability import needs_memory
from memtui.ui.features.layers.view import LayersView
from memtui.ui.view_names import LAYERS, TABS


def search(screen: AppScreen) -> None:
    view = screen.get_view(LayersView)
    screen.open_view(view)
    view.start_search()


def toggle_source(screen: AppScreen) -> None:
    view = screen.get_view(LayersView)
    view.shows_source = not view.shows_source
    view.show_detail()


ACTIONS = [
    Action(name="search", keys="slash", description="Search titles and text, archives included",
           footer="search", group=Topic.VIEW, order=30, views=TABS, run=search),
    Action(name="source", keys="t", description="Switch between source and rendered text",
           group=Topic.VIEW, order=70, views=(LAYERS,), run=toggle_source, why_not=needs_memory),
]  # fmt: skip
