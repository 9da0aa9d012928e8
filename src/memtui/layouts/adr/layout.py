"""The ADR layout: which files are records, and what each says."""

import posixpath
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import takewhile
from typing import Self

from memtui.layouts.adr.archiver import AdrArchiver
from memtui.layouts.adr.conventions import Conventions
from memtui.layouts.adr.discovery import RecordFolder, is_record_name, record_folders, standard_folders
from memtui.layouts.adr.record import FILE_NAME, NUMBERED_TITLE, AdrFile, alias, status_word
from memtui.layouts.archiver import Place
from memtui.layouts.document import Document
from memtui.layouts.locator import Locator
from memtui.layouts.protocol import Draft, Layout
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.ports import Files
from memtui.model.proposal import Proposal, ProposalKind
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text
from memtui.text.dates import parse_date
from memtui.text.display import one_line

NAME = "adr"
_WAITING_STATUSES = ("proposed", "pending")
_RETIRED_STATUSES = ("deprecated", "rejected", "withdrawn", "obsolete")


class AdrLayout(Layout):
    name = NAME
    is_preferred = True
    locator = Locator(nests=True, opens_alone=True)

    def __init__(self, context: StoreContext, folders: Sequence[RecordFolder]) -> None:
        super().__init__(context)
        self._folders = folders
        self._conventions: dict[RecordFolder, Conventions] = {}

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return bool(standard_folders(context))

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        folders = record_folders(context)
        return cls(context, folders) if folders else None

    # Reading

    @property
    def folders(self) -> Sequence[str]:
        return [folder.path for folder in self._folders if folder.has_subfolders]

    @property
    def single_files(self) -> Sequence[str]:
        """The records in a general folder such as docs/, which may be too large to scan."""
        general = [folder for folder in self._folders if not folder.has_subfolders]
        return [path for folder in general for path in self._records_in(folder, self.context.files)]

    @property
    def cache_key(self) -> object:
        return [folder.path for folder in self._folders]

    def _folder_of(self, path: str) -> RecordFolder | None:
        return next((folder for folder in self._folders if path and folder.holds(path)), None)

    def claims(self, path: str) -> bool:
        return is_record_name(path) and self._folder_of(path) is not None

    def gives_way(self, path: str) -> bool:
        """Records that were found by their contents may be another tool's rules or notes."""
        folder = self._folder_of(path)
        return not folder or not folder.is_standard

    def read(self, path: str, text: Text) -> ParsedFile:
        document = Document(path, text.content)
        record = AdrFile(path, text.content)
        folder = self._folder_of(path)
        assert folder
        memory = _as_memory(record, document, folder)
        is_waiting = status_word(record.status) in _WAITING_STATUSES and memory.status is Status.ACTIVE
        proposals = (_proposal(memory),) if is_waiting else ()
        return ParsedFile(text, (memory,), proposals, tuple(document.findings))

    # Writing

    @property
    def archiver(self) -> AdrArchiver:
        return AdrArchiver(lambda path: self._conventions_of(self._folder_of(path) or self._folders[0]))

    def _records_in(self, folder: RecordFolder, files: Files) -> list[str]:
        """List the paths of a folder's records, the newest last."""
        if folder.has_subfolders:
            paths = files.walk(folder.path)
        else:
            paths = files.project().with_name_like(FILE_NAME)
        records = [path for path in paths if is_record_name(path) and self._folder_of(path) == folder]
        return sorted(filter(files.exists, records), key=lambda path: int(_number_in(path).replace("-", "")))

    def _conventions_of(self, folder: RecordFolder) -> Conventions:
        if folder not in self._conventions:
            paths = self._records_in(folder, self.context.files)
            records = [AdrFile(path, self.context.content(path) or "") for path in paths]
            self._conventions[folder] = Conventions(records)
        return self._conventions[folder]

    def with_review_result(self, memory: Memory, is_accepted: bool) -> str:
        return self.archiver.with_status(memory, "accepted" if is_accepted else "rejected")

    def destinations(self, draft: Draft) -> Sequence[str]:
        """`adr` is the likeliest folder. If there are several, each can be named by its path."""
        if draft.layer is not Layer.DECISION:
            return ()
        if len(self._folders) == 1:
            return (NAME,)
        return (NAME, *(folder.path for folder in self._folders if folder.path))

    def _folder_for(self, draft: Draft) -> RecordFolder:
        """Choose the folder that was named, or the predecessor's, or the one nearest to the origin."""
        into = draft.placement.into
        for folder in self._folders:
            if into != NAME and folder.path == into:
                return folder
        origin = draft.origin.path if draft.origin else ""
        nearest = max(self._folders, key=lambda folder: _shared_depth(folder.path, origin))
        return self._folder_of(draft.beside) or nearest

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        from memtui.layouts.adr.formatting import format_record  # late: every verb imports this layout

        folder = self._folder_for(draft)
        paths = self._records_in(folder, workspace)
        newest = AdrFile(paths[-1], workspace.content(paths[-1])) if paths else None
        names = [posixpath.basename(path) for path in paths]
        status = self._conventions_of(folder).status("accepted")
        name, text = format_record(draft, self.context.today, names, newest, status)
        path = workspace.free_path(posixpath.join(folder.path, name))
        workspace.write(path, text)
        return Place(path)

    def write_warnings(self, path: str, before: str, after: Text) -> Iterator[str]:
        """Say that a new record is missing from a table of contents that people keep by hand."""
        folder = self._folder_of(path)
        if before or not folder or not is_record_name(path):
            return
        names = [
            posixpath.basename(old) for old in self._records_in(folder, self.context.files) if old != path
        ]
        for index in ("README.md", "index.md"):
            index_path = posixpath.join(folder.path, index)
            content = self.context.content(index_path) or ""
            if 2 * sum(name in content for name in names) > len(names):
                yield f"{index_path} lists the records, and memtui does not change it; add the new one there"


