"""Measure a profile's size at earlier commits. This asks git, so it is slow."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from memtui.frozen import frozen
from memtui.layouts.registry import layout_named
from memtui.model.ports import Commit
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.snapshot.reading import read_profiles

_MIN_POINTS = 4
_MAX_POINTS = 24
_MAX_MEMORIES_READ = 40_000


@frozen
class Point:
    """A profile's size at one time."""

    time: datetime
    tokens: int
    bytes: int
    commit: str = ""
    """Empty for the files as they are now."""


def growth_of(
    snapshot: Snapshot, profile: Profile, is_wanted: Callable[[], bool] = lambda: True
) -> list[Point]:
    """Return the profile's size at some past commits and now, oldest first, by today's config.

    Files that git does not have count only in the last point. It stops early once `is_wanted` returns False.
    """
    context = replace(snapshot.context, start_folder=profile.start_folder)
    points = []
    for commit in _sample_commits(snapshot, profile):
        if not is_wanted():
            break
        past_context = replace(context, files=context.history.files_at(commit), now=commit.time)
        for past in read_profiles(past_context, profile.layout):
            if past.name == profile.name:
                points.append(Point(commit.time, past.tokens, past.bytes, commit.sha))
                break
    points.sort(key=lambda point: point.time)
    return [*points, Point(context.now, profile.tokens, profile.bytes)]


def _sample_commits(snapshot: Snapshot, profile: Profile) -> list[Commit]:
    """Return evenly spaced commits from those that touched the profile's files."""
    context = snapshot.context
    layout = layout_named(context, profile.layout)
    if layout and layout.profiles_need_memories:
        # Each point reads the whole store, so a large store gets fewer.
        affordable = _MAX_MEMORIES_READ // (len(snapshot.memories) + 1)
        count = max(_MIN_POINTS, min(_MAX_POINTS, affordable))
        return _evenly_spaced(context.history.timeline(layout.folders), count)
    paths = {path for file in profile.files for path in (file.path, file.real) if path}
    return _evenly_spaced(context.history.timeline(paths), _MAX_POINTS)


def _evenly_spaced(commits: Sequence[Commit], count: int) -> list[Commit]:
    if len(commits) <= count:
        return list(commits)
    return [commits[step * (len(commits) - 1) // (count - 1)] for step in range(count)]
