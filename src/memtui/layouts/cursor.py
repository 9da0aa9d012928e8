"""Cursor's rules."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from memtui.layouts.document import Document
from memtui.layouts.plain.archiver import PlainArchiver
from memtui.layouts.plain.formatting import write_file
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import RULES, Role
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text import plain_yaml
from memtui.text.content import line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header

FOLDER, LEGACY = ".cursor/rules", ".cursorrules"


class _CursorShelf(PlainArchiver):
    def with_load(self, memory: Memory, load: Load) -> str | None:
        if memory.is_entry or not memory.path.endswith(".mdc"):
            return None
        value, end = str(load is Load.ALWAYS).lower(), line_end(memory.text)
        header = read_header(memory.text)
        keys = re.sub(r"(?im)^alwaysApply:.*\n", "", memory.text[: header.keys_end])
        rest = memory.text[header.keys_end :] if keys else f"---{end}{memory.text}"
        return f"{keys or '---' + end}alwaysApply: {value}{end}{rest}"


class CursorLayout(PlainLayout):
    name = "cursor"
    archiver_type = _CursorShelf
    weighs_memories = True
    markers = (f"{FOLDER}/",)

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        return cls(context) if context.files.exists(FOLDER) or context.files.exists(LEGACY) else None

    @property
    def own_folders(self) -> Sequence[str]:
        return (FOLDER,)

    @property
    def single_files(self) -> Sequence[str]:
        return (LEGACY,)

    def role(self, path: str) -> Role | None:
        is_rule = path.startswith(FOLDER + "/") and path.endswith(".mdc")
        return Role(Layer.POLICY, Load.ON_DEMAND) if is_rule else RULES if path == LEGACY else None

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        """A bare glob is not YAML, but it is what Cursor writes, so it is no fault here."""
        header = document.header
        is_always = header.text("alwaysapply").lower() == "true"
        memories = (
            replace(m, load=Load.ALWAYS) if is_always and not m.is_archived else m
            for m in parsed_file.memories
        )
        findings = (
            f
            for f in parsed_file.findings
            if (f.rule, f.line) != ("bad-frontmatter", header.lines.get("globs"))
        )
        return replace(
            parsed_file,
            memories=tuple(memories),
            findings=tuple(replace(f, is_fixable=False) for f in findings),
        )

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        always = (m for m in memories if m.load is Load.ALWAYS and not m.is_entry)
        files = [self.loaded(memory.path, Layer.POLICY, memory.body) for memory in always]
        yield self.profile(self.name, self.whole_files([LEGACY], Layer.POLICY) + files)

    def destinations(self, draft: Draft) -> Sequence[str]:
        return ("cursor-rule",) if draft.layer is Layer.POLICY else ()

    def options(self, draft: Draft) -> set[str]:
        return {"paths", "load"}

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        earlier = read_header(self.content(draft.beside) or "" if draft.beside else "")
        globs = ",".join(one_line(glob) for glob in draft.placement.paths or earlier.items("globs"))
        is_always = draft.load is Load.ALWAYS or (not globs and draft.load is None)
        about = one_line(
            draft.keys.get("description") or (draft.origin and draft.origin.description) or draft.title
        )
        header = f"description: {plain_yaml.serialize(about)}\nglobs: {globs}\nalwaysApply: {str(is_always).lower()}\n"
        return write_file(workspace, FOLDER, draft, f"---\n{header}---\n\n", ".mdc")
