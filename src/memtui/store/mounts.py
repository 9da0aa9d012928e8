"""Where a store's path lies on disk."""

import os
from pathlib import Path

from memtui.model.config import CONFIG_PATH, STATE
from memtui.model.text import Text
from memtui.store.config_file import parse_config


def other_repository(root: Path) -> Path | None:
    """The one that the config names for the state. It must be one, since a clone's config is not ours."""
    try:
        content = Text.decode((root / CONFIG_PATH).read_bytes()).content
    except OSError:
        return None
    named = parse_config(content, place_only=True).config.state.repo if "repo" in content else ""
    folder = Path(os.path.realpath(root / os.path.expanduser(named)))
    return folder if named and folder != root and os.path.exists(folder / ".git") else None


def state_root(root: Path) -> Path:
    return other_repository(root) or root / STATE


def located(root: Path, path: str) -> Path:
    if path.startswith("~/"):
        return Path(os.path.expanduser("~"), path[2:])
    return state_root(root) / path[len(STATE) + 1 :] if f"{path}/".startswith(STATE + "/") else root / path