def _number_in(path: str) -> str:
    """Return the number or the date in a record's file name."""
    name = FILE_NAME.fullmatch(posixpath.basename(path))
    assert name
    return name["number"]


def _shared_depth(folder: str, path: str) -> int:
    """Count the folders that two paths start with in common."""
    pairs = zip(folder.split("/"), path.split("/"), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _as_memory(record: AdrFile, document: Document, folder: RecordFolder) -> Memory:
    path = document.path
    number = _number_in(path)
    title = document.title
    if numbering := NUMBERED_TITLE.match(title):
        title = title[numbering.end() :]
    status = _status(record)
    background = record.text_of(record.section("context", "context and problem statement"))
    why = one_line(background.partition("\n\n")[0])
    keys = {"status": record.status, "why": why}
    return Memory(
        id=f"{NAME}:{path}",
        title=title,
        layer=Layer.DECISION,
        layout=NAME,
        path=path,
        text=record.content,
        body=document.body,
        load=Load.ARCHIVE if status.is_retired else Load.ON_DEMAND,
        status=status,
        author=one_line(record.field("deciders") or record.field("decision-makers")),
        created=_date_or_none(record.field("date") or number),
        supersedes=tuple(link for links in record.predecessor_lines.values() for link in links),
        superseded_by=tuple(record.successors),
        other_keys={key: value for key, value in keys.items() if value},
        aliases=(alias(number),),
        numbered_in=folder.path + "/",
        portable_text=_portable_text(record),
        rule_text=_rule_text(record, why, path),
        own_provenance=True,
        is_fixed_in_place=True,
    )


def _status(record: AdrFile) -> Status:
    if any(not link.in_part for link in record.successors):
        return Status.SUPERSEDED
    if status_word(record.status) in _RETIRED_STATUSES:
        return Status.ARCHIVED
    return Status.ACTIVE


def _date_or_none(written: str) -> date | None:
    try:
        return parse_date(written)
    except ValueError:
        return None


def _rule_text(record: AdrFile, why: str, path: str) -> str:
    """Return the text for a policy made from this record, or "" if it has no Decision section."""
    decision = record.text_of(record.section("decision", "decision outcome"))
    if not decision:
        return ""
    if why:
        decision += f"\n\n**Why:** {why}"
    return f"{decision}\n\nDecided in `{path}`."


def _portable_text(record: AdrFile) -> str:
    """Return the text without the title, the fields, the status and the links to other records."""
    status = record.section("status")
    left_out = {*record.fields.values(), *record.predecessor_lines, *status}
    title = record.outline.title_heading()
    for heading in record.outline.headings:
        if heading == title or heading.end == status.start:
            left_out.update(range(heading.index, heading.end))
    lines = [line for index, line in enumerate(record.outline.lines) if index not in left_out]
    return "\n".join(lines).strip("\n")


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
