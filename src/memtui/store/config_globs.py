"""The config's `globs`. They say where memory is, so even an agent's append reads them, without pydantic."""

from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches

from memtui.markdown.plain_yaml import Value
from memtui.model.config import HOME, Glob
from memtui.model.layer import LADDER, Load
from memtui.model.machine import is_outside

_CHOICES = {"layer": [*map(str, LADDER)], "load": [*map(str, Load)], "entries": ["file", "sections", "items"]}
_KEYS = [field.name for field in fields(Glob)][1:]


def read_globs(
    written: Value, lines: Mapping[tuple[str, ...], int]
) -> tuple[tuple[Glob, ...], list[tuple[int, str]]]:
    """Those that are sound, and the line and the mend of each fault."""
    if not isinstance(written, dict):
        return (), [
            (lines.get(("globs",), 1), 'globs must be lines such as `"notes/*.md": {layer: workstream}`')
        ] * bool(written)
    globs, faults = [], []
    for pattern, given in written.items():
        keys = {"layer": given} if isinstance(given, str) else given if isinstance(given, dict) else {}
        values = {key: value for key, value in keys.items() if isinstance(value, str)}
        if problem := _problem(pattern, values) or (
            len(values) < len(keys) and "each of its values must be plain text"
        ):
            faults.append((lines["globs", pattern], f"{pattern}: {problem}"))
        else:
            usual = Load.ALWAYS if values["layer"] == "policy" else Load.ON_DEMAND
            globs.append(Glob(pattern.removeprefix("./"), **{"load": usual.value, **values}))
    return tuple(globs), faults


def _problem(pattern: str, values: Mapping[str, str]) -> str:
    if is_outside(pattern) or {"..", ".git", HOME} & set(pattern.split("/")):
        return "a glob must stay inside the store, and out of .git and .memtui"
    for key, value in {"layer": "", **values}.items():
        if key not in _KEYS:
            return f"{key} is not a setting; did you mean {get_close_matches(key, _KEYS, 1, 0)[0]}?"
        if value not in _CHOICES.get(key, [value]):
            return f"{key} must be one of {', '.join(_CHOICES[key])}"
    return ""
