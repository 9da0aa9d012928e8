"""Set a store up further: a CI gate, and a branch for what agents write."""

import re
from dataclasses import dataclass, replace

from memtui.actions import gates
from memtui.actions.plan import Intent, Outcome
from memtui.actions.staging import Staging
from memtui.layouts.native.memories import ARCHIVE, LAYER_FOLDERS
from memtui.layouts.protocol import Place
from memtui.markdown import plain_yaml
from memtui.model.change import Check, Verdict
from memtui.model.config import CODEOWNERS, CONFIG_PATH, FORMAT, HOME, STATE, STATE_FOLDER, STATE_PARTS, State
from memtui.model.errors import Refused, UsageError
from memtui.model.layer import Layer

WORKFLOW = ".github/workflows/memtui.yml"
STATE_BRANCH = "memtui-state"
_WORKFLOW = """\
name: memtui
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      MEMTUI_SOURCE: {source}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install "${{MEMTUI_SOURCE:?set this repository variable to where pip gets memtui}}"
      - run: memtui check --base "origin/$GITHUB_BASE_REF" --format github
"""


@dataclass(frozen=True)
class SetUpCi(Intent):
    source: str = ""
    """What pip installs. By default, the repository variable MEMTUI_SOURCE."""

    def stage(self, staging: Staging) -> Outcome:
        setting, workspace = staging.base.setting, staging.workspace
        if setting.machine.root != setting.machine.checkout:
            raise Refused(
                "the store is not at the top of its repository; add `memtui check --base` to CI by hand"
            )
        staging.needs_confirmation = True
        if not workspace.exists(WORKFLOW):
            source = plain_yaml.spell(self.source) if self.source else "${{ vars.MEMTUI_SOURCE }}"
            workspace.write(WORKFLOW, _WORKFLOW.format(source=source))
            if not self.source:
                staging.check(
                    [
                        Check(
                            "source",
                            Verdict.WARNING,
                            "set the repository variable MEMTUI_SOURCE to where pip gets memtui",
                        )
                    ]
                )
        path = next(filter(workspace.exists, CODEOWNERS), CODEOWNERS[0])
        owners = " ".join(setting.authority.owners.policy or [staging.actor.email])
        staging.check(gates.given(owners, "owner", "set git's user.email, or owners.policy in the config"))
        folders = [f"{setting.config.folder}/{LAYER_FOLDERS[Layer.POLICY]}/"] * setting.config.names_folder
        files = sorted({m.path for m in staging.base.policies if not m.path.startswith(tuple(folders))})
        private = setting.private_files(files)
        shared = [file for file in files if file not in private]
        present = {line.partition(" ")[0] for line in workspace.content(path).splitlines()}
        patterns = (
            "/" + re.sub(r"[\s#*?]", "?", name) for name in (path, WORKFLOW, CONFIG_PATH, *folders, *shared)
        )
        if lines := [f"{pattern} {owners}" for pattern in patterns if pattern not in present]:
            workspace.append(path, "\n".join(["# What governs the agents", *lines]))
        return Outcome("setup", "Set up the CI gate")


@dataclass(frozen=True)
class KeepStateApart(Intent):
    branch: str = ""
    """By default the one that the config names, or else the usual one."""

    def stage(self, staging: Staging) -> Outcome:
        config, workspace = staging.setting.config, staging.workspace
        state = config.state if config.state != State() else State(self.branch or STATE_BRANCH)
        if self.branch not in ("", state.branch):
            raise Refused(f"{CONFIG_PATH} names a place for the state already; edit `state` there")
        if not state.repo and not re.fullmatch(r"\w[\w./-]*", state.branch):
            raise UsageError(f"{state.branch} is not a name for a branch")
        if not staging.setting.history.resolve("HEAD"):
            raise Refused("a state branch needs a git repository with a commit")
        if state.repo and not workspace.exists(STATE):
            raise Refused(
                f"{state.repo} is not the top of a git repository; correct state.repo in {CONFIG_PATH}"
            )
        staging.needs_confirmation = True
        if config.state != state:
            workspace.append(
                CONFIG_PATH, f"state:\n  branch: {plain_yaml.spell(state.branch)}", f"format: {FORMAT}\n"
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
