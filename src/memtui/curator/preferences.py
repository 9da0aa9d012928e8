"""The person's theme and keys. They belong to no store, and a fault in them never stops the app."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memtui.errors import UsageError
from memtui.store.config.personal import Settings, personal_path, read_settings, theme_files, write_settings

DEFAULT_THEME = "dark"
COLOURS = (
    "foreground",
    "background",
    "surface",
    "primary",
    "secondary",
    "accent",
    "success",
    "warning",
    "error",
)
_COLOUR = re.compile(r"#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})")
_YES, _NO = ("true", "yes", "on"), ("false", "no", "off")


class Palette(NamedTuple):
    name: str
    is_dark: bool
    colours: Mapping[str, str]


def theme_names() -> list[str]:
    return sorted(theme_files())


def load_theme(name: str) -> Palette:
    """What it leaves out comes from the shipped theme of its name, or else from dark or light."""
    files = theme_files()
    found = next((known for known in files if known.casefold() == name.strip().casefold()), None)
    if not found:
        raise UsageError(f"there is no theme called {name}; choose one of {', '.join(sorted(files))}")
    own = {key.lower(): item for path in files[found] for key, item in read_settings(path).items()}
    dark, place = own.pop("dark", ("true", ""))
    if dark.lower() not in (*_YES, *_NO):
        raise UsageError(f"{place}: dark must be true or false")
    is_dark = dark.lower() in _YES
    colours = {}
    for key, (value, place) in (read_settings(files[DEFAULT_THEME if is_dark else "light"][0]) | own).items():
        if key in COLOURS and (colour := _COLOUR.fullmatch(value.strip())):
            colours[key] = f"#{colour[1]}"
        elif key in COLOURS:
            raise UsageError(f'{place}: write {key} as a colour in quotes, such as "#7AA2F7"')
        elif key not in ("dark", "name"):
            raise UsageError(f"{place}: a theme has no {key}; it has dark, {', '.join(COLOURS)}")
    return Palette(found, is_dark, colours)


def chosen_theme() -> tuple[Palette, str]:
    """With what is wrong, if the usual one has to stand in for it."""
    place = ""
    try:
        name, place = read_settings(personal_path("config.yaml")).get("theme", ("", ""))
        return load_theme(name or DEFAULT_THEME), ""
    except UsageError as error:
        shipped = read_settings(theme_files()[DEFAULT_THEME][0])
        fault = f"{place}: {error}" if str(error).startswith("there is no") else str(error)
        return Palette(DEFAULT_THEME, True, {key: shipped[key][0] for key in COLOURS}), fault


def choose_theme(name: str) -> Palette:
    palette = load_theme(name)
    write_settings(personal_path("config.yaml"), {"theme": palette.name})
    return palette


def chosen_keys() -> Settings:
    return read_settings(personal_path("keys.yaml"))


def choose_keys(action: str, keys: str | None) -> None:
    """None gives it back its usual ones."""
    write_settings(personal_path("keys.yaml"), {action: keys})
