"""Read the call that a client gives the guard before its agent edits files, and word the refusal for it."""

import json
import re
from typing import Any

from memtui.frozen import frozen
from memtui.text.regex import Regex

# Copilot CLI gives its tools Claude Code's names when it runs a hook from Claude Code's settings.
_COPILOT_EDITING_TOOLS = ("create", "edit", "apply_patch", "Write", "Edit")
_FILE_IN_PATCH = Regex(r"^\s*\*\*\* (?:Add File|Update File|Delete File|Move to): *(.*\S)", re.MULTILINE)


@frozen(kw_only=True)
class EditCall:
    paths: tuple[str, ...]
    folder: str
    """What relative paths start from. Empty if the client does not say."""
    new_text: str = ""
    """Empty if it is not known, as for a patch."""
    old_text: str | None = None
    """What the new text replaces. None means the whole file."""
    wants_json: bool = False

    def refusal(self, reason: str) -> str:
        """Return what to print on standard output. Most clients take the reason from standard error."""
        if not self.wants_json:
            return ""
        return json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reason})


def read_edit_call(call: Any) -> EditCall:
    """Read a tool call from Claude Code, Gemini CLI or Copilot CLI. One that edits nothing has no paths."""
    arguments = call.get("tool_input") or call.get("toolArgs") or {}
    if isinstance(arguments, str):
        arguments = {"input": arguments}
    path = _first_of(arguments, "file_path", "notebook_path")
    is_from_copilot = not path and _first_of(call, "tool_name", "toolName") in _COPILOT_EDITING_TOOLS
    if is_from_copilot:
        path = _first_of(arguments, "path")
    paths = [path] if path else []
    if is_from_copilot and not path:
        paths = _FILE_IN_PATCH.findall(arguments.get("input", ""))
    return EditCall(
        paths=tuple(paths),
        folder=call.get("cwd") or "",
        new_text=_first_of(arguments, "content", "new_string", "file_text", "new_str") or "",
        old_text=_first_of(arguments, "old_string", "old_str"),
        wants_json=is_from_copilot,
    )


def _first_of(values: Any, *keys: str) -> str | None:
    """Return the value of the first of these keys that is set. Each client has its own name for it."""
    return next((str(values[key]) for key in keys if values.get(key) is not None), None)
