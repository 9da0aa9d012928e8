"""The Claude Code layout: which files it has, what each one is, and where a memory goes."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from memtui.layouts.archiver import Place
from memtui.layouts.auto_memory.folder import MemoryFolder
from memtui.layouts.auto_memory.layout import AutoMemoryLayout
from memtui.layouts.claude import definitions, loading, places, presence
from memtui.layouts.claude.agents_md import import_agents_md
from memtui.layouts.claude.archiver import ClaudeArchiver
from memtui.layouts.claude.header import scope_globs
from memtui.layouts.claude.instructions import Instructions, globs_from_root
from memtui.layouts.claude.locator import ClaudeLocator
from memtui.layouts.claude.memory_folders import MemoryFolders
from memtui.layouts.claude.places import (
    AGENTS_FILES,
    CLAUDE_FILES,
    LOCAL_FILE,
    PROJECT_FILES,
    RULES_FOLDER,
)
from memtui.layouts.claude.profiles import Session, all_profiles, index_caps
from memtui.layouts.claude.settings import MEMORY_FOLDER_SETTING, TOOL_SETTINGS, Settings
from memtui.layouts.connections import CLAUDE_START_HOOK
from memtui.layouts.document import Document
from memtui.layouts.plain.formatting import write_file, write_section
from memtui.layouts.plain.role import RULES_FILE, USER_WORKSTREAM, Role
from memtui.layouts.protocol import Draft, RulePlaces, paths_header
from memtui.layouts.workspace import Workspace
from memtui.model.finding import Finding, outside_folder
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import ParsedFile, StoreContext

# The names of the destinations.
RULE_FILE, SECTION, TOPIC = "claude-rule", "claude-md", "claude-memory"


class ClaudeLayout(AutoMemoryLayout):
    name = "claude"
    locator = ClaudeLocator()
    personal_globs = (LOCAL_FILE, f"**/{places.LOCAL_SETTINGS}", "**/.claude/agent-memory-local/**")
    caps = (
        loading.INDEX_LINES,
        loading.INDEX_SIZE,
        loading.FILE_SIZE,
        loading.SKILL_SIZE,
        loading.SKILL_LIST,
        CLAUDE_START_HOOK,
    )
    tool_settings = TOOL_SETTINGS
    is_preferred = True
    archiver_type = ClaudeArchiver

    def __init__(self, context: StoreContext) -> None:
        super().__init__(context)
        at_root = replace(context, start_folder="")
        self._settings = Settings(at_root)
        self.instructions = Instructions(at_root, self._settings)
        self.memory_folders = MemoryFolders(at_root, self._settings)
        self._definitions = definitions.Definitions(at_root)
        self._is_project = self.memory_folders.is_project
        self._reads_home = context.config.home_files and self._is_project
        self._user_file = places.user_path(context.machine, "CLAUDE.md")
        self._user_rules = places.user_path(context.machine, "rules")

    # Whether a store has it

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        layout = cls(context)
        return presence.has_memory_at_top(context, layout.memory_folders) or bool(layout.findings())

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        layout = cls(context)
        # All the memory may be in an outside folder, which a finding asks the person to allow.
        if not layout.is_fallback or layout.findings() or presence.is_reader(context):
            return layout
        return None

    @property
    def is_fallback(self) -> bool:
        """With no memory of Claude's own, a new policy belongs where the project keeps the others."""
        return not presence.has_memory(self.context, self.memory_folders)

    def findings(self) -> list[Finding]:
        answers = self.context.machine.folder_answers
        return [
            outside_folder(setting.path, MEMORY_FOLDER_SETTING, setting.folder)
            for setting in self._settings.memory_folders[:1]
            if self._reads_home and setting.needs_consent and setting.folder not in answers
        ]

    @classmethod
    def misloads(cls, context: StoreContext) -> Iterable[Finding]:
        from memtui.layouts.claude.misloads import claude_misloads  # late: only the health checks need it

        return claude_misloads(context, is_used=cls.detect(context) is not None)

    @classmethod
    def may_repair(cls, context: StoreContext, path: str) -> bool:
        from memtui.layouts.claude.stranded import may_move

        return may_move(context, cls(context).memory_folders, path)

    # Which files there are

    @property
    def own_folders(self) -> Sequence[str]:
        folders = [self._user_rules] if self._reads_home else []
        if self._is_project:
            folders += [RULES_FOLDER, *self.context.files.project().find(RULES_FOLDER)]
        return [*folders, *(folder.path for folder in self.memory_folders.everywhere)]

    @property
    def single_files(self) -> Sequence[str]:
        if not self._is_project:
            return []
        user_files = [self._user_file] if self._reads_home else []
        return [*CLAUDE_FILES, *user_files, *self._imported_files]

    @property
    def cache_key(self) -> object:
        return self.memory_folders.at_top, self._user_file, self._imported_files

    def paths(self) -> Iterable[str]:
        paths = list(super().paths())
        if self._is_project:
            for name in CLAUDE_FILES:
                paths += self.context.files.project().find(name)
        return dict.fromkeys(paths)

    @cached_property
    def _imported_files(self) -> list[str]:
        """The project's own Markdown that is policy only because Claude Code loads it at start."""
        loaded = self.instructions.at_start if self._is_project else ()
        inside = [path for path in loaded if path.endswith(".md") and not is_outside(path)]
        config = self.context.config
        if config.names_folder:  # the native layout keeps its policies, so that other readers get them
            inside = [path for path in inside if not path.startswith(f"{config.folder}/policies/")]
        return [path for path in inside if not self._role_by_place(path)]

    @property
    def note_folders(self) -> Sequence[MemoryFolder]:
        return self.memory_folders.everywhere

    def folder_holding(self, path: str) -> MemoryFolder | None:
        return self.memory_folders.holding(path)

    # What each file is

    def role(self, path: str) -> Role | None:
        if role := self._role_by_place(path):
            return role
        return RULES_FILE if path in self._imported_files else None

    def _role_by_place(self, path: str) -> Role | None:
        if not path.endswith(".md"):
            return None
        if role := self.role_in_notes(path):
            return role
        if self._reads_home and path == self._user_file:
            return replace(RULES_FILE, workstream=USER_WORKSTREAM)
        if self._reads_home and path.startswith(self._user_rules + "/"):
            return Role(Layer.POLICY, Load.ALWAYS, workstream=USER_WORKSTREAM)
        if is_outside(path):
            return None
        load = Load.ON_DEMAND if places.folder_served_by(path) else Load.ALWAYS
        if _is_rule(path):
            return Role(Layer.POLICY, load)
        if path.rpartition("/")[2] in CLAUDE_FILES:
            return replace(RULES_FILE, load=load)
        return None

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        if len(parsed_file.memories) != 1 or parsed_file.memories[0].is_entry:
            return parsed_file
        memory = parsed_file.memories[0]
        if memory.layer is not Layer.POLICY:
            return super().refine(parsed_file, document)
        if not memory.is_archived and (globs := scope_globs(memory.text)):
            folder_name = "" if is_outside(memory.path) else places.folder_served_by(memory.path)
            memory = replace(memory, load=Load.ON_DEMAND, topics=globs_from_root(folder_name, globs))
        return replace(parsed_file, memories=(memory,))

    # What loads

    def profiles(self, memories: Sequence[Memory]) -> Iterator[Profile]:
        return all_profiles(self, self.memory_folders)

    def absent_profile(self, name: str) -> Profile | None:
        session = Session(self, self.memory_folders, self.context.start_folder)
        return session.subagent_profile(name.partition(":")[2])

    def first_cut_line(self, path: str, index: str) -> int | None:
        cut = loading.capped_index(index, path, index_caps(self)).cut
        return cut[0].line if cut else None

    def defines_agent(self, name: str) -> bool:
        return name in definitions.Definitions(self.context).agents

    def scoped_files(self, memories: Sequence[Memory]) -> Mapping[str, str]:
        if not self._is_project:
            return {}
        return {**self._definitions.scopes(), **self.instructions.scoped}

    # Writing

    @property
    def rule_places(self) -> RulePlaces:
        if not self._is_project:
            return RulePlaces()
        in_project = RulePlaces(skills_folder=".claude/skills", nested_file=self._nested_file)
        if not self._reads_home:
            return in_project
        return replace(in_project, user_file=self._user_file, user_rules=self._user_rules)

    @property
    def _nested_file(self) -> str:
        """In a project that keeps to AGENTS.md, a subfolder's CLAUDE.md would hide the root's from there."""
        if presence.has_any(self.context, CLAUDE_FILES) or not presence.has_any(self.context, AGENTS_FILES):
            return "CLAUDE.md"
        return "AGENTS.md" if self.instructions.falls_back_on_agents_md else "CLAUDE.md"

    def destinations(self, draft: Draft) -> Sequence[str]:
        if draft.layer is Layer.POLICY and self._is_project:
            if _is_claude_md(draft.beside):
                return (SECTION, RULE_FILE)
            return (RULE_FILE, SECTION)
        if self.folder_for(draft):
            return (TOPIC,)
        return ()

    def options(self, draft: Draft) -> set[str]:
        return {RULE_FILE: {"paths"}, SECTION: {"section"}}.get(draft.placement.into, set())

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.placement.into == SECTION:
            default = next(filter(workspace.exists, PROJECT_FILES), PROJECT_FILES[0])
            path = draft.beside if _is_claude_md(draft.beside) else default
            self.prepare_file(path, workspace)
            return write_section(workspace, path, draft)
        if draft.placement.into == RULE_FILE:
            return self._write_rule(draft, workspace)
        return self.place_note(draft, workspace)

    def prepare_file(self, path: str, workspace: Workspace) -> None:
        import_agents_md(self.context, path, workspace)

    def _write_rule(self, draft: Draft, workspace: Workspace) -> Place:
        globs = draft.placement.paths or self.header_of(draft.beside).items("paths")
        folder = RULES_FOLDER
        if draft.beside.startswith(self._user_rules + "/"):
            folder = self._user_rules
        elif _is_rule(draft.beside):
            folder = posixpath.join(places.folder_served_by(draft.beside), RULES_FOLDER)
        return write_file(workspace, folder, draft, paths_header(globs))


def _is_rule(path: str) -> bool:
    return f"/{RULES_FOLDER}/" in f"/{path}"


def _is_claude_md(path: str) -> bool:
    return path.rpartition("/")[2].startswith("CLAUDE")
