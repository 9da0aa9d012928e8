"""The daily notes layout. No client loads these notes at start, so it has no profile."""

import posixpath
from collections.abc import Sequence
from typing import Self

from memtui.layouts.archiver import Place
from memtui.layouts.borrowed_folders import is_borrowed
from memtui.layouts.daily_notes.files import DATED_NAME, NOTES, role_of_note, write_note
from memtui.layouts.file_reader import is_readme
from memtui.layouts.locator import Locator
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import Role
from memtui.layouts.protocol import Draft
from memtui.layouts.registry import possible_layouts
from memtui.layouts.workspace import Workspace
from memtui.model.layer import Layer
from memtui.model.paths import ARCHIVE_FOLDER, HOME
from memtui.model.snapshot import StoreContext

_NOT_CODE = (".md", ".json", ".jsonl", ".txt", ".log", ".png", ".jpg", ".gitkeep", ".DS_Store")


class DailyNotesLayout(PlainLayout):
    name = "daily"
    locator = Locator(nests=True)

    def __init__(self, context: StoreContext, folders: Sequence[str]) -> None:
        super().__init__(context)
        self._folders = folders

    @classmethod
    def makes_store(cls, context: StoreContext) -> bool:
        return _holds_notes(context, NOTES)

    @classmethod
    def detect(cls, context: StoreContext) -> Self | None:
        nested = [
            folder for folder in context.files.project().find(NOTES) if _belongs_to_project(context, folder)
        ]
        folders = [folder for folder in (NOTES, *nested) if _holds_notes(context, folder)]
        return cls(context, folders) if folders else None

    @property
    def own_folders(self) -> Sequence[str]:
        return self._folders

    def _folder_of(self, path: str) -> str:
        return next((folder for folder in self._folders if path.startswith(folder + "/")), "")

    def role(self, path: str) -> Role | None:
        folder = self._folder_of(path)
        if not folder or is_readme(posixpath.basename(path)):
            return None
        return role_of_note(path.removeprefix(folder + "/"))

    def destinations(self, draft: Draft) -> Sequence[str]:
        """Nothing loads these notes, so they take only scratch, and the successors of their own."""
        is_successor = self._folder_of(draft.beside) and draft.layer.rank <= Layer.WORKSTREAM.rank
        is_scratch = draft.layer is Layer.SCRATCH and NOTES in self._folders
        return (self.name,) if is_successor or is_scratch else ()

    def options(self, draft: Draft) -> set[str]:
        return set()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        return write_note(workspace, self._folder_of(draft.beside) or NOTES, draft, self.context.today)


def _belongs_to_project(context: StoreContext, folder: str) -> bool:
    """Tell whether a subfolder is the project's, and neither a tool's nor part of another store."""
    parent = posixpath.dirname(folder)
    is_in_other_store = any(context.files.exists(f"{parent}/{sign}") for sign in (HOME, "SOUL.md"))
    return "/." not in "/" + folder and not is_borrowed(folder) and not is_in_other_store


def _holds_notes(context: StoreContext, folder: str) -> bool:
    """Tell a folder of notes from source code, which may have a dated design note or two."""
    if f"{context.config.folder}/".startswith(folder + "/"):
        return False
    # The archive counts too, or the last note to be archived could not be restored.
    paths = [*context.files.walk(folder), *context.files.walk(f"{ARCHIVE_FOLDER}/{folder}")]
    dated = [path for path in paths if DATED_NAME.fullmatch(posixpath.basename(path))]
    code = [path for path in paths if not path.endswith(_NOT_CODE)]
    return len(dated) > len(code) and not _belong_to_a_tool(context, dated)


def _belong_to_a_tool(context: StoreContext, notes: Sequence[str]) -> bool:
    """Tell whether another layout has most of the notes. A tool may also import just one or two."""
    for layout_class in possible_layouts(context):
        layout = None if layout_class is DailyNotesLayout else layout_class.detect(context)
        if layout and 2 * sum(map(layout.claims, notes)) > len(notes):
            return True
    return False
