"""Tell the program that an agent runs in about memtui: its MCP server, and how to use it."""

import re
from dataclasses import dataclass

from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import UsageError
from memtui.layouts.connecting import write_connection
from memtui.layouts.connections import CONNECTIONS

TOOL_NAMES = tuple(CONNECTIONS)
"""What `Connect.host` may be."""
GUARDED_TOOL_NAMES = tuple(name for name, connection in CONNECTIONS.items() if connection.has_hooks)
"""The tools for which `Connect.guard` works."""


@dataclass(frozen=True)
class Connect(Intent):
    host: str
    guard: bool = False
    """Also block the agent's direct edits of policy files."""
    agent: str = ""
    reason: str = ""

    audit = AuditAction("connect")

    def stage(self, staging: Staging) -> Outcome:
        connection = CONNECTIONS[self.host]
        agent = self.agent or self.host
        if not re.fullmatch(r"\w[\w.-]*", agent):
            raise UsageError("an agent's name must be one word")
        staging.require_confirmation()
        write_connection(staging.workspace, connection, agent, self.guard)
        return Outcome(f"Connect {connection.title}", self.reason)


def connect_choices() -> dict[str, Connect]:
    """Return each way to connect a tool, by the label to show for it."""
    choices = {f"Connect {connection.title}": Connect(name) for name, connection in CONNECTIONS.items()}
    for name in GUARDED_TOOL_NAMES:
        label = f"Connect {CONNECTIONS[name].title}, and block its edits of policy"
        choices[label] = Connect(name, guard=True)
    return choices
