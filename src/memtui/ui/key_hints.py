"""What to type to run each action, for texts that tell the person so. It follows their own keys."""

from collections.abc import Mapping

_hints: dict[str, str] = {}


def set_key_hints(hints: Mapping[str, str]) -> None:
    _hints.update(hints)


def key_for(action_name: str) -> str:
    """Return the action's key, or else what to type to find it in the palette."""
    return _hints[action_name]
