"""Tiered folders: daily notes, facts, projects and feedback, below a MEMORY.md."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Self

from memtui.layouts.plain.formatting import write_file, write_section
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import DAILY_LOG, RULES, Entries, Role
from memtui.layouts.profiles import build_profile
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import StoreContext
from memtui.text.splice import slug

_FOLDER = "memory"
_DAILY, _FACTS, _PROJECTS, _FEEDBACK = "daily", "facts", "projects", "feedback"
_TIERS = (_DAILY, _FACTS, _PROJECTS, _FEEDBACK)
_SOUL, _MEMORY = "SOUL.md", "MEMORY.md"


class TieredLayout(PlainLayout):
    """People keep each tier and each file either at the top of the store or in the memory folder."""

    name = "tiered"
    markers = (f"{_FOLDER}/{_DAILY}/",)

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        if context.config.folder == _FOLDER:
            return None
        tiers = [tier for tier in _TIERS if context.files.exists(f"{_FOLDER}/{tier}")]
        return cls(context) if _DAILY in tiers or len(tiers) > 1 else None

    def _tier_path(self, name: str) -> str:
        return self._existing(f"{_FOLDER}/{name}", name)

    def _file_path(self, name: str) -> str:
        return self._existing(name, f"{_FOLDER}/{name}")

    def _existing(self, default: str, alternative: str) -> str:
        exists = self.context.files.exists
        if not exists(default) and exists(alternative):
            return alternative
        return default

    @property
    def own_folders(self) -> Sequence[str]:
        return [self._tier_path(tier) for tier in _TIERS]

    @property
    def single_files(self) -> Sequence[str]:
        return [self._file_path(_SOUL), self._file_path(_MEMORY)]

    def role(self, path: str) -> Role | None:
        within = path.removeprefix(_FOLDER + "/")
        if within == _SOUL:
            return RULES
        if within == _MEMORY:
            return Role(Layer.DECISION, Load.ALWAYS, Entries.ITEMS)
        tier, _, rest = within.partition("/")
        if not rest.endswith(".md"):
            return None
        if tier == _DAILY:
            return DAILY_LOG
        if tier == _FACTS:
            return Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=_FACTS, kind="fact")
        if tier == _PROJECTS:
            project = rest.partition("/")[0].removesuffix(".md")
            return Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=project)
        if tier == _FEEDBACK:
            return Role(Layer.WORKSTREAM, Load.ALWAYS, workstream=_FEEDBACK, kind="lesson")
        return None

    def profiles(self, memories: Sequence[Memory]) -> Iterable[Profile]:
        walk, today = self.context.files.walk, self.context.today
        days = (str(today - timedelta(days=1)), str(today))
        notes = [path for path in walk(self._tier_path(_DAILY)) if path.rpartition("/")[2].startswith(days)]
        lessons = [path for path in walk(self._tier_path(_FEEDBACK)) if path.endswith(".md")]
        shared = [
            *self.whole_files(notes, Layer.SCRATCH),
            *self.whole_files(lessons, Layer.WORKSTREAM),
            *self.whole_files([self._file_path(_SOUL)], Layer.POLICY),
        ]
        decisions = self.whole_files([self._file_path(_MEMORY)], Layer.DECISION)
        yield build_profile(self, f"{self.name}:main", shared + decisions)
        yield build_profile(self, f"{self.name}:cron", shared)

    def own_workstream(self, memory: Memory) -> str:
        return _FEEDBACK if memory.layer is Layer.POLICY else _FACTS

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (self.name,)

    def options(self, draft: Draft) -> set[str]:
        if draft.layer in (Layer.DECISION, Layer.POLICY):
            return {"section"}
        return super().options(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.layer is Layer.SCRATCH:
            return write_section(workspace, f"{self._tier_path(_DAILY)}/{self.context.today}.md", draft)
        if draft.layer is Layer.WORKSTREAM:
            return write_file(workspace, self._workstream_folder(draft), draft)
        name = _MEMORY if draft.layer is Layer.DECISION else _SOUL
        return write_section(workspace, self._file_path(name), draft)

    def _workstream_folder(self, draft: Draft) -> str:
        if draft.load is Load.ALWAYS:  # the only tier that always loads
            return self._tier_path(_FEEDBACK)
        name = slug(draft.justification.workstream)
        if name in (_FACTS, _FEEDBACK):
            return self._tier_path(name)
        return f"{self._tier_path(_PROJECTS)}/{name}"
