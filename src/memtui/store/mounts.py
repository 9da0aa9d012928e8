"""Find where a store's path lies on disk: in the store, the home folder, or the agents' state."""

import os
from pathlib import Path

from memtui.model.paths import CONFIG_PATH, STATE
from memtui.store.config import consent
from memtui.store.config.loading import parse_config
from memtui.store.git.checkouts import checkout_of, project_of
from memtui.text.content import Text


def _named_repository(root: Path) -> Path | None:
    """Return the real path of the git repository that `state.repo` names, if there is one."""
    try:
        content = Text.decode((root / CONFIG_PATH).read_bytes()).content
    except OSError:
        return None
    named = parse_config(content).config.state.repo
    if not named or "\0" in named:
        return None
    folder = Path(os.path.realpath(root / os.path.expanduser(named)))
    if folder == root or not os.path.exists(folder / ".git"):
        return None
    return folder


def _is_allowed(root: Path, folder: Path) -> bool | None:
    """Tell whether memtui may use the folder. None means that the person has not been asked."""
    if folder.is_relative_to(checkout_of(root) or root):
        return True
    project = project_of(root)
    answer = consent.answers_for(project).get(folder.as_posix())
    if answer is None and consent.adopt_earlier_use(root, project, folder):
        return True
    return answer


def other_repository(root: Path) -> Path | None:
    """Return the repository that holds the agents' state, if the config names one and it is allowed."""
    folder = _named_repository(root)
    if folder and _is_allowed(root, folder):
        return folder
    return None


def repository_to_ask_about(root: Path) -> Path | None:
    """Return the repository that the config names, if the person has neither allowed nor refused it."""
    folder = _named_repository(root)
    if folder and _is_allowed(root, folder) is None:
        return folder
    return None


def state_root(root: Path) -> Path:
    """Return the folder of the agents' state: another repository, or the state branch's worktree."""
    return other_repository(root) or root / STATE


def path_on_disk(root: Path, path: str) -> Path:
    if path.startswith("~/"):
        return Path(os.path.expanduser("~"), path[2:])
    if f"{path}/".startswith(STATE + "/"):
        return state_root(root) / path[len(STATE) + 1 :]
    return root / path
