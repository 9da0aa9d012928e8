"""What a profile weighed at earlier commits. It asks git, so it is slow."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from memtui.layouts.registry import detect_layouts
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.snapshot.reading import read_profiles

_MOST_POINTS, _FEWEST_POINTS, _MEMORIES_READ = 24, 4, 40_000


@dataclass(frozen=True)
class Point:
    time: datetime
    tokens: int
    bytes: int
    commit: str = ""
    """Empty for the files as they are now."""


def growth_of(
    snapshot: Snapshot, profile: Profile, is_wanted: Callable[[], bool] = lambda: True
) -> list[Point]:
    """Oldest first, with today's config. Files that git does not have count only in the last point."""
    context = snapshot.context
    layout = next(layout for layout in detect_layouts(context) if layout.name == profile.layout)
    paths = {path for file in profile.files for path in (file.path, file.real) if path}
    commits = context.history.timeline(layout.folders if layout.weighs_memories else paths)
    affordable = _MEMORIES_READ // (len(snapshot.memories) + 1) if layout.weighs_memories else _MOST_POINTS
    count = min(len(commits), max(_FEWEST_POINTS, min(_MOST_POINTS, affordable)))
    points = []
    for step in takewhile(lambda _: is_wanted(), range(count)):
        commit = commits[step * (len(commits) - 1) // max(1, count - 1)]
        then = replace(context, files=context.history.files_at(commit), now=commit.time)
        if was := next((p for p in read_profiles(then, profile.layout) if p.name == profile.name), None):
            points.append(Point(commit.time, was.tokens, was.bytes, commit.sha))
    return [*sorted(points, key=lambda point: point.time), Point(context.now, profile.tokens, profile.bytes)]
