"""A store's repository, together with the one that holds its agents' state."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from memtui.model.origins import Blame, FileHistory
from memtui.model.paths import NOTES, STATE, STATE_FOLDER
from memtui.model.ports import Commit, CommittedEdit, Unshared
from memtui.store.git.repository import Git
from memtui.store.mounts import state_root
from memtui.text.content import Text

_PREFIX = STATE + "/"


class Repositories(Git):
    """The store's repository, which passes each question about a path in the state on to the state's own."""

    @property
    def state(self) -> Git | None:
        """The state's worktree or repository, if there is one."""
        folder = state_root(self._root)
        is_link = os.path.realpath(folder) != str(folder)  # a clone can bring one, to any repository
        if is_link or not os.path.exists(folder / ".git"):
            return None
        return _git_at(folder)

    def unshared(self, paths: Collection[str]) -> dict[str, Unshared]:
        # The store's repository ignores the state and the git notes, but each is shared in a way of its own.
        reasons = super().unshared([path for path in paths if not path.startswith((_PREFIX, NOTES + "/"))])
        state_paths = [path for path in paths if path.startswith(_PREFIX)]
        if state_paths and self.state:
            in_state = self.state.unshared([path.removeprefix(_PREFIX) for path in state_paths])
            reasons.update({_PREFIX + path: reason for path, reason in in_state.items()})
        elif state_paths and os.path.lexists(self._root / STATE):  # a plain folder, or a link
            reasons.update(super().unshared(state_paths))
        return reasons

    def commits(self, path: str, limit: int) -> Sequence[Commit]:
        if path.startswith(_PREFIX) and self.state:
            return self.state.commits(path.removeprefix(_PREFIX), limit)
        return super().commits(path, limit)

    def file_histories(self, paths: Collection[str]) -> Mapping[str, FileHistory]:
        from memtui.store.origins.file_log import file_histories  # late: an agent's append uses no cache

        return file_histories(self._root, paths)

    def blame(self, texts: Mapping[str, str]) -> Iterable[tuple[str, Blame]]:
        from memtui.store.origins.blame import blame  # late, as above

        return blame(self._root, texts)

    def text_at(self, commit: Commit, path: str) -> Text | None:
        if path.startswith(_PREFIX) and self.state:
            return self.state.text_at(commit, path.removeprefix(_PREFIX))
        return super().text_at(commit, path)

    def rewrites(self, folder: str) -> Sequence[CommittedEdit]:
        if folder.startswith(_PREFIX) and self.state:
            edits = self.state.rewrites(folder.removeprefix(_PREFIX))
            return [replace(edit, path=_PREFIX + edit.path) for edit in edits]
        return super().rewrites(folder)

    def commits_with_text(self, text: str) -> Sequence[Commit]:
        commits = list(super().commits_with_text(text))
        if self.state:
            commits += self.state.commits_with_text(text)
        return commits

    def uncommitted(self) -> dict[str, bool]:
        files = super().uncommitted()
        if self.state:
            for state_path, is_tracked in self.state.uncommitted().items():
                path = _PREFIX + state_path
                if path.startswith(STATE_FOLDER + "/"):
                    files[path] = is_tracked
        return files

    def commit(self, files: Mapping[str, bool], message: str) -> str:
        """Commit to the store's branch and then to the state's, so that a promoted text is always in one."""
        store_files = {path: files[path] for path in files if not path.startswith(_PREFIX)}
        state_files = {path.removeprefix(_PREFIX): files[path] for path in files if path.startswith(_PREFIX)}
        store_sha = state_sha = ""
        if store_files:
            store_sha = super().commit(store_files, message)
        if state_files and self.state:
            state_sha = self.state.commit(state_files, message)
        return store_sha or state_sha


@lru_cache(maxsize=8)
def _git_at(folder: Path) -> Git:
    """Return the same Git for a folder each time, so that what it has read is kept."""
    return Git(folder)
