"""Update what a baseline says was seen on one branch."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace

from memtui.model.machine import is_outside
from memtui.model.ports import Commit, History
from memtui.queries.changes.period import version_of
from memtui.store.baseline import Baseline, Look, Step
from memtui.text.content import Text

_MOST_BRANCHES = 8
_MOST_STEPS = 30


class BranchLook:
    def __init__(self, baseline: Baseline, branch: str, look: Look) -> None:
        self._baseline = baseline
        self._branch = branch
        self.look = look
        looks = baseline.state.looks
        looks.pop(branch, None)
        looks[branch] = look
        for name in list(looks)[:-_MOST_BRANCHES]:
            del looks[name]
        # A file in the home folder is the same on every branch.
        for path, version in baseline.state.latest.items():
            if is_outside(path):
                self._set_version(path, version)

    def text(self, path: str) -> Text | None:
        return self._baseline.text(self.look.versions.get(path, ""))

    def has_seen(self, path: str, text: Text | None) -> bool:
        """Tell whether this text was seen here, or is what was last seen on another branch, as in a merge."""
        version = version_of(text)
        if version == self.look.versions.get(path, ""):
            return True
        if version == self._baseline.state.latest.get(path):
            self._set_version(path, version)
            return True
        return False

    def assume(self, texts: Mapping[str, Text | None]) -> None:
        """Set what the files were at the start, without the person having looked at them."""
        versions = {path: version_of(text) for path, text in texts.items()}
        self._baseline.add_texts({versions[path]: text for path, text in texts.items() if text})
        for path, version in versions.items():
            self._set_version(path, version)

    def see(self, step_name: str, texts: Mapping[str, Text | None]) -> None:
        """Record that the person has seen these texts, as one step that can be taken back."""
        self._add_step(step_name, {path: version_of(text) for path, text in texts.items()})
        self.assume(texts)
        self.look.touched -= texts.keys()

    def take_back(self, step_name: str, new_step_name: str = "") -> bool:
        """Undo a step, except for the files that were seen again since. Return False if it is not known."""
        steps = self._baseline.state.steps
        step = next((step for step in steps if (step.name, step.branch) == (step_name, self._branch)), None)
        if not step:
            return False
        look = self.look
        paths = [path for path, version in step.after.items() if look.versions.get(path, "") == version]
        versions = {path: step.before.versions[path] for path in paths}
        steps.remove(step)
        self._add_step(new_step_name, versions)
        for path, version in versions.items():
            self._set_version(path, version)
        look.touched = (look.touched - set(paths)) | (step.before.touched & set(paths))
        look.time, look.commit, look.kept = step.before.time, step.before.commit, step.before.kept
        return True

    def _add_step(self, name: str, versions: dict[str, str]) -> None:
        state, look = self._baseline.state, self.look
        replaced = {path: look.versions.get(path, "") for path in versions}
        before = replace(look, versions=replaced, touched=look.touched & versions.keys(), kept=set(look.kept))
        state.steps = [*state.steps, Step(name, self._branch, before, versions)][-_MOST_STEPS:]
        state.latest.update(versions)

    def _set_version(self, path: str, version: str) -> None:
        if version:
            self.look.versions[path] = version
        else:
            self.look.versions.pop(path, None)


def find_look(baseline: Baseline, branch: str, history: History) -> BranchLook | None:
    """Return what was seen on a branch. A new one starts from the branch that it has most in common with."""
    looks = baseline.state.looks
    if branch in looks:
        return BranchLook(baseline, branch, looks[branch])
    if not looks:
        return None
    nearest, fork = list(looks.values())[-1], None
    for look in looks.values():
        head = history.resolve(look.head)
        its_fork = history.fork_point(head) if head else None
        if its_fork and (not fork or its_fork.time >= fork.time):
            nearest, fork = look, its_fork
    found = BranchLook(baseline, branch, deepcopy(nearest))
    if fork and fork.sha != nearest.head:
        _rewind(found, replace(fork, sha=nearest.head), fork, history)
    return found


def _rewind(seen: BranchLook, other: Commit, fork: Commit, history: History) -> None:
    """Forget what only the other branch has, or all of it would seem to have been removed."""
    versions = seen.look.versions
    paths = [path for path in history.changed_since(other) if path in versions or path.endswith(".md")]
    there, at_fork = history.texts_at(other, paths), history.texts_at(fork, paths)
    were_seen = [path for path in there if version_of(there[path]) == versions.get(path, "")]
    seen.assume({path: at_fork[path] for path in were_seen if path in at_fork})
