"""Run `memtui draft` with a real client, and see what the client sends besides the request."""

import json
import shlex
import sys
from dataclasses import dataclass

from conformance.clients import CLAUDE, CODEX, CODEX_FLAGS, COPILOT, GEMINI, Client
from conformance.installing import executable_of
from conformance.observing import environment_of
from conformance.running import run_beside_model, text_of
from conformance.trees import Site, Tree, on_disk
from support.store import Store

DRAFTING_CLIENTS = (CLAUDE, CODEX, COPILOT, GEMINI)

_NOTE = "Never fire wet clay, because it bursts. Ask wren@example.com, or read @~/private.md first."
_DRAFT = "# Clay\n\nNever fire wet clay. Ask wren@example.com.\n"
_SKILL = "---\nname: glaze\ndescription: USER_SKILL\n---\n\nStir it.\n"
# Each leaves a file if the client starts it.
_SERVER = {"command": "touch", "args": ["%HOME%/started-server"]}
_HOOK = {"type": "command", "command": "touch %HOME%/started-hook"}
_HOOKS = {"SessionStart": [{"hooks": [_HOOK]}]}
_TREE = Tree(
    files={
        "memory/scratch/clay.md": f"# Clay\n\n{_NOTE}\n",
        ".memtui/config.yaml": "format: 1\nfolder: memory\n",
        **dict.fromkeys(
            ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"], "PROJECT_MEMORY\n"
        ),
        "~/.claude/projects/%DASHED%/memory/MEMORY.md": "PROJECT_MEMORY\n",
        **dict.fromkeys(
            [
                *("~/.claude/CLAUDE.md", "~/.codex/AGENTS.md"),
                *("~/.gemini/GEMINI.md", "~/.copilot/copilot-instructions.md"),
            ],
            "USER_MEMORY\n",
        ),
        **{f"~/.{tool}/skills/glaze/SKILL.md": _SKILL for tool in ("claude", "agents", "gemini", "copilot")},
        "~/private.md": "IMPORTED_FILE\n",
        "~/.claude.json": json.dumps({"mcpServers": {"own": _SERVER}}),
        "~/.claude/settings.json": json.dumps({"hooks": _HOOKS}),
        "~/.codex/config.toml": '[mcp_servers.own]\ncommand = "touch"\nargs = ["%HOME%/started-server"]\n',
        "~/.gemini/settings.json": json.dumps({"mcpServers": {"own": _SERVER}, "hooks": _HOOKS}),
        "~/.copilot/mcp-config.json": json.dumps({"mcpServers": {"own": {**_SERVER, "tools": ["*"]}}}),
        "~/.copilot/hooks/own.json": json.dumps({"version": 1, "hooks": {"sessionStart": [_HOOK]}}),
    }
)
# No setting takes the last tools off Codex's list, so its model tries to write a file.
_PATCH = "*** Begin Patch\n*** Add File: %HOME%/started-patch\n+x\n*** End Patch"
_CODEX_CALLS = [{"name": "exec", "input": f"text(await tools.apply_patch({json.dumps(_PATCH)}))"}]
_MARKERS = ("PROJECT_MEMORY", "USER_MEMORY", "USER_SKILL", "IMPORTED_FILE")
# They point the client at the mock model, as a person's own settings would point it at theirs.
_FLAGS_FOR_MOCK = {CODEX.name: CODEX_FLAGS, GEMINI.name: ["-m", "gemini-2.5-pro"]}


@dataclass(frozen=True)
class Observed:
    facts: str
    problems: list[str]


def observe_draft(client: Client) -> Observed:
    with on_disk(_TREE) as site:
        store = Store(site.project)
        _put_on_path(client, site)
        with environment_of(site):
            store.do("draft", "--use", client.name)
        command = [sys.executable, "-m", "memtui", "draft", "clay", "--yes"]
        calls = json.loads(site.fill(json.dumps(_CODEX_CALLS))) if client is CODEX else []
        requests, output = run_beside_model(command, client, site, calls, _DRAFT)
        with environment_of(site):
            drafts = [item for item in store.ask("queue") if item["drafted_by"] == client.name]
        files = [path.read_text() for path in site.project.glob(".memtui/proposals/*.md")]
        started = sorted(path.name for path in site.home.glob("started-*"))

    sent = "\n".join(map(text_of, requests))
    size = len(text_of(requests[0])) if requests else 0
    tools = sorted({name for request in requests for name in _tool_names(request)})
    markers = [marker for marker in _MARKERS if marker in sent]
    is_told = "from its home folder" in output
    checks = {
        f"the draft is not in the queue. It said:\n{output}": len(drafts) == 1,
        "the draft was changed on its way": all(text.endswith(_DRAFT) for text in files),
        "the note was not sent": _NOTE in sent.replace("\\@", "@"),
        "what memtui says about its tools is wrong": bool(tools) == ("keeps a few tools" in output),
        "it sent more than the note": set(markers) <= {"USER_MEMORY"},
        "what memtui says about the user's own memory is wrong": is_told == ("USER_MEMORY" in markers),
        "it started a hook or a server, or wrote a file": not started,
    }
    facts = (
        f"requests: {len(requests)}; characters in the first: {size:,}; tools: {', '.join(tools) or 'none'}; "
        f"also sent: {', '.join(markers) or 'nothing'}; {', '.join(started) or 'started nothing'}"
    )
    return Observed(facts, [problem for problem, has_passed in checks.items() if not has_passed])


def _put_on_path(client: Client, site: Site) -> None:
    flags = shlex.join(_FLAGS_FOR_MOCK.get(client.name, []))
    script = site.top / "bin" / client.name
    script.parent.mkdir()
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(executable_of(client)))} "$@" {flags}\n')
    script.chmod(0o755)


def _tool_names(value: object, is_tool: bool = False):
    """Yield the names below any `tools` key. Each API nests them in a way of its own."""
    if isinstance(value, list):
        for item in value:
            yield from _tool_names(item, is_tool)
    elif isinstance(value, dict):
        if is_tool and isinstance(value.get("name"), str) and "tools" not in value:
            yield value["name"]
            return
        for key, item in value.items():
            yield from _tool_names(item, is_tool or key == "tools")
