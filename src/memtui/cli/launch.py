"""Make a store, or find one, to open the app on."""

from pathlib import Path
from typing import Any

import click

from memtui.actions.engine.plan import Intent
from memtui.actions.setup.ci import SetUpCi
from memtui.actions.setup.init import Init
from memtui.actions.setup.state_branch import KeepStateApart
from memtui.cli.asking import confirm_person
from memtui.cli.flags import json_option, writing_options
from memtui.cli.opening import run_app
from memtui.cli.options import warn_unused
from memtui.cli.output import is_terminal, print_json, print_table, say, warn
from memtui.cli.perform import WriteFlags, perform
from memtui.curator.curator import Curator
from memtui.curator.stores import known_stores
from memtui.errors import WriteFailed


@click.command("init")
@click.option("--folder", default="", help="Where the memory goes. The default is memory.")
@click.option("--ci", is_flag=True, help="Write a GitHub Actions workflow and CODEOWNERS lines.")
@click.option("--install-from", "source", default="", metavar="SPEC", help="With --ci, what pip installs.")
@click.option(
    "--state-branch",
    "branch",
    is_flag=False,
    flag_value="",
    metavar="[NAME]",
    help="Keep what agents write on a branch of its own.",
)
@writing_options
@click.pass_obj
def init_verb(start: Path, /, folder: str, ci: bool, source: str, branch: str | None, **options: Any) -> None:
    """Start a native store in this folder; or give a store a CI gate, or a state branch."""
    flags = WriteFlags(**options)
    warn_unused(source and not ci, "--install-from", "--ci")
    try:
        if not flags.dry_run:
            start.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteFailed(f"cannot create {start}: {error.strerror}") from None
    with Curator(start) as curator:
        steps: list[Intent] = [*[SetUpCi(source)] * ci, *([] if branch is None else [KeepStateApart(branch)])]
        if (
            folder
            or not steps
            or not (curator.snapshot.memories or curator.snapshot.context.config.names_folder)
        ):
            steps.insert(0, Init(folder))
        for step in steps[:-1]:
            if not flags.dry_run:
                confirm_person(curator)
                curator.apply(curator.plan(step))
        perform(curator, steps[-1], flags, asks=False)


@click.command("demo")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@json_option
@click.pass_obj
def demo_verb(start: Path, folder: Path | None, as_json: bool) -> None:
    """Build a sample store, in DIR or a temporary folder, and open it."""
    from memtui.demo.build import build_demo

    root = build_demo(start / folder if folder else None)
    if as_json:
        print_json({"path": str(root)})
        return
    say(f"The sample store is in {root}")
    if is_terminal():
        run_app(root)


@click.command("stores")
@json_option
def stores_verb(as_json: bool, picks: bool = False) -> None:
    """List the stores on this machine that Claude Code and OpenClaw know of, with their budgets."""
    if picks and is_terminal() and not as_json:
        run_app(None)
    rows = [
        {
            "path": store.name,
            "memories": store.memories,
            "proposals": store.proposals,
            "profile": store.heaviest.name if store.heaviest else None,
            "tokens": store.heaviest.tokens if store.heaviest else 0,
            "limit": store.heaviest.limit if store.heaviest else 0,
        }
        for store in known_stores()
    ]
    columns = ("tokens", "limit", "memories", "proposals", "profile", "path")
    if as_json:
        print_json(rows)
    elif rows:
        print_table(
            [columns, *([row[key] if row[key] is not None else "" for key in columns] for row in rows)]
        )
    else:
        warn("Neither Claude Code nor OpenClaw knows of a store on this machine.")
