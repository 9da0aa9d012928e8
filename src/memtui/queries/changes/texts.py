"""Which files and texts of a store are watched for changes."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from memtui.layouts.workspace import Workspace
from memtui.model.memory import Memory
from memtui.model.paths import OWN_SETTINGS
from memtui.model.ports import Unreadable
from memtui.model.snapshot import Snapshot
from memtui.snapshot.governed import governed, remainder_of
from memtui.snapshot.reading import read_store
from memtui.text.content import Text


def watched_files(snapshot: Snapshot) -> dict[str, Text]:
    """Return each file that holds memory in use, or that a reader gets, with its text."""
    texts = {}
    for path, parsed_file in snapshot.parsed_files.items():
        is_for_other_tab = parsed_file.proposals or parsed_file.work_items or parsed_file.uses
        memories = snapshot.by_path.get(path, ())
        is_archive = bool(memories) and all(memory.is_archived for memory in memories)
        if parsed_file.source and not is_for_other_tab and not is_archive:
            texts[path] = parsed_file.source
    for path in (*OWN_SETTINGS, *snapshot.instructions()):
        text = text_of(snapshot, path)
        if text:
            texts[path] = text
    return texts


def text_of(snapshot: Snapshot, path: str) -> Text | None:
    """Return a file's text as the Snapshot has it, or None if it has none."""
    parsed_file = snapshot.parsed_files.get(path)
    if parsed_file and parsed_file.source:
        return parsed_file.source
    try:
        return snapshot.context.files.read(path)
    except Unreadable:
        return None


def is_unreadable(snapshot: Snapshot, path: str) -> bool:
    """Tell whether a file is there but cannot be read, so that nothing can be said of its changes."""
    try:
        snapshot.context.files.read(path)
    except Unreadable:
        return True
    return False


def with_texts(snapshot: Snapshot, texts: Mapping[str, Text | None]) -> Snapshot:
    """Read the store as it would be if these files had these texts."""
    if not texts:
        return snapshot
    files = Workspace(snapshot.context.files)
    for path, text in texts.items():
        files.put(path, text)
    return read_store(replace(snapshot.context, files=files), previous=snapshot, changed=files.touched)


def texts_in(snapshot: Snapshot, paths: Collection[str]) -> list[Memory]:
    """List what these files hold: memories in use, the lines around them, and instructions of other kinds."""
    texts: dict[tuple[str, str], Memory] = {}
    for path in paths:
        parsed_file = snapshot.parsed_files.get(path)
        if not parsed_file or not parsed_file.source or parsed_file.proposals:
            continue
        memories = snapshot.by_path.get(path, ())
        in_use = [memory for memory in memories if not memory.is_archived]
        if in_use and in_use[0].is_entry:
            around = remainder_of(path, parsed_file.source.content, memories, in_use[0].layer)
            in_use += [replace(text, workstream=in_use[0].workstream) for text in around]
        texts.update({(path, memory.id): memory for memory in in_use})
    for memory in governed(snapshot, paths):
        texts.setdefault((memory.path, memory.id), memory)
    return list(texts.values())
