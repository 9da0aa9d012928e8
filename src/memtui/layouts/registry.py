"""Find the layouts: the packages here that declare a `REGISTRATION`. Each is imported only when needed."""

import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module

from memtui.layouts.archiver import Archiver
from memtui.layouts.blocks import NAME as BLOCKS
from memtui.layouts.connections import CONNECTIONS
from memtui.layouts.protocol import Layout
from memtui.layouts.registration import Registration
from memtui.model.caps import Cap, Unit
from memtui.model.machine import Machine, MachineFiles
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot, StoreContext
from memtui.model.transcripts import TranscriptFormat

_PACKAGE = "memtui.layouts"


@cache
def registrations() -> dict[str, Registration]:
    """Return each layout's registration by the name of its package, in their order."""
    found = {}
    for module in pkgutil.iter_modules(import_module(_PACKAGE).__path__):
        package = import_module(f"{_PACKAGE}.{module.name}") if module.ispkg else None
        if package and hasattr(package, "REGISTRATION"):
            found[module.name] = package.REGISTRATION
    return dict(sorted(found.items(), key=lambda item: item[1].order))


@cache
def import_layout(package: str) -> type[Layout]:
    module = import_module(f"{_PACKAGE}.{package}.layout")
    layout: type[Layout] = getattr(module, registrations()[package].class_name)
    return layout


def possible_layouts(context: StoreContext) -> Iterator[type[Layout]]:
    """Import and yield each layout that this store may have."""
    for package, registration in registrations().items():
        if not registration.markers or any(map(context.files.exists, registration.markers)):
            yield import_layout(package)


def detect_layouts(context: StoreContext, among: Iterable[type[Layout]] | None = None) -> list[Layout]:
    """Return the layouts that this store has. With `among`, look for no others."""
    if among is None:
        among = possible_layouts(context)
    detected = (layout.detect(context) or _if_connected(layout, context) for layout in among)
    return [layout for layout in detected if layout]


def layouts_of(snapshot: Snapshot, context: StoreContext | None = None) -> list[Layout]:
    """Return the layouts through which a Snapshot was read. `context` is another view of the same files."""
    context = context or snapshot.context
    known = (layout for layout in possible_layouts(context) if layout.name in snapshot.layout_names)
    return detect_layouts(context, among=known)


def _if_connected(layout: type[Layout], context: StoreContext) -> Layout | None:
    """Return the layout of a client that gets its memory from memtui, and has no file of its own."""
    connection = CONNECTIONS.get(layout.name)
    if connection and connection.is_connected(context.content) and layout.name in names_on_request():
        return layout(context)
    return None


def names_on_request() -> list[str]:
    """List the layouts whose profile can be asked for even in a store that does not use their tool."""
    return [package for package, registration in registrations().items() if registration.on_request]


def layout_named(context: StoreContext, name: str) -> Layout | None:
    """Return the store's layout of this name, or the one for a client that is asked for."""
    if name in names_on_request():
        return import_layout(name)(context)
    return next((layout for layout in detect_layouts(context) if layout.name == name), None)


def archiver_of(layouts: Iterable[Layout], memory: Memory) -> Archiver:
    """Return the archiver of a memory's layout. The blocks of all layouts share one."""
    name = BLOCKS if memory.is_block else memory.layout
    return next(layout for layout in layouts if layout.name == name).archiver


def transcript_formats(machine: Machine) -> list[TranscriptFormat]:
    """Return the formats of all clients. Any of them may have worked here, whatever files the store has."""
    formats = []
    for package, registration in registrations().items():
        if registration.transcripts:
            module = import_module(f"{_PACKAGE}.{package}.transcripts")
            formats.append(getattr(module, registration.transcripts)(machine))
    return formats


def all_looked_for() -> list[str]:
    """List what makes a folder a store, for a message that says what was looked for."""
    return [name for registration in registrations().values() for name in registration.looked_for]


# The functions below import every layout, so they are for rare uses.


def all_caps() -> dict[str, Cap]:
    """Return every layout's default caps, by name."""
    return {cap.name: cap for layout in _preferred_first() for cap in layout.caps}


def cap_error(name: str, written: str) -> str:
    """Say what is wrong with one line of the config's `caps`, or return ""."""
    caps = all_caps()
    if name not in caps:
        from difflib import get_close_matches  # late: only a mistake needs it

        nearest = get_close_matches(name, caps, n=1, cutoff=0)[0]
        return f"{name} is not a cap; did you mean {nearest}?"
    if not caps[name].overridden(written, basis=""):
        return f"{name} must be a number, and perhaps a unit: {', '.join(Unit)}"
    return ""


def all_known_folders(machine: Machine, files: MachineFiles) -> Iterator[str]:
    """Yield the folders on this machine in which any layout's tool has worked."""
    for layout in _preferred_first():
        yield from layout.locator.known_folders(machine, files)


def _preferred_first() -> list[type[Layout]]:
    layouts = map(import_layout, registrations())
    return sorted(layouts, key=lambda layout: not layout.is_preferred)
