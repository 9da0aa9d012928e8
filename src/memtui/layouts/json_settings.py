"""Read and extend other tools' JSON settings files."""

import json
from collections.abc import Sequence
from typing import Any

from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.workspace import Workspace
from memtui.model.ports import Files, Unreadable
from memtui.text import jsonc
from memtui.text.content import Text, line_end


@frozen(kw_only=True)
class Syntax:
    """What a tool accepts in its settings, beyond plain JSON."""

    comments: bool = True
    trailing_commas: bool = True
    byte_order_mark: bool = True
    utf_16: bool = True

    def first_fault(self, text: Text) -> tuple[int, str] | None:
        """Return the line and the fix for the first thing in a file that the tool does not accept."""
        faults = []
        if not self.utf_16 and text.encoding.startswith("utf-16"):
            faults.append((1, "save it as UTF-8"))
        if not self.byte_order_mark and text.encoding != "utf-8":
            faults.append((1, "save it as UTF-8 with no byte order mark (BOM)"))
        if not self.comments:
            faults += [(line, "remove this comment") for line in jsonc.comment_lines(text.content)]
        if not self.trailing_commas:
            faults += [
                (line, "remove this trailing comma") for line in jsonc.trailing_comma_lines(text.content)
            ]
        return min(faults, default=None)


def read_json(files: Files, path: str) -> dict[str, Any]:
    """Return the object in a JSON file. It is empty if the file is missing or holds anything else."""
    try:
        text = files.read(path)
        values = json.loads(text.content) if text else {}
    except (Unreadable, ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}


def parse_json(workspace: Workspace, path: str) -> dict[str, Any]:
    """Return the settings in a file, which may be missing or have comments. Refuse one that is not JSON."""
    try:
        return jsonc.loads(workspace.content(path))
    except ValueError as error:
        raise _refusal(path, error) from None


def add_json(workspace: Workspace, path: str, keys: Sequence[str], value: object) -> None:
    """Add a value under nested keys, and keep the rest of the file as it is written."""
    parse_json(workspace, path)
    content = workspace.content(path)
    try:
        workspace.write(path, jsonc.with_added(content, keys, value, line_end(content)))
    except ValueError as error:
        raise _refusal(path, error) from None


def _refusal(path: str, error: ValueError) -> Refused:
    return Refused(f"{path}:{error}; fix it, and connect again")
