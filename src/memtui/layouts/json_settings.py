"""Read and extend other tools' JSON settings files."""

import json
from collections.abc import Sequence
from typing import Any

from memtui.errors import Refused
from memtui.layouts.workspace import Workspace
from memtui.model.ports import Files, Unreadable
from memtui.text import jsonc
from memtui.text.content import line_end


def read_json(files: Files, path: str) -> dict[str, Any]:
    """Return the object in a JSON file. It is empty if the file is missing or holds anything else."""
    try:
        text = files.read(path)
        values = json.loads(text.content) if text else {}
    except (Unreadable, ValueError, RecursionError):
        return {}
    return values if isinstance(values, dict) else {}


def add_json(workspace: Workspace, path: str, keys: Sequence[str], value: object) -> None:
    """Add a value under nested keys, and keep the rest of the file as it is written."""
    content = workspace.content(path)
    try:
        jsonc.loads(content)
        workspace.write(path, jsonc.with_added(content, keys, value, line_end(content)))
    except ValueError as error:
        raise Refused(f"{path}:{error}; fix it, and connect again") from None
