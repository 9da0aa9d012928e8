"""Search the memories, and switch between their source and their rendered text."""

from memtui.ui.action import AppScreen
from memtui.ui.background import in_background
from memtui.ui.features.layers.view import LayersView


async def search(screen: AppScreen) -> None:
    view = screen.get_view(LayersView)
    await in_background(view.prepare_search)
    screen.open_view(view)
    view.start_search()


def toggle_source(screen: AppScreen) -> None:
    view = screen.get_view(LayersView)
    view.shows_source = not view.shows_source
    view.show_detail()
