"""The user's state folder."""

from pathlib import Path

from platformdirs import user_state_path


def state_folder() -> Path:
    return user_state_path("memtui", appauthor=False)
