"""Where memtui may write."""

import os
from pathlib import Path

from memtui.errors import Refused
from memtui.model.machine import is_outside
from memtui.model.paths import LOCAL, STATE_FOLDER
from memtui.store import atomic
from memtui.store.mounts import path_on_disk, state_root

_IGNORE_ALL = b"# What memtui keeps for this clone alone.\n*\n"


def writable_path(root: Path, path: str) -> Path:
    """Return the real file behind a store's path. Refuse a link that leads out of the store or into .git.

    A path that is openly outside the store is allowed. It comes only from a plan or from a sealed record.
    """
    real = Path(os.path.realpath(path_on_disk(root, path)))
    if is_outside(path):
        return real
    if f"{path}/".startswith(STATE_FOLDER + "/"):
        root = state_root(root)
    if not real.is_relative_to(root):
        raise Refused(f"{path} leads to {real}, outside the store, where memtui does not write")
    if any(part.lower() == ".git" for part in real.relative_to(root).parts):
        raise Refused(f"{path} is inside .git, and memtui does not write there")
    return real


def prepare_local_folder(root: Path) -> Path:
    """Make `local/` ready. It ignores itself, so the project's own `.gitignore` needs no line for it."""
    folder = writable_path(root, LOCAL)
    folder.mkdir(parents=True, exist_ok=True)
    # A clone can bring links here, to send the lock, an old copy or private text somewhere else.
    for path in (root / LOCAL, *(root / LOCAL).iterdir()):
        if path.is_symlink():
            name = path.relative_to(root).as_posix()
            raise Refused(f"{name} is a link, which memtui did not make and will not follow; delete the link")
    if atomic.read_bytes(folder / ".gitignore") != _IGNORE_ALL:
        (folder / ".gitignore").write_bytes(_IGNORE_ALL)
    return folder
