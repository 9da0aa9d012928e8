"""The user's state folder."""

from pathlib import Path


def state_folder() -> Path:
    from platformdirs import user_state_path  # late: an agent's append does not need it

    return user_state_path("memtui", appauthor=False)
