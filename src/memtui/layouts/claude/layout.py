"""The Claude Code layout: what each file is, what loads, and where a memory goes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Self

from memtui.errors import Refused
from memtui.layouts.claude import places
from memtui.layouts.claude.loading import capped_index, loaded_text, with_imports
from memtui.layouts.claude.places import INDEX, LOCAL_FILE, PROJECT_FILES, RULES_FOLDER, MemoryFolder
from memtui.layouts.claude.topics import (
    KINDS,
    format_topic,
    line_pointing_to,
    raised,
    readable_title,
    topic_key,
    updated_index,
)
from memtui.layouts.document import Document
from memtui.layouts.plain.archiver import PlainArchiver
from memtui.layouts.plain.formatting import write_file, write_section
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import RULES, Role
from memtui.layouts.protocol import Draft, Place, differing
from memtui.layouts.workspace import Workspace
from memtui.model.finding import Finding, outside_folder
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.profile import Cut, LoadedAs, LoadedFile, Profile
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text import plain_yaml
from memtui.text.content import line_end
from memtui.text.dates import find_date
from memtui.text.frontmatter import read_header, set_keys
from memtui.text.globs import matches_whole

RULE_FILE, SECTION, TOPIC = "claude-rule", "claude-md", "claude-memory"
USER = "user"


class _ClaudeArchiver(PlainArchiver):
    def with_load(self, memory: Memory, load: Load) -> str | None:
        """A rule loads on demand only by naming files, so that way needs an edit."""
        is_scoped = memory.topics and load is Load.ALWAYS
        return set_keys(memory.text, {"paths": None}, line_end(memory.text)) if is_scoped else None


@cache
def _topic_role(workstream: str) -> Role:
    return Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=workstream)


class ClaudeLayout(PlainLayout):
    name = "claude"
    archiver_type = _ClaudeArchiver
    markers = ("CLAUDE.md", ".claude/", "Claude Code's auto memory")
    personal_globs = (LOCAL_FILE, "**/.claude/agent-memory-local/**")
    is_preferred = True

    def __init__(self, context: StoreContext) -> None:
        super().__init__(context)
        self._settings = places.read_settings(context)
        self._opened = places.opened_folders(context)
        self._reads_home = context.config.home_files and not self._opened
        self._auto = (
            MemoryFolder(places.auto_folder(context, self._settings), places.AUTO)
            if self._reads_home
            else None
        )
        self._user_file, self._user_rules = (
            places.user_path(context.machine, name) for name in ("CLAUDE.md", "rules")
        )

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        layout = cls(context)
        own = (
            *PROJECT_FILES,
            LOCAL_FILE,
            RULES_FOLDER,
            ".claude/memory",
            ".claude/agent-memory",
            ".claude/agent-memory-local",
        )
        has_auto = layout._auto is not None and context.files.exists(layout._auto.file(INDEX))
        return layout if layout._opened or has_auto or any(map(context.files.exists, own)) else None

    def findings(self) -> Iterable[Finding]:
        folder = places.cloned_memory_folder(self.context) if self._reads_home else ""
        if folder and folder not in self.context.machine.folder_answers:
            yield outside_folder(places.LOCAL_SETTINGS, places.MOVED_MEMORY, folder)

    @cached_property
    def _memory_folders(self) -> list[MemoryFolder]:
        if self._opened:
            return self._opened
        private = [self._auto, *places.user_folders(self.context)] if self._auto else []
        return [*private, *places.project_folders(self.context)]

    @property
    def own_folders(self) -> Sequence[str]:
        rules = [] if self._opened else [self._user_rules] * self._reads_home + [RULES_FOLDER]
        return [*rules, *(folder.path for folder in self._memory_folders)]

    @property
    def single_files(self) -> Sequence[str]:
        return (
            []
            if self._opened
            else [*PROJECT_FILES, LOCAL_FILE, *[self._user_file] * self._reads_home, *self._imported]
        )

    @property
    def cache_key(self) -> object:
        return self.folders, self._imported

    def paths(self) -> Iterable[str]:
        return [*super().paths(), *(() if self._opened else self.context.files.find("CLAUDE.md"))]

    def _rule_files(self, folder: str) -> list[str]:
        """Those with `paths` load only when such a file is touched."""
        paths = (path for path in self.context.files.walk(folder) if path.endswith(".md"))
        return [path for path in paths if not read_header(self.content(path) or "").items("paths")]

    @cached_property
    def _instructions(self) -> list[str]:
        """All that load at start-up, in their order."""
        if self._opened:
            return []
        machine, own = self.context.machine, []
        if self._reads_home:
            above = [
                machine.to_store_path(f"{f}/{name}")
                for f in machine.folders_above()
                for name in ("CLAUDE.md", LOCAL_FILE)
            ]
            own = [*places.MANAGED, self._user_file, *self._rule_files(self._user_rules), *above]
        paths = [*own, *PROJECT_FILES, *self._rule_files(RULES_FOLDER), LOCAL_FILE]
        excluded = self._settings.get("claudeMdExcludes")
        patterns = [str(pattern) for pattern in excluded] if isinstance(excluded, list) else []
        wanted = [
            path for path in paths if not any(matches_whole(glob, machine.locate(path)) for glob in patterns)
        ]
        return list(with_imports(wanted, machine, self.content, set()))

    @cached_property
    def _imported(self) -> list[str]:
        """The project's own Markdown that is policy only because something imports it."""
        paths = (path for path in self._instructions if path.endswith(".md") and not is_outside(path))
        return [path for path in paths if not self._own_role(path)]

    def role(self, path: str) -> Role | None:
        return self._own_role(path) or (RULES if path in self._imported else None)

    def _own_role(self, path: str) -> Role | None:
        if not path.endswith(".md"):
            return None
        for folder in self._memory_folders:
            if folder.holds(path):
                return (
                    Role(Layer.INDEX, Load.ALWAYS)
                    if path == folder.file(INDEX)
                    else _topic_role(folder.workstream)
                )
        if self._reads_home and (path == self._user_file or path.startswith(self._user_rules + "/")):
            return (
                replace(RULES, workstream=USER)
                if path == self._user_file
                else Role(Layer.POLICY, Load.ALWAYS, workstream=USER)
            )
        if path.startswith(RULES_FOLDER + "/"):
            return Role(Layer.POLICY, Load.ALWAYS)
        if path in (*PROJECT_FILES, LOCAL_FILE):
            return RULES
        is_nested = path.endswith("/CLAUDE.md") and not is_outside(path) and path[0] != "."
        return replace(RULES, load=Load.ON_DEMAND) if is_nested else None

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        header = document.header
        if len(parsed_file.memories) != 1 or (memory := parsed_file.memories[0]).is_entry:
            return parsed_file
        if memory.layer is Layer.INDEX:
            folder = next(folder for folder in self._memory_folders if folder.holds(memory.path))
            memory = replace(
                memory, title=f"{INDEX} of {folder.workstream}" + (folder.note and f", {folder.note}")
            )
        elif memory.layer is Layer.WORKSTREAM:
            topic_type = topic_key(header, "type").lower()
            keys = {key: value for key, value in memory.other_keys.items() if key not in ("metadata", "type")}
            created = memory.created or find_date(topic_key(header, "modified"))
            memory = replace(
                memory,
                title=readable_title(memory.title),
                aliases=tuple(filter(None, [header.text("name")])),
                kind=KINDS.get(topic_type, ""),
                is_directive=topic_type in ("feedback", "user"),
                created=created,
                other_keys={"type": topic_type, **keys} if topic_type else keys,
            )
        elif header.items("paths") and memory.load is Load.ALWAYS:
            memory = replace(memory, load=Load.ON_DEMAND)
        return replace(parsed_file, memories=(memory,))

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        size, files, skipped = self.cap("file_size"), [], []
        for path in {self.context.files.real(path): path for path in self._instructions}.values():
            content = self.content(path) or ""
            if size.unit.measure(content) > size.amount:
                skipped.append(
                    Cut(path, 1, f"the whole file is skipped: it is over {size.amount:,} {size.unit}")
                )
            else:
                files.append(self.loaded(path, Layer.POLICY, loaded_text(content)))
        for subagent in dict.fromkeys(["", *(folder.subagent for folder in self._memory_folders)]):
            own = [] if subagent else self._skills()
            yield self._profile(subagent, files + own, skipped)

    def _profile(self, subagent: str, files: list[LoadedFile], cut: list[Cut]) -> Profile:
        caps, longest = (self.cap("index_lines"), self.cap("index_size")), None
        for folder in self._memory_folders:
            content = self.content(folder.file(INDEX))
            is_off = folder is self._auto and self._settings.get("autoMemoryEnabled") is False
            if folder.subagent == subagent and content is not None and not is_off:
                text, lost, lines = capped_index(folder.file(INDEX), content, caps)
                files, cut = (
                    [*files, self.loaded(folder.file(INDEX), Layer.INDEX, text, folder.note)],
                    cut + lost,
                )
                longest = max(longest or 0, lines)
        profile = self.profile(self.name + (subagent and f":{subagent}"), files, cut, caps)
        own = frozenset(folder.workstream for folder in self._memory_folders if folder.subagent == subagent)
        return replace(profile, index_lines=longest, workstreams=own)

    def _skills(self) -> list[LoadedFile]:
        folders = (
            []
            if self._opened
            else [places.user_path(self.context.machine, "skills")] * self._reads_home + [".claude/skills"]
        )
        cap, listed = self.cap("skill_size"), []
        for folder in dict.fromkeys(folders):
            for path in self.context.files.walk(folder):
                name, _, file = path.removeprefix(folder + "/").partition("/")
                header = read_header(self.content(path) or "") if file == "SKILL.md" else None
                if header and header.text("disable_model_invocation").lower() != "true":
                    about = f"{header.text('description')} {header.text('when_to_use')}".strip()
                    line = (
                        f"- {header.text('name') or name}: {about[: cap.unit.fitting(about, cap.amount)]}\n"
                    )
                    listed.append(
                        LoadedFile.of(
                            path, Layer.INDEX, line, note="its description only", role=LoadedAs.SUMMARY
                        )
                    )
        return listed

    def own_workstream(self, memory: Memory) -> str:
        return next((folder.workstream for folder in self._in_use() if not folder.subagent), "")

    def _in_use(self) -> list[MemoryFolder]:
        """Those that are there come first."""
        return sorted(
            self._memory_folders, key=lambda folder: not self.context.files.exists(folder.file(INDEX))
        )

    def _folder_for(self, draft: Draft) -> MemoryFolder | None:
        return next(
            (
                f
                for f in self._in_use()
                if f.workstream.casefold() == draft.justification.workstream.casefold()
            ),
            None,
        )

    def destinations(self, draft: Draft) -> Sequence[str]:
        if draft.layer is Layer.POLICY and not self._opened:
            is_section = draft.beside.rpartition("/")[2].startswith("CLAUDE")
            return (SECTION, RULE_FILE) if is_section else (RULE_FILE, SECTION)
        return (TOPIC,) if draft.layer is Layer.WORKSTREAM and self._folder_for(draft) else ()

    def options(self, draft: Draft) -> set[str]:
        return {RULE_FILE: {"paths"}, SECTION: {"section"}}.get(draft.placement.into, set())

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        beside = draft.beside
        if draft.placement.into == SECTION:
            usual = next(filter(workspace.exists, PROJECT_FILES), PROJECT_FILES[0])
            return write_section(
                workspace, beside if beside.rpartition("/")[2].startswith("CLAUDE") else usual, draft
            )
        if draft.placement.into == RULE_FILE:
            paths = draft.placement.paths or read_header(self.content(beside) or "" if beside else "").items(
                "paths"
            )
            globs = "".join(f"  - {plain_yaml.serialize(glob)}\n" for glob in paths)
            folder = self._user_rules if beside.startswith(self._user_rules + "/") else RULES_FOLDER
            return write_file(workspace, folder, draft, globs and f"---\npaths:\n{globs}---\n\n")
        home = self._folder_for(draft)
        assert home
        headers = [read_header(self.content(path) or "").values for path in workspace.walk(home.path)[:50]]
        is_nested = sum("metadata" in keys for keys in headers) >= sum("type" in keys for keys in headers)
        name, text = format_topic(draft, is_nested)
        path = workspace.free_path(home.file(name))
        workspace.write(path, text)
        return Place(path)

    def index_of(self, memory: Memory) -> str:
        folders = (folder for folder in self._memory_folders if folder.holds(memory.path))
        return next((folder.file(INDEX) for folder in folders if memory.layer is Layer.WORKSTREAM), "")

    def raise_line(self, memory: Memory, line: int, workspace: Workspace) -> None:
        folder = next((folder for folder in self._memory_folders if folder.holds(memory.path)), None)
        if not folder:
            return super().raise_line(memory, line, workspace)
        path, caps = folder.file(INDEX), (self.cap("index_lines"), self.cap("index_size"))
        index = workspace.content(path)
        line = line or line_pointing_to(index, memory.path.removeprefix(folder.file("")))
        if not line:
            raise Refused(f"{path} has no line for it; `memtui fix --rule orphan` adds one")
        lost = capped_index(path, index, caps)[1]
        return workspace.write(path, raised(index, line, lost[0].line if lost else None))

    def finish(self, before: Sequence[Memory], after: Sequence[Memory], workspace: Workspace) -> None:
        before, after = differing(before, after)
        for folder in self._memory_folders:
            old, new = (
                [
                    m
                    for m in side
                    if m.layer is Layer.WORKSTREAM and folder.holds(m.path) and not m.is_archived
                ]
                for side in (before, after)
            )
            index = workspace.content(folder.file(INDEX))
            if (changed := updated_index(index, folder, old, new)) != index:
                workspace.write(folder.file(INDEX), changed)
