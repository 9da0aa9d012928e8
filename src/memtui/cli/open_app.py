"""Open the app. This module imports little, so that the first frame does not wait."""

import gc
import signal
import sys
from pathlib import Path
from typing import NoReturn

import click

from memtui.cli.output import is_terminal, warn
from memtui.curator import environment
from memtui.errors import UsageError
from memtui.model.change import why_asked


@click.command("open")
@click.argument("path", default=".", type=click.Path(path_type=Path))
@click.pass_context
def open_app(context: click.Context, path: Path) -> None:
    """Open the app on the store at PATH, or the nearest one above it."""
    context.obj = context.obj / path
    if not is_terminal() or not context.obj.exists():
        from memtui.cli.open_store import open_store  # late: the first frame does not need the curator

        open_store()  # if there is no store, that is the more useful error
        raise UsageError("the app needs a terminal; `memtui --help` lists the verbs for scripts")
    run_app(context.obj)


def run_app(start: Path | None) -> NoReturn:
    """Run the app, then exit with its exit code. With no `start`, the app offers a list of stores."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until the app has started, there is nothing to clean up
    from memtui.ui.app import MemtuiApp  # late: the verbs have no use for Textual
    from memtui.ui.signals import run_until_stopped

    environment.now()  # report a bad MEMTUI_NOW before the app takes over the screen
    is_confirmed = _ask_if_person()
    sys.setswitchinterval(0.001)  # so that a key does not wait long for a busy thread
    app = MemtuiApp(start, is_confirmed, when_loaded=_collect_in_small_steps)
    click.get_current_context().exit(run_until_stopped(app))


def _collect_in_small_steps() -> None:
    """Keep the garbage collector's pauses short, since no key is taken during one.

    Unlike a verb, the app lives long enough for its garbage to add up.
    """
    gc.freeze()  # what is loaded by now would make the longest pause, and has almost no garbage
    gc.set_threshold(40_000, 50)


def _ask_if_person() -> bool:
    """Ask whether the caller is a person, if an agent client's variable is set.

    After a no the app still opens, but it writes nothing.
    """
    client = environment.possible_agent()
    if not client:
        return False
    warn(why_asked(client.variable))
    return click.confirm("Are you a person?", err=True)
