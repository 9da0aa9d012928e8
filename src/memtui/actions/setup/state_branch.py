"""Move what agents write to a branch or a repository of its own."""

import re
from dataclasses import replace

from memtui.actions.engine.audit_action import AuditAction, UndoRule
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.layouts.native.memories import ARCHIVE
from memtui.model.audit_names import INIT
from memtui.model.config import FORMAT, StateLocation
from memtui.model.paths import CONFIG_PATH, HOME, STATE, STATE_FOLDER, STATE_PARTS
from memtui.text import plain_yaml

STATE_BRANCH = "memtui-state"


@frozen
class KeepStateApart(Intent):
    branch: str = ""
    """Empty for the one that the config names, or the default."""

    audit = AuditAction(INIT, undo=UndoRule.ONLY_BY_ID)

    def stage(self, staging: Staging) -> Outcome:
        config = staging.context.config
        workspace = staging.workspace
        state = self._choose_location(staging)
        staging.require_confirmation()
        if config.state != state:
            setting = f"state:\n  branch: {plain_yaml.serialize(state.branch)}"
            workspace.append(CONFIG_PATH, setting, f"format: {FORMAT}\n")
        needs_checkout = not state.repo and not workspace.exists(STATE)
        gitignore = f"{HOME}/.gitignore"
        if not state.repo and "/state/" not in workspace.content(gitignore).split():
            workspace.append(gitignore, "/state/")
        _move_files(staging, config.folder)
        staging.use_config(replace(config, state=state))
        for old in staging.base.memories:
            # The log follows a memory by its path, so it must hear of the move to keep its history.
            if old.path in workspace.moves and (staging.base.record_of(old) or old.uses):
                staging.entry.record(staging.memory_at(Place(workspace.moves[old.path])), old)
        return Outcome(
            f"Keep scratch, workstreams, inbox and tasks in {state.repo or state.branch}",
            worktree=state.branch if needs_checkout else "",
        )

    def _choose_location(self, staging: Staging) -> StateLocation:
        state = staging.context.config.state
        if state == StateLocation():
            state = StateLocation(self.branch or STATE_BRANCH)
        if self.branch not in ("", state.branch):
            raise Refused(f"{CONFIG_PATH} names a place for the state already; edit `state` there")
        if not state.repo and not re.fullmatch(r"\w[\w./-]*", state.branch):
            raise UsageError(f"{state.branch} is not a name for a branch")
        if not staging.context.history.resolve("HEAD"):
            raise Refused("a state branch needs a git repository with a commit")
        if state.repo and not staging.workspace.exists(STATE):
            raise Refused(
                f"{state.repo} is not the top of a git repository; correct state.repo in {CONFIG_PATH}"
            )
        return state


def _move_files(staging: Staging, folder: str) -> None:
    workspace = staging.workspace
    archived_parts = [f"{ARCHIVE}/{part}" for part in STATE_PARTS]
    for part in (*STATE_PARTS, *archived_parts):
        for path in workspace.walk(f"{folder}/{part}"):
            workspace.move(path, workspace.free_path(STATE_FOLDER + path.removeprefix(folder)))
