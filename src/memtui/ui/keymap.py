"""The action table, with the keys that the person has chosen."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches

from textual.binding import Binding
from textual.keys import Keys

from memtui.curator import preferences
from memtui.errors import UsageError
from memtui.ui.action import KEY_NAMES, Action, Topic
from memtui.ui.action_table import ACTIONS

_ALIASES = {shown: key for key, shown in KEY_NAMES.items()} | {"return": "enter"}
_NAMED_KEYS = {key.value for key in Keys} | set(KEY_NAMES)
_TAKEN_BY_TERMINALS = ("ctrl+i", "ctrl+m", "ctrl+h", "ctrl+q")


def _parse_key(written: str) -> str:
    """Return Textual's name for a key that is written in any common way, such as Ctrl-Y or ^y."""
    if written in _ALIASES:
        return _ALIASES[written]
    if len(written) == 1 and written.isprintable():
        [binding] = Binding.make_bindings([Binding(written, "")])
        return binding.key
    name = re.sub(r"^(?:control|ctrl|c)[-+]|^\^", "ctrl+", written.lower())
    if shifted := re.fullmatch(r"shift[-+]([a-z])", name):
        return shifted[1].upper()
    name = _ALIASES.get(name, name)
    if name not in _NAMED_KEYS or name in _TAKEN_BY_TERMINALS:
        raise UsageError(
            f"{written} is not a key that can be bound; write one such as a, A, ctrl+a, f2 or comma"
        )
    return name


def _with_keys(name: str, written: str | None) -> Action:
    """Return the named action with these keys, or with its default keys for None."""
    if name not in ACTIONS:
        [nearest] = get_close_matches(name, ACTIONS, n=1, cutoff=0)
        raise UsageError(f"there is no action called {name}; did you mean {nearest}?")
    if written is None:
        return ACTIONS[name]
    keys = [","] if written.strip() == "," else written.replace(",", " ").split()
    if not keys:
        raise UsageError(f'give {name} a key; put a symbol in quotes, as in "#"')
    unique_keys = dict.fromkeys(_parse_key(key) for key in keys)
    return replace(ACTIONS[name], keys=",".join(unique_keys))


def find_clash(action: Action, table: Mapping[str, Action]) -> str:
    """Return a message if another action has the same key in the same view, or else an empty string."""
    for other in table.values():
        views = [view for view in action.views if view in other.views]
        keys = [key for key in action.key_names if key in other.key_names]
        if other.name != action.name and views and keys:
            return (
                f"{keys[0]} is the key of {other.name} in {views[0]}; choose another, or move that one first"
            )
    return ""


def action_table() -> tuple[dict[str, Action], list[str]]:
    """Return the table and the errors in the person's file. A badly bound action keeps its default keys."""
    table = dict(ACTIONS)
    try:
        chosen = preferences.chosen_keys()
    except UsageError as error:
        return table, [str(error)]
    errors = []
    locations = {}
    for written_name, (keys, location) in chosen.items():
        try:
            action = _with_keys(written_name.lower().replace("_", "-"), keys)
        except UsageError as error:
            errors.append(f"{location}: {error}")
        else:
            table[action.name] = action
            locations[action.name] = location
    errors += _reset_clashes(table, locations)
    _free_chosen_keys(table, locations)
    return table, errors


def _reset_clashes(table: dict[str, Action], locations: dict[str, str]) -> list[str]:
    """Give its default keys to each action whose chosen key is taken, the last in the file first.

    A key is taken by another choice, or by movement, without which the app could not be used.
    """
    errors: list[str] = []
    for name in reversed(list(locations)):
        rivals = {
            other.name: other for other in table.values() if other.name in locations or _is_essential(other)
        }
        if clash := find_clash(table[name], rivals):
            errors.append(f"{locations.pop(name)}: {clash}")
            table[name] = ACTIONS[name]
    return errors


def _is_essential(action: Action) -> bool:
    return action.group is Topic.MOVE or action.name == "palette"


def _free_chosen_keys(table: dict[str, Action], chosen_names: Collection[str]) -> None:
    """Take each key that the person has chosen from the actions that have it by default."""
    chosen = {name: table[name] for name in chosen_names}
    for name, action in table.items():
        if chosen and name not in chosen:
            free = [
                key for key in action.keys.split(",") if not find_clash(replace(action, keys=key), chosen)
            ]
            table[name] = replace(action, keys=",".join(free))


def rebind(name: str, keys: str | None) -> Action:
    """Give an action other keys, or its default keys for None, and save the choice."""
    action = _with_keys(name, keys)
    table, _ = action_table()
    if clash := find_clash(action, table):
        raise UsageError(clash)
    if keys is None:
        preferences.choose_keys(name, None)
    else:
        # A comma separates the keys in the file, so that key is saved by its name.
        key_names = ["comma" if key == "," else key for key in action.key_names]
        preferences.choose_keys(name, ", ".join(key_names))
    return action
