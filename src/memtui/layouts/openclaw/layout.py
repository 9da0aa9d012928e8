"""The OpenClaw layout: what each file is, what loads, and where a memory goes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from memtui.layouts.archiver import Place
from memtui.layouts.daily_notes.files import NOTES, role_of_note, write_note
from memtui.layouts.locator import Locator
from memtui.layouts.openclaw import MEMORY, PERSONA_FILES
from memtui.layouts.openclaw.retired_files import RETIRED_FILES, retired_files
from memtui.layouts.openclaw.settings import Settings, config_file
from memtui.layouts.openclaw.skill_list import listed_skills, skill_entry
from memtui.layouts.plain.archiver import PlainArchiver
from memtui.layouts.plain.formatting import write_section
from memtui.layouts.plain.layout import PlainLayout, cut_lines
from memtui.layouts.plain.role import RULES_FILE, Entries, Role
from memtui.layouts.profiles import build_profile
from memtui.layouts.protocol import Draft
from memtui.layouts.skills import Skill, skill_scope
from memtui.layouts.tiered.layout import TieredLayout
from memtui.layouts.workspace import Workspace
from memtui.model.caps import Cap, Unit
from memtui.model.config import Ceilings
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load
from memtui.model.machine import Machine, MachineFiles
from memtui.model.memory import Memory
from memtui.model.profile import Cut, LoadedFile, Profile
from memtui.model.snapshot import StoreContext

_AGENTS = "AGENTS.md"
_FIRST_RUN = "BOOTSTRAP.md"
"""OpenClaw sends it to a new workspace only, and deletes it once the workspace is in use."""
_WHO_IS_WHO = ("SOUL.md", "IDENTITY.md", "USER.md")
"""They say who the agent and its user are. Every line of them shapes what the agent does."""
_RULE_FILES = (_AGENTS, *_WHO_IS_WHO)
_FILES_BY_PROFILE = {
    "openclaw": (*_RULE_FILES, MEMORY),
    "openclaw:cron": _RULE_FILES,
    "openclaw:subagent": (_AGENTS,),
}

_SOURCE = "2026-12-25, OpenClaw 2026.9.6"
_FILE_SIZE = Cap("openclaw.file_size", 20_000, Unit.UTF16, _SOURCE)
_USER_SIZE = Cap("openclaw.user_size", 4000, Unit.UTF16, _SOURCE)
_TOTAL_SIZE = Cap("openclaw.total_size", 60_000, Unit.UTF16, _SOURCE)
# The shares of a cap that are kept from a file's head and its tail. The rest of AGENTS.md's is a digest.
_KEPT_SHARES = (0.75, 0.25)
_KEPT_SHARES_OF_AGENTS = (0.45, 0.15)


class _OpenClawLocator(Locator):
    def known_folders(self, machine: Machine, files: MachineFiles) -> Iterable[str]:
        configured = Settings(machine, files.content(config_file(machine))).workspaces()
        return [*files.glob(machine.home, ".openclaw/workspace*"), *filter(files.is_folder, configured)]


class _OpenClawArchiver(PlainArchiver):
    def on_demand_folders(self, memory: Memory) -> Sequence[str]:
        """Prefer the folder of notes, because OpenClaw's memory search covers it."""
        if memory.layer is Layer.POLICY or self._context.config.folder == NOTES:
            return super().on_demand_folders(memory)
        return (NOTES,)


