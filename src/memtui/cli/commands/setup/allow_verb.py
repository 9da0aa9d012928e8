from pathlib import Path

import click

from memtui.cli.asking import confirm, confirm_person
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, write_options
from memtui.cli.output import print_json, say
from memtui.cli.verbs import HelpGroup, verb
from memtui.errors import UsageError
from memtui.text.display import visible_line


@verb(HelpGroup.SETUP, "memtui allow ../shop-memory")
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--deny", is_flag=True, help="Refuse the folder, or take back an earlier yes.")
@write_options
def allow_verb(folder: Path | None, deny: bool, flags: WriteFlags) -> None:
    """Let this project use a folder outside it.

    With no FOLDER, it answers for the folders that the project's settings name. The answer is kept in your
    own settings.
    """
    curator = open_store()
    if folder:
        folders = [folder.resolve()]
    else:
        folders = [Path(question.other) for question in curator.snapshot.folders_to_ask_about]
    if not folders:
        raise UsageError("no folder is waiting for an answer; name one to change its answer")
    names = visible_line(", ".join(str(path) for path in folders))

    if not flags.dry_run:
        if not flags.yes and not deny:
            confirm(curator, f"Let memtui read and change the memory in {names} for this project?")
        confirm_person(curator)
        # A folder is recorded as it was typed, so that the answer covers a link as well as its target.
        paths_to_record = [folder] if folder else folders
        for path in paths_to_record:
            curator.allow_folder(path, is_allowed=not deny)

    if flags.as_json:
        print_json([{"folder": str(path), "allowed": not deny} for path in folders])
    elif flags.dry_run:
        say(f"This would {'refuse' if deny else 'allow'} {names}.")
    else:
        say(f"This project {'may not' if deny else 'may'} use {names}.")
