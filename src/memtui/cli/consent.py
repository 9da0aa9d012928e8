"""`memtui allow`: agree, or not, that a project may use a folder outside it."""

from collections.abc import Sequence
from pathlib import Path

import click

from memtui.cli.asking import confirm, confirm_person
from memtui.cli.flags import writing_options
from memtui.cli.options import open_store
from memtui.cli.output import print_json, say
from memtui.errors import UsageError
from memtui.text.display import visible_line


@click.command("allow")
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--deny", is_flag=True, help="Refuse the folder, or take back an earlier yes.")
@writing_options
def allow_verb(folder: Path | None, deny: bool, as_json: bool, dry_run: bool, yes: bool) -> None:
    """Let this project use a folder outside it.

    With no FOLDER, answer for those that its settings name. The answer is kept in your own settings.
    """
    curator = open_store()
    waiting = [Path(question.other) for question in curator.snapshot.folders_to_ask_about]
    folders = [folder.resolve()] if folder else waiting
    if not folders:
        raise UsageError("no folder is waiting for an answer; name one to change its answer")
    names = visible_line(", ".join(map(str, folders)))
    if not dry_run:
        if not yes and not deny:
            confirm(curator, f"Let memtui read and change the memory in {names} for this project?")
        confirm_person(curator)
        for one in [folder] if folder else folders:
            curator.allow_folder(one, is_allowed=not deny)
    if as_json:
        print_json([{"folder": str(one), "allowed": not deny} for one in folders])
    elif dry_run:
        say(f"This would {'refuse' if deny else 'allow'} {names}.")
    else:
        say(f"This project {'may not' if deny else 'may'} use {names}.")


def allow_by_flag(folders: Sequence[Path]) -> None:
    curator = open_store()
    confirm_person(curator)
    for folder in folders:
        curator.allow_folder(folder)
