"""Find the store that a folder belongs to."""

import os
from pathlib import Path

from memtui.curator.environment import display_path, now
from memtui.layouts.registry import LAYOUTS, MARKERS
from memtui.model.audit import AuditLog
from memtui.model.config import HOME, Config
from memtui.model.errors import NoStore
from memtui.model.snapshot import Setting
from memtui.store.disk import DiskFiles
from memtui.store.git import Git
from memtui.store.surroundings import checkout_of, describe_machine
from memtui.store.trust import DiskTrust

_NESTING = ("claude", "codex")


def bare_setting(folder: Path) -> Setting:
    """Enough to ask which layouts a folder has."""
    return Setting(
        DiskFiles(folder), Git(folder), Config(), AuditLog(), now(), describe_machine(folder), DiskTrust()
    )


def _is_store(folder: Path, without: tuple[str, ...] = ()) -> bool:
    setting = bare_setting(folder)
    return any(layout.marks(setting) for layout in LAYOUTS if layout.name not in without)


def locate(start: Path) -> Path:
    """The store's root: `start`, or the nearest folder above it that holds memory."""
    if not start.exists():
        raise NoStore(f"There is no folder called {start}.")
    start, home = start.resolve(), Path(os.path.expanduser("~")).resolve()
    # The home folder holds tools' own settings, which do not make every folder below it one store.
    folders = [
        folder
        for folder in (start, *start.parents)
        if folder != home or folder == start or (home / HOME).is_dir()
    ]
    stores = (folder for folder in folders if folder.is_dir() and _is_store(folder))
    if not (root := next(stores, None)):
        raise NoStore(
            f"No memory found in {display_path(start)} or any folder above it. "
            f"memtui looked for {', '.join(MARKERS)}."
        )
    if (
        root.parent.parent == Path(describe_machine(root).claude, "projects")
        or root.parent.name == "agent-memory"
    ):
        root = root.parent  # .memtui/ must stay out of the folder that Claude Code scans
    # A CLAUDE.md or an AGENTS.md in a subfolder is part of the project around it.
    top = next(
        (above.parent for above in root.parents if above.name == ".claude" and above.parent != home), None
    ) or checkout_of(root)
    while top and root != top and not _is_store(root, without=_NESTING):
        outer = next(stores, None)
        if not outer or not outer.is_relative_to(top):
            break
        root = outer
    return root
