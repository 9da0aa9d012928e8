"""Work out which files each profile gets, and how: at start, in some scope, or by links."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import field
from functools import cached_property
from typing import ClassVar, NamedTuple
from weakref import WeakKeyDictionary

from memtui.frozen import frozen
from memtui.layouts.file_reader import is_generated_file
from memtui.layouts.protocol import Layout
from memtui.layouts.registry import layout_named, layouts_of
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.profile import LoadedAs, LoadedFile, Profile
from memtui.model.reach import Reach
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.graph import KnownLinks, LinkGraph
from memtui.snapshot.profiles import absent_profile


class Source(NamedTuple):
    """A text that a reader gets, and the file that it comes from."""

    path: str
    text: str
    reach: Reach
    scope: str = ""
    """When a scoped text loads, such as "for src/**"."""
    is_derived: bool = False
    """memtui or the reader's tool makes the text from other files, as with a list of skills."""
    list_of: str = ""
    """If it is a list of work items, what it lists, such as "open tasks"."""


@frozen
class Routes:
    """How one profile gets each file."""

    at_start: Sequence[Source]
    scoped: Mapping[str, str]
    """The scope of each file that has one."""
    linked: Mapping[str, str]
    """For each file that is only linked, the file that names it."""
    cut_texts: Mapping[str, str] = field(default_factory=dict)
    """For each scoped file that a cap cuts, the part that loads."""

    @cached_property
    def at_start_by_path(self) -> Mapping[str, Sequence[Source]]:
        by_path: dict[str, list[Source]] = {}
        for source in self.at_start:
            by_path.setdefault(source.path, []).append(source)
        return by_path

    def chain_to(self, path: str) -> list[str]:
        """List the files that lead to a linked one, from the first that loads to the file itself."""
        chain = [path]
        while chain[0] in self.linked and self.linked[chain[0]] not in chain:
            chain.insert(0, self.linked[chain[0]])
        return chain


