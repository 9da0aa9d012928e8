"""The action table, with the keys that the person has chosen."""

import re
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches

from textual.binding import Binding
from textual.keys import Keys

from memtui.curator import preferences
from memtui.errors import UsageError
from memtui.ui.action import KEY_NAMES, Action
from memtui.ui.actions import ACTIONS

_SPELLINGS = {shown: key for key, shown in KEY_NAMES.items()} | {"return": "enter"}
_NAMED = {key.value for key in Keys} | set(KEY_NAMES)
_TAKEN_BY_TERMINALS = ("ctrl+i", "ctrl+m", "ctrl+h", "ctrl+q")


def _key(written: str) -> str:
    if len(written) == 1 and written.isprintable():
        return _SPELLINGS.get(written) or next(iter(Binding.make_bindings([Binding(written, "")]))).key
    name = re.sub(r"^(?:control|ctrl|c)[-+]|^\^", "ctrl+", written.lower())
    if shifted := re.fullmatch(r"shift[-+]([a-z])", name):
        return shifted[1].upper()
    if (name := _SPELLINGS.get(name, name)) not in _NAMED or name in _TAKEN_BY_TERMINALS:
        raise UsageError(
            f"{written} is not a key that can be bound; write one such as a, A, ctrl+a, f2 or comma"
        )
    return name


def _rebound(name: str, written: str | None) -> Action:
    """With None, its usual keys."""
    if name not in ACTIONS:
        nearest = get_close_matches(name, ACTIONS, 1, 0)[0]
        raise UsageError(f"there is no action called {name}; did you mean {nearest}?")
    if written is None:
        return ACTIONS[name]
    keys = [","] if written.strip() == "," else written.replace(",", " ").split()
    if not keys:
        raise UsageError(f'give {name} a key, and put a mark in quotes, as in "#"')
    return replace(ACTIONS[name], keys=",".join(dict.fromkeys(map(_key, keys))))


def clash_of(action: Action, table: Mapping[str, Action]) -> str:
    """A key has one meaning in a view."""
    for other in table.values():
        views = [view for view in action.views if view in other.views]
        keys = [key for key in action.key_names if key in other.key_names]
        if other.name != action.name and views and keys:
            return (
                f"{keys[0]} is the key of {other.name} in {views[0]}; choose another, or move that one first"
            )
    return ""


def action_table() -> tuple[dict[str, Action], list[str]]:
    """With what is wrong in the person's file. An action that is in doubt keeps its usual keys."""
    table, faults, places = dict(ACTIONS), [], {}
    try:
        chosen = preferences.chosen_keys()
    except UsageError as error:
        return table, [str(error)]
    for written, (keys, place) in chosen.items():
        try:
            action = _rebound(written.lower().replace("_", "-"), keys)
            table[action.name], places[action.name] = action, place
        except UsageError as error:
            faults.append(f"{place}: {error}")
    while name := next((name for name in reversed(places) if clash_of(table[name], table)), ""):
        faults.append(f"{places.pop(name)}: {clash_of(table[name], table)}")
        table[name] = ACTIONS[name]
    return table, faults


def rebind(name: str, keys: str | None) -> Action:
    """It is remembered. None gives it back its usual keys."""
    action = _rebound(name, keys)
    if clash := clash_of(action, action_table()[0]):
        raise UsageError(clash)
    preferences.choose_keys(
        name,
        keys
        and ", ".join(
            key if shown == "," else shown
            for key, shown in zip(action.keys.split(","), action.key_names, strict=True)
        ),
    )
    return action
