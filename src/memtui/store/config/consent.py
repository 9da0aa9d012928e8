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
from memtui.store.git.repository import Git

_FILE = "folders.json"
# Only the versions that did not yet ask left these behind, so no cache file may have this name again.
_OLD_CACHE_NAME = "readings"
_OLD_GITIGNORE = b"*\n"


def _read_all() -> dict[str, dict[str, bool]]:
    """Return the answers by project. A damaged file allows nothing."""
    try:
        projects = json.loads(personal_path(_FILE).read_bytes())
        answers = {}
        for project, folders in projects.items():
            answers[project] = {folder: answer is True for folder, answer in folders.items()}
        return answers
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
    config_time = _modified(root / CONFIG_PATH)
    was_read = _modified(cache_files.path_of(root, _OLD_CACHE_NAME)) >= config_time
    if not was_read and not _has_old_local_folder(root, config_time):
        return False
    with suppress(WriteFailed):  # the evidence is still there at the next start
        record_answer(project, folder, True)
    return True


def _has_old_local_folder(root: Path, config_time: int) -> bool:
    """Tell whether an older memtui has written to `local/` since the config last changed."""
    gitignore = root / LOCAL / ".gitignore"
    if _modified(root / LOCAL) < config_time:
        return False
    if os.path.realpath(gitignore) != str(gitignore) or not os.path.isfile(gitignore):
        return False
    # A clone can bring a local folder too, so it counts only if git says that none of it is tracked.
    return gitignore.read_bytes() == _OLD_GITIGNORE and Git(root).is_untracked(LOCAL)


def _modified(path: Path) -> int:
    """Return the file's modification time, or -1 if it is not there."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return -1
