"""The tiered layout: what each file is, what loads, and where a memory goes."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Self

from memtui.layouts.archiver import Place
from memtui.layouts.plain.formatting import write_file, write_section
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import DAILY_LOG, RULES_FILE, Entries, Role
from memtui.layouts.profiles import build_profile
from memtui.layouts.protocol import Draft
from memtui.layouts.tiered import DAILY, FACTS, FEEDBACK, FOLDER, PROJECTS, TIERS
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import StoreContext
from memtui.text.splice import slug

_SOUL, _MEMORY = "SOUL.md", "MEMORY.md"


class TieredLayout(PlainLayout):
    """People keep each tier and each file either at the top of the store or in the memory folder."""

    name = "tiered"

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        if context.config.folder == FOLDER:
            return None
        tiers = [tier for tier in TIERS if context.files.exists(f"{FOLDER}/{tier}")]
        return cls(context) if DAILY in tiers or len(tiers) > 1 else None

    def _tier_path(self, name: str) -> str:
        return self._existing(f"{FOLDER}/{name}", name)

    def _file_path(self, name: str) -> str:
        return self._existing(name, f"{FOLDER}/{name}")

    def _existing(self, default: str, alternative: str) -> str:
        exists = self.context.files.exists
        if not exists(default) and exists(alternative):
            return alternative
        return default

    @property
    def own_folders(self) -> Sequence[str]:
        return [self._tier_path(tier) for tier in TIERS]

    @property
    def single_files(self) -> Sequence[str]:
        return [self._file_path(_SOUL), self._file_path(_MEMORY)]

    def role(self, path: str) -> Role | None:
        within = path.removeprefix(FOLDER + "/")
        if within == _SOUL:
            return RULES_FILE
        if within == _MEMORY:
            return Role(Layer.DECISION, Load.ALWAYS, Entries.ITEMS)
        tier, _, rest = within.partition("/")
        if not rest.endswith(".md"):
            return None
        if tier == DAILY:
            return DAILY_LOG
        if tier == FACTS:
            return Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=FACTS, kind="fact")
        if tier == PROJECTS:
            project = rest.partition("/")[0].removesuffix(".md")
            return Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=project)
        if tier == FEEDBACK:
            return Role(Layer.WORKSTREAM, Load.ALWAYS, workstream=FEEDBACK, kind="lesson")
        return None

    def _files_in(self, tier: str) -> list[str]:
        return [path for path in self.context.files.walk(self._tier_path(tier)) if path.endswith(".md")]

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        today = self.context.today
        days = (str(today - timedelta(days=1)), str(today))
        notes = [path for path in self._files_in(DAILY) if path.rpartition("/")[2].startswith(days)]
        shared = [
            *self.whole_files(notes, Layer.SCRATCH),
            *self.whole_files(self._files_in(FEEDBACK), Layer.WORKSTREAM),
            *self.whole_files([self._file_path(_SOUL)], Layer.POLICY),
        ]
        decisions = self.whole_files([self._file_path(_MEMORY)], Layer.DECISION)
        yield build_profile(self, f"{self.name}:main", shared + decisions)
        yield build_profile(self, f"{self.name}:cron", shared)

    def suggest_workstream(self, memory: Memory) -> str:
        return FEEDBACK if memory.layer is Layer.POLICY else FACTS

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (self.name,)

    def options(self, draft: Draft) -> set[str]:
        if draft.layer in (Layer.DECISION, Layer.POLICY):
            return {"section"}
        return super().options(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.layer is Layer.SCRATCH:
            return write_section(workspace, f"{self._tier_path(DAILY)}/{self.context.today}.md", draft)
        if draft.layer is Layer.WORKSTREAM:
            return write_file(workspace, self._workstream_folder(draft), draft)
        name = _MEMORY if draft.layer is Layer.DECISION else _SOUL
        return write_section(workspace, self._file_path(name), draft)

    def _workstream_folder(self, draft: Draft) -> str:
        if draft.load is Load.ALWAYS:  # the only tier that always loads
            return self._tier_path(FEEDBACK)
        name = slug(draft.justification.workstream)
        if name in (FACTS, FEEDBACK):
            return self._tier_path(name)
        return f"{self._tier_path(PROJECTS)}/{name}"
