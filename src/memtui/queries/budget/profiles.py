"""Find a profile, and what a change pushes past its size limits."""

import re
from collections.abc import Sequence

from memtui.errors import NotFound
from memtui.layouts.registry import names_on_request
from memtui.model.profile import Cut, Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.weights import name_of_cut
from memtui.snapshot.profiles import profile_from


def _find_profile(snapshot: Snapshot, name: str) -> Profile:
    for profile in snapshot.profiles:
        if name in (profile.name, profile.name.partition(":")[2]):
            return profile
    names = ", ".join(sorted(profile.name for profile in snapshot.profiles)) or "none"
    raise NotFound(f"no profile is called {name}; this store has: {names}")


def unused_clients(snapshot: Snapshot) -> list[str]:
    """List the profiles that are not shown because nobody here uses their tool, but can be asked for."""
    shown = {profile.name for profile in snapshot.profiles}
    return [name for name in names_on_request() if name not in shown]


def requested_profile(snapshot: Snapshot, name: str, folder: str = "") -> Profile:
    """Return the named profile, even of an unused client, as it is for a client started in that folder."""
    if ":" in name and (of_agent := profile_from(snapshot, name, folder)):
        return of_agent
    if name not in unused_clients(snapshot):
        name = _find_profile(snapshot, name).name
    profile = profile_from(snapshot, name, folder)
    if not profile:
        raise NotFound(f"{name} cannot be started in {folder or 'this store'}")
    return profile


def most_general(profiles: Sequence[Profile]) -> Profile:
    """Prefer a profile that loads something, and that shows no single workstream's memory."""
    loading = [profile for profile in profiles if profile.tokens] or profiles
    general = [profile for profile in loading if ":" not in profile.name]
    return (general or loading)[0]


def newly_cut(after: Snapshot, old: Profile, new: Profile) -> list[str]:
    """Return the names of what a size limit cuts off in the new profile, but not in the old."""
    already_cut = set(map(_cut_key, old.cut))
    names = [name_of_cut(after, cut) for cut in new.cut if _cut_key(cut) not in already_cut]
    return list(dict.fromkeys(names))


def _cut_key(cut: Cut) -> tuple[str, str]:
    """Identify a cut line. A line that counts memories stays the same line when its count changes."""
    if " memories" in cut.text:
        return cut.path, re.sub(r"\d+ memories", "", cut.text)
    return cut.path, cut.text
