"""Say who gets a memory or a block, and why or why not."""

import posixpath
from collections.abc import Sequence

from memtui.frozen import frozen
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.reach import Reach
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.contents import keys_in, passages_in, passages_of_memory
from memtui.queries.reach.routes import Routes, Source, StoreReach, reach_of
from memtui.text.blocks.tree import Kind
from memtui.text.display import counted
from memtui.text.passages import Passage

_MOST_GROUPS = 4


@frozen
class Readers:
    """The profiles that get a text in the same way."""

    profiles: tuple[str, ...]
    reach: Reach
    why: str

    def __str__(self) -> str:
        first, *others = self.profiles
        who = ", ".join(self.profiles) if len(others) < 2 else f"{first} and {counted(len(others), 'other')}"
        return f"{who}: {self.why}"


def readers_of(snapshot: Snapshot, memory: Memory) -> list[Readers]:
    """Group the profiles by how they get a memory or a block, those that get it best first."""
    reach = reach_of(snapshot)
    passages = passages_of_memory(snapshot, memory) if _may_be_in_part(reach, memory) else ()
    missing: dict[Source, list[Passage]] = {}
    groups: dict[tuple[Reach, str], list[str]] = {}
    for profile in snapshot.profiles:
        routes = reach.routes[profile.name]
        source = _source_of(reach, routes, memory)
        if source and source not in missing:
            missing[source] = _not_given(reach, source, passages)
        way = _way_for(profile, routes, memory, source, missing[source] if source else passages, passages)
        groups.setdefault(way, []).append(profile.name)
    readers = [Readers(tuple(names), how, why) for (how, why), names in groups.items()]
    readers.sort(key=lambda group: (-group.reach.rank, -len(group.profiles)))
    return _with_rest_joined(readers)


def best_reach(snapshot: Snapshot, memory: Memory) -> Reach:
    """Return the highest reach that any profile has for a memory or a block."""
    return next((readers.reach for readers in readers_of(snapshot, memory)), Reach.NONE)


def unreachable_refs(snapshot: Snapshot) -> frozenset[str]:
    """Return the memories outside the archives that no profile gets, and that only a search would find."""
    all_routes = reach_of(snapshot).routes.values()
    reached: set[str] = set()
    cut = {path for profile in snapshot.profiles for path in profile.lost_lines}
    for routes in all_routes:
        reached.update(routes.at_start_by_path, routes.scoped, routes.linked)
        cut.update(routes.cut_texts)

    def is_unreachable(memory: Memory) -> bool:
        if memory.path in cut:
            return best_reach(snapshot, memory) is Reach.NONE
        return memory.path not in reached

    return frozenset(
        memory.ref for memory in snapshot.memories if not memory.is_archived and is_unreachable(memory)
    )


def _may_be_in_part(reach: StoreReach, memory: Memory) -> bool:
    """Tell whether any reader gets only a part of the memory's file. If not, it need not be parsed."""
    if any(memory.path in routes.cut_texts for routes in reach.routes.values()):
        return True
    sources = {_source_of(reach, routes, memory) for routes in reach.routes.values()}
    return any(source and not reach.is_whole(source) for source in sources)


def _source_of(reach: StoreReach, routes: Routes, memory: Memory) -> Source | None:
    sources = reach.sources_of(routes, memory.path)
    # A skill's line in the list of skills is not the skill.
    return next((source for source in sources if not source.is_derived or memory.layer is Layer.INDEX), None)


def _not_given(reach: StoreReach, source: Source, passages: Sequence[Passage]) -> list[Passage]:
    """List the passages of which the reader's tool drops or cuts off anything."""
    if reach.is_whole(source):
        return []
    given = keys_in(passages_in(reach, source))
    return [passage for passage in passages if not given >= keys_in([passage])]


def _way_for(
    profile: Profile,
    routes: Routes,
    memory: Memory,
    source: Source | None,
    missing: Sequence[Passage],
    passages: Sequence[Passage],
) -> tuple[Reach, str]:
    is_all_missing = bool(missing) and len(missing) == sum(bool(passage.sentences) for passage in passages)
    is_scoped = source is None or source.reach is Reach.SCOPED
    if is_scoped and is_all_missing and memory.path in routes.cut_texts:
        return Reach.NONE, "never, as it reaches its size limit before this text"
    if source is None:
        return Reach.NONE, f"never, as {_why_not(profile, memory)}"
    if source.reach is Reach.SCOPED:
        return Reach.SCOPED, f"only {source.scope}"
    if source.reach is Reach.LINKED:
        chain = " → ".join(map(posixpath.basename, routes.chain_to(memory.path)))
        return Reach.LINKED, f"linked, through {chain}"
    first_cut = min(profile.lost_lines.get(memory.path, ()), default=None)
    is_cut = first_cut is not None and any(passage.end >= first_cut for passage in missing)
    if is_all_missing:
        if is_cut:
            return Reach.NONE, f"never, as it stops reading this file at line {first_cut}"
        if all(passage.kind in (Kind.COMMENT, Kind.TAG, Kind.LONE_MARKER) for passage in missing):
            return Reach.NONE, "never, as it drops comments"
        return Reach.NONE, "never, as it gets only the generated part of this file"
    if is_cut:
        return Reach.START, f"at start, but it stops reading this file at line {first_cut}"
    return Reach.START, "at start"


def _why_not(profile: Profile, memory: Memory) -> str:
    if memory.is_archived:
        return f"it is {memory.status}"
    if memory.path in profile.lost_lines:
        return "this file is past its size limit"
    return "nothing that it loads leads here"


def _with_rest_joined(readers: Sequence[Readers]) -> list[Readers]:
    """Join the groups that differ only in their links, if there are too many to read."""
    linked = [group for group in readers if group.reach is Reach.LINKED]
    if len(readers) <= _MOST_GROUPS or len(linked) < 3:
        return list(readers)
    names = tuple(name for group in linked[1:] for name in group.profiles)
    position = readers.index(linked[0])
    others = Readers(names, Reach.LINKED, "linked, through other files")
    return [*readers[: position + 1], others, *readers[position + len(linked) :]]
