from pathlib import Path

import click

from memtui.actions.engine.plan import Intent
from memtui.actions.setup.ci import SetUpCi
from memtui.actions.setup.init import Init
from memtui.actions.setup.state_branch import KeepStateApart
from memtui.cli.asking import confirm_person
from memtui.cli.options import WriteFlags, warn_unused, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.curator.curator import Curator
from memtui.errors import WriteFailed
from memtui.model.snapshot import Snapshot


@verb(HelpGroup.SETUP, "memtui init --ci", is_common=True)
@click.option("--folder", default="", help="The folder for the memory files. By default `memory`.")
@click.option("--ci", is_flag=True, help="Write a GitHub Actions workflow and CODEOWNERS lines.")
@click.option(
    "--install-from", default="", metavar="SPEC", help="With --ci, what pip installs to get memtui."
)
@click.option(
    "--state-branch",
    is_flag=False,
    flag_value="",
    metavar="[NAME]",
    help="Keep what agents write on a git branch of its own.",
)
@write_options
def init_verb(folder: str, ci: bool, install_from: str, state_branch: str | None, flags: WriteFlags) -> None:
    """Start a memory store in this folder.

    --ci and --state-branch also work on a store that already exists.
    """
    start: Path = click.get_current_context().obj
    if install_from and not ci:
        warn_unused("--install-from", "--ci")
    if not flags.dry_run:
        _create_folder(start)

    steps: list[Intent] = []
    if ci:
        steps.append(SetUpCi(install_from))
    if state_branch is not None:
        steps.append(KeepStateApart(state_branch))
    with Curator(start) as curator:
        if folder or not steps or not _has_store(curator.snapshot):
            steps.insert(0, Init(folder))
        *first_steps, last_step = steps
        if not flags.dry_run:
            for step in first_steps:
                confirm_person(curator)
                curator.apply(curator.plan(step))
        perform(curator, last_step, flags, ask_first=False)


def _create_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteFailed(f"cannot create {folder}: {error.strerror}") from None


def _has_store(snapshot: Snapshot) -> bool:
    return bool(snapshot.memories or snapshot.context.config.names_folder)
