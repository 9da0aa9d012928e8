"""Update what a baseline says was seen on one branch."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from datetime import datetime

from memtui.model.machine import is_outside
from memtui.model.ports import Commit, History
from memtui.queries.changes.period import version_of
from memtui.queries.changes.seeing import Seen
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

    def see(self, step_name: str, new: Seen, now: datetime | None = None) -> None:
        """Record what the person has seen, as one step that can be taken back."""
        look = self.look
        with self._step(step_name, new.texts):
            look.kept |= new.kept
            if new.is_all and now:
                look.time, look.commit, look.kept, look.gap = now, look.head, set(), ""
                look.is_assumed = False

    def step_named(self, name: str) -> Step | None:
        steps = self._baseline.state.steps
        return next((step for step in steps if (step.name, step.branch) == (name, self._branch)), None)

    def texts_before(self, step: Step) -> dict[str, Text | None]:
        """Return what a step replaced, except for the files that were seen again since."""
        paths = [path for path, version in step.after.items() if self.look.versions.get(path, "") == version]
        return {path: self._baseline.text(step.before.versions[path]) for path in paths}

    def take_back(self, step: Step, new: Seen, new_step_name: str = "") -> None:
        """Undo a step, and leave what was kept since. `new` has the texts that count as seen afterwards."""
        look = self.look
        self._baseline.state.steps.remove(step)
        with self._step(new_step_name, new.texts):
            look.touched |= step.before.touched & new.texts.keys()
            look.kept = (look.kept - step.kept if step.time else set()) | step.before.kept | new.kept
            if step.time in (None, look.time):
                look.time, look.commit = step.before.time, step.before.commit

    @contextmanager
    def _step(self, name: str, texts: Mapping[str, Text | None]) -> Iterator[None]:
        """Count these texts as seen. All that is done to the Look in the block is a part of the step."""
        state, look = self._baseline.state, self.look
        versions = {path: version_of(text) for path, text in texts.items()}
        replaced = {path: look.versions.get(path, "") for path in versions}
        before = replace(look, versions=replaced, touched=look.touched & versions.keys(), kept=set(look.kept))
        self.assume(texts)
        look.touched -= texts.keys()
        yield
        step = Step(name, self._branch, before, versions, look.time, look.kept - before.kept)
        state.steps = [*state.steps, step][-_MOST_STEPS:]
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