class OpenClawLayout(PlainLayout):
    name = "openclaw"
    locator = _OpenClawLocator()
    caps = (_FILE_SIZE, _USER_SIZE, _TOTAL_SIZE)
    default_ceilings = Ceilings(tokens=15_000, rule_bytes=40_000, topic_files=0)
    archiver_type = _OpenClawArchiver
    log_archive = f"{NOTES}/archive"

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        exists = context.files.exists
        persona = set(filter(exists, PERSONA_FILES))
        if len(persona) > 1 and persona & {"SOUL.md", "IDENTITY.md"}:
            return cls(context)
        # With fewer signs, it may as well be the tiered layout.
        has_notes = exists(MEMORY) and exists(NOTES) and context.config.folder != NOTES
        if (persona == {"SOUL.md"} or has_notes) and not TieredLayout.detect(context):
            return cls(context)
        return None

    @property
    def _owns_notes(self) -> bool:
        """False if the native layout has taken the folder."""
        return self.context.config.folder != NOTES

    @property
    def own_folders(self) -> Sequence[str]:
        return (NOTES,) if self._owns_notes else ()

    @property
    def single_files(self) -> Sequence[str]:
        return (_AGENTS, *PERSONA_FILES, MEMORY)

    def role(self, path: str) -> Role | None:
        if path in _RULE_FILES:
            return replace(RULES_FILE, is_directive=path in _WHO_IS_WHO)
        if path in RETIRED_FILES:
            return replace(RULES_FILE, load=Load.NEVER)
        if path == _FIRST_RUN:
            return replace(RULES_FILE, load=Load.ON_DEMAND)
        if path == MEMORY:
            return Role(Layer.DECISION, Load.ALWAYS, Entries.ITEMS)
        if self._owns_notes and path.startswith(NOTES + "/"):
            return role_of_note(path.removeprefix(NOTES + "/"))
        return None

    @classmethod
    def misloads(cls, context: StoreContext) -> Iterable[Finding]:
        return retired_files(context) if cls.detect(context) else ()

    def findings(self) -> Iterator[Finding]:
        if self._settings.error:
            line, _, problem = self._settings.error.partition(": ")
            message = f"{problem}, so memtui assumes OpenClaw's default caps; fix this line"
            yield Finding("unreadable", self._config_path, int(line), message)

    @property
    def _config_path(self) -> str:
        return self.context.machine.to_store_path(config_file(self.context.machine))

    @cached_property
    def _settings(self) -> Settings:
        return Settings(self.context.machine, self.content(self._config_path) or "")

    @cached_property
    def _skills(self) -> list[Skill]:
        return listed_skills(self.context, self._settings, self.content)

    def scoped_files(self, memories: Sequence[Memory]) -> Mapping[str, str]:
        scopes = {skill.path: skill_scope(skill.path) for skill in self._skills}
        if self.context.files.exists(_FIRST_RUN):
            scopes[_FIRST_RUN] = "in a new workspace"
        return scopes

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        return [self._profile(name, paths) for name, paths in _FILES_BY_PROFILE.items()]

    def _profile(self, name: str, paths: Sequence[str]) -> Profile:
        file_cap = self.cap(_FILE_SIZE, self._settings.cap("bootstrapMaxChars"))
        user_cap = self.cap(_USER_SIZE)
        total_cap = self.cap(_TOTAL_SIZE, self._settings.cap("bootstrapTotalMaxChars"))
        files = list(map(skill_entry, self._skills))
        cut = []
        room = total_cap.amount
        for path in paths:
            content = self.content(path)
            if content is None:
                continue
            caps = [file_cap, replace(total_cap, amount=max(room, 0))]
            if path == "USER.md":
                caps.append(user_cap)
            text, lost = _within_caps(path, content, caps)
            if text:
                files.append(self._loaded_file(path, text, is_cut=bool(lost)))
            cut += lost
            room -= total_cap.unit.measure(text.rstrip())
        return build_profile(self, name, files, cut, (file_cap, user_cap, total_cap))

    def _loaded_file(self, path: str, text: str, is_cut: bool) -> LoadedFile:
        file = self.loaded(path, Layer.DECISION if path == MEMORY else Layer.POLICY, text)
        if not is_cut:
            return file
        note = "a digest of the rules that are cut is added" if path == _AGENTS else ""
        return replace(file, note=note, cut_at=text.rfind(_cut_marker(path)))

    def suggest_workstream(self, memory: Memory) -> str:
        return NOTES

    def destinations(self, draft: Draft) -> Sequence[str]:
        has_place = self._owns_notes or draft.layer in (Layer.DECISION, Layer.POLICY)
        return (self.name,) if has_place else ()

    def options(self, draft: Draft) -> set[str]:
        if draft.layer in (Layer.DECISION, Layer.POLICY):
            return {"section"}
        return set()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.layer in (Layer.SCRATCH, Layer.WORKSTREAM):
            return write_note(workspace, NOTES, draft, self.context.today)
        if draft.layer is Layer.DECISION:
            return write_section(workspace, MEMORY, draft)
        path = draft.beside if draft.beside in (*_RULE_FILES, _FIRST_RUN) else _AGENTS
        return write_section(workspace, path, draft)


def _cut_marker(path: str) -> str:
    return f"\n[… the middle of {path} is cut …]\n"


def _within_caps(path: str, content: str, caps: Sequence[Cap]) -> tuple[str, list[Cut]]:
    """Return the text that loads, and the lines that are lost. OpenClaw cuts the middle of a long file."""
    text = content.rstrip()
    exceeded = [cap for cap in caps if cap.unit.measure(text) > cap.amount]
    if not exceeded:
        return content, []
    tightest = min(exceeded, key=lambda cap: cap.unit.fitting(text, cap.amount))
    unit, marker = tightest.unit, _cut_marker(path)
    room = tightest.amount - unit.measure(marker)
    if room <= 0:
        return "", cut_lines(path, text, 0, len(text))
    head_share, tail_share = _KEPT_SHARES_OF_AGENTS if path == _AGENTS else _KEPT_SHARES
    start = unit.fitting(text, int(room * head_share))
    end = len(text) - unit.fitting(text[::-1], int(room * tail_share))
    return text[:start] + marker + text[end:], cut_lines(path, text, start, end)
