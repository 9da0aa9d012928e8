"""The ADR layout: which files are records, and what each says."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Self

from memtui.layouts.adr.archiver import AdrArchiver, with_status
from memtui.layouts.adr.formatting import format_record
from memtui.layouts.adr.record import FILE_NAME, NUMBERED_TITLE, AdrFile, alias
from memtui.layouts.document import Document
from memtui.layouts.protocol import Draft, Layout, Place
from memtui.layouts.workspace import Workspace
from memtui.model.config import folder_error
from memtui.model.inbox import WorkItem
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text
from memtui.text.dates import parse_date
from memtui.text.display import one_line

NAME = "adr"
_USUAL_FOLDERS = [
    f"{top}{name}"
    for top in ("doc/", "docs/")
    for name in ("adr", "adrs", "decisions", "architecture/decisions")
] + ["adr"]
_WAITING, RETIRED = ("proposed", "pending"), ("deprecated", "rejected", "withdrawn", "obsolete")


class AdrLayout(Layout):
    name = NAME
    markers = ("a folder of ADRs",)
    is_preferred = True

    def __init__(self, context: StoreContext, folders: Sequence[str]) -> None:
        super().__init__(context)
        self._folders = folders

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        files = context.files
        named = [
            context.content(".adr-dir") or "",
            *re.findall(r"adrFolder: *(.+)", context.content(".log4brains.yml") or ""),
        ]
        named = [name.strip().strip("'\"").removeprefix("./").rstrip("/") for name in named]
        usual = [
            f
            for f in _USUAL_FOLDERS
            if files.exists(f) and any(FILE_NAME.fullmatch(p.rpartition("/")[2]) for p in files.walk(f))
        ]
        folders = [
            f
            for f in dict.fromkeys(named + usual)
            if not folder_error(f) and not f.startswith(context.config.folder + "/")
        ]
        return cls(context, folders) if folders else None

    @property
    def folders(self) -> Sequence[str]:
        return self._folders

    @cached_property
    def archiver(self) -> AdrArchiver:
        return AdrArchiver(self._is_spelt_with_c)

    def _is_spelt_with_c(self) -> bool:
        texts = [self.context.content(path) or "" for path in self.paths() if self.claims(path)]
        return any("uperced" in text for text in texts) or not any("Superseded by" in text for text in texts)

    def claims(self, path: str) -> bool:
        is_inside = path.startswith(tuple(folder + "/" for folder in self._folders))
        return is_inside and FILE_NAME.fullmatch(path.rpartition("/")[2]) is not None

    def likely_paths(self, name: str) -> Sequence[str]:
        return [name.removeprefix(f"{NAME}:")]

    def read(self, path: str, text: Text) -> ParsedFile:
        document, record = Document(path, text.content), AdrFile(path, text.content)
        number = FILE_NAME.fullmatch(path.rpartition("/")[2])
        assert number
        word = next(iter(re.findall(r"[a-z]+", record.status.lower())), "")
        is_superseded = any(not link.in_part for link in record.successors)
        status = Status.SUPERSEDED if is_superseded else Status.ARCHIVED if word in RETIRED else Status.ACTIVE
        created = None
        with suppress(ValueError):
            created = parse_date(record.field("date") or number[1])
        cache_key = record.text_of(record.section("context", "context and problem statement"))
        decision = record.text_of(record.section("decision", "decision outcome"))
        why = one_line(cache_key.partition("\n\n")[0])
        memory = Memory(
            id=f"{NAME}:{path}",
            title=NUMBERED_TITLE.sub("", document.title, count=1)
            if NUMBERED_TITLE.match(document.title)
            else document.title,
            layer=Layer.DECISION,
            layout=NAME,
            path=path,
            text=text.content,
            body=document.body,
            load=Load.ARCHIVE if status.is_retired else Load.ON_DEMAND,
            status=status,
            author=one_line(record.field("deciders") or record.field("decision-makers")),
            created=created,
            supersedes=tuple(link for links in record.predecessor_lines.values() for link in links),
            superseded_by=tuple(record.successors),
            other_keys={key: value for key, value in (("status", record.status), ("why", why)) if value},
            aliases=(alias(number[1]),),
            portable_text=_portable(record),
            rule_text=decision
            and "\n\n".join(filter(None, [decision, why and f"**Why:** {why}", f"Decided in `{path}`."])),
            own_provenance=True,
            is_fixed_in_place=True,
        )
        waiting = [_proposal(memory)] if word in _WAITING and status is Status.ACTIVE else []
        return ParsedFile(text, (memory,), tuple(waiting), tuple(document.findings))

    def profiles(self, memories: Sequence[Memory], work_items: Sequence[WorkItem]) -> Iterable[Profile]:
        return ()

    def with_verdict(self, memory: Memory, is_accepted: bool) -> str:
        return with_status(memory, "accepted" if is_accepted else "rejected")

    def destinations(self, draft: Draft) -> Sequence[str]:
        return (NAME,) if draft.layer is Layer.DECISION else ()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        folder = next((f for f in self._folders if draft.beside.startswith(f + "/")), self._folders[0])
        paths = sorted(filter(self.claims, workspace.walk(folder)), key=lambda path: path.rpartition("/")[2])
        model = AdrFile(paths[-1], workspace.content(paths[-1])) if paths else None
        name, text = format_record(
            draft, self.context.today, [path.rpartition("/")[2] for path in paths], model
        )
        path = workspace.free_path(f"{folder}/{name}")
        workspace.write(path, text)
        return Place(path)


def _portable(record: AdrFile) -> str:
    status, title = record.section("status"), record.outline.title_heading()
    own = {
        *record.fields.values(),
        *record.predecessor_lines,
        *status,
        status.start - 1,
        title.index if title else -1,
    }
    return "\n".join(line for index, line in enumerate(record.outline.lines) if index not in own).strip("\n")


def _proposal(memory: Memory) -> Proposal:
    return Proposal(
        id=f"{ProposalKind.STATUS}:{memory.id}",
        kind=ProposalKind.STATUS,
        title=memory.title,
        layout=NAME,
        path=memory.path,
        text=memory.text,
        to=Layer.DECISION,
        subject=memory,
        author=memory.author,
        created=memory.created,
    )
