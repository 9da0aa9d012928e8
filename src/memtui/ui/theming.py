"""Apply a colour theme to the app."""

from typing import Any

from textual.app import App
from textual.theme import Theme

from memtui.curator.preferences import Palette


def apply_theme(app: App[Any], palette: Palette) -> None:
    colours: dict[str, Any] = dict(palette.colours)
    app.register_theme(Theme(palette.name, dark=palette.is_dark, panel=colours["surface"], **colours))
    if app.theme == palette.name:  # repaint anyway, because the theme's file may have changed
        app.mutate_reactive(App.theme)
    app.theme = palette.name
