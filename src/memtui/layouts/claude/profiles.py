"""Put together what Claude Code and each of its subagents get at start."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from memtui.layouts.auto_memory.folder import MemoryFolder
from memtui.layouts.claude import loading, places
from memtui.layouts.claude.definitions import Definition, Definitions
from memtui.layouts.claude.header import is_set
from memtui.layouts.claude.instructions import Instructions
from memtui.layouts.claude.listings import agent_list, skill_list
from memtui.layouts.claude.memory_folders import MemoryFolders
from memtui.layouts.claude.settings import Settings
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.profiles import build_profile
from memtui.model.caps import Cap
from memtui.model.layer import Layer
from memtui.model.profile import Cut, LoadedAs, LoadedFile, Profile

_NOT_LOADED = "only if it is made the auto memory"
_WARNING = "the warning that the index is cut"


def index_caps(layout: PlainLayout) -> tuple[Cap, ...]:
    return layout.cap(loading.INDEX_LINES), layout.cap(loading.INDEX_SIZE)


def all_profiles(layout: PlainLayout, folders: MemoryFolders) -> Iterator[Profile]:
    """Yield the main agent's profile, and one for each memory folder that the main agent does not load."""
    session = Session(layout, folders, layout.context.start_folder)
    main = session.main_profile()
    yield main
    for name in dict.fromkeys(folder.subagent for folder in folders.at_top if folder.subagent):
        yield session.subagent_profile(name)
    for folder in folders.everywhere:
        if folder.subagent and not folder.start_folder:
            continue
        has_index = layout.context.files.exists(folder.index)
        if has_index and folder != folders.auto and not main.loads(folder.index):
            yield Session(layout, folders, folder.start_folder).folder_profile(folder)


@dataclass
class _Parts:
    """A profile while it is put together."""

    files: list[LoadedFile] = field(default_factory=list)
    cut: list[Cut] = field(default_factory=list)
    index_lengths: list[int] = field(default_factory=list)
    workstreams: set[str] = field(default_factory=set)


