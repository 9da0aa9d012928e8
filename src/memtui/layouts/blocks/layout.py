"""Keep each archived block in a file of its own, with a header that says where it was."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from memtui.errors import Refused
from memtui.layouts.archive_folder import ArchiveFolder, archive_folders, path_before_archive
from memtui.layouts.archiver import Archiver, Place
from memtui.layouts.blocks import NAME
from memtui.layouts.document import Document
from memtui.layouts.leaving_text import without_regions
from memtui.layouts.protocol import Draft, Layout
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text, line_end, with_line_end
from memtui.text.display import one_line
from memtui.text.frontmatter import read_header, render_header
from memtui.text.regex import Regex
from memtui.text.splice import slug
from memtui.text.whereabouts import Whereabouts, put_back, whereabouts_of

# FILE.blocks/TITLE.md, in an archive folder
_BLOCK_PATH = Regex(r"(?P<file>.+)\.blocks/[^/]+\.md")


class BlockArchiver(Archiver):
    """It serves the blocks of every layout. A block has no header, so the audit log keeps its marks."""

    stores_justification = False

    def __init__(self, context: StoreContext) -> None:
        self._context = context
        self._archive_folder = ArchiveFolder(context)

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        assert isinstance(memory, MemoryBlock)
        whereabouts = whereabouts_of(
            workspace.content(memory.path), workspace.span_of(memory), memory.is_part
        )
        keys = {"title": memory.title, "layer": memory.layer.value, "workstream": memory.workstream}
        header = render_header(keys | whereabouts.keys())
        path = self._archive_folder.free_path(
            f"{memory.path}.blocks/{slug(memory.title, 40)}.md", memory.path, workspace
        )
        source = workspace.read(memory.path)
        assert source
        content = with_line_end(header, line_end(source.content)) + without_regions(memory).text
        workspace.put(path, Text(content, source.encoding))
        return Place(path)

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        match = _BLOCK_PATH.fullmatch(path_before_archive(memory.path, self._context.machine))
        assert match
        path = match["file"]
        if not workspace.exists(path):
            raise Refused(f"{path}, which it was taken from, is gone; restore that file first")
        whereabouts = Whereabouts.of(read_header(memory.text))
        content, line = put_back(workspace.content(path), memory.body, whereabouts)
        workspace.write(path, content)
        return Place(path, line, with_line_end(memory.body, line_end(content)), is_block=True)


class BlockArchiveLayout(Layout):
    name = NAME

    @classmethod
    def detect(cls, context: StoreContext) -> Self:
        return cls(context)

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return False

    @cached_property
    def folders(self) -> Sequence[str]:
        return archive_folders(self.context)

    def claims(self, path: str) -> bool:
        if ".blocks/" not in path:
            return False
        original = path_before_archive(path, self.context.machine)
        return original != path and _BLOCK_PATH.fullmatch(original) is not None

    def read(self, path: str, text: Text) -> ParsedFile:
        document = Document(path, text.content, may_have_two_headers=False)
        memory = Memory(
            id=f"{NAME}:{path}",
            title=one_line(document.header.text("title")) or document.title,
            layer=document.choice("layer", Layer.SCRATCH),
            layout=NAME,
            path=path,
            text=text.content,
            body=document.body,
            load=Load.ARCHIVE,
            status=Status.ARCHIVED,
            workstream=one_line(document.header.text("workstream")),
            own_provenance=True,
        )
        return ParsedFile(text, (memory,), findings=tuple(document.findings))

    @cached_property
    def archiver(self) -> BlockArchiver:
        return BlockArchiver(self.context)

    def destinations(self, draft: Draft) -> Sequence[str]:
        return ()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        raise Refused("nothing new is written to the archive of blocks")
