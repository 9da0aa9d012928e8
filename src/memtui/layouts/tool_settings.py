"""The part of a tool's settings file that decides which rules its agents get, or that starts memtui.

Only that part is approved, compared and put back. The rest may change freely, and never reaches the log.
"""

import json
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.setting_values import value_at
from memtui.text import jsonc, toml_editing
from memtui.text.content import line_end
from memtui.text.regex import Regex

Keys = tuple[str, ...]
"""The way to one value, such as ("context", "fileName")."""

_HOOKS = "hooks"
"""The key below which a tool lists its hooks. Of those, only memtui's own count."""
_OWN_HOOK = Regex(r"memtui.* hook ")
# The values below these keys are often tokens.
_KEYS_WITH_SECRETS = {"env", "environment", "headers", "http_headers", "set"}
_SHORTEST_SECRET = 6


@frozen
class ToolSettings:
    path: str
    """From the project's root, or from any folder in which the tool is started."""
    keys: tuple[str, ...]
    """The keys that matter. A nested one is written as "context.fileName"."""
    is_strict_json: bool = False
    """The tool ignores the whole file if it has a comment."""

    def governing_text(self, content: str) -> str:
        """Return the keys that matter as JSON, or "" if none is set or the tool cannot read the file."""
        try:
            values = self._governing_values(self._parse(content))
        except ValueError:
            return ""
        nested: dict[str, Any] = {}
        for keys, value in values.items():
            parent = nested
            for key in keys[:-1]:
                parent = parent.setdefault(key, {})
            parent[keys[-1]] = value
        if not nested:
            return ""
        return json.dumps(nested, indent=2, sort_keys=True, ensure_ascii=False, default=str) + "\n"

    def with_governing_text(self, path: str, content: str, text: str) -> str:
        """Return the file's text with the keys that matter as `text` has them, and all else as it is."""
        try:
            present = self._parse(content)
        except ValueError as error:
            raise Refused(f"{path} cannot be read ({error}); fix it, and try again") from None
        old = self._governing_values(present)
        new = dict(_leaves(json.loads(text or "{}")))
        try:
            for keys in [*new, *(old.keys() - new.keys())]:
                if old.get(keys) == new.get(keys):
                    continue
                value = new.get(keys)
                if keys[0] == _HOOKS:
                    hooks = _hooks_in(value_at(present, *keys), are_own=False) + (value or [])
                    value = hooks or None
                content = self._with_value(content, keys, value)
            is_done = self.governing_text(content) == text
        except ValueError:
            is_done = False
        if not is_done:
            raise Refused(f"memtui cannot edit {path} safely; put the approved settings back by hand")
        return content

    def private_values(self, content: str) -> list[str]:
        """List the values that may be secrets whatever they look like, such as environment variables."""
        try:
            leaves = _leaves(self._parse(content))
        except ValueError:
            return []
        values = [str(value) for keys, value in leaves if _may_be_secret(keys)]
        return [value for value in values if len(value) >= _SHORTEST_SECRET]

    @property
    def _is_toml(self) -> bool:
        return self.path.endswith(".toml")

    def _parse(self, content: str) -> dict[str, Any]:
        if self._is_toml:
            try:
                return tomllib.loads(content)
            except RecursionError:
                raise ValueError("it is nested too deeply") from None
        values = jsonc.loads(content)
        if self.is_strict_json and content.strip():
            json.loads(content)
        return values

    def _governing_values(self, settings: Mapping[str, Any]) -> dict[Keys, Any]:
        values = {}
        for name in self.keys:
            top = tuple(name.split("."))
            for keys, value in _leaves(value_at(settings, *top), top):
                if name == _HOOKS:
                    value = _hooks_in(value, are_own=True)
                is_hidden = keys != top and _may_be_secret(keys)
                if value not in (None, []) and not is_hidden:
                    values[keys] = value
        return values

    def _with_value(self, content: str, keys: Keys, value: object) -> str:
        """Set a value. With None, remove it, and each table that this leaves empty."""
        if value is not None and self._is_toml:
            return toml_editing.with_value(content, keys, value)
        if value is not None:
            return jsonc.with_value(content, keys, value, line_end(content))
        remove = toml_editing.without if self._is_toml else jsonc.without
        content = remove(content, keys)
        if len(keys) > 1 and value_at(self._parse(content), *keys[:-1]) == {}:
            return self._with_value(content, keys[:-1], None)
        return content


def changed_keys(old_text: str | None, new_text: str) -> list[str]:
    """Name the keys that differ between two results of `governing_text`, or "hooks" for any hook."""
    old, new = (dict(_leaves(json.loads(text or "{}"))) for text in (old_text, new_text))
    changed = [keys for keys in old | new if old.get(keys) != new.get(keys)]
    return sorted({_HOOKS if keys[0] == _HOOKS else ".".join(keys[:2]) for keys in changed})


def _leaves(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Yield each value that is no table, with its keys."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))
    else:
        yield keys, value


def _may_be_secret(keys: Keys) -> bool:
    return not _KEYS_WITH_SECRETS.isdisjoint(keys[:-1]) and not keys[-1].startswith("MEMTUI_")


def _hooks_in(entries: Any, are_own: bool) -> list[Any]:
    """Return memtui's own hooks of one event, or all the others. An entry may be a group of hooks."""
    if not isinstance(entries, list):
        return []
    chosen = []
    for entry in entries:
        if isinstance(entry, dict) and _HOOKS in entry:
            hooks = _hooks_in(entry[_HOOKS], are_own)
            if hooks:
                chosen.append({**entry, _HOOKS: hooks})
        elif bool(_OWN_HOOK.search(str(entry))) == are_own:
            chosen.append(entry)
    return chosen
