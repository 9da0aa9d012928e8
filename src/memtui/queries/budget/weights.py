"""What a profile's tokens are spent on: its files, and the memories in them."""

import re
from dataclasses import dataclass

from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Cut, LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import Snapshot
from memtui.text.display import one_line, shorten

DOCUMENT_TITLE = re.compile(
    r"\b(plan|report|hand-?off|checklist|audit|review|analysis|assessment|summary|roadmap|proposal|retro"
    r"|findings|results|investigation|triage|session log|prd|spec)(?:s|spective)?\b",
    re.IGNORECASE,
)
"""In a title, what marks a document of one moment, and not a lasting decision."""


@dataclass(frozen=True)
class Weight:
    file: LoadedFile
    memory: Memory | None
    """None for a list, an index, or what a file holds besides its entries."""
    tokens: int

    @property
    def title(self) -> str:
        return self.memory.title if self.memory else self.file.note or self.file.path


def memories_in(snapshot: Snapshot, profile: Profile, file: LoadedFile) -> list[Memory]:
    """Those of which the reader gets at least the first line."""
    if file.role is not LoadedAs.FILE or file.layer is Layer.INDEX:
        return []
    held = snapshot.by_path.get(file.real) or snapshot.by_path.get(file.path, ())
    lost = profile.lost_lines.get(file.path, ())
    return [memory for memory in held if not memory.is_archived and memory.line not in lost]


def loaded_memories(snapshot: Snapshot, profile: Profile) -> list[Memory]:
    return [memory for file in profile.files for memory in memories_in(snapshot, profile, file)]


def weights_in(snapshot: Snapshot, profile: Profile, file: LoadedFile) -> list[Weight]:
    """Heaviest first."""
    held = memories_in(snapshot, profile, file)
    if not held or not held[0].is_entry:
        return [Weight(file, next(iter(held), None), file.tokens)]
    return sorted((Weight(file, m, min(m.tokens, file.tokens)) for m in held), key=lambda w: -w.tokens)


def weights_of(snapshot: Snapshot, profile: Profile) -> list[Weight]:
    return [weight for file in profile.files for weight in weights_in(snapshot, profile, file)]


def name_of_cut(snapshot: Snapshot, cut: Cut) -> str:
    """The entry that the line is part of, or else the line itself."""
    held = snapshot.by_path.get(cut.path, ())
    entry = next((m for m in held if m.line <= cut.line < m.line + (m.line_count or 0)), None)
    return entry.title if entry else shorten(one_line(cut.text).lstrip("-*# "), 100)
