"""The person's own editor."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from memtui.model.errors import Refused
from memtui.model.text import Text


def editor_command() -> list[str]:
    """Empty if none is set."""
    named = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        return [word.strip('"') for word in shlex.split(named, posix=os.name != "nt")]
    except ValueError:
        raise Refused(f"$VISUAL or $EDITOR has an unclosed quote: {named}") from None


def edit_text(command: list[str], text: str) -> str:
    """A copy is edited, so that the result goes through the gates and the audit log like any change."""
    with tempfile.TemporaryDirectory(prefix="memtui-") as folder:
        path = Path(folder, "memory.md")
        path.write_bytes(Text(text).encode())
        try:
            status = subprocess.run([*command, str(path)], check=False).returncode
            edited = path.read_bytes()
        except OSError as error:
            raise Refused(f"cannot run {command[0]} ({error.strerror}); check $VISUAL and $EDITOR") from None
    if status:
        raise Refused(f"{command[0]} ended with status {status}; nothing was changed")
    return Text.decode(edited).content


def keep_draft(text: str, name: str = "draft") -> str:
    """Save a text that has no place in the store, such as an edit that was refused. Returns its path."""
    descriptor, path = tempfile.mkstemp(prefix=f"memtui-{name}-", suffix=".md")
    with os.fdopen(descriptor, "wb") as file:
        file.write(Text(text).encode())
    return path
