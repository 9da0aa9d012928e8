"""Cline's memory bank, all of which is read for every task, and its rules."""

from collections.abc import Iterable, Sequence
from typing import Self

from memtui.layouts.plain.formatting import write_file, write_section
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import RULES, Entries, Role
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import StoreContext

BANK, RULES_PATH = "memory-bank", ".clinerules"
"""The rules are a folder, or in older projects one file."""


class ClineLayout(PlainLayout):
    name = "cline"
    markers = (f"{BANK}/",)

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        has_bank = context.files.exists(BANK) and context.config.folder != BANK
        return cls(context) if has_bank or context.files.exists(RULES_PATH) else None

    @property
    def own_folders(self) -> Sequence[str]:
        return (RULES_PATH, BANK)

    @property
    def single_files(self) -> Sequence[str]:
        return () if self.content(RULES_PATH) is None else (RULES_PATH,)

    def role(self, path: str) -> Role | None:
        if path == RULES_PATH or not path.endswith(".md"):
            return RULES if path == RULES_PATH else None
        if path.startswith(RULES_PATH + "/"):
            return Role(Layer.POLICY, Load.ON_DEMAND if "/workflows/" in path else Load.ALWAYS)
        return (
            Role(Layer.WORKSTREAM, Load.ALWAYS, Entries.SECTIONS, BANK)
            if path.startswith(BANK + "/")
            else None
        )

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        roles = {
            path: role for path in self.paths() if (role := self.role(path)) and role.load is Load.ALWAYS
        }
        yield self.profile(
            self.name, (file for path, role in roles.items() for file in self.whole_files([path], role.layer))
        )

    def own_workstream(self, memory: Memory) -> str:
        return BANK

    def destinations(self, draft: Draft) -> Sequence[str]:
        is_for_bank = draft.layer is Layer.WORKSTREAM and draft.justification.workstream == BANK
        return (self.name,) if is_for_bank or draft.layer is Layer.POLICY else ()

    def options(self, draft: Draft) -> set[str]:
        return {"section"} if draft.layer is Layer.WORKSTREAM else set()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.layer is Layer.WORKSTREAM:
            return write_section(
                workspace,
                draft.beside if draft.beside.startswith(BANK) else f"{BANK}/activeContext.md",
                draft,
            )
        return (
            write_section(workspace, RULES_PATH, draft)
            if self.single_files
            else write_file(workspace, RULES_PATH, draft)
        )
