"""Move what agents write to a branch or a repository of its own."""

import re
from dataclasses import dataclass, replace

from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.layouts.native.memories import ARCHIVE
from memtui.layouts.protocol import Place
from memtui.model.config import FORMAT, StateLocation
from memtui.model.paths import CONFIG_PATH, HOME, STATE, STATE_FOLDER, STATE_PARTS
from memtui.text import plain_yaml

STATE_BRANCH = "memtui-state"


@dataclass(frozen=True)
class KeepStateApart(Intent):
    branch: str = ""
    """By default the one that the config names, or else the usual one."""

    def stage(self, staging: Staging) -> Outcome:
        config, workspace = staging.context.config, staging.workspace
        state = (
            config.state if config.state != StateLocation() else StateLocation(self.branch or STATE_BRANCH)
        )
        if self.branch not in ("", state.branch):
            raise Refused(f"{CONFIG_PATH} names a place for the state already; edit `state` there")
        if not state.repo and not re.fullmatch(r"\w[\w./-]*", state.branch):
            raise UsageError(f"{state.branch} is not a name for a branch")
        if not staging.context.history.resolve("HEAD"):
            raise Refused("a state branch needs a git repository with a commit")
        if state.repo and not workspace.exists(STATE):
            raise Refused(
                f"{state.repo} is not the top of a git repository; correct state.repo in {CONFIG_PATH}"
            )
        staging.needs_confirmation = True
        if config.state != state:
            workspace.append(
                CONFIG_PATH, f"state:\n  branch: {plain_yaml.serialize(state.branch)}", f"format: {FORMAT}\n"
            )
        if not state.repo and not workspace.exists(STATE):
            staging.extras["worktree"] = state.branch
        if not state.repo and "/state/" not in workspace.content(f"{HOME}/.gitignore").split():
            workspace.append(f"{HOME}/.gitignore", "/state/")
        for part in (*STATE_PARTS, *(f"{ARCHIVE}/{part}" for part in STATE_PARTS)):
            for path in workspace.walk(f"{config.folder}/{part}"):
                workspace.move(path, workspace.free_path(STATE_FOLDER + path.removeprefix(config.folder)))
        staging.use_config(replace(config, state=state))
        for old in staging.base.memories:
            if old.path in workspace.moves and (staging.base.record_of(old) or old.uses):
                staging.record(staging.memory_at(Place(workspace.moves[old.path])), old)
        return Outcome("init", f"Keep scratch, workstreams, inbox and tasks in {state.repo or state.branch}")
