"""Find and parse the files of messages, incidents and tasks."""

from collections.abc import Iterable, Sequence

from memtui.layouts.file_reader import FileReader, is_hidden_or_backup, is_readme
from memtui.layouts.inbox.incidents import INCIDENTS, read_incident
from memtui.layouts.inbox.messages import read_inbox_file
from memtui.layouts.inbox.new_message import INBOX
from memtui.layouts.inbox.tasks import TASKS, read_task
from memtui.model.inbox import WorkItem
from memtui.model.paths import STATE_FOLDER, STATE_PARTS
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text

_FOLDER_NAMES = (INBOX, INCIDENTS, TASKS)


def work_item_folders(context: StoreContext) -> tuple[str, ...]:
    """List the folders that hold work items and no memory, each with a final slash."""
    with_the_code = [f"{context.config.folder}/{name}/" for name in _FOLDER_NAMES]
    on_the_state_branch = [f"{STATE_FOLDER}/{name}/" for name in _FOLDER_NAMES if name in STATE_PARTS]
    return (*with_the_code, *on_the_state_branch)


def read_work_items(context: StoreContext, path: str, text: Text | None) -> Sequence[WorkItem]:
    """Return the work items that a file would hold if it had this text."""
    reader = InboxReader(context)
    if text and reader.claims(path):
        return reader.read(path, text).work_items
    return ()


class InboxReader(FileReader):
    def __init__(self, context: StoreContext) -> None:
        super().__init__(context)
        self._work_item_folders = work_item_folders(context)

    @property
    def folders(self) -> Sequence[str]:
        # These are scanned for memories anyway, so the disk is not asked a second time.
        return list(dict.fromkeys([self.context.config.folder, self.context.folder_for(INBOX)]))

    def paths(self) -> Iterable[str]:
        return [path for path in super().paths() if path.startswith(self._work_item_folders)]

    def likely_paths(self, name: str) -> Sequence[str]:
        stems = {name, name.rpartition("/")[2]}
        folders = [f"{base}/{folder}" for base in self.folders for folder in (INCIDENTS, TASKS)]
        return [f"{folder}/{stem}.md" for folder in folders for stem in stems]

    def claims(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if not path.startswith(self._work_item_folders) or is_hidden_or_backup(name):
            return False
        folder_name, within = self._split(path)
        if folder_name == INBOX:  # a message is shown whatever its file is called
            return True
        explains_folder = within == name and is_readme(name)
        return name.lower().endswith(".md") and not explains_folder

    def read(self, path: str, text: Text) -> ParsedFile:
        folder_name, within = self._split(path)
        if folder_name == INBOX:
            return read_inbox_file(path, within, text)
        if folder_name == INCIDENTS:
            return read_incident(path, text)
        return read_task(path, text)

    def _split(self, path: str) -> tuple[str, str]:
        """Return the name of the work item folder that a path is in, and the rest of the path."""
        base = STATE_FOLDER if path.startswith(STATE_FOLDER + "/") else self.context.config.folder
        folder_name, _, within = path.removeprefix(base + "/").partition("/")
        return folder_name, within
