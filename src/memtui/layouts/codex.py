"""AGENTS.md, as Codex loads it."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from memtui.layouts.plain.formatting import write_section
from memtui.layouts.plain.layout import PlainLayout, lost_lines
from memtui.layouts.plain.role import RULES, Role
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.model.config import Ceilings
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import StoreContext

NAMES = ("AGENTS.override.md", "AGENTS.md")
"""In each folder, the first of these that is there."""


class CodexLayout(PlainLayout):
    name = "codex"
    markers = (NAMES[1],)
    default_ceilings = Ceilings(rule_bytes=32_768)

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        return cls(context) if any(map(context.files.exists, NAMES)) else None

    @property
    def single_files(self) -> Sequence[str]:
        return NAMES

    @property
    def cache_key(self) -> object:
        return self._chosen(self.context.machine.root)

    def paths(self) -> Iterable[str]:
        return [*super().paths(), *(path for name in NAMES for path in self.context.files.find(name))]

    def _chosen(self, folder: str) -> str:
        paths = [self.context.machine.to_store_path(f"{folder}/{name}") for name in NAMES]
        return next(filter(self.context.files.exists, paths), paths[-1])

    def role(self, path: str) -> Role | None:
        if path.rpartition("/")[2] not in NAMES or is_outside(path) or path[0] == ".":
            return None
        if "/" in path:
            return replace(RULES, load=Load.ON_DEMAND)
        return RULES if path == self.cache_key else replace(RULES, load=Load.NEVER)

    def _own_cap(self) -> str:
        machine = self.context.machine
        try:
            return str(
                tomllib.loads(self.content(machine.to_store_path(f"{machine.codex}/config.toml")) or "")[
                    "project_doc_max_bytes"
                ]
            )
        except (ValueError, KeyError):
            return ""

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        machine, cap = self.context.machine, self.cap("total_size", self._own_cap())
        files, cut, left = self.whole_files([self._chosen(machine.codex)], Layer.POLICY), [], cap.amount
        for path in map(self._chosen, [*machine.folders_above(machine.checkout), machine.root]):
            content = self.content(path) or ""
            kept = content[: cap.unit.fitting(content, left)]
            left = left - cap.unit.measure(kept) if kept == content else 0
            files += [self.loaded(path, Layer.POLICY, kept)] * bool(kept)
            cut += lost_lines(path, content, len(kept), len(content))
        yield self.profile(self.name, files, cut, [cap])

    def destinations(self, draft: Draft) -> Sequence[str]:
        return ("agents-md",) if draft.layer is Layer.POLICY else ()

    def options(self, draft: Draft) -> set[str]:
        return {"section"}

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        path = (
            draft.beside
            if draft.beside and self.role(draft.beside)
            else self._chosen(self.context.machine.root)
        )
        return write_section(workspace, path, draft)
