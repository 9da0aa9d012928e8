"""Read values from a tool's parsed JSON or TOML, where any of them may be missing or of the wrong type."""

from collections.abc import Mapping, Sequence
from typing import Any


def value_at(value: Any, *keys: str) -> Any:
    """Return the value under these nested keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def strings_in(value: object) -> list[str]:
    """Return a setting that is one string or a list of them. Other values are left out."""
    values = value if isinstance(value, list) else [value]
    return [item.strip() for item in values if isinstance(item, str) and item.strip() and "\0" not in item]


def last_setting(layers: Sequence[Mapping[str, Any]], *keys: str) -> Any:
    """Return the value from the last of these files that sets it, or None."""
    values = [value_at(layer, *keys) for layer in reversed(layers)]
    return next((value for value in values if value is not None), None)
