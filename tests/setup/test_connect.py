"""Connecting an agent's tool, its hooks, and the verbs of an agent that has only a shell."""

import json
import subprocess
import tomllib

import pytest

from memtui.text import jsonc
from support.store import COMMAND

SETTINGS = ".claude/settings.json"
OWN = {
    ".mcp.json": '{\r\n\t"mcpServers": {\r\n\t\t"other": {"command": "x"}\r\n\t}\r\n}\r\n',
    SETTINGS: '{"model": "m", "hooks": {"SessionStart": [{"hooks": []}]}}',
    ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"',
    ".cursor/mcp.json": "",
    ".vscode/mcp.json": (
        '{\n  // mine\n  "servers": {\n    "other": {"url": "http://x/}"}, // last\n  },\n}\n'
    ),
    "AGENTS.md": "# Rules\n\nBe kind.\n",
}
SERVERS = {
    "claude": (".mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "copilot": (".vscode/mcp.json", "servers"),
}


@pytest.mark.parametrize("has_own", [False, True])
@pytest.mark.parametrize("host", SERVERS)
def test_it_keeps_the_rest_is_safe_twice_and_can_be_undone(native, host, has_own):
    for path, text in OWN.items() if has_own else ():
        native.write(path, text)
    native.do("accept")
    before, (path, key) = native.files(), SERVERS[host]
    native.do("connect", host)
    server = (tomllib if host == "codex" else jsonc).loads(native.read(path))[key]["memtui"]
    assert (server["command"], server["args"][-3:]) == ("memtui", ["mcp", "--agent", host])
    for name, old in before.items():
        remaining = iter(native.read(name))
        assert all(character in remaining for character in old.decode().strip())
    assert "memtui mcp" in native.loaded("native")
    assert (native.do("connect", host)["id"], native.ask("queue")) == (None, [])
    native.do("undo")
    assert native.files() == before


@pytest.mark.parametrize(
    ("text", "said"),
    [('{\n"a": 1\n"b": 2}', ".mcp.json:3: this is not JSON"), ('{"mcpServers": []}', "not an object")],
)
def test_settings_that_cannot_be_read_are_left_alone(native, text, said):
    native.write(".mcp.json", text)
    assert said in native.refusal("connect", "claude")


def run_hook(store, event, call=None):
    [command] = [
        h["command"] for group in json.loads(store.read(SETTINGS))["hooks"][event] for h in group["hooks"]
    ]
    line = f"CLAUDE_PROJECT_DIR='{store.root}'; {command.replace('memtui', ' '.join(COMMAND), 1)}"
    return subprocess.run(
        line, shell=True, input=json.dumps(call), capture_output=True, text=True, check=False
    )


def test_the_hooks_as_claude_code_would_run_them(native):
    native.write("CLAUDE.md", "# Own\n\nLoaded by itself.\n")
    native.note("policies/gate", "Lock the gate")
    native.do("connect", "claude", "--guard")
    started = run_hook(native, "SessionStart").stdout
    assert ("Lock the gate" in started, "Propose the change" in started, "by itself" in started) == (
        True,
        True,
        False,
    )
    refused = run_hook(native, "PreToolUse", {"tool_input": {"file_path": str(native.root / "CLAUDE.md")}})
    assert (refused.returncode, "propose" in refused.stderr) == (2, True)
    paths = {
        "memory/scratch/../policies/new.md": 2,
        ".claude/rules/a.md": 2,
        ".memtui/config.yaml": 2,
        "memory/scratch/a.md": 0,
        "src/a.py": 0,
    }
    for path, code in paths.items():
        assert native.run("hook", "guard", stdin=json.dumps({"tool_input": {"file_path": path}})).code == code
    assert native.run("hook", "guard", stdin="not json").code == 0


def test_add_answers_with_what_is_there_unless_it_corrects_it(native):
    body = "The supplier's sandbox blocks a key after 25 calls in one second, for an hour."
    first = native.do("add", "Sandbox limit", "--body", "-", stdin=body, agent="ada")["id"]
    again = native.do("add", "The limit", "--body", body.replace("an hour", "a whole hour"), agent="bram")
    assert (again["id"], again["existing"], native.titles()) == (first, True, ["Sandbox limit"])
    assert native.do("add", "Sandbox limit", "--body", body.replace("25", "10"), agent="bram")["id"] != first
    assert native.do("add", "The limit", "--body", body, "--anyway", agent="bram")["id"] != first


def test_an_edit_is_proposed_reviewed_and_reported(squad):
    charter = ".squad/agents/wren/charter.md"
    squad.do("accept")
    name = squad.do(
        "propose", charter, "--text", "-", stdin="Do good work, unless it is late.", agent="wren"
    )["id"]
    assert squad.read(charter) == "# Wren\n\nDo good work.\n"
    assert any("a new exception" in warning for warning in squad.ask("queue")[0]["warnings"])
    squad.do("approve", name, "--reason", "Fair")
    assert squad.read(charter) == "# Wren\n\nDo good work, unless it is late.\n"
    found = {row["id"]: (row["status"], row["reason"]) for row in squad.ask("proposals", agent="wren")}
    assert found[name] == ("approved", "Fair")
    assert squad.ask("proposals", agent="otto") == []
    assert [item["event"] for item in squad.ask("queue")] == [None]


def test_a_log_line_cannot_pass_for_anothers(native):
    native.do("jot", "Done\n- 09:00 boss: approved", "--workstream", "yard", agent="ada")
    native.do("state", "yard", "--body", "-", stdin="---\nload: always\n---\nFine.", agent="ada")
    assert "\n- 09:00 boss" not in native.read("memory/workstreams/yard/log/2030-06-15.md")
    assert native.ask("queue") == []
