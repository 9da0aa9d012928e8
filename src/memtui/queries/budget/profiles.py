"""Find a profile, and work out how a Change alters what each profile loads."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from memtui.errors import NotFound
from memtui.model.memory import Memory
from memtui.model.profile import BudgetShift, Cut, LoadedFile, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.weights import memories_in, name_of_cut


def find_profile(snapshot: Snapshot, name: str) -> Profile:
    for profile in snapshot.profiles:
        if name in (profile.name, profile.name.partition(":")[2]):
            return profile
    names = ", ".join(sorted(profile.name for profile in snapshot.profiles)) or "none"
    raise NotFound(f"no profile is called {name}; this store has: {names}")


def default_profile(snapshot: Snapshot, name: str) -> Profile:
    """Return the named profile. With no name, prefer one that shows no single workstream's memory."""
    if not snapshot.profiles:
        raise NotFound("nothing in this store loads at start-up yet")
    if name:
        return find_profile(snapshot, name)
    general = [profile for profile in snapshot.profiles if ":" not in profile.name]
    return (general or snapshot.profiles)[0]


def budget_shifts(
    before: Snapshot, after: Snapshot, moves: Sequence[tuple[Memory, Memory]] = ()
) -> list[BudgetShift]:
    """Return how each profile changes, largest first. `moves` has each moved memory before and after."""
    old_profiles = {profile.name: profile for profile in before.profiles}
    new_profiles = {profile.name: profile for profile in after.profiles}
    shifts = []
    for name, profile in (old_profiles | new_profiles).items():
        old = old_profiles.get(name) or replace(profile, files=(), cut=())
        new = new_profiles.get(name) or replace(profile, files=(), cut=())
        if old.files == new.files and old.cut == new.cut:
            continue
        unchanged_files = set(old.files) & set(new.files)
        old_memories = _memories_outside(before, old, unchanged_files)
        new_memories = _memories_outside(after, new, unchanged_files)
        lost = _no_longer_loaded(old_memories, new_memories, moves) + newly_cut(after, old, new)
        if lost or old.tokens != new.tokens:
            shifts.append(
                BudgetShift(name, old.tokens, new.tokens, profile.limit, tuple(dict.fromkeys(lost)))
            )
    return sorted(shifts, key=lambda shift: -shift.after)


def _memories_outside(snapshot: Snapshot, profile: Profile, skipped: Collection[LoadedFile]) -> list[Memory]:
    skipped_paths = {file.path for file in skipped}
    files = [file for file in profile.files if file.path not in skipped_paths]
    return [memory for file in files for memory in memories_in(snapshot, profile, file)]


def _no_longer_loaded(
    old_memories: Sequence[Memory], new_memories: Sequence[Memory], moves: Sequence[tuple[Memory, Memory]]
) -> list[str]:
    """Return the titles of the old memories that are not among the new ones, even moved or edited."""
    loaded = {identity for memory in new_memories for identity in _identities(memory)}
    moved_to = {old.ref: new for old, new in moves if not old.is_fixed_in_place}
    titles = []
    for memory in old_memories:
        current = moved_to.get(memory.ref, memory)
        if loaded.isdisjoint(_identities(current)):
            titles.append(memory.title)
    return titles


def _identities(memory: Memory) -> tuple[object, ...]:
    return memory.ref, memory.hash, (memory.path, memory.line, memory.title)


def newly_cut(after: Snapshot, old: Profile, new: Profile) -> list[str]:
    """Return the names of what a size limit cuts off in the new profile, but not in the old."""
    already_cut = {_cut_key(cut) for cut in old.cut}
    names = [name_of_cut(after, cut) for cut in new.cut if _cut_key(cut) not in already_cut]
    return list(dict.fromkeys(names))


def _cut_key(cut: Cut) -> tuple[str, str]:
    """Identify a cut line. A line that counts memories stays the same line when its count changes."""
    if " memories" in cut.text:
        return cut.path, re.sub(r"\d+ memories", "", cut.text)
    return cut.path, cut.text


def readers_of(snapshot: Snapshot, memory: Memory) -> list[str]:
    """Return the names of the profiles that load a memory at start-up."""
    return [profile.name for profile in snapshot.profiles if profile.loads(memory.path)]
