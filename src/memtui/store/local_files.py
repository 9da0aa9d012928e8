"""Find the folder that memtui keeps for one clone, and tell its own hard links there from other people's.

That folder is `.memtui/local/`. Until a store has one, a change to private files alone uses a stand-in in the
user's state folder, so that it leaves nothing in the repository.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from memtui.model.paths import LOCAL, RESCUED
from memtui.store.state_folder import state_folder

REPLACED = "replaced"
"""Holds a hard link to each file that was replaced recently. `writing/late_lines.py` says why."""
RESCUED_NAME = RESCUED.removeprefix(LOCAL + "/")


def stand_in_folder(root: Path) -> Path:
    return state_folder() / "stores" / hashlib.sha256(os.fsencode(root)).hexdigest()[:24]


def has_local_folder(root: Path) -> bool:
    return os.path.lexists(root / LOCAL)


def local_folder(root: Path) -> Path:
    """Return the folder to write to."""
    if has_local_folder(root) or not os.path.isdir(stand_in_folder(root)):
        return root / LOCAL
    return stand_in_folder(root)


def local_folders(root: Path) -> tuple[Path, Path]:
    """Return the folders to read from. What the stand-in has stays there when the store gets its own."""
    return root / LOCAL, stand_in_folder(root)


def store_path(root: Path, path: Path) -> str:
    """Return the name by which the store knows a file in one of those folders."""
    if path.is_relative_to(root / LOCAL):
        return path.relative_to(root).as_posix()
    home = os.path.expanduser("~")
    if path.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    return path.as_posix()


def local_files(root: Path, name: str) -> list[Path]:
    """List the ordinary files in the subfolder with this name. No link is followed."""
    files: list[Path] = []
    for folder in local_folders(root):
        if os.path.islink(folder) or os.path.islink(folder / name):
            continue
        with suppress(OSError), os.scandir(folder / name) as listing:  # it may be missing, or not ours
            files += [Path(entry.path) for entry in listing if entry.is_file(follow_symlinks=False)]
    return sorted(files)


def count_other_links(root: Path, file: Path) -> int:
    """Count a file's hard links, apart from its name in the project and those in `local/replaced/`."""
    try:
        status = file.stat()
    except OSError:
        return 0
    if status.st_nlink == 1:
        return 0
    return max(0, status.st_nlink - 1 - count_own_links(root, status))


def count_own_links(root: Path, status: os.stat_result) -> int:
    """Count the names that a file has in `local/replaced/`."""
    count = 0
    for file in local_files(root, REPLACED):
        with suppress(FileNotFoundError):
            if os.path.samestat(file.stat(), status):
                count += 1
    return count
