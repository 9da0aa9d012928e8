"""An OpenClaw workspace: bootstrap files, MEMORY.md, and daily notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from memtui.layouts.plain.formatting import page, write_file, write_section
from memtui.layouts.plain.layout import PlainLayout, lost_lines
from memtui.layouts.plain.role import DAILY_LOG, RULES, Entries, Role
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.tiered import TieredLayout
from memtui.layouts.workspace import Workspace
from memtui.model.caps import Cap
from memtui.model.config import Ceilings
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.profile import Cut, Profile
from memtui.model.snapshot import StoreContext
from memtui.text.splice import slug

BOOTSTRAP = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "HEARTBEAT.md", "BOOTSTRAP.md")
MEMORY, NOTES = "MEMORY.md", "memory"
CONFIG = "~/.openclaw/openclaw.json"
# The shares of a cap that are kept from the head and from the tail. The rest of AGENTS.md's is a digest.
_KEPT, _KEPT_OF_AGENTS = (0.75, 0.25), (0.45, 0.15)
_DATED = re.compile(r"\d{4}-\d\d-\d\d(.*)\.md")


class OpenClawLayout(PlainLayout):
    name = "openclaw"
    markers = ("SOUL.md", "MEMORY.md")
    default_ceilings = Ceilings(tokens=15_000, rule_bytes=40_000, topic_files=0)
    log_archive = f"{NOTES}/archive"

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        files = context.files
        own = [name for name in BOOTSTRAP[1:] if files.exists(name)]
        if len(own) > 1 and {"SOUL.md", "IDENTITY.md"} & {*own}:
            return cls(context)
        is_plain = files.exists(MEMORY) and files.exists(NOTES) and context.config.folder != NOTES
        return cls(context) if (own == ["SOUL.md"] or is_plain) and not TieredLayout.detect(context) else None

    @property
    def own_folders(self) -> Sequence[str]:
        return () if self.context.config.folder == NOTES else (NOTES,)

    @property
    def single_files(self) -> Sequence[str]:
        return (*BOOTSTRAP, MEMORY)

    def role(self, path: str) -> Role | None:
        if path in (*BOOTSTRAP, MEMORY):
            return Role(Layer.DECISION, Load.ALWAYS, Entries.ITEMS) if path == MEMORY else RULES
        is_note = path.startswith(NOTES + "/") and path.endswith(".md") and self.own_folders
        if not is_note or path.startswith((f"{NOTES}/dreaming/", f"{NOTES}/.")):  # the nightly job owns those
            return None
        if path.startswith(self.log_archive + "/"):
            return Role(Layer.SCRATCH, Load.ARCHIVE)
        if dated := _DATED.fullmatch(path.rpartition("/")[2]):
            return Role(Layer.SCRATCH, Load.ON_DEMAND, kind="log") if dated[1] else DAILY_LOG
        return Role(
            Layer.WORKSTREAM, Load.ON_DEMAND, workstream=path.split("/")[1] if path.count("/") > 1 else NOTES
        )

    def _own_setting(self, key: str) -> str:
        found = re.search(
            rf"""^(?:(?!//).)*\b{key}["']?\s*:\s*(\d+)""", self.content(CONFIG) or "", re.MULTILINE
        )
        return found[1] if found else ""

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        each, user = self.cap("file_size", self._own_setting("bootstrapMaxChars")), self.cap("user_size")
        total = self.cap("total_size", self._own_setting("bootstrapTotalMaxChars"))
        files, cut, left = [], [], total.amount
        for path in self.single_files:
            if (content := self.content(path)) is None:
                continue
            caps = [each, Cap("", max(left, 0), total.unit, ""), *[user] * (path == "USER.md")]
            text, lost = _trimmed(path, content, caps)
            left -= total.unit.measure(text.rstrip())
            cut += lost
            note = "a digest of the rules that are cut is added" if lost and path == BOOTSTRAP[0] else ""
            file = self.loaded(path, Layer.DECISION if path == MEMORY else Layer.POLICY, text, note)
            files += [replace(file, cut_at=text.rfind(_marker(path)) if lost else None)] * bool(text)
        yield self.profile(self.name, files, cut, (each, user, total))

    def own_workstream(self, memory: Memory) -> str:
        return NOTES

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (self.name,) if self.own_folders or draft.layer.rank > Layer.WORKSTREAM.rank else ()

    def options(self, draft: Draft) -> set[str]:
        return {"section"} if draft.layer.rank > Layer.WORKSTREAM.rank else set()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        if draft.layer is Layer.SCRATCH:
            path = workspace.free_path(f"{NOTES}/{self.context.today}-{slug(draft.title)}.md")
            workspace.write(path, page(draft))
            return Place(path)
        if draft.layer is Layer.WORKSTREAM:
            name = slug(draft.justification.workstream)
            return write_file(
                workspace, NOTES if name in (NOTES, "dreaming", "archive") else f"{NOTES}/{name}", draft
            )
        rules = draft.beside if draft.beside in BOOTSTRAP else BOOTSTRAP[0]
        return write_section(workspace, MEMORY if draft.layer is Layer.DECISION else rules, draft)


def _marker(path: str) -> str:
    return f"\n[… the middle of {path} is cut …]\n"


def _trimmed(path: str, content: str, caps: Sequence[Cap]) -> tuple[str, list[Cut]]:
    """Over a cap, it is the middle that goes."""
    text = content.rstrip()
    over = [cap for cap in caps if cap.unit.measure(text) > cap.amount]
    if not over:
        return content, []
    cap = min(over, key=lambda cap: cap.unit.fitting(text, cap.amount))
    marker = _marker(path)
    room = cap.amount - cap.unit.measure(marker)
    if room <= 0:
        return "", lost_lines(path, text, 0, len(text))
    head, tail = (int(room * share) for share in (_KEPT_OF_AGENTS if path == BOOTSTRAP[0] else _KEPT))
    start, end = cap.unit.fitting(text, head), len(text) - cap.unit.fitting(text[::-1], tail)
    return text[:start] + marker + text[end:], lost_lines(path, text, start, end)
