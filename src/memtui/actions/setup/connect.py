"""Tell the program that an agent runs in about memtui: its MCP server, and how to use it."""

import re

from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused, UsageError
from memtui.frozen import frozen
from memtui.layouts import connecting
from memtui.layouts.connection import PROGRAM, Connection, Instructions
from memtui.layouts.connections import CONNECTIONS, HOOK_CLIENTS
from memtui.layouts.review_skill import review_skill_text
from memtui.queries.health.connections import rejected_settings
from memtui.snapshot.profiles import profile_from
from memtui.text.content import with_lf

TOOL_NAMES = tuple(CONNECTIONS)
"""What `Connect.host` may be."""


@frozen
class Connect(Intent):
    host: str
    guard: bool = False
    """Also block the agent's direct edits of policy files."""
    agent: str = ""
    reason: str = ""
    review_skill: bool | None = None
    """Add the skill that reviews the memory, or remove it. With None it is left as it is."""

    audit = AuditAction("connect")

    def stage(self, staging: Staging) -> Outcome:
        connection = CONNECTIONS[self.host]
        workspace = staging.workspace
        if self.guard and not connection.hooks:
            raise UsageError(f"--guard works only for {', '.join(HOOK_CLIENTS)}; leave it out")
        rejected = [f"{finding}, and connect again" for finding in rejected_settings(workspace, connection)]
        if rejected:
            raise Refused("\n".join(rejected))
        staging.require_confirmation()

        agent = self._agent_name(staging, connection)
        connecting.write_settings(workspace, connection, agent, self.guard)
        if connection.hooks and connection.hooks.personal_path:
            connecting.keep_out_of_git(workspace, staging.context, connection.hooks.personal_path)
        if connection.instructions:
            self._add_instructions(staging, connection.instructions, agent)
        if self.review_skill is not None:
            _set_review_skill(staging, connection.review_skill, self.review_skill)

        if not staging.context.machine.environment.finds_program(PROGRAM):
            message = (
                f"{PROGRAM} is not on your PATH, so {connection.title} cannot start the server or a hook, "
                "and may not say so; add the folder that holds it to PATH"
            )
            staging.warn("path", message)
        if connection.advice and workspace.edits():
            staging.warn("teammates", connection.advice)
        return Outcome(f"Connect {connection.title}", self.reason)

    def _agent_name(self, staging: Staging, connection: Connection) -> str:
        """Return the author's name. A tool that is connected already keeps the one that it has."""
        if self.agent and not re.fullmatch(r"\w[\w.-]*", self.agent):
            raise UsageError("an agent's name must be one word")
        connected = connecting.connected_agent(staging.workspace, connection)
        if connected and self.agent and self.agent != connected:
            files = ", ".join(connection.files)
            staging.warn("author", f"it stays connected as {connected}; to change that, edit {files}")
        return connected or self.agent or self.host

    def _add_instructions(self, staging: Staging, instructions: Instructions, agent: str) -> None:
        workspace = staging.workspace
        path = connecting.instructions_path(workspace, instructions, profile_from(staging.base, self.host))
        hidden = connecting.file_hidden_by(workspace, instructions, path)
        if hidden:
            message = (
                f"{path} is not created, because some agents read {hidden} only while there is none. To give "
                f"the agent memtui's instructions at every start, create {path}, and connect again"
            )
            staging.warn("instructions", message)
        else:
            connecting.write_instructions(workspace, instructions, path, agent)


def _set_review_skill(staging: Staging, path: str, is_wanted: bool) -> None:
    workspace = staging.workspace
    text = review_skill_text(path)
    if not workspace.exists(path):
        if is_wanted:
            workspace.write(path, text)
    elif with_lf(workspace.content(path)).strip() != text.strip():
        staging.warn("skill", f"{path} is not memtui's text, so it is left as it is")
    elif not is_wanted:
        workspace.put(path, None)


def connect_choices() -> dict[str, Connect]:
    """Return each way to connect a tool, by the label to show for it."""
    choices = {f"Connect {connection.title}": Connect(name) for name, connection in CONNECTIONS.items()}
    for name in HOOK_CLIENTS:
        label = f"Connect {CONNECTIONS[name].title}, and block its edits of policy"
        choices[label] = Connect(name, guard=True)
    return choices
