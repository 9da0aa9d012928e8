"""Pair each profile of a store with the same profile in another state of that store."""

from collections.abc import Sequence
from typing import NamedTuple

from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.routes import reach_of
from memtui.snapshot.profiles import profile_from


class ProfilePair(NamedTuple):
    name: str
    limit: int
    before: Profile | None
    after: Profile | None
    """Either is None if that reader gets nothing."""

    @property
    def tokens_before(self) -> int:
        return self.before.tokens if self.before else 0

    @property
    def tokens_after(self) -> int:
        return self.after.tokens if self.after else 0


def pair_profiles(before: Snapshot, after: Snapshot, also_for: Sequence[Profile] = ()) -> list[ProfilePair]:
    """Return a pair for each profile that either state has, the heaviest afterwards first.

    `also_for` may add readers that the store does not list, such as a client started in a subfolder.
    """
    listed = {profile.name: profile for profile in (*before.profiles, *after.profiles)}
    unlisted = {profile.label: profile for profile in also_for if profile.label not in listed}
    pairs = []
    for name, profile in listed.items():
        old, new = (reach_of(side).profile_named(name) for side in (before, after))
        pairs.append(ProfilePair(name, profile.limit, old, new))
    for label, profile in unlisted.items():
        old, new = (profile_from(side, profile.name, profile.start_folder) for side in (before, after))
        pairs.append(ProfilePair(label, profile.limit, old, new))
    return sorted(pairs, key=lambda pair: -pair.tokens_after)