class StoreReach:
    """The routes of every profile of one Snapshot."""

    _last_links: ClassVar[KnownLinks] = KnownLinks()
    """One Snapshot differs little from the last, whether it is a plan's or the disk's."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def graph(self) -> LinkGraph:
        graph = LinkGraph(self.snapshot, StoreReach._last_links, self._generated)
        StoreReach._last_links = graph.known
        return graph

    @property
    def is_ready(self) -> bool:
        """Whether the routes are worked out. In a large store that is too slow to do between two keys."""
        return "routes" in vars(self)

    @cached_property
    def routes(self) -> Mapping[str, Routes]:
        """The routes by the profile's name."""
        routes: dict[str, Routes] = {}
        for layout in self._layouts:
            profiles = [profile for profile in self.snapshot.profiles if profile.layout == layout.name]
            if profiles:
                routes.update(self._routes_of(layout, profiles))
        return routes

    def profile_named(self, name: str) -> Profile | None:
        """Return what a reader gets, also if it has no memory of its own and so is not listed."""
        if name in self._profiles:
            return self._profiles[name]
        for layout in self._layouts:
            if name.startswith(f"{layout.name}:"):
                return absent_profile(self.snapshot, layout, name)
        return None

    def routes_named(self, name: str) -> Routes:
        return self.routes_for(self.profile_named(name))

    def routes_for(self, profile: Profile | None) -> Routes:
        """Return the routes of any profile, such as that of a client started in a subfolder."""
        if profile is None:
            return Routes((), {}, {})
        if profile is self._profiles.get(profile.name):
            return self.routes[profile.name]
        layout = next((layout for layout in self._layouts if layout.name == profile.layout), None)
        layout = layout or layout_named(self.snapshot.context, profile.layout)
        assert layout
        return dict(self._routes_of(layout, [profile]))[profile.name]

    @cached_property
    def _profiles(self) -> Mapping[str, Profile]:
        return {profile.name: profile for profile in self.snapshot.profiles}

    @cached_property
    def _layouts(self) -> Sequence[Layout]:
        return layouts_of(self.snapshot)

    @cached_property
    def _generated(self) -> set[str]:
        """The indexes that memtui makes from the memories."""
        files = (file for profile in self.snapshot.profiles for file in profile.files)
        indexes = {file.path for file in files if file.layer is Layer.INDEX}
        return {path for path in indexes if is_generated_file(self._layouts, path)}

    def _routes_of(self, layout: Layout, profiles: Sequence[Profile]) -> Iterator[tuple[str, Routes]]:
        """Yield the routes of one tool's profiles. What most of them share is followed only once."""
        scopes = layout.scoped_files(self.snapshot.memories_of(layout.name))
        scopes = {self.snapshot.own_name(path): scope for path, scope in scopes.items()}
        owned = {path: self._memories_of(layout, path) for path in scopes}
        cut_texts = self._cut_texts(layout)
        scopes = {path: scope for path, scope in scopes.items() if cut_texts.get(path) != ""}
        reached_by_roots: dict[tuple[str, ...], dict[str, str]] = {}
        heaviest, *others = [self._texts_at_start(profile) for profile in profiles[:2]]
        shared = {path: text for path, text in heaviest.items() if others and others[0].get(path) == text}
        for profile in profiles:
            texts = self._texts_at_start(profile)
            scoped = {
                path: scope
                for path, scope in scopes.items()
                if path not in texts and all(map(profile.sees, owned[path]))
            }
            common = {path: text for path, text in shared.items() if texts.get(path) == text}
            roots = (*common, *scoped)
            if roots not in reached_by_roots:
                scoped_texts = {path: cut_texts.get(path) or self.graph.content(path) for path in scoped}
                reached_by_roots[roots] = self.graph.reached_from(common | scoped_texts)
            own_texts = {path: text for path, text in texts.items() if path not in common}
            linked = self.graph.reached_from(own_texts, known=reached_by_roots[roots], loaded=roots)
            for path in (*own_texts, *scoped.keys() & cut_texts):  # nobody opens again what is loaded already
                linked.pop(path, None)
            yield profile.name, Routes(tuple(self._sources_at_start(profile)), scoped, linked, cut_texts)

    def _cut_texts(self, layout: Layout) -> dict[str, str]:
        """Return what is left of each file that a cap cuts for a client started in a subfolder."""
        texts: dict[str, str] = {}
        for profile in layout.cut_subfolders():
            loaded = {file.path: file.text for file in profile.files}
            for path in profile.lost_lines:
                texts.setdefault(self.snapshot.own_name(path), loaded.get(path, ""))
        return texts

    def _texts_at_start(self, profile: Profile) -> dict[str, str]:
        return {self._path_of(file): file.text for file in profile.files if file.role is LoadedAs.FILE}

    def _sources_at_start(self, profile: Profile) -> Iterator[Source]:
        for file in profile.files:
            if file.role in (LoadedAs.FILE, LoadedAs.SUMMARY):
                is_derived = file.role is LoadedAs.SUMMARY or file.path in self._generated
                list_of = file.note if is_derived and file.layer is not Layer.INDEX else ""
                yield Source(
                    self._path_of(file), file.text, Reach.START, is_derived=is_derived, list_of=list_of
                )

    def _path_of(self, file: LoadedFile) -> str:
        return self.snapshot.own_name(file.real or file.path)

    def _memories_of(self, layout: Layout, path: str) -> list[Memory]:
        return [memory for memory in self.snapshot.by_path.get(path, ())[:1] if memory.layout == layout.name]

    def is_pointed_to(self, path: str) -> bool:
        """Tell whether any profile gets this file by a link that someone wrote, and no generated index."""
        return any(
            routes.linked[path] not in self._generated
            for routes in self.routes.values()
            if path in routes.linked
        )

    def is_whole(self, source: Source) -> bool:
        """Tell whether a source has all of its file. A tool may drop the comments, or cut off the end."""
        content = self.graph.content(source.path)
        return content is source.text or content.strip() in source.text

    def sources_of(self, routes: Routes, path: str) -> Iterator[Source]:
        """Yield each way in which a reader gets a file, the highest first."""
        yield from routes.at_start_by_path.get(path, ())
        if path in routes.scoped:
            text = routes.cut_texts.get(path) or self.graph.content(path)
            yield Source(path, text, Reach.SCOPED, routes.scoped[path])
        if path in routes.linked:
            yield Source(path, self.graph.content(path), Reach.LINKED)


_REACHES: WeakKeyDictionary[Snapshot, StoreReach] = WeakKeyDictionary()


def reach_of(snapshot: Snapshot) -> StoreReach:
    if snapshot not in _REACHES:
        _REACHES[snapshot] = StoreReach(copy(snapshot))  # the Snapshot itself would keep its own entry alive
    return _REACHES[snapshot]
