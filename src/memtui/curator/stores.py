"""The stores on this machine that Claude Code and OpenClaw know of."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from memtui.curator import environment
from memtui.curator.curator import Curator
from memtui.curator.locating import locate
from memtui.errors import MemtuiError
from memtui.layouts.claude.places import INDEX, project_name
from memtui.model.profile import Profile
from memtui.store.machine import describe_machine

_TRANSCRIPT_LINES = 20


@dataclass(frozen=True)
class KnownStore:
    root: Path
    name: str
    memories: int
    proposals: int
    heaviest: Profile | None


def known_stores() -> list[KnownStore]:
    """Heaviest first. One that is gone, or holds no memory, is left out."""
    machine = describe_machine(Path.cwd())
    home, claude = Path(machine.home), Path(machine.claude)
    roots = []
    for folder in (*_claude_folders(home, claude), *_openclaw_folders(home)):
        with suppress(MemtuiError, OSError):
            roots.append(locate(folder))
    stores = []
    for root in dict.fromkeys(roots):
        snapshot = Curator(root).snapshot
        heaviest = next(iter(snapshot.profiles), None)
        stores.append(
            KnownStore(
                root,
                environment.display_path(root),
                len(snapshot.memories),
                len(snapshot.proposals),
                heaviest,
            )
        )
    return sorted(stores, key=lambda store: -(store.heaviest.tokens if store.heaviest else 0))


def _claude_folders(home: Path, claude: Path) -> Iterator[Path]:
    """A folder's name under `projects/` cannot be turned back into its path, so that is sought elsewhere."""
    listed: list[str] = []
    for settings in (home / ".claude.json", claude / ".claude.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            listed += map(str, json.loads(settings.read_bytes())["projects"])
    projects = {project_name(path): Path(path) for path in listed if Path(path).is_dir()}
    yield from projects.values()
    for index in sorted(claude.glob(f"projects/*/memory/{INDEX}")):
        if index.parents[1].name not in projects:
            yield _working_folder(index.parents[1]) or index.parent


def _working_folder(project: Path) -> Path | None:
    for transcript in sorted(project.glob("*.jsonl"))[:3]:
        with suppress(OSError, ValueError, AttributeError), transcript.open("rb") as lines:
            for line in islice(lines, _TRANSCRIPT_LINES):
                folder = json.loads(line).get("cwd")
                if isinstance(folder, str) and project_name(folder) == project.name and Path(folder).is_dir():
                    return Path(folder)
    return None


def _openclaw_folders(home: Path) -> Iterator[Path]:
    yield from sorted(home.glob(".openclaw/workspace*"))
    with suppress(OSError, ValueError, RuntimeError):
        config = (home / ".openclaw/openclaw.json").read_text(encoding="utf-8")
        yield from (
            Path(path).expanduser() for path in re.findall(r"""\bworkspace["']?\s*:\s*["']([^"']+)""", config)
        )
