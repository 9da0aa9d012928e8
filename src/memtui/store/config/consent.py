"""Which folders outside a project this person lets memtui use.

A project's own files can name such a folder, and a clone's files are not to be trusted. So the answer is kept
in the person's own settings, for one clone and one folder.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

from memtui.errors import WriteFailed
from memtui.model.paths import CONFIG_PATH, LOCAL
from memtui.store.cache import files as cache_files
from memtui.store.config.personal import personal_path, write_personal_file

_FILE = "folders.json"
# What memtui left behind before it asked: its first cache file, and its first local/.gitignore.
_OLD_CACHE, _OLD_GITIGNORE = "readings", b"*\n"


def _read_all() -> dict[str, dict[str, bool]]:
    """Return the answers by project. A damaged file allows nothing."""
    try:
        projects = json.loads(personal_path(_FILE).read_bytes())
        return {name: {path: own[path] is True for path in own} for name, own in projects.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def answers_for(project: Path) -> dict[str, bool]:
    """Return, by folder, whether the person has allowed it or refused it."""
    return _read_all().get(project.as_posix(), {})


def record_answer(project: Path, folder: Path, is_allowed: bool) -> None:
    projects = _read_all()
    projects.setdefault(project.as_posix(), {})[folder.as_posix()] = is_allowed
    write_personal_file(personal_path(_FILE), (json.dumps(projects, indent=2) + "\n").encode())


def adopt_earlier_use(root: Path, project: Path, folder: Path) -> bool:
    """Allow the folder if a memtui that did not yet ask has used this very config in this clone."""
    from memtui.store.git.repository import Git  # late: git is slow to import

    config_time = _modified(root / CONFIG_PATH)
    was_read = _modified(cache_files.path_of(root, _OLD_CACHE)) >= config_time
    marker = f"{LOCAL}/.gitignore"
    # A clone can bring a local folder too, so it counts only if git says that none of it is tracked.
    was_written = (
        _modified(root / LOCAL) >= config_time
        and os.path.realpath(root / marker) == str(root / marker)
        and os.path.isfile(root / marker)
        and (root / marker).read_bytes() == _OLD_GITIGNORE
        and Git(root).is_untracked(LOCAL)
    )
    if not was_read and not was_written:
        return False
    with suppress(WriteFailed):  # the evidence is still there at the next start
        record_answer(project, folder, True)
    return True


def _modified(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return -1
