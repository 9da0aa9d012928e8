"""What a Change does to each reader's start-up load."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memtui.errors import NotFound
from memtui.model.memory import Memory
from memtui.model.profile import BudgetShift, Cut, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.weights import memories_in, name_of_cut


def find_profile(snapshot: Snapshot, name: str) -> Profile:
    for profile in snapshot.profiles:
        if name in (profile.name, profile.name.partition(":")[2]):
            return profile
    known = ", ".join(sorted(profile.name for profile in snapshot.profiles)) or "none"
    raise NotFound(f"no profile is called {name}; this store has: {known}")


def default_profile(snapshot: Snapshot, name: str) -> Profile:
    """With no name, one that is no single workstream's if there is one, so that none leaks."""
    general = [profile for profile in snapshot.profiles if ":" not in profile.name] or snapshot.profiles
    if not general:
        raise NotFound("nothing in this store loads at start-up yet")
    return find_profile(snapshot, name) if name else general[0]


def budget_shifts(
    before: Snapshot, after: Snapshot, moves: Sequence[tuple[Memory, Memory]] = ()
) -> list[BudgetShift]:
    """The profiles that change, heaviest first. `moves` has each memory as it was and as it is."""
    old, new = ({profile.name: profile for profile in s.profiles} for s in (before, after))
    shifts = []
    for name, either in (old | new).items():
        was, now = (side.get(name) or replace(either, files=(), cut=()) for side in (old, new))
        if (was.files, was.cut) != (now.files, now.cut):
            same = {file.path for file in set(was.files) & set(now.files)}
            had, has = (
                [
                    m
                    for file in profile.files
                    if file.path not in same
                    for m in memories_in(side, profile, file)
                ]
                for side, profile in ((before, was), (after, now))
            )
            gone = _gone(had, has, moves)
            lost = tuple(dict.fromkeys([*gone, *newly_cut(after, was, now)]))
            if lost or was.tokens != now.tokens:
                shifts.append(BudgetShift(name, was.tokens, now.tokens, either.limit, lost))
    return sorted(shifts, key=lambda shift: -shift.after)


def _gone(had: Sequence[Memory], has: Sequence[Memory], moves: Sequence[tuple[Memory, Memory]]) -> list[str]:
    names = {
        name for memory in has for name in (memory.ref, memory.hash, (memory.path, memory.line, memory.title))
    }
    became = {old.ref: new for old, new in moves if not old.is_fixed_in_place}
    return [
        memory.title
        for memory in had
        for now in [became.get(memory.ref, memory)]
        if names.isdisjoint((now.ref, now.hash, (now.path, now.line, now.title)))
    ]


def newly_cut(after: Snapshot, was: Profile, now: Profile) -> list[str]:
    """What a cap keeps from the reader now, and did not before."""

    def key(cut: Cut) -> tuple[str, str]:
        return cut.path, re.sub(r"\d+ memories", "", cut.text) if " memories" in cut.text else cut.text

    known = set(map(key, was.cut))
    fresh = (cut for cut in now.cut if key(cut) not in known)
    return list(dict.fromkeys(name_of_cut(after, cut) for cut in fresh))


def readers_of(snapshot: Snapshot, memory: Memory) -> list[str]:
    return [profile.name for profile in snapshot.profiles if profile.loads(memory.path)]
