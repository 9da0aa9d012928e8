"""The Codex layout: one file from each folder, all under one cap, and the memories in its own folder."""

import codecs
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from memtui.layouts.archiver import Place
from memtui.layouts.chain.client import LONGEST_SKILL_NAME, Client
from memtui.layouts.chain.layout import ChainLayout
from memtui.layouts.claude.places import user_path
from memtui.layouts.codex.settings import GOVERNING_KEYS, Settings, read_settings
from memtui.layouts.plain.formatting import write_file
from memtui.layouts.plain.layout import cut_lines
from memtui.layouts.plain.role import RULES_FILE, Entries, Role
from memtui.layouts.profiles import build_profile, summary
from memtui.layouts.protocol import Draft, RulePlaces
from memtui.layouts.skills import Skill
from memtui.layouts.tool_settings import ToolSettings
from memtui.layouts.workspace import Workspace
from memtui.model.caps import Cap, Unit
from memtui.model.config import Ceilings
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import Cut, LoadedFile, Profile
from memtui.text.regex import Regex

_OVERRIDE, _DEFAULT = "AGENTS.override.md", "AGENTS.md"
_CHECKED = "2026-12-26, runs of Codex 0.177.3"
_SUMMARY_SIZE = Cap("codex.memory_summary_size", 10_000, Unit.BYTES, _CHECKED)
_TOTAL_SIZE = Cap("codex.total_size", 32_768, Unit.BYTES, _CHECKED)

# The name of both the workstream and the destination
_MEMORY = "codex-memory"
_SUMMARY = "memories/memory_summary.md"
_HANDBOOK = "memories/MEMORY.md"
_NOTES = "memories/extensions/ad_hoc/notes"

_ONLY_ON_REQUEST = Regex(r"^\s+allow_implicit_invocation: *false\b", re.MULTILINE)


