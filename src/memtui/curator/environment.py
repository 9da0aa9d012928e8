"""What the process's surroundings say: the time, and whether an agent is calling."""

import os
from datetime import datetime
from pathlib import Path

from memtui.model.change import Actor
from memtui.model.errors import UsageError
from memtui.model.text import one_line


def now() -> datetime:
    written = os.environ.get("MEMTUI_NOW", "").strip()
    try:
        moment = datetime.fromisoformat(written) if written else datetime.now()
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError):
        raise UsageError(
            f"MEMTUI_NOW is {written}; write it as ISO 8601, such as 2030-01-31T09:00Z"
        ) from None


def agent() -> Actor | None:
    name = one_line(os.environ.get("MEMTUI_AGENT", ""))
    return Actor(name, is_agent=True) if name else None


def display_path(path: Path) -> str:
    home = Path(os.path.expanduser("~"))
    return f"~/{path.relative_to(home).as_posix()}" if home in path.parents else str(path)