class Session:
    """Claude Code, started in one folder of the store."""

    def __init__(self, layout: PlainLayout, folders: MemoryFolders, start_folder: str) -> None:
        self._layout = layout
        self._folders = folders
        self._context = replace(layout.context, start_folder=start_folder)
        self._settings = Settings(self._context)
        self._instructions = Instructions(self._context, self._settings)
        self._definitions = Definitions(self._context)

    def main_profile(self) -> Profile:
        return self._main_agent("", self._auto_folder, note="")

    def folder_profile(self, folder: MemoryFolder) -> Profile:
        """Return the load of whoever uses a memory folder that is in the project."""
        if folder.subagent:
            return replace(self.subagent_profile(folder.subagent), name=self._name(folder.workstream))
        return self._main_agent(folder.workstream, folder, note=_NOT_LOADED)

    def _main_agent(self, name: str, memory: MemoryFolder | None, note: str) -> Profile:
        parts = _Parts()
        self._add_instructions(parts)
        self._add_index(parts, memory, note)
        if self._folders.is_project:
            parts.files += agent_list(self._definitions.agents.values())
        parts.files += self._skill_list
        return self._profile(name, parts)

    def subagent_profile(self, name: str) -> Profile:
        parts = _Parts()
        agent = self._definitions.agents.get(name) if self._folders.is_project else None
        if agent:
            parts.files.append(self._layout.loaded(agent.path, Layer.POLICY, agent.body.lstrip()))
        self._add_index(parts, self._subagent_folder(name, agent))
        if not agent or not is_set(agent.header, "omitClaudeMd"):
            self._add_instructions(parts)
            self._add_index(parts, self._auto_folder)
        if agent:
            parts.files += self._preloaded_skills(agent)
        if not agent or agent.may_use("Skill"):
            parts.files += self._skill_list
        return self._profile(name, parts)

    def _name(self, name: str) -> str:
        return f"{self._layout.name}:{name}" if name else self._layout.name

    def _profile(self, name: str, parts: _Parts) -> Profile:
        profile = build_profile(
            self._layout, self._name(name), parts.files, parts.cut, index_caps(self._layout)
        )
        return replace(
            profile,
            index_lines=max(parts.index_lengths, default=None),
            workstreams=frozenset(parts.workstreams),
        )

    def _content(self, path: str) -> str | None:
        """Read a file. A BOM stays before a comment, since Claude Code then does not drop that comment."""
        content = self._layout.content(path)
        if content and content.startswith("<!--"):
            text = self._context.files.read(path)
            if text and text.encoding == "utf-8-sig":
                return loading.BOM + content
        return content

    # Instructions and skills

    def _add_instructions(self, parts: _Parts) -> None:
        if not self._folders.is_project:
            return
        cap = self._layout.cap(loading.FILE_SIZE)
        for path in self._instructions.at_start:
            content = self._content(path) or ""
            if cap.unit.measure(content) > cap.amount:
                reason = f"the whole file is skipped: it is over {cap.amount:,} {cap.unit}"
                parts.cut.append(Cut(path, 1, reason))
                continue
            layer = Layer.POLICY
            folder = self._folders.holding(path)
            if folder and path == folder.index:  # an imported index is not capped
                layer = Layer.INDEX
                parts.workstreams.add(folder.workstream)
            parts.files.append(self._layout.loaded(path, layer, loading.loaded_text(content)))

    @cached_property
    def _skill_list(self) -> list[LoadedFile]:
        if not self._folders.is_project:
            return []
        line_cap, list_cap = self._layout.cap(loading.SKILL_SIZE), self._layout.cap(loading.SKILL_LIST)
        return list(skill_list(self._definitions.skills, self._settings, line_cap, list_cap))

    def _preloaded_skills(self, agent: Definition) -> Iterable[LoadedFile]:
        names = agent.header.items("skills")
        skills = [skill for skill in self._definitions.skills if skill.name in names]
        return [self._layout.loaded(skill.path, Layer.POLICY, skill.body.lstrip()) for skill in skills]

    # Memory

    @cached_property
    def _auto_folder(self) -> MemoryFolder | None:
        """The auto memory that the main agent loads, if it loads any that memtui may read."""
        if not self._folders.is_project:
            return self._folders.auto
        settings = self._settings
        if not settings.has_auto_memory or settings.loads_nothing:
            return None
        if settings.memory_folders and not settings.may_use(settings.memory_folders[0]):
            return None
        return self._folders.auto_for(self._context, settings)

    def _subagent_folder(self, name: str, agent: Definition | None) -> MemoryFolder | None:
        """Return the folder that a subagent's `memory` key names."""
        if not self._settings.has_auto_memory:
            return None
        machine, start = self._context.machine, self._context.working_folder
        folder_name = name.replace(":", "-")
        paths = {
            "project": places.path_in(machine, start, f"{places.SUBAGENT_MEMORY}/{folder_name}"),
            "local": places.path_in(machine, start, f"{places.LOCAL_SUBAGENT_MEMORY}/{folder_name}"),
            "user": places.user_path(machine, f"agent-memory/{folder_name}"),
        }
        by_path = {folder.path: folder for folder in self._folders.everywhere if folder.subagent}
        if agent:
            return by_path.get(paths.get(agent.header.text("memory"), ""))
        # A plugin or the command line defines it, so only its folders tell which one it uses.
        return next((by_path[path] for path in (*paths.values(), name) if path in by_path), None)

    def _add_index(self, parts: _Parts, folder: MemoryFolder | None, note: str = "") -> None:
        if not folder:
            return
        parts.workstreams.add(folder.workstream)
        content = self._content(folder.index)
        if content is None or any(file.path == folder.index for file in parts.files):
            return
        caps = index_caps(self._layout)
        index = loading.capped_index(content, folder.index, caps, for_subagent=bool(folder.subagent))
        parts.files.append(self._layout.loaded(folder.index, Layer.INDEX, index.text, note))
        if index.cut:
            warning = loading.warning_about(index)
            parts.files.append(LoadedFile.of("", Layer.INDEX, warning, note=_WARNING, role=LoadedAs.NOTICE))
        parts.cut += index.cut
        parts.index_lengths.append(index.line_count)
