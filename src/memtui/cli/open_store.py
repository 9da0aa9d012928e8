"""Open the store that a verb works on."""

import click

from memtui.curator.curator import Curator
from memtui.errors import NoStore

_NO_STORE_ADVICE = "Start one here with `memtui init`, or look around a sample with `memtui demo`."


def open_store() -> Curator:
    """Open the store at -C or the current folder, or the nearest one above. It closes when the verb ends."""
    context = click.get_current_context()
    try:
        return context.with_resource(Curator.open(context.obj))
    except NoStore as error:
        raise NoStore(f"{error}\n{_NO_STORE_ADVICE}") from None
