"""List a project's files: git knows them at any depth, and outside git the folders are read."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memtui.model.paths import AUDIT
from memtui.model.project_files import Listing
from memtui.store.git.checkouts import checkout_of, is_checkout
from memtui.store.git.command import GitCommand, split_at_nul

MAX_FOLDERS = 5000
_VENDORED_OR_BUILT = (
    "node_modules",
    "vendor",
    "venv",
    ".venv",
    "target",
    "dist",
    "build",
    "third_party",
    "__pycache__",
)
"""Such a folder is searched only as far as git tracks its files."""


class ProjectListing(NamedTuple):
    listing: Listing
    stopped_at: str = ""
    """The first folder that was not read, if there were too many."""


def list_project(root: Path) -> ProjectListing:
    """List the files below `root`, except those of other repositories."""
    listing = _ask_git(root) if checkout_of(root) else None
    # Git lists nothing if it is not installed, or if it ignores the whole store.
    if listing and listing.paths:
        return ProjectListing(listing)
    return _read_folders(root)


def _ask_git(root: Path) -> Listing:
    git = GitCommand(root)
    untracked = ["ls-files", "-z", "--others", "--exclude-standard"]
    untracked += [f"--exclude={name}/" for name in _VENDORED_OR_BUILT]
    skipped = f":(exclude){AUDIT}"  # it may have more files than the project
    entries = split_at_nul(git.ask(*untracked, "--cached", skipped))
    # A personal file, such as a subfolder's own instructions, is often ignored.
    ignored = split_at_nul(git.ask(*untracked, "--ignored", "--directory", skipped)) if entries else []
    files = {entry for entry in (*entries, *ignored) if not entry.endswith("/")}
    folders = [entry.removesuffix("/") for entry in ignored if entry.endswith("/")]
    return Listing(files, ignored_folders=[folder for folder in folders if _is_searched(root, folder)])


def _read_folders(root: Path) -> ProjectListing:
    """Read the shallowest folders first."""
    files = []
    waiting = deque([""])
    for _ in range(MAX_FOLDERS):
        folder = waiting.popleft()
        with suppress(OSError), os.scandir(root / folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                path = f"{folder}/{entry.name}".lstrip("/")
                if not entry.is_dir(follow_symlinks=False):
                    files.append(path)
                elif _is_searched(root, path):
                    waiting.append(path)
        if not waiting:
            return ProjectListing(Listing(files))
    return ProjectListing(Listing(files), stopped_at=waiting[0])


def _is_searched(root: Path, folder: str) -> bool:
    name = folder.rpartition("/")[2]
    is_other_repository = is_checkout(root / folder)
    return name not in (".git", *_VENDORED_OR_BUILT) and not is_other_repository
