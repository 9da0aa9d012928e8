import click

from memtui.actions.lifecycle.add import Add
from memtui.cli.open_store import open_store
from memtui.cli.options import OneOf, WriteFlags, text_or_stdin, write_options
from memtui.cli.perform import perform
from memtui.cli.verbs import HelpGroup, verb
from memtui.model.layer import KINDS


@verb(
    HelpGroup.AGENTS,
    'memtui add "Gift cards skip VAT" --body "Taxed when spent." --workstream billing',
    is_common=True,
)
@click.argument("title", default="")
@click.option("--body", default="", help="The text, or - for standard input.")
@click.option("--workstream", default="", help="Put it in this workstream instead of scratch.")
@click.option("--kind", type=OneOf(*KINDS), help="What kind of memory it is.")
@click.option(
    "--source",
    "sources",
    multiple=True,
    help="Where it comes from, such as a commit or a file. May be repeated.",
)
@click.option(
    "--from", "origin", default="", metavar="ID", help="A message to quote and to name as the source."
)
@click.option("--commit", metavar="REV", help="Keep it as a git note on this commit.")
@click.option("--anyway", is_flag=True, help="Write it even if a memory says nearly the same.")
@click.option(
    "--held",
    "worked",
    is_flag=True,
    help="You have just applied it and it worked. Record that as its first use.",
)
@write_options
def add_verb(
    title: str,
    body: str,
    workstream: str,
    kind: str | None,
    sources: tuple[str, ...],
    origin: str,
    commit: str | None,
    anyway: bool,
    worked: bool,
    flags: WriteFlags,
) -> None:
    """Write a new memory.

    If a memory already says nearly the same, that one is printed and nothing is written.
    """
    add = Add(
        title,
        body=text_or_stdin(body),
        workstream=workstream,
        kind=kind or "",
        sources=sources,
        origin=origin,
        anyway=anyway,
        held=worked,
    )
    intent = add if commit is None else add.on_commit(commit)
    perform(open_store(), intent, flags, ask_first=False)
