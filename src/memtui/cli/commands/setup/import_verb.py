from pathlib import Path

import click

from memtui.actions.setup.import_table import Import
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.SETUP, "memtui import notes.csv --key name --content text")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--table", "table_name", default="", help="The table to read, if the database has several.")
@click.option(
    "--key",
    default="",
    metavar="COLUMN",
    help="The column that names each memory. By default key, id, name, path, slug or title.",
)
@click.option(
    "--content",
    default="",
    metavar="COLUMN",
    help="The column with the text. By default content, markdown, body, text or value.",
)
@click.option(
    "--workstream", default="", help="The workstream for rows whose key names none. By default `imported`."
)
@reason_option
@write_options
def import_verb(
    file: Path, table_name: str, key: str, content: str, workstream: str, reason: str, flags: WriteFlags
) -> None:
    """Import memories from a SQLite, CSV or JSON Lines file.

    Each row needs a key and a Markdown text, and becomes one memory file.
    """
    curator = open_store()
    table = curator.read_table(file, table_name, key, content)
    perform(curator, Import(table, workstream, reason), flags)
