"""List the texts that govern agents. The queue, the guard and `check --base` all go by this."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from memtui.layouts.skills import SKILL_FILE
from memtui.model.approvals import TextKind, text_to_approve
from memtui.model.change import NO_MARK
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.paths import OWN_SETTINGS
from memtui.model.proposal import Approved
from memtui.model.snapshot import Snapshot
from memtui.snapshot.regrouping import has_words
from memtui.text.content import split_lines

GOVERNED_LAYERS = (Layer.POLICY, Layer.DECISION)


def is_governed(memory: Memory) -> bool:
    """Say whether a change to this memory needs a person's approval."""
    # A policy that one tool skips may still be read by another, so only a decision is exempt.
    is_unread = memory.layer is Layer.DECISION and memory.is_entry and memory.load is Load.NEVER
    return memory.layer in GOVERNED_LAYERS and not memory.is_archived and not is_unread


def governed(snapshot: Snapshot, paths: Iterable[str] | None = None) -> list[Memory]:
    """List the texts that need approval, in those files or in all. One that is only proposed does not."""
    if paths is None:
        paths = dict.fromkeys((*OWN_SETTINGS, *snapshot.parsed_files, *snapshot.instructions()))
    paths = list(paths)
    # Finding the instructions takes every client's loader, so it is left out if none can be in these files.
    instructions = snapshot.instructions() if any(_may_instruct(snapshot, path) for path in paths) else {}
    texts = []
    for path in paths:
        settings = snapshot.context.content(path) if path in OWN_SETTINGS else None
        if settings is not None:
            texts.append(text_to_approve(TextKind.OWN_SETTINGS, path, settings))
            continue
        parsed_file = snapshot.parsed_files.get(path)
        own_texts: list[Memory] = []
        if parsed_file and parsed_file.source and not parsed_file.proposals:
            memories = snapshot.by_path.get(path, ())
            own_texts += filter(is_governed, memories)
            layer = _layer_of_remainder(snapshot, path, memories)
            if layer and layer in GOVERNED_LAYERS:
                own_texts += remainder_of(path, parsed_file.source.content, memories, layer)
        own_ids = {text.id for text in own_texts}
        texts += own_texts
        texts += [text for text in instructions.get(path, ()) if text.id not in own_ids]
    return texts


def is_note(path: str, memories: Sequence[Memory]) -> bool:
    """Tell whether agents may write this file even if a reader loads it, as with an imported index."""
    return bool(memories) and memories[0].layer is not Layer.POLICY and not path.endswith(f"/{SKILL_FILE}")


def is_only_memory(snapshot: Snapshot, path: str) -> bool:
    """Tell whether a file's memories alone decide if it needs approval, even if a reader imports it."""
    memories = snapshot.by_path.get(path, ())
    return is_note(path, memories) or any(map(is_governed, memories))


def _may_instruct(snapshot: Snapshot, path: str) -> bool:
    """Tell whether a path is a link, or a file that may be settings or an import."""
    context = snapshot.context
    if context.files.real(path) != path:
        return True
    if path.endswith(".md") and is_only_memory(snapshot, path):
        return False
    return context.content(path) is not None


def remainder_lines(content: str, memories: Sequence[Memory]) -> dict[int, str]:
    """Return the lines with words that are in none of a file's entries, by their numbers."""
    lines = dict(enumerate(split_lines(content), 1))
    for memory in memories:
        for number in memory.entry_lines:
            lines.pop(number, None)
    return {number: line.rstrip() for number, line in lines.items() if has_words(line)}


def remainder_of(path: str, content: str, memories: Sequence[Memory], layer: Layer) -> list[Memory]:
    """Return the text around a file's entries, if there is any. An empty file counts: it may hide another."""
    lines = remainder_lines(content, memories)
    if layer is Layer.DECISION and list(lines) == [1] and lines[1].startswith("# "):
        return []  # the title of a list of decisions gives no order
    if not lines and (memories or layer is Layer.DECISION):
        return []
    text = text_to_approve(TextKind.REMAINDER, path, "\n".join(lines.values()) + "\n")
    title = text.title if memories else f"The file {path}"
    return [replace(text, title=title, layer=layer, line=min(lines, default=1))]


def _layer_of_remainder(snapshot: Snapshot, path: str, memories: Sequence[Memory]) -> Layer | None:
    """Return the layer of the file's entries. If it has no memories, return the layer in which it loads."""
    if memories:
        first = memories[0]
        return first.layer if first.is_entry and is_governed(first) else None
    for profile in snapshot.profiles:
        for file in profile.files:
            if file.path == path:
                return file.layer
    return None


def as_approved(memories: Sequence[Memory]) -> list[Approved]:
    """Return the record of each memory's present text, as an approval would keep it."""
    hash_above = {
        (memory.path, memory.line): above.hash
        for above, memory in pairwise(memories)
        if above.path == memory.path
    }
    return [
        Approved(
            id=memory.id,
            path=memory.path,
            layer=memory.layer.value,
            hash=memory.hash,
            text=memory.text,
            follows=hash_above.get((memory.path, memory.line), NO_MARK) if memory.is_entry else None,
        )
        for memory in memories
    ]
