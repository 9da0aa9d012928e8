"""Break a profile's tokens down by file, and by the memories in each file."""

import re
from collections.abc import Sequence

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Cut, LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import Snapshot
from memtui.text.display import one_line, shorten
from memtui.text.regex import Regex

DOCUMENT_TITLE = Regex(
    r"\b(plan|report|hand-?off|checklist|audit|review|analysis|assessment|summary|roadmap|proposal|retro"
    r"|findings|results|investigation|triage|session log|prd|spec)(?:s|spective)?\b(?!-)",
    re.IGNORECASE,
)
"""The words in a title that mark a one-off document, and not a lasting decision."""


@frozen
class Weight:
    """The tokens that one memory or one file adds to a profile."""

    file: LoadedFile
    memory: Memory | None
    """None for a list, an index, or a file that has no memories."""
    tokens: int

    @property
    def title(self) -> str:
        if self.memory:
            return self.memory.title
        return title_of(self.file)


def title_of(file: LoadedFile) -> str:
    """Name something that loads and is no memory, such as a list or a skill's description."""
    if file.role is LoadedAs.FILE and file.layer is Layer.INDEX:
        return file.path
    if not file.note.startswith("its "):
        return file.note or file.path
    name = file.path.removesuffix("/SKILL.md").rpartition("/")[2]
    return f"{name}: {file.note}"


def memories_of_file(snapshot: Snapshot, file: LoadedFile) -> Sequence[Memory]:
    """Return all the memories of a loaded file, even if it is loaded through a link."""
    return snapshot.by_path.get(file.real) or snapshot.by_path.get(file.path, ())


def memories_in(snapshot: Snapshot, profile: Profile, file: LoadedFile) -> list[Memory]:
    """Return the memories in a loaded file whose first line is not cut off."""
    if file.role is not LoadedAs.FILE or file.layer is Layer.INDEX:
        return []
    memories = memories_of_file(snapshot, file)
    cut_lines = profile.lost_lines.get(file.path, ())
    return [memory for memory in memories if not memory.is_archived and memory.line not in cut_lines]


def loaded_memories(snapshot: Snapshot, profile: Profile) -> list[Memory]:
    return [memory for file in profile.files for memory in memories_in(snapshot, profile, file)]


def weights_in(snapshot: Snapshot, profile: Profile, file: LoadedFile) -> list[Weight]:
    """Return a weight for each entry of a file, heaviest first, or one for the whole file."""
    memories = memories_in(snapshot, profile, file)
    if not memories:
        return [Weight(file, None, file.tokens)]
    if not memories[0].is_entry:
        return [Weight(file, memories[0], file.tokens)]
    weights = [Weight(file, entry, min(entry.tokens, file.tokens)) for entry in memories]
    return sorted(weights, key=lambda weight: -weight.tokens)


def weights_of(snapshot: Snapshot, profile: Profile) -> list[Weight]:
    return [weight for file in profile.files for weight in weights_in(snapshot, profile, file)]


def name_of_cut(snapshot: Snapshot, cut: Cut) -> str:
    """Return the title of the entry that a cut line is part of, or else the line itself."""
    for memory in snapshot.by_path.get(cut.path, ()):
        if cut.line in memory.entry_lines:
            return memory.title
    return shorten(one_line(cut.text).lstrip("-*# "), 100)
