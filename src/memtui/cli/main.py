"""The entry point: find the verb, run it, and turn failures into messages and exit codes."""

import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from memtui.cli.open_app import open_app, run_app
from memtui.cli.output import is_terminal, print_json, warn
from memtui.cli.verbs import HelpGroup, LazyGroup, load_verb, verb_names
from memtui.errors import MemtuiError, NoStore, UsageError
from memtui.streams import guard_standard_streams

_SHOWS_ALL_VERBS = "memtui.shows_all_verbs"


class _MainGroup(LazyGroup):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Find the verb. A word that is not a verb is a PATH to open the app on."""
        word = args[0]
        verbs = self.list_commands(ctx)
        if word in verbs or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        if (ctx.params["start"] / word).exists():
            return "open", open_app, args

        from difflib import get_close_matches  # late: only a typing mistake needs it

        nearest = get_close_matches(word, verbs, n=1)
        advice = f"did you mean {nearest[0]}?" if nearest else "`memtui --help-all` lists the verbs"
        raise NoStore(f"there is no verb or folder called {word}; {advice}")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the verbs under their headings: the common ones, or all of them for --help-all."""
        shows_all = ctx.meta.get(_SHOWS_ALL_VERBS, False)
        verbs = {name: load_verb(name) for name in verb_names()}
        if not shows_all:
            verbs = {name: command for name, command in verbs.items() if command.is_common}
        width = max(len(name) for name in verbs)
        for group in HelpGroup:
            rows = [
                (name.ljust(width), command.get_short_help_str())
                for name, command in verbs.items()
                if command.help_group is group
            ]
            if rows:
                with formatter.section(group):
                    formatter.write_dl(rows)

        formatter.write_paragraph()
        if not shows_all:
            formatter.write_text("These are the common verbs. `memtui --help-all` lists all of them.")
        formatter.write_text("`memtui VERB --help` explains one verb, with an example.")


def _print_full_help(context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    if is_given and not context.resilient_parsing:
        context.meta[_SHOWS_ALL_VERBS] = True
        click.echo(context.get_help())
        context.exit()


@click.group(
    cls=_MainGroup,
    invoke_without_command=True,
    subcommand_metavar="[PATH | VERB ...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "-C",
    "start",
    metavar="PATH",
    default=".",
    type=click.Path(path_type=Path),
    help="Look for the store in PATH and the folders above it.",
)
@click.option("--all", "all_stores", is_flag=True, help="Pick one of the stores found on this machine.")
@click.option(
    "--allow-folder",
    "folders",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Let this project use a folder outside it.",
)
@click.option("--json", "as_json", is_flag=True, hidden=True)
@click.version_option(package_name="memtui")
@click.option(
    "--help-all",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_full_help,
    help="Show this message with every verb, and exit.",
)
@click.pass_context
def cli(
    context: click.Context, start: Path, all_stores: bool, folders: tuple[Path, ...], as_json: bool
) -> None:
    """Review and curate the Markdown memory of AI agents. With no verb, open the app."""
    context.obj = start
    _require_working_folder(start)
    if folders:
        _allow_folders(folders)
    if context.invoked_subcommand:
        if all_stores or as_json:
            raise UsageError("--all takes no verb, and --json goes after the verb")
    elif not all_stores:
        context.invoke(open_app)
    elif is_terminal() and not as_json:
        run_app(None)
    else:
        context.invoke(load_verb("stores"), as_json=as_json)


def _require_working_folder(start: Path) -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        if not start.is_absolute():
            raise NoStore("the current folder has been deleted; change to another, or give -C PATH") from None
        os.chdir(start.anchor)  # libraries, and git, need one that exists


def _allow_folders(folders: tuple[Path, ...]) -> None:
    # Late: the app draws its first frame before it imports the curator.
    from memtui.cli.asking import confirm_person
    from memtui.cli.open_store import open_store

    curator = open_store()
    confirm_person(curator)
    for folder in folders:
        curator.allow_folder(folder)


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit code."""
    failure: MemtuiError
    try:
        status = cli.main(arguments, prog_name="memtui", standalone_mode=False)
        return status if isinstance(status, int) else 0
    except click.ClickException as error:
        failure = UsageError(error.format_message())
    except click.Abort:
        failure = MemtuiError("interrupted")
    except MemtuiError as error:
        failure = error
    if "--json" in arguments:
        print_json({"error": {"code": failure.code, "message": str(failure)}})
    else:
        warn(f"memtui: {failure}")
    return failure.exit_code


def main() -> NoReturn:
    gc.set_threshold(500_000, 50, 100)  # a store is very many objects, and almost no cycles
    output = guard_standard_streams()
    status = run(sys.argv[1:])
    sys.stdout.flush()
    if output.failure and status == 0:
        warn(f"memtui: the verb ran, but its output could not be written: {output.failure}")
        status = 1
    gc.freeze()  # or Python looks at every object once more as it exits
    sys.exit(status)
