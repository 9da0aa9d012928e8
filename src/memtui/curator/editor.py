"""The person's own editor, and the drafts that keep what they write until it is applied."""

import os
import re
import shlex
import tempfile
from pathlib import Path

from memtui.curator.foreground import STOPPED, run_foreground
from memtui.errors import Refused, WriteFailed
from memtui.model.snapshot import Snapshot
from memtui.store import atomic
from memtui.store.state_folder import state_folder
from memtui.text.content import Text, with_lf

_PRIVATE_FILE_MODE = 0o600
_PRIVATE_FOLDER_MODE = 0o700
_EDITORS_WITH_LINE_ARGUMENT = frozenset({"emacs", "emacsclient", "kak", "micro", "nano", "nvim", "vi", "vim"})
"""These editors open a file at the line that follows a plus sign."""


def editor_command() -> list[str]:
    """Return the words of $VISUAL or $EDITOR, or an empty list if neither is set."""
    command = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        return [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
    except ValueError:
        raise Refused(f"$VISUAL or $EDITOR has an unclosed quote: {command}") from None


class DraftFile:
    """A copy of a text to edit, so that the result passes the gates and is audited like any change.

    It is in the person's state folder from the start, so it outlasts a crash or a closed terminal.
    """

    def __init__(self, title: str, start: str, since: Snapshot) -> None:
        self.start = start
        self.since = since
        """The store as it was when the edit began."""
        self.text = start
        self.line = 1
        """The line at which an editor opens it."""
        self.drafted_by = ""
        """The program that wrote the text which the person is editing, if any."""
        folder = state_folder() / "drafts"
        words = re.findall(r"[a-z0-9]+", title.lower())
        name = "-".join(words)[:24].strip("-") or "draft"
        try:
            folder.mkdir(mode=_PRIVATE_FOLDER_MODE, parents=True, exist_ok=True)
            self.path = _write_new_file(start, f"{name}-", folder)
        except OSError as error:
            raise WriteFailed(
                f"cannot keep a draft in {folder} ({error.strerror}); check permissions and free space"
            ) from None

    @property
    def has_changes(self) -> bool:
        """Whether it holds anything that the person wrote."""
        return bool(self.text.strip()) and with_lf(self.text) != with_lf(self.start)

    @property
    def location_message(self) -> str:
        """A message that says where it is. The path has a line to itself, so that it is easy to copy."""
        return f"Your text is kept in this file:\n{self.path}"

    def save(self, text: str) -> None:
        if text == self.text:
            return
        self.text = text
        try:
            temporary = atomic.write_temporary(self.path, Text(text).encode(), _PRIVATE_FILE_MODE)
            atomic.put_over(temporary, self.path)
        except OSError as error:
            raise WriteFailed(f"cannot write {self.path} ({error.strerror}); check the free space") from None

    def edit(self, command: list[str]) -> None:
        """Run an editor on it. What the editor saved is kept even if it then fails."""
        if self.line > 1 and Path(command[0]).name in _EDITORS_WITH_LINE_ARGUMENT:
            command = [*command, f"+{self.line}"]
        try:
            status = run_foreground([*command, str(self.path)])
        except OSError as error:
            raise Refused(f"cannot run {command[0]} ({error.strerror}); check $VISUAL and $EDITOR") from None
        finally:
            self._read()
        if status == STOPPED:
            raise Refused(f"{command[0]} was stopped; nothing was changed")
        if status:
            raise Refused(f"{command[0]} ended with status {status}; nothing was changed")

    def discard(self) -> None:
        self.text = self.start
        self.path.unlink(missing_ok=True)

    def _read(self) -> None:
        try:
            self.path.chmod(_PRIVATE_FILE_MODE)  # some editors replace the file with one that others can read
            self.text = Text.decode(self.path.read_bytes()).content
        except OSError as error:
            self.text = self.start
            raise Refused(f"cannot read the draft {self.path} ({error.strerror}); edit it again") from None


def save_export(text: str, name: str) -> str:
    """Write a report to the temporary folder, and return its path."""
    return str(_write_new_file(text, f"memtui-{name}-"))


def _write_new_file(text: str, prefix: str, folder: Path | None = None) -> Path:
    """Write a file with a name of its own, which only this user can read."""
    descriptor, path = tempfile.mkstemp(prefix=prefix, suffix=".md", dir=folder)
    with os.fdopen(descriptor, "wb") as file:
        file.write(Text(text).encode())
    return Path(path)
