"""The known layouts. A layout's code is imported only for a store that may have it."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from importlib import import_module

from memtui.layouts.protocol import Layout
from memtui.model.caps import Cap, Unit
from memtui.model.machine import Machine, MachineFiles
from memtui.model.snapshot import StoreContext


@dataclass(frozen=True)
class Registration:
    class_path: str
    """The layout's module below this package, a dot, and its class."""
    only_with: tuple[str, ...] = ()
    """Paths of which one must exist before the layout is imported and asked. Empty if it is always asked."""

    def is_possible(self, context: StoreContext) -> bool:
        return not self.only_with or any(map(context.files.exists, self.only_with))

    @cached_property
    def layout(self) -> type[Layout]:
        module, _, name = self.class_path.rpartition(".")
        layout: type[Layout] = getattr(import_module(f"memtui.layouts.{module}"), name)
        return layout


_ADR_PATHS = (
    *(".adr-dir", ".log4brains.yml", "adr"),
    *("doc/adr", "doc/adrs", "doc/decisions", "doc/architecture/decisions"),
    *("docs/adr", "docs/adrs", "docs/decisions", "docs/architecture/decisions"),
)

# A file that two claim is the earlier one's. Native comes last: it takes what the others have no place for.
LAYOUTS = (
    Registration("git_notes.NotesLayout"),
    Registration("globs.GlobLayout"),
    Registration("squad.layout.SquadLayout", (".squad", ".ai-team")),
    Registration("tiered.TieredLayout", ("memory/daily", "memory/facts", "memory/projects")),
    Registration("openclaw.OpenClawLayout", ("SOUL.md", "IDENTITY.md", "MEMORY.md")),
    Registration("adr.layout.AdrLayout", _ADR_PATHS),
    Registration("codex.CodexLayout", ("AGENTS.md", "AGENTS.override.md")),
    Registration("claude.layout.ClaudeLayout"),  # all of a project's memory may be in the home folder
    Registration("cursor.CursorLayout", (".cursor/rules", ".cursorrules")),
    Registration("cline.ClineLayout", ("memory-bank", ".clinerules")),
    Registration("native.layout.NativeLayout"),
)


def possible_layouts(context: StoreContext) -> Iterator[type[Layout]]:
    """Import and yield each layout that this store may have."""
    for registration in LAYOUTS:
        if registration.is_possible(context):
            yield registration.layout


def detect_layouts(context: StoreContext) -> list[Layout]:
    """Return the layouts that this store has."""
    detected = (layout.detect(context) for layout in possible_layouts(context))
    return [layout for layout in detected if layout]


# The functions below import every layout, so they are for rare uses.


def all_markers() -> list[str]:
    """List what makes a folder a store, for a message that says what was looked for."""
    return [marker for registration in LAYOUTS for marker in registration.layout.markers]


def all_caps() -> dict[str, Cap]:
    """Return every layout's default caps, by name."""
    return {cap.name: cap for layout in _preferred_first() for cap in layout.caps}


def cap_error(name: str, written: str) -> str:
    """Say what is wrong with one line of the config's `caps`, or return ""."""
    caps = all_caps()
    if name not in caps:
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
    layouts = [registration.layout for registration in LAYOUTS]
    return sorted(layouts, key=lambda layout: not layout.is_preferred)
