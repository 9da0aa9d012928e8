"""What a Change does to each reader's start-up load."""

from memtui.model.errors import NotFound
from memtui.model.memory import Memory
from memtui.model.profile import BudgetShift, Profile
from memtui.model.snapshot import Snapshot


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


def budget_shifts(before: Snapshot, after: Snapshot) -> list[BudgetShift]:
    """The profiles that change, heaviest first."""
    old, new = ({profile.name: profile for profile in s.profiles} for s in (before, after))
    shifts = (
        BudgetShift(
            name, old[name].tokens if name in old else 0, new[name].tokens if name in new else 0, either.limit
        )
        for name, either in (old | new).items()
    )
    return sorted((s for s in shifts if s.before != s.after), key=lambda shift: -shift.after)


def readers_of(snapshot: Snapshot, memory: Memory) -> list[str]:
    return [profile.name for profile in snapshot.profiles if profile.loads(memory.path)]
