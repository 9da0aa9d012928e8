"""The tools that an agent is given over MCP. Their definitions are context too, so every word counts."""

import json
from typing import Any

from memtui.model.inbox import Priority
from memtui.model.layer import LADDER

INSTRUCTIONS = """\
This project keeps its agents' memory in memtui.
- Read the start-up context first.
- Write down what you learn at once, and cite evidence: a commit, a file, a log.
- Record when a memory held or proved wrong.
- Never edit a policy or a decision. Propose the change, and a person rules on it.
- Update your workstream's state before you stop.
"""
_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}


def _one_of(*values: str) -> dict[str, Any]:
    return {"type": "string", "enum": [str(value) for value in values]}


def _tool(
    name: str, description: str, required: str, optional: str = "", **typed: dict[str, Any]
) -> dict[str, Any]:
    properties = {key: typed.get(key, _TEXT) for key in [*required.split(), *optional.split()]}
    schema = {"type": "object", "properties": properties} | (
        {"required": required.split()} if required else {}
    )
    return {"name": name, "description": description, "inputSchema": schema}


# fmt: off
TOOLS = (
    _tool("context", "Your start-up memory. Read it first.", "", "workstream topic max_tokens",
        max_tokens={"type": "integer"}),
    _tool("search", "Find memories by their words.", "query"),
    _tool("read", "A memory, message, incident or task, whole.", "id"),
    _tool("add", "Save a note; with no workstream it expires. End with a line 'Why: ...'. If a memory "
        "says nearly the same, you get that instead, unless anyway.", "title body",
        "workstream kind source anyway", kind=_one_of("note", "fact", "lesson"), anyway=_FLAG),
    _tool("set_state", "Replace a workstream's state. Do it before you stop.", "workstream body"),
    _tool("append_log", "Add a line to today's log.", "text", "workstream"),
    _tool("propose", "Ask a person to move a memory (to), edit it (text), or let it replace another "
        "(supersedes).", "id why", "to text supersedes workstream source enforced_by",
        to=_one_of(*LADDER[1:])),
    _tool("proposals", "What became of your proposals, and why.", ""),
    _tool("used", "Record that you applied a memory, or that it proved wrong.", "id",
        "workstream failed note", failed=_FLAG),
    _tool("send", "Message a person or an agent. re is the id that you answer.", "text",
        "priority to need evidence re", priority=_one_of(*Priority)),
    _tool("inbox", "Your unread messages.", ""),
    _tool("open_incident", "Report something that went wrong.", "title what", "cause source"),
    _tool("tasks", "List the open tasks.", "", "workstream role"),
    _tool("set_task", "Claim a task, or set its status.", "id status", "note",
        status=_one_of("claimed", "open", "blocked", "complete", "failed")),
)
# fmt: on


def definitions() -> str:
    """All that the server puts into an agent's context."""
    return json.dumps(TOOLS, separators=(",", ":")) + "\n" + INSTRUCTIONS
