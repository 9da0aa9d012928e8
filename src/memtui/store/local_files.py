"""Look at the files that memtui keeps in `local/`, and tell its own hard links from other people's."""

import os
from contextlib import suppress
from pathlib import Path

from memtui.model.paths import LOCAL

REPLACED = f"{LOCAL}/replaced"
"""Holds a hard link to each file that was replaced recently. `writing/late_lines.py` says why."""


def local_files(root: Path, folder: str) -> list[Path]:
    """List the ordinary files in a folder of `local/`. No link is followed."""
    if os.path.islink(root / LOCAL) or os.path.islink(root / folder):
        return []
    try:
        with os.scandir(root / folder) as listing:
            return sorted(Path(entry.path) for entry in listing if entry.is_file(follow_symlinks=False))
    except OSError:  # it is not there, or not ours to read
        return []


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
