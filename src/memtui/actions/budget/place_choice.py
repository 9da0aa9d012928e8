"""Work out which place a move is meant for, and refuse the options that the place does not use."""

from collections.abc import Mapping

from memtui.actions.budget.new_places import NeedsInput
from memtui.actions.engine import gates
from memtui.actions.engine.staging import Staging
from memtui.layouts.protocol import USER_FILE, USER_RULE
from memtui.model.destination import Destination
from memtui.model.memory import Memory
from memtui.queries.lifecycle import places

Offered = Mapping[str, set[str]]
"""The places that could take the text, each with the options that it uses."""


def chosen_place(staging: Staging, destination: Destination, offered: Offered, source: Memory) -> str:
    into = destination.into or _implied_place(destination, offered, source)
    if into not in offered:
        raise _why_not_offered(staging, destination, into, offered)
    _check_options(staging, destination, into, offered[into])
    return into


def _implied_place(destination: Destination, offered: Offered, source: Memory) -> str:
    if destination.file:
        return places.FILE
    if destination.paths:
        return places.scoped_place(offered, source) or places.FOLDER
    if destination.section:
        return places.SECTION
    return places.ON_DEMAND if destination.when else ""


def _why_not_offered(staging: Staging, destination: Destination, into: str, offered: Offered) -> NeedsInput:
    if into in (USER_FILE, USER_RULE) and not staging.context.config.home_files:
        return NeedsInput(
            "into", "the config says `home_files: false`, so memtui leaves your own files alone"
        )
    if into == places.ON_DEMAND:
        return NeedsInput("into", "it loads on demand already")
    if not into and destination.to:
        return NeedsInput("to", f"it is in the {destination.to} layer already; choose another, or a place")
    if into == places.SECTION:
        return NeedsInput("into", "only blocks and entries of one file can move to a section of that file")
    problem = f"this store has no place called {into}" if into else "say where it goes"
    return NeedsInput("into", f"{problem}; choose another layer, or one of: {', '.join(offered)}")


def _check_options(staging: Staging, destination: Destination, into: str, used: set[str]) -> None:
    if "paths" in used:
        used = used | {"when"}  # for the pointer, if one is needed
    for name in ("paths", "file", "when", "section", "title"):
        if getattr(destination, name) and name not in used:
            message = f"the place {into} does not use this option; leave it out, or choose another place"
            staging.check([gates.blocked(name, message)])
