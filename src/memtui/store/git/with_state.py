"""A store's repository together with that of its state, which answers for the paths that lie in it."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from memtui.model.paths import NOTES, STATE, STATE_FOLDER
from memtui.model.ports import Commit, CommittedEdit, Unshared
from memtui.store.git.repository import Git
from memtui.store.mounts import state_root
from memtui.text.content import Text

_PREFIX = STATE + "/"


class Repositories(Git):
    @property
    def state(self) -> Git | None:
        folder = state_root(self._root)
        is_link = os.path.realpath(folder) != str(folder)  # a clone can bring one, to any repository
        return _git_at(folder) if os.path.exists(folder / ".git") and not is_link else None

    def unshared(self, paths: Collection[str]) -> dict[str, Unshared]:
        """The state is ignored here, and shared from its own branch or repository. So are git notes."""
        reasons = super().unshared([path for path in paths if not path.startswith((_PREFIX, NOTES + "/"))])
        apart = [path for path in paths if path.startswith(_PREFIX)]
        if apart and self.state:
            answers = self.state.unshared([path.removeprefix(_PREFIX) for path in apart])
            reasons.update({_PREFIX + path: reason for path, reason in answers.items()})
        elif apart and os.path.lexists(self._root / STATE):
            reasons.update(super().unshared(apart))
        return reasons

    def commits(self, path: str, limit: int) -> Sequence[Commit]:
        if path.startswith(_PREFIX) and self.state:
            return self.state.commits(path.removeprefix(_PREFIX), limit)
        return super().commits(path, limit)

    def text_at(self, commit: Commit, path: str) -> Text | None:
        if path.startswith(_PREFIX) and self.state:
            return self.state.text_at(commit, path.removeprefix(_PREFIX))
        return super().text_at(commit, path)

    def rewrites(self, folder: str) -> Sequence[CommittedEdit]:
        if folder.startswith(_PREFIX) and self.state:
            return [
                replace(r, path=_PREFIX + r.path) for r in self.state.rewrites(folder.removeprefix(_PREFIX))
            ]
        return super().rewrites(folder)

    def holding(self, text: str) -> Sequence[Commit]:
        return [*super().holding(text), *(self.state.holding(text) if self.state else ())]

    def uncommitted(self) -> dict[str, bool]:
        own = self.state.uncommitted() if self.state else {}
        apart = {_PREFIX + path: is_tracked for path, is_tracked in own.items()}
        return super().uncommitted() | {
            path: apart[path] for path in apart if path.startswith(STATE_FOLDER + "/")
        }

    def commit(self, tracked: Mapping[str, bool], message: str) -> str:
        """The code's branch first: a promoted text is then never in neither."""
        apart = {path.removeprefix(_PREFIX): tracked[path] for path in tracked if path.startswith(_PREFIX)}
        own = {path: tracked[path] for path in tracked if not path.startswith(_PREFIX)}
        sha = super().commit(own, message) if own else ""
        other = self.state.commit(apart, message) if apart and self.state else ""
        return sha or other


_git_at = lru_cache(maxsize=8)(Git)
