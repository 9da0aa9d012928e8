"""The profile that the meter shows."""

from memtui.model.profile import Profile
from memtui.ui.action import AppScreen
from memtui.ui.features.layers.view import LayersView


def meter_profile(screen: AppScreen) -> Profile | None:
    return screen.view.profile or screen.get_view(LayersView).profile


def needs_profile(screen: AppScreen) -> str:
    return "" if meter_profile(screen) else "nothing loads at start-up yet"
