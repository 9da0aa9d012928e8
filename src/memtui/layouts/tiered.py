"""Tiered folders: daily notes, facts, projects and feedback, below a MEMORY.md."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Self

from memtui.layouts.plain.formatting import write_file, write_section
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import DAILY_LOG, RULES, Entries, Role
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import StoreContext
from memtui.text.splice import slug

TOP = "memory"
DAILY, FACTS, PROJECTS, FEEDBACK = "daily", "facts", "projects", "feedback"
SOUL = "SOUL.md"


class TieredLayout(PlainLayout):
    name = "tiered"
    markers = (f"{TOP}/{DAILY}/",)

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        tiers = [tier for tier in (DAILY, FACTS, PROJECTS, FEEDBACK) if context.files.exists(f"{TOP}/{tier}")]
        return cls(context) if context.config.folder != TOP and (DAILY in tiers or len(tiers) > 1) else None

    def _place_of(self, name: str, usual: str) -> str:
        """Some keep a tier, or MEMORY.md, at the top, and some in the memory folder."""
        return next(filter(self.context.files.exists, (usual, f"{TOP}/{name}", name)), usual)

    def _tier(self, name: str) -> str:
        return self._place_of(name, f"{TOP}/{name}")

    @property
    def own_folders(self) -> Sequence[str]:
        return [self._tier(name) for name in (DAILY, FACTS, PROJECTS, FEEDBACK)]

    @property
    def single_files(self) -> Sequence[str]:
        return [self._place_of(name, name) for name in (SOUL, "MEMORY.md")]

    def role(self, path: str) -> Role | None:
        within = path.removeprefix(TOP + "/")
        if within in (SOUL, "MEMORY.md"):
            return RULES if within == SOUL else Role(Layer.DECISION, Load.ALWAYS, Entries.ITEMS)
        tier, _, rest = within.partition("/")
        roles = {
            DAILY: DAILY_LOG,
            FACTS: Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=FACTS, kind="fact"),
            PROJECTS: Role(
                Layer.WORKSTREAM, Load.ON_DEMAND, workstream=rest.partition("/")[0].removesuffix(".md")
            ),
            FEEDBACK: Role(Layer.WORKSTREAM, Load.ALWAYS, workstream=FEEDBACK, kind="lesson"),
        }
        return roles.get(tier) if rest.endswith(".md") else None

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        files, (soul, memory) = self.context.files, self.single_files
        days = tuple(str(self.context.today - timedelta(days=back)) for back in (1, 0))
        notes = [path for path in files.walk(self._tier(DAILY)) if path.rpartition("/")[2].startswith(days)]
        lessons = [path for path in files.walk(self._tier(FEEDBACK)) if path.endswith(".md")]
        shared = self.whole_files(notes, Layer.SCRATCH) + self.whole_files(lessons, Layer.WORKSTREAM)
        shared += self.whole_files([soul], Layer.POLICY)
        yield self.profile(f"{self.name}:main", shared + self.whole_files([memory], Layer.DECISION))
        yield self.profile(f"{self.name}:cron", shared)

    def own_workstream(self, memory: Memory) -> str:
        return FEEDBACK if memory.layer is Layer.POLICY else FACTS

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (self.name,)

    def options(self, draft: Draft) -> set[str]:
        return {"section"} if draft.layer.rank > Layer.WORKSTREAM.rank else super().options(draft)

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.layer is Layer.SCRATCH:
            return write_section(workspace, f"{self._tier(DAILY)}/{self.context.today}.md", draft)
        if draft.layer is not Layer.WORKSTREAM:
            return write_section(workspace, self.single_files[draft.layer is Layer.DECISION], draft)
        name = FEEDBACK if draft.load is Load.ALWAYS else slug(draft.justification.workstream)
        folder = self._tier(name) if name in (FACTS, FEEDBACK) else f"{self._tier(PROJECTS)}/{name}"
        return write_file(workspace, folder, draft)