class CodexLayout(ChainLayout):
    name = "codex"
    client = Client(
        destination="agents-md",
        home_variable="CODEX_HOME",
        home_default=".codex",
        own_files=(_OVERRIDE, _DEFAULT),
        user_file=_DEFAULT,
        signs=(".codex",),
        skill_folders=(".agents/skills", ".codex/skills", "{home}/skills", "~/.agents/skills"),
        skill_depth=6,
    )
    caps = (_SUMMARY_SIZE, _TOTAL_SIZE)
    tool_settings = (ToolSettings(".codex/config.toml", GOVERNING_KEYS),)
    default_ceilings = Ceilings(rule_bytes=32_768)
    gives_way_to_links = False

    @cached_property
    def _settings(self) -> Settings:
        machine = self.context.machine
        return read_settings(
            user_config=self.content(self.in_home("config.toml")) or "",
            project_configs=[self.content(path) or "" for path in self.places([".codex/config.toml"])],
            trust_paths=(self.context.working_folder, machine.checkout, machine.repository),
        )

    # What each file is

    @cached_property
    def _memory_roles(self) -> dict[str, Role]:
        """The role of each file of Codex's own memories, and of their folder of notes."""
        if not self.at_root._settings.has_memories:
            return {}
        note = Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=_MEMORY)
        return {
            self.in_home(_SUMMARY): replace(note, load=Load.ALWAYS, entries=Entries.SECTIONS),
            self.in_home(_HANDBOOK): replace(note, entries=Entries.SECTIONS),
            self.in_home(_NOTES): note,
        }

    @property
    def own_folders(self) -> Sequence[str]:
        return [self.in_home(_NOTES)] if self._memory_roles else []

    @cached_property
    def single_files(self) -> Sequence[str]:
        memories = [self.in_home(_SUMMARY), self.in_home(_HANDBOOK)] if self._memory_roles else []
        return [*super().single_files, *memories]

    @property
    def cache_key(self) -> object:
        return super().cache_key, self.policy_file

    def role_by_place(self, path: str) -> Role | None:
        if self._memory_roles and path.endswith(".md"):
            role = self._memory_roles.get(path) or self._memory_roles.get(posixpath.dirname(path))
            if role:
                return role
        if path == _DEFAULT and self.policy_file == _OVERRIDE:
            return replace(RULES_FILE, load=Load.NEVER)
        if path == self.user_file and self._shares_claudes_user_file:
            return None
        return super().role_by_place(path)

    @property
    def _shares_claudes_user_file(self) -> bool:
        """Whether links make the two one file. Codex is asked first, but that file has Claude Code's ids."""
        real = self.context.files.real
        return real(self.user_file) == real(user_path(self.context.machine, "CLAUDE.md"))

    def gives_way(self, path: str) -> bool:
        """An AGENTS.md under `.github/` stays with a layout that imports it."""
        return path.startswith(".github/") or super().gives_way(path)

    # What loads at start-up

    def nested_names(self) -> Sequence[str]:
        return (_OVERRIDE, _DEFAULT, *self._settings.fallback_names)

    def files_in(self, folder: str) -> list[str]:
        if self._settings.is_untrusted:
            return []
        return self.existing(self.places(self.nested_names(), [folder]))[:1]

    @cached_property
    def user_file(self) -> str:
        """Here, unlike in the project, an empty override hides nothing."""
        override = self.in_home(_OVERRIDE)
        return override if (self.content(override) or "").strip() else self.in_home(_DEFAULT)

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        instructions, cut = self._capped_instructions()
        files = [*self.whole_files(self.user_files(), Layer.POLICY), *instructions, *self.listed_skills()]
        caps = [self._total_size]
        content = self.content(self.in_home(_SUMMARY)) if self._settings.has_memories else None
        if content:
            caps.append(self.cap(_SUMMARY_SIZE))
            file, middle = self._without_middle(self.in_home(_SUMMARY), content, caps[-1])
            files.append(file)
            cut += middle
        return [build_profile(self, self.name, files, cut, caps)]

    @property
    def _total_size(self) -> Cap:
        amount = self._settings.max_bytes
        if amount is None:
            return self.cap(_TOTAL_SIZE)
        return self.cap(replace(_TOTAL_SIZE, amount=amount, basis="the tool's own setting"))

    def _capped_instructions(self) -> tuple[list[LoadedFile], list[Cut]]:
        """Load the chain until the cap is reached, which may be in the middle of a line."""
        cap = self._total_size
        room = cap.amount
        files, cut = [], []
        for path in self.project_files():
            content = self.content(path) or ""
            if not content.strip():
                continue
            if cap.unit is Unit.BYTES and self._has_bom(path):
                room -= len(codecs.BOM_UTF8)
            kept = content
            if cap.unit.measure(content) > room:
                kept = content[: cap.unit.fitting(content, room)]
            if kept:
                files.append(self.loaded(path, Layer.POLICY, kept))
            cut += cut_lines(path, content, len(kept), len(content))
            room = room - cap.unit.measure(kept) if kept == content else 0
        return files, cut

    def _without_middle(self, path: str, content: str, cap: Cap) -> tuple[LoadedFile, list[Cut]]:
        """Load the summary. Over its cap, half of the room goes to its start and half to its end."""
        text = content.strip()
        if cap.unit.measure(text) <= cap.amount:
            return self.loaded(path, Layer.WORKSTREAM, content), []
        start = content.index(text)
        head_end = start + cap.unit.fitting(text, cap.amount // 2)
        tail_start = start + len(text) - cap.unit.fitting(text[::-1], cap.amount - cap.amount // 2)
        file = self.loaded(path, Layer.WORKSTREAM, f"{content[:head_end]}…{content[tail_start:]}")
        return replace(file, cut_at=head_end), cut_lines(path, content, head_end, tail_start)

    def cut_subfolders(self) -> Iterator[Profile]:
        for folder in self.subfolders():
            layout = self.started_in(folder)
            _, cut = layout._capped_instructions()
            if cut:
                yield from layout.profiles(())

    def scopes(self) -> Iterator[tuple[str, str]]:
        yield from super().scopes()
        if self._memory_roles:
            for path in (self.in_home(_HANDBOOK), *self.files_below(self.own_folders, ".md")):
                yield path, "when it searches its memories"

    # Skills

    def accepts(self, skill: Skill) -> bool:
        is_hidden = "/." in skill.path.rpartition("/skills")[2]
        names = {skill.name, self.context.machine.locate(skill.path)}
        is_disabled = not names.isdisjoint(self._settings.disabled_skills)
        if is_hidden or is_disabled or len(skill.name) > LONGEST_SKILL_NAME:
            return False
        return bool(skill.header.text("description")) and not self._has_bom(skill.path)

    def _has_bom(self, path: str) -> bool:
        """Codex takes a BOM for text: it hides a header, and counts against the cap."""
        text = self.context.files.read(path)
        return text is not None and text.encoding != "utf-8"

    def skills(self) -> list[Skill]:
        """Skills that share a name are all listed, but one that a link leads to only once."""
        found = self.skills_in(self.skill_folders())
        return list({self.context.files.real(skill.path): skill for skill in found}.values())

    def listed_skills(self) -> Iterator[LoadedFile]:
        for skill in self.skills():
            options = self.content(f"{posixpath.dirname(skill.path)}/agents/openai.yaml") or ""
            if not _ONLY_ON_REQUEST.search(options):
                yield summary(skill.path, f"- {skill.name}: (file: {skill.path})\n", note="its name only")

    # Writing

    @cached_property
    def policy_file(self) -> str:
        """A new AGENTS.md would hide a fallback file, so that file takes the policy."""
        names = self.at_root.nested_names()
        return next(filter(self.context.files.exists, names), _DEFAULT)

    @property
    def rule_places(self) -> RulePlaces:
        return replace(super().rule_places, nested_file=_DEFAULT, shared_file=self.policy_file)

    def destinations(self, draft: Draft) -> Sequence[str]:
        is_note = draft.layer is Layer.WORKSTREAM and draft.justification.workstream.casefold() == _MEMORY
        return (_MEMORY,) if is_note and self._memory_roles else super().destinations(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.layer is Layer.WORKSTREAM and not self._has_entries(draft.beside):
            return write_file(workspace, self.in_home(_NOTES), draft)
        return super().place(draft, workspace)
