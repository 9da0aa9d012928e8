import click

from memtui.actions.governance.redact import Redact
from memtui.cli.open_store import open_store
from memtui.cli.options import WriteFlags, reason_option, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb


@verb(HelpGroup.HEALTH, 'memtui redact staging-database --reason "Rotated"')
@click.argument("name", metavar="ID")
@click.option(
    "--text",
    "texts",
    multiple=True,
    help="A secret that memtui does not find by itself, or - for standard input. May be repeated.",
)
@reason_option
@write_options
def redact_verb(name: str, texts: tuple[str, ...], reason: str, flags: WriteFlags) -> None:
    """Remove a memory's secrets from the whole store.

    The secrets in ID are taken out of every memory, audit entry, private diff and cache.
    """
    curator = open_store()
    secrets = tuple(text_or_stdin(text) for text in texts)
    perform(curator, Redact(name, secrets, reason), flags)
