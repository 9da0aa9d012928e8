"""Find the store that a folder belongs to."""

import os
from dataclasses import replace
from pathlib import Path

from memtui.curator.environment import display_path, now
from memtui.errors import NoStore
from memtui.layouts.registry import LAYOUTS, MARKERS, detect_layouts
from memtui.model.audit import AuditLog
from memtui.model.config import Config
from memtui.model.paths import HOME, STATE
from memtui.model.snapshot import StoreContext
from memtui.store.audit.trust import DiskTrust
from memtui.store.config.loading import load_config
from memtui.store.disk import DiskFiles
from memtui.store.git.checkouts import checkout_of
from memtui.store.git.repository import Git
from memtui.store.machine import describe_machine

_NESTING = ("claude", "codex")


def bare_context(folder: Path) -> StoreContext:
    """Return just enough to ask which layouts a folder has."""
    return StoreContext(
        DiskFiles(folder), Git(folder), Config(), AuditLog(), now(), describe_machine(folder), DiskTrust()
    )


def _is_store(folder: Path, without: tuple[str, ...] = ()) -> bool:
    context = bare_context(folder)
    return any(layout.marks(context) for layout in LAYOUTS if layout.name not in without)


def _is_memory_of(home: Path, start: Path) -> bool:
    """Tell whether `start` lies in one of the memory folders of a store that was set up in `home`."""
    context = bare_context(home)
    if not context.files.exists(HOME):
        return False
    context = replace(context, config=load_config(context.files).config)
    folders = [HOME, *(folder for layout in detect_layouts(context) for folder in layout.folders)]
    return any(start.is_relative_to(home / folder) for folder in folders if folder)


def _folders_to_search(start: Path, home: Path) -> list[Path]:
    """List `start` and the folders above it, up to its repository's root and short of the home folder."""
    folders = []
    for folder in (start, *start.parents):
        # The home folder holds tools' own settings, which do not make every project below it one store.
        if folder == home and start != home and not _is_memory_of(home, start):
            break
        folders.append(folder)
        is_repository = os.path.exists(folder / ".git") and not folder.match(STATE)
        if is_repository or folder == home:
            break
    return folders


def locate(start: Path) -> Path:
    """Return the store's root: `start`, or the nearest folder above it that holds memory."""
    if not start.exists():
        raise NoStore(f"There is no folder called {start}.")
    start, home = start.resolve(), Path(os.path.expanduser("~")).resolve()
    folders = _folders_to_search(start, home)
    stores = (folder for folder in folders if folder.is_dir() and _is_store(folder))
    if not (root := next(stores, None)):
        above = f", or above it as far as {display_path(folders[-1])}" if folders[-1] != start else ""
        raise NoStore(
            f"No memory found in {display_path(start)}{above}. memtui looked for {', '.join(MARKERS)}."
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
