"""Open the app. It imports little, so that the first frame does not wait."""

import signal
import sys
from pathlib import Path

import click

from memtui.cli.output import is_terminal, warn
from memtui.curator import environment
from memtui.errors import UsageError
from memtui.model.change import why_asked


def run_app(start: Path | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until the app has started, there is nothing to clean up
    from memtui.ui.app import MemtuiApp  # late: the verbs have no use for Textual
    from memtui.ui.signals import run_until_stopped

    environment.now()  # a bad MEMTUI_NOW is best reported before the screen is taken over
    is_confirmed = _ask_if_person()
    sys.setswitchinterval(0.001)  # so that a key does not wait long for a busy thread
    click.get_current_context().exit(run_until_stopped(MemtuiApp(start, is_confirmed)))


def _ask_if_person() -> bool:
    """Ask, if an agent client's variable is set. The app opens after a no too, but writes nothing."""
    client = environment.possible_agent()
    if not client:
        return False
    warn(why_asked(client.variable))
    return click.confirm("Are you a person?", err=True)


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
