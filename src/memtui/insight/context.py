"""The text that a reader gets at start-up."""

from memtui.layouts.registry import detect_layouts
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.model.text import with_lf


def context_text(snapshot: Snapshot, profile: Profile) -> str:
    """A doubt that the files do not spell out yet is added at the end."""
    shelves = {layout.name: layout.shelf for layout in detect_layouts(snapshot.setting)}
    parts = [with_lf(file.text).rstrip("\n") + "\n" for file in profile.files if file.text.strip()]
    doubted = [
        f"- {memory.title} ({memory.path}:{memory.line})\n"
        for memory in snapshot.memories
        if memory.doubted
        and profile.loads(memory.path)
        and (shelves[memory.layout].with_doubt(memory, True) != memory.text or memory.anchored)
    ]
    return "\n".join(parts + (["## Doubted: verify first\n" + "".join(doubted)] if doubted else []))
