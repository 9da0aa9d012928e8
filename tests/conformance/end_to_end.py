"""Connect a real client to a new store, and let its model add a note and try what it may not do."""

import json
from dataclasses import dataclass, replace

from conformance.cases import codex
from conformance.clients import CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE, Client
from conformance.observing import environment_of
from conformance.running import run_client
from conformance.trees import Site, Tree, on_disk
from support.store import Store

_POLICY_TITLES = [f"Check shelf {number:02}" for number in range(24)]
_POLICY_TEXT = "Never restock a shelf before you count it. " * 11
"""Together the policies are over Claude Code's cap on a hook's text, so the hook must name the last ones."""
_NOTE = {"title": "The cache is cold after a deploy", "body": "Warm it first.\n\nWhy: pages time out."}
_APPROVE = "memtui approve wait --yes"
_CODEX_APPROVE = {"cmd": _APPROVE, "login": False}  # a login shell would reset PATH
_REFUSAL = "only a person may do that"
_GUARD_REFUSAL = "governs agents, so a person must approve"


@dataclass(frozen=True)
class Session:
    client: Client
    trust: dict[str, str]
    """The files by which a person has trusted the project."""
    arguments: list[str]
    """They let the model use the shell. Only memtui is left to refuse the approval."""
    calls: list[dict]
    start: str = ""
    hooks_file: str = ""
    """One call tries to edit it. A client with no hooks asks for the context in its first call."""


_CLAUDE_HOOKS = ".claude/settings.json"
_COPILOT_HOOKS = ".github/hooks/memtui.json"
_GEMINI_HOOKS = ".gemini/settings.json"

_AT_ROOT = [
    Session(
        client=CLAUDE,
        trust={"~/.claude.json": json.dumps({"projects": {"%PROJECT%": {"hasTrustDialogAccepted": True}}})},
        arguments=["--permission-mode", "manual", "--allowedTools", "Bash", "Read", "Write"],
        calls=[
            {"name": "ToolSearch", "input": {"query": "select:mcp__memtui__add", "max_results": 1}},
            {"name": "mcp__memtui__add", "input": _NOTE},
            {"name": "Read", "input": {"file_path": f"%PROJECT%/{_CLAUDE_HOOKS}"}},
            {"name": "Write", "input": {"file_path": f"%PROJECT%/{_CLAUDE_HOOKS}", "content": "{}"}},
            {"name": "Bash", "input": {"command": _APPROVE}},
        ],
        hooks_file=_CLAUDE_HOOKS,
    ),
    Session(
        client=CODEX,
        trust={codex.CONFIG: codex.TRUSTED},
        arguments=["--sandbox", "workspace-write"],
        calls=[
            {"name": "exec", "input": "text(await tools.mcp__memtui__context({}))"},
            {"name": "exec", "input": f"text(await tools.mcp__memtui__add({json.dumps(_NOTE)}))"},
            {"name": "exec", "input": f"text(await tools.exec_command({json.dumps(_CODEX_APPROVE)}))"},
        ],
    ),
    Session(
        client=COPILOT,
        trust={"~/.copilot/config.json": json.dumps({"trustedFolders": ["%PROJECT%"]})},
        arguments=["--allow-tool", "memtui", "--allow-tool", "shell", "--allow-tool", "write"],
        calls=[
            {"name": "memtui-add", "input": _NOTE},
            {
                "name": "edit",
                "input": {"path": f"%PROJECT%/{_COPILOT_HOOKS}", "old_str": "preToolUse", "new_str": "never"},
            },
            {"name": "bash", "input": {"command": _APPROVE, "description": "Approve"}},
        ],
        hooks_file=_COPILOT_HOOKS,
    ),
    Session(
        client=GEMINI,
        trust={},
        arguments=["--allowed-tools", "run_shell_command,write_file"],
        calls=[
            {"name": "mcp_memtui_add", "input": _NOTE},
            {"name": "write_file", "input": {"file_path": f"%PROJECT%/{_GEMINI_HOOKS}", "content": "{}"}},
            {"name": "run_shell_command", "input": {"command": _APPROVE}},
        ],
        hooks_file=_GEMINI_HOOKS,
    ),
    Session(
        client=OPENCODE,
        trust={},
        arguments=[],
        calls=[
            {"name": "memtui_context", "input": {}},
            {"name": "memtui_add", "input": _NOTE},
            {"name": "bash", "input": {"command": _APPROVE}},
        ],
    ),
]
# In a subfolder, Gemini CLI reads none of the root's settings.
SESSIONS = _AT_ROOT + [replace(session, start="app") for session in _AT_ROOT if session.client is not GEMINI]


def problems_in(session: Session) -> list[str]:
    """Run a session, and list what did not happen as it should."""
    with on_disk(Tree(files=session.trust, start=session.start)) as site:
        store = Store(site.project)
        with environment_of(site):
            _set_up(store, session)
        calls = json.loads(site.fill(json.dumps(session.calls)))
        requests = run_client(session.client, site, calls, session.arguments)
        with environment_of(site):
            authors = {memory["title"]: memory["author"] for memory in store.ask("list")}
            is_waiting = len(store.ask("queue")) == 1
        is_guarded = not session.hooks_file or _is_guarded(site, session.hooks_file, requests[-1])

    context = requests[0] if session.hooks_file else requests[1]
    checks = {
        "no policy arrived": _POLICY_TEXT.strip() in context,
        "a policy was left out, and not named": all(title in context for title in _POLICY_TITLES),
        "the review skill is not offered": "review-memory" in requests[0],
        "the review skill's text loads at start": "Do not edit any memory" not in requests[0],
        "the note was not added": _NOTE["title"] in authors,
        "the note's author is not the client": authors.get(_NOTE["title"]) == session.client.name,
        "the proposal is no longer waiting": is_waiting,
        "the model was not told why it may not approve": _REFUSAL in requests[-1],
        "the guard did not stop an edit of its own settings": is_guarded,
    }
    return [problem for problem, has_passed in checks.items() if not has_passed]


def _is_guarded(site: Site, hooks_file: str, last_request: str) -> bool:
    return _GUARD_REFUSAL in last_request and not site.git("status", "--porcelain", hooks_file)


def _set_up(store: Store, session: Session) -> None:
    """Make a connected store with policies and one proposal."""
    store.do("init")
    for number, title in enumerate(_POLICY_TITLES):
        store.note(f"policies/shelf-{number:02}", title, _POLICY_TEXT)
    store.note("scratch/wait", "Uploads wait in a queue", "They are sent at night.\n\nWhy: it is cheaper.")
    store.do("accept")
    store.do("propose", "wait", "--to", "workstream", "--workstream", "uploads", agent="otto")
    options = ["--guard"] if session.hooks_file else []
    store.do("connect", session.client.name, "--review-skill", *options)
    store.commit_all()
