"""Set a store up further: a CI gate, and a branch for what agents write."""

import re
from dataclasses import dataclass

from memtui.actions.engine import gates
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.layouts.native.memories import LAYER_FOLDERS
from memtui.model.change import Check, Verdict
from memtui.model.layer import Layer
from memtui.model.paths import CODEOWNERS, CONFIG_PATH
from memtui.text import plain_yaml

WORKFLOW = ".github/workflows/memtui.yml"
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
        context, workspace = staging.base.context, staging.workspace
        if context.machine.root != context.machine.checkout:
            raise Refused(
                "the store is not at the top of its repository; add `memtui check --base` to CI by hand"
            )
        staging.needs_confirmation = True
        if not workspace.exists(WORKFLOW):
            source = plain_yaml.serialize(self.source) if self.source else "${{ vars.MEMTUI_SOURCE }}"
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
        owners = " ".join(context.authority.owners.policy or [staging.actor.email])
        staging.check(gates.given(owners, "owner", "set git's user.email, or owners.policy in the config"))
        folders = [f"{context.config.folder}/{LAYER_FOLDERS[Layer.POLICY]}/"] * context.config.names_folder
        files = sorted({m.path for m in staging.base.policies if not m.path.startswith(tuple(folders))})
        private = context.private_files(files)
        shared = [file for file in files if file not in private]
        present = {line.partition(" ")[0] for line in workspace.content(path).splitlines()}
        patterns = (
            "/" + re.sub(r"[\s#*?]", "?", name) for name in (path, WORKFLOW, CONFIG_PATH, *folders, *shared)
        )
        if lines := [f"{pattern} {owners}" for pattern in patterns if pattern not in present]:
            workspace.append(path, "\n".join(["# What governs the agents", *lines]))
        return Outcome("setup", "Set up the CI gate")
