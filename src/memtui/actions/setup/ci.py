"""Set up the CI gate: a workflow that runs `memtui check --base`, and owners for the files that it guards."""

import re

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.native.memories import LAYER_FOLDERS
from memtui.model.layer import Layer
from memtui.model.paths import CODEOWNERS, CONFIG_PATH
from memtui.model.snapshot import Snapshot
from memtui.text import plain_yaml

WORKFLOW = ".github/workflows/memtui.yml"
_TEMPLATE = """\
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


@frozen
class SetUpCi(Intent):
    source: str = ""
    """What pip installs. By default, the repository variable MEMTUI_SOURCE."""

    audit = AuditAction("setup")

    def stage(self, staging: Staging) -> Outcome:
        machine = staging.context.machine
        if machine.root != machine.checkout:
            raise Refused(
                "the store is not at the top of its repository; add `memtui check --base` to CI by hand"
            )
        staging.require_confirmation()
        if not staging.workspace.exists(WORKFLOW):
            self._write_workflow(staging)
        _add_code_owners(staging)
        return Outcome("Set up the CI gate")

    def _write_workflow(self, staging: Staging) -> None:
        if self.source:
            source = plain_yaml.serialize(self.source)
        else:
            source = "${{ vars.MEMTUI_SOURCE }}"
            staging.warn("source", "set the repository variable MEMTUI_SOURCE to where pip gets memtui")
        staging.workspace.write(WORKFLOW, _TEMPLATE.format(source=source))


def _add_code_owners(staging: Staging) -> None:
    """Give the owners of policy each guarded file that CODEOWNERS does not list yet."""
    workspace = staging.workspace
    path = next((path for path in CODEOWNERS if workspace.exists(path)), CODEOWNERS[0])
    owners = " ".join(staging.base.context.authority.owners.policy or [staging.actor.email])
    staging.check(gates.required(owners, "owner", "set git's user.email, or owners.policy in the config"))
    listed = {line.split()[0] for line in workspace.content(path).splitlines() if line.strip()}
    lines = []
    for guarded in (path, WORKFLOW, CONFIG_PATH, *_policy_paths(staging.base)):
        pattern = "/" + re.sub(r"[\s#*?]", "?", guarded)
        if pattern not in listed:
            lines.append(f"{pattern} {owners}")
    if lines:
        workspace.append(path, "\n".join(["# What governs the agents", *lines]))


def _policy_paths(snapshot: Snapshot) -> list[str]:
    """Return the folder of the native policies, and each shared policy file outside it."""
    config = snapshot.context.config
    folders = []
    if config.names_folder:
        folders.append(f"{config.folder}/{LAYER_FOLDERS[Layer.POLICY]}/")
    files = sorted(
        {policy.path for policy in snapshot.policies if not policy.path.startswith(tuple(folders))}
    )
    private = snapshot.context.private_files(files)
    return folders + [file for file in files if file not in private]
