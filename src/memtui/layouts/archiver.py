"""The interface by which a layout archives a memory, restores it, or moves it on demand."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from memtui.frozen import frozen
from memtui.layouts.workspace import Workspace
from memtui.model.change import Mark
from memtui.model.layer import Load
from memtui.model.memory import Memory
from memtui.model.paths import ARCHIVE_FOLDER
from memtui.text.display import one_line, shorten
from memtui.text.frontmatter import render_header
from memtui.text.outline import Outline
from memtui.text.parts import text_start
from memtui.text.read_pointers import pointer_sentence, titled_pointer
from memtui.text.replacing import joined_texts

_POINTER_TITLE_LENGTH = 70


@frozen
class Place:
    """Where a memory was written."""

    path: str
    line: int = 1
    text: str = ""
    """An entry's text, by which it is found if later edits move it to another line."""
    is_block: bool = False
    """The text is a block of a memory, and no memory itself."""


@frozen
class ReadPointer:
    """What is left in place of text that moves to the on-demand file `path`."""

    path: str
    title: str = ""
    """Empty if the pointer takes the title of the memory that moves."""
    when: str = ""
    """The kind of work for which an agent should read the file."""
    stays: str = ""
    """Text that is kept beside the pointer, and so still loads at start."""

    def title_for(self, memory: Memory) -> str:
        return shorten(one_line(self.title or memory.title), _POINTER_TITLE_LENGTH)


class Archiver(ABC):
    """How a layout archives and restores a memory, and what it can record about one in its own files.

    Each `with_` method returns the memory's new text, and writes nothing.
    """

    stores_dates: ClassVar[bool] = False
    """The files can hold review and expiry dates. If not, the audit log holds them."""
    stores_justification: ClassVar[bool] = True
    """The files can hold sources and enforcement. If not, the audit log holds them."""
    expects_dates: ClassVar[bool] = False
    """Entries normally have a date, so one with none needs a review."""
    standing_titles: ClassVar[tuple[str, ...]] = ()
    """The lower-case titles of the sections that its tool's template has. They need no date."""
    keeps_records: ClassVar[bool] = False
    """A successor is always a new file, and the old file stays where it is."""

    @abstractmethod
    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        """Put the memory in the archive, linked to its successors. The caller removes what stays behind."""

    @abstractmethod
    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        """Bring the memory back, with no link to a successor. The caller removes what stays behind."""

    def reinstate(self, path: str, text: str, workspace: Workspace) -> Place:
        """Put back a text that was taken out of `path`."""
        path = workspace.free_path(path)
        workspace.write(path, text)
        return Place(path)

    def month_file(self, log: Memory, month: str) -> str:
        """Return the archive file that collects a month of daily logs."""
        return f"{ARCHIVE_FOLDER}/{log.path.rpartition('/')[0]}/{month}.md"

    def on_demand_path(self, memory: Memory, title: str) -> str:
        """Return a file to which an entry or a block can move to be read on demand, or "" if none."""
        return ""

    def on_demand_header(self, memory: Memory, path: str, title: str, when: str, is_titled: bool) -> str:
        """Return the header of a new on-demand file. `is_titled` says that its text starts with the title."""
        return "" if is_titled else render_header({"title": title}) + "\n"

    def pointer(self, memory: Memory, pointer: ReadPointer) -> str:
        """Return the text to leave in place of an entry or a block, with LF line ends."""
        title = pointer.title_for(memory)
        outline = Outline(memory.text)
        heading = outline.title_heading()
        if heading:
            own_heading = "\n".join(outline.lines[heading.index : heading.end])
            top = f"{'#' * heading.level} {title}" if pointer.title else own_heading
            paragraphs = [top, pointer.stays, pointer_sentence(pointer.path, pointer.when)]
            return "\n\n".join(filter(None, paragraphs)) + "\n"
        line = memory.text[: text_start(memory.text)] + titled_pointer(title, pointer.path, pointer.when)
        return joined_texts([pointer.stays, line] if pointer.stays else [line])

    def start_up_file_of(self, memory: Memory) -> str:
        """Return the file that a memory in an on-demand file came from, or "" for any other memory."""
        return ""

    def cite(self, memory: Memory) -> str:
        """Return the name by which another memory's text links to this one."""
        return memory.citation

    def with_load(self, memory: Memory, load: Load) -> str | None:
        """Set when the memory loads. Return None if its header cannot say that."""
        return None

    def with_predecessors(self, memory: Memory, names: Sequence[str]) -> str:
        """Say that the memory supersedes these and no others."""
        return memory.text

    def with_dates(self, memory: Memory, dates: Mapping[Mark, str | None]) -> str:
        """Set these dates, and remove those that are None."""
        return memory.text

    def with_doubt(self, memory: Memory, is_doubted: bool) -> str:
        """Add or remove the words that tell an agent that the memory is in doubt."""
        return memory.text
