"""The Gemini CLI layout: the files that its settings name, their imports, and its auto memory."""

import posixpath
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from memtui.layouts.archiver import Place
from memtui.layouts.auto_memory.folder import MemoryFolder
from memtui.layouts.auto_memory.layout import AutoMemoryLayout
from memtui.layouts.chain.client import Client, is_in_project
from memtui.layouts.chain.layout import ChainLayout
from memtui.layouts.gemini.locator import GeminiLocator
from memtui.layouts.gemini.reading import imports_in, is_untrusted, project_slug
from memtui.layouts.plain.role import Role
from memtui.layouts.protocol import Draft
from memtui.layouts.setting_values import last_setting, strings_in, value_at
from memtui.layouts.skills import Skill
from memtui.layouts.tool_settings import ToolSettings
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer
from memtui.model.profile import LoadedFile
from memtui.model.snapshot import StoreContext

_FILE = "GEMINI.md"
# The name of both the workstream and the destination
_MEMORY = "gemini-memory"


class GeminiLayout(ChainLayout, AutoMemoryLayout):
    name = "gemini"
    client = Client(
        destination="gemini-md",
        home_variable="GEMINI_CLI_HOME",
        home_default="",
        home_within=".gemini",
        own_files=(_FILE,),
        user_file=_FILE,
        signs=(".gemini/settings.json", ".gemini/skills", ".gemini/commands", ".gemini/agents"),
        skill_folders=(".agents/skills", ".gemini/skills", "{home}/../.agents/skills", "{home}/skills"),
        takes_list_as_description=True,
        agent_folders=(".gemini/agents", "{home}/agents"),
        prompt_folders=(".gemini/commands", "{home}/commands"),
        prompt_suffix=".toml",
        import_hops=5,
        imports_in=imports_in,
    )
    locator = GeminiLocator(client=client)
    tool_settings = (
        ToolSettings(
            ".gemini/settings.json",
            (
                "context.fileName",
                "context.includeDirectories",
                "context.memoryBoundaryMarkers",
                "skills",
                "hooksConfig.enabled",
                "hooksConfig.disabled",
                "mcp.excluded",
            ),
        ),
    )

    # Finding the store

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return super().makes_store(context) or cls(context)._has_auto_memory

    def has_own_files(self) -> bool:
        return super().has_own_files() or self.at_root._has_auto_memory

    # Settings

    @cached_property
    def _is_untrusted(self) -> bool:
        return is_untrusted(
            self.context.working_folder, self.json_settings(self.in_home("trustedFolders.json"))
        )

    @cached_property
    def _settings(self) -> list[dict[str, Any]]:
        """The user's settings, then those of the working folder. The folders above it give none."""
        paths = [self.in_home("settings.json")]
        if not self._is_untrusted:
            paths.append(self.store_path(self.context.working_folder, ".gemini/settings.json"))
        return [self.json_settings(path) for path in paths]

    # Auto memory

    @cached_property
    def _memory_folder(self) -> MemoryFolder:
        """Each working folder has its own, even inside one repository."""
        slugs = self.json_settings(self.in_home("projects.json")).get("projects")
        slug = project_slug(self.context.working_folder, slugs)
        return MemoryFolder(self.in_home(f"tmp/{slug}/memory"), _MEMORY)

    @property
    def _has_auto_memory(self) -> bool:
        return self.content(self._memory_folder.index) is not None

    @cached_property
    def note_folders(self) -> Sequence[MemoryFolder]:
        return [folder for folder in [self.at_root._memory_folder] if self.may_read(folder.path)]

    @property
    def own_folders(self) -> Sequence[str]:
        return [folder.path for folder in self.note_folders]

    def folder_holding(self, path: str) -> MemoryFolder | None:
        """Its `skills/` has drafts of skills, which are no notes."""
        folder = super().folder_holding(path)
        return None if folder and folder.within(path).startswith("skills/") else folder

    def role_by_place(self, path: str) -> Role | None:
        return self.role_in_notes(path) or super().role_by_place(path)

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (_MEMORY,) if self.folder_for(draft) else super().destinations(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if self.folder_for(draft):
            return self.place_note(draft, workspace)
        return super().place(draft, workspace)

    # What loads at start-up

    def nested_names(self) -> Sequence[str]:
        """The names that `context.fileName` gives are read besides GEMINI.md, and not in its place."""
        names = map(posixpath.normpath, strings_in(last_setting(self._settings, "context", "fileName")))
        return list(dict.fromkeys([*(name.lstrip("/") for name in names), _FILE]))

    def files_in(self, folder: str) -> list[str]:
        if self._is_untrusted:
            return []
        return self.existing(self.store_path(folder, name) for name in sorted(self.nested_names()))

    def user_files(self) -> list[str]:
        return self.existing(map(self.in_home, self.nested_names()))

    def project_files(self) -> list[str]:
        """A file that has two names is read once."""
        by_real_name: dict[str, str] = {}
        for path in super().project_files():
            by_real_name.setdefault(self.context.files.real(path), path)
        return list(by_real_name.values())

    def start_up_files(self) -> list[LoadedFile]:
        """With no index, it loads the file in which earlier versions kept the project's notes."""
        folder = self._memory_folder
        index = self.existing([folder.index, *map(folder.file, self.nested_names())])[:1]
        notes = [path for file in index for path in self.imports_of(file).files]
        return [*super().start_up_files(), *self.whole_files(notes, Layer.INDEX)]

    # Skills

    def skill_folders(self) -> list[str]:
        if last_setting(self._settings, "skills", "enabled") is False:
            return []
        if self._is_untrusted:
            return self.places(path for path in self.client.skill_folders if not is_in_project(path))
        return self.places(self.client.skill_folders, [self.context.working_folder])

    def accepts(self, skill: Skill) -> bool:
        disabled = []
        for settings in self._settings:
            disabled += strings_in(value_at(settings, "skills", "disabled"))
        return super().accepts(skill) and skill.name.lower() not in map(str.lower, disabled)
