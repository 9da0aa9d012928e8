"""Open the app. It imports little, so that the first frame does not wait."""

import sys
from pathlib import Path

import click

from memtui.cli.output import is_terminal, warn
from memtui.curator import environment
from memtui.model.errors import UsageError


def run_app(start: Path | None) -> None:
    from memtui.ui.app import MemtuiApp  # late: the verbs have no use for Textual

    environment.now()  # a bad MEMTUI_NOW is best reported before the screen is taken over
    sys.setswitchinterval(0.001)  # so that a key does not wait long for a busy thread
    app = MemtuiApp(start)
    app.run()
    for path in app.unapplied_drafts:
        warn(f"A draft was not applied. Your text is kept in this file:\n{path}")
    click.get_current_context().exit(app.return_code or 0)


@click.command("open")
@click.argument("path", default=".", type=click.Path(path_type=Path))
@click.pass_context
def open_verb(context: click.Context, path: Path) -> None:
    """Open the app on the store at PATH, or the nearest one above it."""
    context.obj = context.obj / path
    if not is_terminal() or not context.obj.exists():
        from memtui.cli.options import open_store

        open_store()
        raise UsageError("the app needs a terminal; `memtui --help` lists the verbs for scripts")
    run_app(context.obj)
