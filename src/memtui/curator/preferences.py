"""The person's theme and keys. They belong to no store, and an error in them never stops the app."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from memtui.errors import UsageError
from memtui.store.config.personal import Settings, personal_path, read_settings, theme_files, write_settings
from memtui.text.regex import Regex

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
_COLOUR = Regex(r"#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})")
_YES = ("true", "yes", "on")
_NO = ("false", "no", "off")


class _UnknownTheme(UsageError):
    """No theme has that name. Unlike other errors in a theme, it names no file."""


class Palette(NamedTuple):
    name: str
    is_dark: bool
    colours: Mapping[str, str]


def theme_names() -> list[str]:
    return sorted(theme_files())


def load_theme(name: str) -> Palette:
    """Read a theme. What it leaves out comes from the shipped theme of its name, or from dark or light."""
    files = theme_files()
    name = _find_theme(name, files)
    settings: Settings = {}
    for path in files[name]:
        settings.update({key.lower(): setting for key, setting in read_settings(path).items()})
    dark, place = settings.pop("dark", ("true", ""))
    if dark.lower() not in (*_YES, *_NO):
        raise UsageError(f"{place}: dark must be true or false")
    is_dark = dark.lower() in _YES
    base_theme = DEFAULT_THEME if is_dark else "light"
    return Palette(name, is_dark, _parse_colours(read_settings(files[base_theme][0]) | settings))


def _find_theme(name: str, names: Collection[str]) -> str:
    for candidate in names:
        if candidate.casefold() == name.strip().casefold():
            return candidate
    raise _UnknownTheme(f"there is no theme called {name}; choose one of {', '.join(sorted(names))}")


def _parse_colours(settings: Settings) -> dict[str, str]:
    colours = {}
    for key, (value, place) in settings.items():
        if key in ("dark", "name"):
            continue
        if key not in COLOURS:
            raise UsageError(f"{place}: a theme has no {key}; it has dark, {', '.join(COLOURS)}")
        colour = _COLOUR.fullmatch(value.strip())
        if not colour:
            raise UsageError(f'{place}: write {key} as a colour in quotes, such as "#7AA2F7"')
        colours[key] = f"#{colour[1]}"
    return colours


def chosen_theme() -> tuple[Palette, str]:
    """Return the person's theme and "". If it cannot be read, return the default theme and the error."""
    place = ""
    try:
        name, place = read_settings(personal_path("config.yaml")).get("theme", ("", ""))
        return load_theme(name or DEFAULT_THEME), ""
    except _UnknownTheme as error:
        problem = f"{place}: {error}"
    except UsageError as error:
        problem = str(error)
    shipped = read_settings(theme_files()[DEFAULT_THEME][0])
    return Palette(DEFAULT_THEME, True, _parse_colours(shipped)), problem


def choose_theme(name: str) -> Palette:
    palette = load_theme(name)
    write_settings(personal_path("config.yaml"), {"theme": palette.name})
    return palette


def chosen_keys() -> Settings:
    return read_settings(personal_path("keys.yaml"))


def choose_keys(action: str, keys: str | None) -> None:
    """Bind keys to an action. With None, it gets its default keys back."""
    write_settings(personal_path("keys.yaml"), {action: keys})
