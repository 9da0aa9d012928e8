"""Tell which files only a person may write. The file need not exist yet."""

from collections.abc import Sequence
from dataclasses import replace

from memtui.layouts.protocol import Layout
from memtui.layouts.registry import detect_layouts
from memtui.layouts.workspace import Workspace
from memtui.model.paths import AUDIT, OWN_SETTINGS
from memtui.model.snapshot import StoreContext
from memtui.snapshot.governed import GOVERNED_LAYERS, is_note
from memtui.snapshot.instructions import readers_files, tool_settings_at
from memtui.snapshot.reading import read_text
from memtui.text.content import Text
from memtui.text.versions import is_only_new_versions

_SAMPLE = Text("---\ndescription: A sample\n---\n\n### 2000-01-01: A title\n\nA text.\n")


def is_protected(layouts: Sequence[Layout], path: str) -> bool:
    """Tell whether text in that file would be a policy or a decision, or the file is memtui's own record."""
    if path in OWN_SETTINGS or path.startswith(AUDIT + "/"):
        return True
    memories = read_text(layouts, path, _SAMPLE).memories
    return any(memory.layer in GOVERNED_LAYERS and not memory.is_archived for memory in memories)


def would_govern(context: StoreContext, path: str, new_text: str, old_text: str | None) -> bool:
    """Tell whether a write to that file could change the rules that a reader gets, or switch memtui off.

    A new file may bring in a tool that the store does not have yet, so the write is tried out first.
    """
    if tool_settings_at(path):
        return True
    if old_text is None:
        old_text = context.content(path) or ""
    if not context.files.exists(path):
        files = Workspace(context.files)
        files.put(path, Text(new_text) if new_text else _SAMPLE)
        context = replace(context, files=files)
    layouts = detect_layouts(context)
    if is_protected(layouts, path):
        return True
    if new_text and is_only_new_versions(path, old_text, new_text):
        return False
    if is_note(path, read_text(layouts, path, _SAMPLE).memories):
        return False
    return context.files.real(path) in map(context.files.real, readers_files(context, {}))
