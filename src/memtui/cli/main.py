"""The entry point: find the verb, run it, and turn failures into messages and exit codes."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from memtui.cli.examples import with_examples
from memtui.cli.output import print_json, warn
from memtui.errors import MemtuiError, NoStore, UsageError
from memtui.streams import guard_standard_streams

# A verb's module is imported only when it is run.
_MODULES = {
    "launch": ("demo", "init", "stores"),
    "consent": ("allow",),
    "reading": ("list", "show", "queue"),
    "budget": ("budget", "caps", "context", "fit", "load", "raise"),
    "inbox": ("inbox",),
    "incidents": ("incident",),
    "tasks": ("task",),
    "brief": ("brief",),
    "log": ("log",),
    "comparing": ("history", "diff"),
    "adding": ("add", "state", "jot", "propose", "used"),
    "agents": ("proposals", "connect", "mcp", "hook"),
    "ruling": ("approve", "reject", "hold", "release", "promote", "demote", "edit", "undo", "redo", "commit"),
    "replacing": ("supersede", "merge", "split", "shorten"),
    "ageing": ("confirm", "extend", "pin", "unpin", "schedule", "archive"),
    "governing": ("accept", "restore", "drift", "redact"),
    "sweeping": ("review", "revert", "close", "tidy", "import"),
    "health": ("check", "fix", "dismiss"),
    "personal": ("theme", "keys", "completion"),
}
VERBS = {verb: module for module, verbs in _MODULES.items() for verb in verbs}


def _command(module: str, name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"memtui.cli.{module}"), f"{name}_verb")
    return command


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return with_examples(_command(VERBS[cmd_name], cmd_name), cmd_name) if cmd_name in VERBS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """What is not a verb is a PATH to open."""
        if args[0] in VERBS or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        if not (ctx.params["start"] / args[0]).exists():
            from difflib import get_close_matches

            nearest = get_close_matches(args[0], VERBS, n=1)
            mend = f"did you mean {nearest[0]}?" if nearest else "`memtui --help` lists the verbs"
            raise NoStore(f"there is no verb or folder called {args[0]}; {mend}")
        return "open", _command("opening", "open"), args


@click.group(
    cls=_Verbs,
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
    help="Look for the store from here upward, instead of from the current folder.",
)
@click.option(
    "--all", "everywhere", is_flag=True, help="Pick from the stores that Claude Code and OpenClaw know of."
)
@click.option(
    "--allow-folder",
    "folders",
    metavar="PATH",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Agree that this project may use a folder outside it, as `memtui allow PATH --yes` does.",
)
@click.option("--json", "as_json", is_flag=True, hidden=True)
@click.version_option(package_name="memtui")
@click.pass_context
def cli(
    context: click.Context, start: Path, everywhere: bool, folders: tuple[Path, ...], as_json: bool
) -> None:
    """Review and curate the Markdown memory of AI agents. With no verb, open the app."""
    context.obj = start
    _require_working_folder(start)
    if folders:
        from memtui.cli.consent import allow_by_flag  # late: it opens the store

        allow_by_flag(folders)
    if context.invoked_subcommand:
        if everywhere or as_json:
            raise UsageError("--all takes no verb, and --json goes after the verb")
    elif everywhere:
        context.invoke(_command("launch", "stores"), as_json=as_json, picks=True)
    else:
        context.invoke(_command("opening", "open"))


def _require_working_folder(start: Path) -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        if not start.is_absolute():
            raise NoStore("the current folder has been deleted; change to another, or give -C PATH") from None
        os.chdir(start.anchor)  # libraries, and git, need one that exists


def run(arguments: list[str]) -> int:
    try:
        status = cli.main(arguments, prog_name="memtui", standalone_mode=False)
        return status if isinstance(status, int) else 0
    except click.ClickException as error:
        failure: MemtuiError = UsageError(error.format_message())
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
    gc.set_threshold(200_000, 50, 100)  # a store is very many objects, and almost no cycles
    output = guard_standard_streams()
    status = run(sys.argv[1:])
    sys.stdout.flush()
    if output.failure and status == 0:
        warn(f"memtui: the verb ran, but its output could not be written: {output.failure}")
        status = 1
    gc.freeze()  # or every object is looked at once more, on the way out
    sys.exit(status)
